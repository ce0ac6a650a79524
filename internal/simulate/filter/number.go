package filter

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/posix"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

var wholeNumber = regexp.MustCompile(`^-?\d+$`)

// integer reads a whole number so small that no product of two overflows.
func integer(t value.Text) (int, bool) {
	n, err := strconv.ParseInt(t.String(), 10, 32)
	return int(n), err == nil && wholeNumber.MatchString(t.String())
}

func seq(c *call) world.Status {
	if !allKnown(c.operands) {
		return c.printUnknown()
	}
	numbers, width := []int{}, 0
	for i, operand := range c.operands {
		n, ok := integer(operand)
		if numbers = append(numbers, n); !ok || n < 0 {
			return c.refuse()
		}
		if c.has("w") && (i != 1 || len(c.operands) == 2) {
			width = max(width, operand.Len())
		}
	}
	for len(numbers) == 1 || len(numbers) == 2 {
		numbers = slices.Insert(numbers, len(numbers)-1, 1)
	}
	if len(numbers) != 3 || numbers[1] == 0 {
		return c.refuse()
	}
	if (numbers[2]-numbers[0])/numbers[1] >= limit.ArrayItems.Max {
		c.machine.Cut("the output of seq", limit.ArrayItems, &c.Site)
		return c.printUnknown()
	}
	var items []value.Text
	for n := numbers[0]; n <= numbers[2]; n += numbers[1] {
		items = append(items, value.Derived(fmt.Sprintf("%0*d", width, n), c.operands...))
	}
	if c.spend(4 * len(items)); items != nil {
		c.println(value.Join(items, c.last("s", "\n").String()))
	}
	return world.Succeeded
}

// expr follows one operator between two operands.
func expr(c *call) world.Status {
	args := c.operands
	if len(args) == 3 && args[0].String() == "match" {
		args = []value.Text{args[1], value.Plain(":"), args[2]}
	}
	if len(args) != 3 || !allKnown(args) || isExprWord(args[0]) || isExprWord(args[2]) {
		return c.refuse()
	}
	result, ok := c.calculate(args[0], args[1].String(), args[2])
	if !ok {
		return c.refuse()
	}
	c.println(result)
	n, isNumber := integer(result)
	return world.StatusOf(value.TruthOf(result.Len() > 0 && (!isNumber || n != 0)))
}

func isExprWord(t value.Text) bool {
	return slices.Contains([]string{"(", ")", "+", "--", "length", "match", "index", "substr"}, t.String())
}

// comparisons holds each operator's answers for less, equal and greater.
var comparisons = map[string]string{"<": "100", "<=": "110", "=": "010", "==": "010", "!=": "101", ">=": "011", ">": "001"}

func (c *call) calculate(left value.Text, operator string, right value.Text) (value.Text, bool) {
	if operator == ":" {
		return c.matchStart(left, right.String())
	}
	a, aOK := integer(left)
	b, bOK := integer(right)
	if answers, compares := comparisons[operator]; compares {
		order, numeric := strings.Compare(left.String(), right.String()), wholeNumber.MatchString(left.String()) && wholeNumber.MatchString(right.String())
		if numeric {
			order = cmp.Compare(a, b)
		}
		return value.Derived(answers[order+1:order+2], left, right), !numeric || aOK && bOK
	}
	switch {
	case operator == "+":
		a += b
	case operator == "-":
		a -= b
	case operator == "*":
		a *= b
	case operator == "/" && b != 0:
		a /= b
	case operator == "%" && b != 0:
		a %= b
	default:
		aOK = false
	}
	return value.Derived(strconv.Itoa(a), left, right), aOK && bOK
}

func (c *call) matchStart(text value.Text, pattern string) (value.Text, bool) {
	m := posix.Compile(pattern, false, false)
	if m == nil || !posix.IsASCII(text.String()) {
		return value.Text{}, false
	}
	found, ok := m.Find(text.String(), 1, c.spend)
	if found == nil || found[0][0] > 0 {
		found = [][]int{{0, 0, 0, 0}}
	}
	if m.Groups() == 0 {
		return value.Derived(strconv.Itoa(found[0][1]), text), ok
	}
	return text.Slice(max(0, found[0][2]), max(0, found[0][3])), ok
}
