package shell

import (
	"cmp"
	"path"
	"regexp"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/source"
)

var globQuoter = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`)

func quoteGlob(s string) string { return globQuoter.Replace(s) }

// Glob matches a shell pattern, in which * also matches a slash.
func Glob(pattern, text string) bool {
	if !strings.ContainsAny(pattern, `*?[\`) {
		return pattern == text
	}
	pattern = strings.ReplaceAll(strings.ReplaceAll(pattern, "/", "\x01"), "[!", "[^")
	matched, _ := path.Match(pattern, strings.ReplaceAll(text, "/", "\x01")) // a bad pattern matches nothing
	return matched
}

// Regexp compiles a known pattern of modest size, or returns nil.
func (m *Machine) Regexp(expression string, at source.Span) *regexp.Regexp {
	if len(expression) > 300 || strings.Contains(expression, value.Hole) || bigRepeat.MatchString(expression) || !m.Spend(10+len(expression), at) {
		return nil
	}
	return m.Cache.patterns.Get(expression, func() *regexp.Regexp {
		compiled, _ := regexp.Compile(expression) // what Go cannot compile is unknown
		return compiled
	})
}

var bigRepeat = regexp.MustCompile(`\d{3}\}|\}\)*\{`)

func (sh *shell) match(subject value.Text, word *syntax.Word) value.Truth {
	pattern := sh.wordAs(word, quoteGlob)
	flat := pattern.String()
	switch {
	case flat == "*":
		return value.Yes
	case !sh.Spend(subject.Len()*len(flat)/256, sh.at):
	case subject.Known() && pattern.Known() && !strings.Contains(flat, "[:"):
		return value.TruthOf(Glob(flat, subject.String()))
	case !strings.ContainsAny(flat, `?[\`) && value.SameText(subject.String(), strings.ReplaceAll(flat, "*", value.Hole)) == value.No:
		return value.No
	}
	return sh.undecided(subject, pattern)
}

// extendedTest evaluates [[ ]].
func (sh *shell) extendedTest(e syntax.TestExpr) value.Truth {
	defer sh.Ascend()
	if !sh.Descend(sh.at) {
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
		return sh.extendedTest(e.X).Not()
	case *syntax.BinaryTest:
		left, leftOK := e.X.(*syntax.Word)
		right, rightOK := e.Y.(*syntax.Word)
		switch op := e.Op.String(); {
		case op == "&&":
			return sh.extendedTest(e.X).And(sh.extendedTest(e.Y))
		case op == "||":
			return sh.extendedTest(e.X).Or(sh.extendedTest(e.Y))
		case !leftOK || !rightOK:
		case op == "==" || op == "=":
			return sh.match(sh.word(left), right)
		case op == "!=":
			return sh.match(sh.word(left), right).Not()
		case op == "=~":
			return sh.regexpTest(sh.word(left), sh.wordAs(right, regexp.QuoteMeta))
		default:
			return sh.compare(sh.word(left), op, sh.word(right))
		}
	}
	return value.Maybe
}

func (sh *shell) regexpTest(subject, expression value.Text) value.Truth {
	compiled := sh.Regexp(expression.String(), sh.at)
	if compiled == nil || !subject.Known() || subject.Len() > maxEdited {
		sh.vars.put("BASH_REMATCH", vague(subject))
		return sh.undecided(subject)
	}
	var groups variable
	match := compiled.FindStringSubmatchIndex(subject.String())
	for i := 0; i < len(match); i += 2 {
		groups.items = append(groups.items, subject.Slice(max(0, match[i]), max(0, match[i+1])))
	}
	sh.vars.put("BASH_REMATCH", groups)
	return value.TruthOf(match != nil)
}

// test evaluates the arguments of test or [.
func (sh *shell) test(args []value.Text) value.Truth {
	const maxArgs = 64
	for _, joint := range []string{"-o", "-a"} {
		for i := 1; len(args) > 3 && len(args) < maxArgs && i < len(args)-1; i++ {
			if args[i].String() == joint && joint == "-o" {
				return sh.test(args[:i]).Or(sh.test(args[i+1:]))
			} else if args[i].String() == joint {
				return sh.test(args[:i]).And(sh.test(args[i+1:]))
			}
		}
	}
	switch {
	case len(args) == 0:
		return value.No
	case len(args) == 1:
		return sh.unary("-n", args[0])
	case args[0].String() == "!" && len(args) < maxArgs:
		return sh.test(args[1:]).Not()
	case len(args) == 2:
		return sh.unary(args[0].String(), args[1])
	case len(args) == 3:
		return sh.compare(args[0], args[1].String(), args[2])
	}
	return sh.undecided(args...)
}

func (sh *shell) unary(op string, operand value.Text) value.Truth {
	result := value.Maybe
	switch op {
	case "-z":
		result = operand.Empty()
	case "-n":
		result = operand.Empty().Not()
	case "-v":
		if operand.Known() && operand.Len() > 0 && !strings.Contains(operand.String(), "[") && !sh.special(operand.String()).vague {
			result = value.TruthOf(len(sh.special(operand.String()).items) > 0)
		}
	case "-e", "-f", "-r", "-s", "-x", "-d":
		if operand.Len() == 0 {
			return value.No
		}
		name := Resolve(sh.dir(), operand.String())
		if result = sh.Host.Exists(name); result == value.Yes && (op == "-f" || op == "-d") {
			_, isFile := sh.Host.Read(name)
			result = value.TruthOf(isFile == (op == "-f"))
		}
		return result
	}
	if result == value.Maybe {
		return sh.undecided(operand)
	}
	return result
}

var orders = map[string][3]bool{
	"-lt": {true, false, false}, "-le": {true, true, false}, "-eq": {false, true, false},
	"-ne": {true, false, true}, "-ge": {false, true, true}, "-gt": {false, false, true},
}

func (sh *shell) compare(left value.Text, op string, right value.Text) value.Truth {
	a, b := left.String(), right.String()
	result := value.Maybe
	switch op {
	case "=", "==":
		result = value.SameText(a, b)
	case "!=":
		result = value.SameText(a, b).Not()
	case "<", ">":
		if left.Known() && right.Known() {
			result = value.TruthOf(op == "<" && a < b || op == ">" && a > b)
		}
	default:
		x, xErr := strconv.Atoi(a)
		y, yErr := strconv.Atoi(b)
		if order, ok := orders[op]; ok && xErr == nil && yErr == nil {
			result = value.TruthOf(order[cmp.Compare(x, y)+1])
		}
	}
	if result == value.Maybe {
		return sh.undecided(left, right)
	}
	return result
}
