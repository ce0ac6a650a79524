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

func (sh *shell) nonZero(e syntax.ArithmExpr) value.Truth {
	if n := sh.arithmetic(e); n.known {
		return value.TruthOf(n.value != 0)
	}
	return value.Maybe
}

func (sh *shell) arithmetic(e syntax.ArithmExpr) integer {
	defer sh.Ascend()
	if !sh.Descend(sh.at) {
		return integer{}
	}
	switch e := e.(type) {
	case *syntax.Word:
		return sh.operandValue(sh.word(e))
	case *syntax.ParenArithm:
		return sh.arithmetic(e.X)
	case *syntax.UnaryArithm:
		n, op := sh.arithmetic(e.X), e.Op.String()
		switch op {
		case "++", "--":
			if changed := sh.store(e.X, calculate(n, op[:1], integer{1, true})); !e.Post {
				return changed
			}
			return n
		case "!":
			op = "=="
		}
		return calculate(integer{0, true}, op, n)
	case *syntax.BinaryArithm:
		switch op := e.Op.String(); op {
		case "=":
			return sh.store(e.X, sh.arithmetic(e.Y))
		case "+=", "-=", "*=", "/=":
			return sh.store(e.X, calculate(sh.arithmetic(e.X), op[:1], sh.arithmetic(e.Y)))
		default:
			return calculate(sh.arithmetic(e.X), op, sh.arithmetic(e.Y))
		}
	}
	return integer{}
}

func (sh *shell) operandValue(t value.Text) integer {
	if syntax.ValidName(t.String()) {
		items := sh.special(t.String()).items
		if len(items) == 0 {
			return integer{0, true}
		}
		t = items[0]
	}
	n, err := strconv.Atoi(strings.TrimSpace(t.String()))
	if err != nil {
		sh.undecided(t)
	}
	return integer{n, err == nil}
}

func (sh *shell) store(target syntax.ArithmExpr, n integer) integer {
	if word, ok := target.(*syntax.Word); ok && syntax.ValidName(word.Lit()) {
		sh.vars.set(word.Lit(), scalar(n.text()))
	}
	return n
}

func calculate(left integer, op string, right integer) integer {
	a, b := left.value, right.value
	result := integer{known: left.known && right.known}
	holds := false
	switch op {
	case "+":
		result.value = a + b
	case "-":
		result.value = a - b
	case "*":
		result.value = a * b
	case "/", "%":
		if b == 0 {
			return integer{}
		}
		if result.value = a / b; op == "%" {
			result.value = a % b
		}
	case "<", "<=", ">", ">=", "==":
		holds = op[0] == '<' && a < b || op[0] == '>' && a > b || len(op) == 2 && a == b
	case "!=":
		holds = a != b
	case "&&":
		holds = a != 0 && b != 0
	case "||":
		holds = a != 0 || b != 0
	default:
		return integer{}
	}
	if holds {
		result.value = 1
	}
	return result
}
