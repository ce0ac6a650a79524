package shell

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

type integer struct {
	value int
	known bool
}

func (n integer) text() value.Text {
	if !n.known {
		return value.UnknownText()
	}
	return value.Plain(strconv.Itoa(n.value))
}

func (n integer) truth() value.Truth {
	if !n.known {
		return value.Maybe
	}
	return value.TruthOf(n.value != 0)
}

func integerOf(t value.Truth) integer { return [...]integer{{}, {0, true}, {1, true}}[t] }

func (sh *shell) nonZero(e syntax.ArithmExpr) value.Truth { return sh.arithmetic(e).truth() }

func (sh *shell) arithmetic(e syntax.ArithmExpr) integer {
	defer sh.Ascend()
	if !sh.Descend(&sh.site) {
		return integer{}
	}
	switch e := e.(type) {
	case *syntax.Word:
		return sh.operandValue(sh.word(e))
	case *syntax.ParenArithm:
		return sh.arithmetic(e.X)
	case *syntax.UnaryArithm:
		switch n, op := sh.arithmetic(e.X), e.Op.String(); op {
		case "++", "--":
			if changed := sh.store(e.X, calculate(n, op[:1], integer{1, true})); !e.Post {
				return changed
			}
			return n
		case "!":
			return integerOf(n.truth().Not())
		case "~":
			return calculate(integer{-1, true}, "^", n)
		default:
			return calculate(integer{0, true}, op, n)
		}
	case *syntax.BinaryArithm:
		return sh.operation(e)
	}
	return integer{}
}

func (sh *shell) operation(e *syntax.BinaryArithm) integer {
	// when evaluates an operand that is reached only if a truth holds.
	when := func(reached value.Truth, operand syntax.ArithmExpr) (n integer) {
		if reached != value.No {
			sh.expandIfReached(reached, func() { n = sh.arithmetic(operand) })
		}
		return n
	}
	switch op := e.Op.String(); op {
	case "=":
		return sh.store(e.X, sh.arithmetic(e.Y))
	case "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=":
		return sh.store(e.X, calculate(sh.arithmetic(e.X), op[:len(op)-1], sh.arithmetic(e.Y)))
	case "&&":
		left := sh.nonZero(e.X)
		return integerOf(left.And(when(left, e.Y).truth()))
	case "||":
		left := sh.nonZero(e.X)
		return integerOf(left.Or(when(left.Not(), e.Y).truth()))
	case "?":
		arms, ok := e.Y.(*syntax.BinaryArithm)
		if !ok {
			return integer{}
		}
		holds := sh.nonZero(e.X)
		return [...]integer{{}, when(holds.Not(), arms.Y), when(holds, arms.X)}[holds]
	case ",":
		sh.arithmetic(e.X)
		return sh.arithmetic(e.Y)
	default:
		return calculate(sh.arithmetic(e.X), op, sh.arithmetic(e.Y))
	}
}

func (sh *shell) operandValue(t value.Text) integer {
	if syntax.ValidName(t.String()) {
		t = sh.get(t.String()).Text.Under(sh.Guard)
	}
	digits, base := strings.TrimSpace(t.String()), 0
	if rest, ok := strings.CutPrefix(digits, "10#"); ok {
		digits, base = rest, 10
	}
	sh.noteMiss(t)
	if digits == "" && base == 0 {
		return integer{0, true}
	}
	// Go also reads 0b1, 0o7 and 1_000.
	n, err := strconv.ParseInt(digits, base, 64)
	if err == nil && !strings.ContainsAny(digits, "_oO") && !strings.HasPrefix(strings.ToLower(digits), "0b") {
		return integer{int(n), true}
	}
	// In quotes, as in let "n += 1", an expression is one word.
	if name := leadingName(digits); name != "" && (strings.Contains(digits, "=") || strings.Contains(digits, "++") || strings.Contains(digits, "--")) {
		sh.setText(name, value.UnknownText())
	}
	sh.undecided(t)
	return integer{}
}

func leadingName(s string) string {
	s = strings.TrimLeft(s, "+- ")
	if name := s[:strings.IndexAny(s+" ", " =+-*/%[")]; syntax.ValidName(name) {
		return name
	}
	return ""
}

func (sh *shell) store(target syntax.ArithmExpr, n integer) integer {
	word, _ := target.(*syntax.Word)
	if word != nil && syntax.ValidName(word.Lit()) {
		sh.setText(word.Lit(), n.text())
	} else if name := leadingName(sh.source(target).String()); name != "" {
		sh.set(name, unknown)
	} else {
		sh.forgetVariables()
	}
	return n
}

func calculate(left integer, op string, right integer) integer {
	a, b := left.value, right.value
	if !left.known || !right.known || b == 0 && (op == "/" || op == "%") || (b < 0 || b > 62) && (op == "<<" || op == ">>" || op == "**") {
		return integer{}
	}
	switch op {
	case "+":
		a += b
	case "-":
		a -= b
	case "*":
		a *= b
	case "/":
		a /= b
	case "%":
		a %= b
	case "&":
		a &= b
	case "|":
		a |= b
	case "^":
		a ^= b
	case "<<":
		a <<= b
	case ">>":
		a >>= b
	case "**":
		for a = 1; b > 0; b-- {
			a *= left.value
		}
	case "<", "<=", ">", ">=", "==":
		return integerOf(value.TruthOf(op[0] == '<' && a < b || op[0] == '>' && a > b || len(op) == 2 && a == b))
	case "!=":
		return integerOf(value.TruthOf(a != b))
	default:
		return integer{}
	}
	return integer{a, true}
}
