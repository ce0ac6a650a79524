package query

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

// calculate applies one of jq's operators to two values.
func (s *Session) calculate(a *Data, operator string, b *Data) *Data {
	if strings.ContainsAny(operator, "=<>") {
		return s.comparison(a, operator, b)
	}
	switch {
	case a.kind == value.Unknown || b.kind == value.Unknown:
		return unknown(a.text, b.text)
	case operator == "+" && a.kind == value.Null:
		return b
	case operator == "+" && b.kind == value.Null:
		return a
	case a.kind != b.kind:
	case a.kind == value.Number:
		return s.arithmetic(a, operator, b)
	case a.kind == value.String && operator == "+":
		return String(s.keep(value.Concat(a.text, b.text)))
	case a.kind == value.String && operator == "/":
		return s.split(a, b)
	case a.kind == value.Array && operator == "+" && s.spend(len(a.items)+len(b.items)):
		return Array(slices.Concat(a.items, b.items))
	case a.kind == value.Array && operator == "-":
		return a.keep(func(i int) bool { return s.position(b, a.items[i]) < 0 })
	case a.kind == value.Object && (operator == "+" || operator == "*" && s.known(a, b)):
		merged := a.shallowCopy()
		for i, item := range b.items {
			if old := s.get(a, b.keys[i]); operator == "*" && old.kind == value.Object && item.kind == value.Object {
				item = s.calculate(old, "*", item)
			}
			s.put(merged, b.keys[i], item)
		}
		return merged
	}
	return s.lose()
}

func (s *Session) arithmetic(a *Data, operator string, b *Data) *Data {
	x, y := a.float(), b.float()
	switch operator {
	case "+":
		x += y
	case "-":
		x -= y
	case "*":
		x *= y
	case "/":
		s.Require(y != 0)
		x /= y
	default:
		if s.Require(x >= 0 && y >= 1) {
			x = float64(int64(x) % int64(y))
		}
	}
	return number(x, a.text, b.text)
}

func (s *Session) comparison(a *Data, operator string, b *Data) *Data {
	if s.measure(a) && s.measure(b) {
		return boolean(holds(compare(a, b), operator))
	}
	differ := a.kind != value.Unknown && b.kind != value.Unknown && (a.kind != b.kind || value.SameText(a.flat(), b.flat()) == value.No)
	if differ && (operator == "==" || operator == "!=") {
		return boolean(operator == "!=")
	}
	return unknown(a.text, b.text)
}

func holds(order int, operator string) bool {
	if operator == "!=" {
		return order != 0
	}
	return strings.Contains(operator, "<=>"[order+1:order+2])
}

// position returns where an array has an item, or -1.
func (s *Session) position(list, item *Data) int {
	return slices.IndexFunc(list.items, func(d *Data) bool { return s.known(d, item) && compare(d, item) == 0 })
}
