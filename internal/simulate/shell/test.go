package shell

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/posix"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// noteComparison tells observers of a test, and returns its result.
func (sh *shell) noteComparison(left value.Text, op string, right value.Text, holds value.Truth) value.Truth {
	sh.Compare(world.Compared{Site: *sh.here(), Subject: left, Op: op, Against: right, Holds: holds})
	return holds
}

// match tests a text against a pattern. op is "=" or "!=".
func (sh *shell) match(subject value.Text, op string, word *syntax.Word) value.Truth {
	pattern := sh.pattern(word, quoteGlob)
	holds := sh.matchPattern(subject, pattern, word)
	if op == "!=" {
		holds = holds.Not()
	}
	test := world.Compared{Site: *sh.here(), Subject: subject, Op: op, Against: pattern, Holds: holds}
	test.Pattern = subject.Key() != "" || !isPlain(pattern.String())
	sh.Compare(test)
	return holds
}

func (sh *shell) matchPattern(subject, pattern value.Text, word *syntax.Word) value.Truth {
	sh.noteMiss(subject)
	result := value.Maybe
	if sh.spend(subject.Len()*min(pattern.Len(), 300)/256) && (!sh.has(oddMatching) || pattern.String() == "*") {
		result = Match(pattern.String(), subject.String())
	}
	if result == value.Maybe && slices.ContainsFunc(word.Parts, func(p syntax.WordPart) bool { _, ok := p.(*syntax.ExtGlob); return ok }) {
		return sh.undecided(subject)
	}
	if result == value.Maybe {
		return sh.undecided(subject, pattern)
	}
	return result
}

// extendedTest evaluates [[ ]].
func (sh *shell) extendedTest(e syntax.TestExpr) value.Truth {
	defer sh.Ascend()
	if !sh.Descend(&sh.site) {
		return value.Maybe
	}
	switch e := e.(type) {
	case *syntax.Word:
		return sh.unary("-n", sh.word(e))
	case *syntax.ParenTest:
		return sh.extendedTest(e.X)
	case *syntax.UnaryTest:
		if operand, ok := e.X.(*syntax.Word); ok && e.Op != syntax.TsNot {
			return sh.unary(e.Op.String(), sh.word(operand))
		}
		// The parser lets ! take all that follows it; bash, only the first test.
		if joined, ok := e.X.(*syntax.BinaryTest); ok && (joined.Op == syntax.AndTest || joined.Op == syntax.OrTest) {
			return sh.extendedTest(&syntax.BinaryTest{Op: joined.Op, X: &syntax.UnaryTest{Op: syntax.TsNot, X: joined.X}, Y: joined.Y})
		}
		return sh.extendedTest(e.X).Not()
	case *syntax.BinaryTest:
		return sh.binaryTest(e)
	}
	return value.Maybe
}

func (sh *shell) binaryTest(e *syntax.BinaryTest) value.Truth {
	left, leftOK := e.X.(*syntax.Word)
	right, rightOK := e.Y.(*syntax.Word)
	switch op := e.Op.String(); {
	case op == "&&" || op == "||":
		return sh.logical(e)
	case !leftOK || !rightOK:
		return value.Maybe
	case op == "==" || op == "=" || op == "!=":
		return sh.match(sh.word(left), op, right)
	case op == "=~":
		subject, expression := sh.word(left), sh.pattern(right, regexp.QuoteMeta)
		return sh.noteComparison(subject, op, expression, sh.regexpTest(subject, expression))
	case orders[op] != [3]bool{}:
		a, b := sh.word(left), sh.word(right)
		return sh.noteComparison(a, op, b, compareIntegers(sh.operandValue(a), op, sh.operandValue(b)))
	default:
		return sh.compare(sh.word(left), op, sh.word(right))
	}
}

// logical evaluates && and ||. The parser gives them one rank and groups to the right,
// but in bash && binds tighter.
func (sh *shell) logical(e *syntax.BinaryTest) value.Truth {
	rest := e.Y
	if negated, ok := rest.(*syntax.UnaryTest); ok && negated.Op == syntax.TsNot {
		if joined, ok := negated.X.(*syntax.BinaryTest); ok && (joined.Op == syntax.AndTest || joined.Op == syntax.OrTest) {
			rest = &syntax.BinaryTest{Op: joined.Op, X: &syntax.UnaryTest{Op: syntax.TsNot, X: joined.X}, Y: joined.Y}
		}
	}
	if next, ok := rest.(*syntax.BinaryTest); ok && e.Op == syntax.AndTest && (next.Op == syntax.AndTest || next.Op == syntax.OrTest) {
		first := &syntax.ParenTest{X: &syntax.BinaryTest{Op: syntax.AndTest, X: e.X, Y: next.X}}
		return sh.extendedTest(&syntax.BinaryTest{Op: next.Op, X: first, Y: next.Y})
	}
	left, right := sh.extendedTest(e.X), value.Maybe
	reached := left
	if e.Op == syntax.OrTest {
		reached = left.Not()
	}
	if reached == value.No {
		return left
	}
	sh.expandIfReached(reached, func() { right = sh.extendedTest(rest) })
	if e.Op == syntax.OrTest {
		return left.Or(right)
	}
	return left.And(right)
}

func (sh *shell) regexpTest(subject, expression value.Text) value.Truth {
	sh.noteMiss(subject)
	var compiled *regexp.Regexp
	if subject.Known() && !sh.has(oddMatching) && sh.spend(10+expression.Len()*(1+subject.Len()/256)) {
		compiled = posix.Regexp(expression.String(), true, false)
	}
	if compiled == nil {
		sh.put("BASH_REMATCH", array(vagueList(subject)))
		return sh.undecided(subject)
	}
	groups := &list{}
	match := compiled.FindStringSubmatchIndex(subject.String())
	for i := 0; i < len(match); i += 2 {
		groups.items = append(groups.items, subject.Slice(max(0, match[i]), max(0, match[i+1])))
	}
	if sh.uncertain {
		groups = vagueList(subject)
	}
	sh.put("BASH_REMATCH", array(groups))
	return value.TruthOf(match != nil)
}

// test evaluates the arguments of test or [, by their number as POSIX does.
func (sh *shell) test(args []value.Text) value.Truth {
	const maxArgs = 64
	is := func(i int, s string) bool { return args[i].String() == s }
	switch n := len(args); {
	case n == 0:
		return value.No
	case n == 1:
		return sh.unary("-n", args[0])
	case n == 3 && is(1, "==") && sh.has(Posix):
		return sh.compare(args[0], "=", args[2]).And(value.Maybe)
	case n == 3 && (strings.Contains(" = == != < > ", " "+args[1].String()+" ") || orders[args[1].String()] != [3]bool{}):
		return sh.compare(args[0], args[1].String(), args[2])
	case n <= 4 && is(0, "!") && (n != 3 || !is(1, "-a") && !is(1, "-o")):
		// An error is a failure with or without the !.
		if n == 3 && !strings.HasPrefix(args[1].String(), "-") {
			return sh.test(args[1:]).Not().And(value.Maybe)
		}
		return sh.test(args[1:]).Not()
	case n == 2:
		return sh.unary(args[0].String(), args[1])
	case n > maxArgs:
		return value.Maybe
	}
	for _, joint := range []string{"-o", "-a"} {
		for i := 1; i < len(args)-1; i++ {
			switch {
			case is(i-1, "(") || is(i, ")"):
				return sh.undecided(args...)
			case is(i, joint) && joint == "-o":
				return sh.test(args[:i]).Or(sh.test(args[i+1:]))
			case is(i, joint):
				return sh.test(args[:i]).And(sh.test(args[i+1:]))
			}
		}
	}
	return sh.undecided(args...)
}

func (sh *shell) unary(op string, operand value.Text) value.Truth {
	sh.noteMiss(operand)
	result := value.Maybe
	switch op {
	case "-z":
		result = world.Empty(operand)
	case "-n":
		result = world.Empty(operand).Not()
	case "-v":
		if syntax.ValidName(operand.String()) {
			v := sh.get(operand.String())
			sh.noteMiss(v.Text)
			_, result = v.Under(sh.Guard)
		}
	case "-t":
		return value.No
	case "-e", "-a", "-f", "-r", "-w", "-s", "-x", "-d":
		return sh.fileTest(op, operand)
	}
	if result == value.Maybe {
		return sh.undecided(operand)
	}
	return result
}

func (sh *shell) fileTest(op string, name value.Text) value.Truth {
	sh.announce(world.Inquiry, name)
	if name.Len() == 0 {
		return value.No
	}
	f := sh.Stat(sh.path(name), &sh.site)
	exists := f.Exists()
	if exists == value.No {
		// A step may have made it in a way that its model leaves out.
		sh.misses++
	}
	switch {
	case exists != value.Yes:
		return exists
	case op == "-f" || op == "-d":
		return value.TruthOf((f.Kind == world.Regular) == (op == "-f"))
	case op == "-s" && f.Kind == world.Regular:
		content, _ := sh.Read(sh.path(name), &sh.site)
		return content.Empty().Not()
	case op == "-x" && f.Kind == world.Regular:
		return value.Maybe
	}
	return value.Yes
}

var orders = map[string][3]bool{
	"-lt": {true, false, false}, "-le": {true, true, false}, "-eq": {false, true, false},
	"-ne": {true, false, true}, "-ge": {false, true, true}, "-gt": {false, false, true},
}

func compareIntegers(a integer, op string, b integer) value.Truth {
	if !a.known || !b.known {
		return value.Maybe
	}
	return value.TruthOf(orders[op][cmp.Compare(a.value, b.value)+1])
}

func (sh *shell) compare(left value.Text, op string, right value.Text) value.Truth {
	sh.noteMiss(left)
	sh.noteMiss(right)
	a, b := left.String(), right.String()
	result := value.Maybe
	switch op {
	case "=", "==":
		result = value.SameText(a, b)
	case "!=":
		result = value.SameText(a, b).Not()
	case "<", ">":
		// The runner's locale is C.UTF-8, which orders by bytes.
		if left.Known() && right.Known() {
			result = value.TruthOf(op == "<" && a < b || op == ">" && a > b)
		}
	default:
		x, xErr := strconv.Atoi(strings.TrimSpace(a))
		y, yErr := strconv.Atoi(strings.TrimSpace(b))
		if orders[op] != [3]bool{} {
			result = compareIntegers(integer{x, xErr == nil}, op, integer{y, yErr == nil})
		}
	}
	if result == value.Maybe {
		sh.undecided(left, right)
	}
	return sh.noteComparison(left, op, right, result)
}
