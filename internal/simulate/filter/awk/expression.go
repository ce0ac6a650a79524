package awk

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/posix"
)

// expression works out a value.
type expression struct {
	get func(*run) cell
	// find is set for a variable, an element or a field.
	find func(*run) place
	// pattern is set for a regular expression between slashes.
	pattern *posix.Matcher
	// lasts marks a variable, which keeps its value from one line to the next.
	lasts bool
}

// place is where a value is stored.
type place struct {
	cell
	set func(cell)
}

func computing(get func(*run) cell) expression {
	return expression{get: func(r *run) cell {
		if !r.spend(2) {
			return cell{}
		}
		return get(r)
	}}
}

func stored(find func(*run) place) expression {
	e := computing(func(r *run) cell { return find(r).cell })
	e.find = find
	return e
}

func constant(c cell) expression { return computing(func(*run) cell { return c }) }

// matcher returns the expression as a pattern, which is nil once the run is lost.
func (e expression) matcher(r *run) *posix.Matcher {
	m := e.pattern
	if m == nil && r.spend(64) {
		m = posix.CompileAwk(r.known(e.get(r)))
	}
	if !r.require(m != nil) {
		return nil
	}
	return m
}

func (r *run) matches(c cell, m *posix.Matcher) bool {
	if r.lost {
		return false
	}
	answer := m.Match(c.text.String(), r.Spend)
	r.require(answer != value.Maybe)
	return answer == value.Yes
}

// target returns the place that an expression names, and refuses any other expression.
func (p *parser) target(e expression) func(*run) place {
	if e.find == nil {
		p.refuse()
	}
	p.remembers = p.remembers || e.lasts
	return e.find
}

func (p *parser) expression() expression {
	defer p.deeper()()
	left := p.logic("||")
	if p.take("?") {
		yes := p.expression()
		p.expect(":")
		no := p.expression()
		return computing(func(r *run) cell {
			if r.truth(left.get(r)) {
				return yes.get(r)
			}
			return no.get(r)
		})
	}
	if !p.at("=", "+=", "-=", "*=", "/=", "%=") {
		return left
	}
	find, operator, right := p.target(left), p.advance().String(), p.expression()
	return computing(func(r *run) cell {
		c := right.get(r)
		at := find(r)
		if operator != "=" {
			c = r.calculate(at.cell, operator[:1], c)
		}
		at.set(c)
		return c
	})
}

func (p *parser) logic(operator string) expression {
	defer p.deeper()()
	operand := p.relation
	if operator == "||" {
		operand = func() expression { return p.logic("&&") }
	}
	left := operand()
	if !p.take(operator) {
		return left
	}
	p.skip("\n")
	right, decisive := p.logic(operator), operator == "||"
	return computing(func(r *run) cell {
		if r.truth(left.get(r)) == decisive {
			return ofBool(decisive)
		}
		return ofBool(r.truth(right.get(r)))
	})
}

func (p *parser) relation() expression {
	left := p.concatenation()
	switch {
	case p.at("~", "!~"):
		wanted, right := p.advance().String() == "~", p.concatenation()
		return computing(func(r *run) cell { return ofBool(r.matches(left.get(r), right.matcher(r)) == wanted) })
	case p.take("in"):
		array := p.arrayName()
		return computing(func(r *run) cell {
			_, found := r.array(array)[r.known(left.get(r))]
			return ofBool(found)
		})
	case !p.at("==", "!=", "<", "<=", ">", ">=") || p.printing && p.at(">", ">="):
		return left
	}
	operator, right := p.advance().String(), p.concatenation()
	return computing(func(r *run) cell {
		order := r.compare(left.get(r), right.get(r))
		return ofBool(strings.Contains(operator, "<=>"[order+1:order+2]) != (operator == "!="))
	})
}

func (r *run) compare(a, b cell) int {
	if a.kind != quoted && b.kind != quoted {
		x, aNumeric := r.parse(a)
		if y, bNumeric := r.parse(b); aNumeric && bNumeric {
			return cmp.Compare(x, y)
		}
	}
	return strings.Compare(r.known(a), r.known(b))
}

func (p *parser) concatenation() expression {
	parts := []expression{p.arithmetic("+", "-")}
	for p.startsOperand() {
		parts = append(parts, p.arithmetic("+", "-"))
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return computing(func(r *run) cell { return ofText(r.join(r.all(parts), "")) })
}

func (p *parser) startsOperand() bool {
	next := p.token.String()
	return next != "" && (strings.ContainsAny(next[:1], `"$(0123456789`) || isName(strings.TrimSuffix(next, "(")) && (next == "length" || !p.at(keywords...)))
}

func (p *parser) arithmetic(operators ...string) expression {
	defer p.deeper()()
	operand := p.unary
	if operators[0] == "+" {
		operand = func() expression { return p.arithmetic("*", "/", "%") }
	}
	sum := operand()
	for p.at(operators...) {
		p.deeper()
		left, operator, right := sum, p.advance().String(), operand()
		sum = computing(func(r *run) cell { return r.calculate(left.get(r), operator, right.get(r)) })
	}
	return sum
}

func (r *run) calculate(a cell, operator string, b cell) cell {
	x, y := r.number(a), r.number(b)
	switch operator {
	case "+":
		x += y
	case "-":
		x -= y
	case "*":
		x *= y
	case "/":
		x /= y
	default:
		x = math.Mod(x, y)
	}
	return r.ofNumber(x, a.text, b.text)
}

func (p *parser) unary() expression {
	defer p.deeper()()
	switch {
	case p.take("!"):
		operand := p.unary()
		return computing(func(r *run) cell { return ofBool(!r.truth(operand.get(r))) })
	case p.at("-", "+"):
		sign, operand := p.advance().String(), p.unary()
		return computing(func(r *run) cell { return r.calculate(cell{}, sign, operand.get(r)) })
	case p.at("++", "--"):
		return p.counting(p.advance().String(), p.primary(), false)
	}
	e := p.primary()
	if p.at("++", "--") {
		return p.counting(p.advance().String(), e, true)
	}
	return e
}

func (p *parser) counting(operator string, e expression, givesOld bool) expression {
	find := p.target(e)
	return computing(func(r *run) cell {
		at := find(r)
		counted := r.calculate(at.cell, operator[:1], ofBool(true))
		if at.set(counted); givesOld {
			return r.calculate(at.cell, "+", cell{})
		}
		return counted
	})
}

func (p *parser) primary() expression {
	defer p.deeper()()
	switch next := p.token.String(); {
	case p.take("$"):
		index := p.primary()
		return stored(func(r *run) place { return r.field(r.integer(index.get(r))) })
	case p.take("("):
		list := p.list(")")
		if len(list) == 1 {
			return expression{get: list[0].get}
		}
	case p.at("/"):
		m := p.pattern()
		e := computing(func(r *run) cell { return ofBool(r.matches(r.line, m)) })
		e.pattern = m
		return e
	case len(next) > 1 && next[0] == '"':
		if text, ok := unescape(p.advance().Slice(1, len(next)-1)); ok {
			return constant(ofText(text))
		}
	case plainNumber.MatchString(next):
		n, _ := strconv.ParseFloat(p.advance().String(), 64) // it has the form of a number
		return computing(func(r *run) cell { return r.ofNumber(n) })
	case next == "length" || strings.HasSuffix(next, "("):
		return p.call()
	case isName(next):
		return p.variable()
	}
	p.refuse()
	return expression{}
}

// list reads expressions up to a closing bracket.
func (p *parser) list(end string) (all []expression) {
	printing := p.printing
	for p.printing = false; !p.refused && !p.take(end); {
		if all != nil {
			p.expect(",")
			p.skip("\n")
		}
		all = append(all, p.expression())
	}
	p.printing = printing
	return all
}

// unfollowed lists the names whose meaning is not followed.
var unfollowed = strings.Fields(`ARGC ARGV ARGIND BINMODE CONVFMT ERRNO FIELDWIDTHS FPAT FUNCTAB IGNORECASE LINT OFMT PREC PROCINFO ROUNDMODE RS RT SUBSEP
	SYMTAB TEXTDOMAIN and atan2 close compl cos exp fflush gensub gsub index int log match or rand sin split sprintf sqrt srand sub substr system tolower toupper xor`)

func (p *parser) use(name string, asArray bool) string {
	if was, seen := p.isArray[name]; seen && was != asArray || slices.Contains(keywords, name) || slices.Contains(unfollowed, name) {
		p.refuse()
	}
	p.isArray[name] = asArray
	p.remembers = p.remembers || asArray || slices.Contains([]string{"NR", "FNR", "RSTART", "RLENGTH"}, name)
	return name
}

func (p *parser) arrayName() string {
	if !isName(p.token.String()) || p.at("ENVIRON") {
		p.refuse()
	}
	return p.use(p.advance().String(), true)
}

func (p *parser) variable() expression {
	name := p.advance().String()
	if !p.take("[") {
		p.use(name, false)
		e := stored(func(r *run) place { return r.variable(name) })
		e.lasts = name != "NF"
		return e
	}
	key := p.expression()
	if p.expect("]"); name == "ENVIRON" {
		return computing(func(r *run) cell { return ofInput(r.getenv(r.known(key.get(r)))) })
	}
	p.use(name, true)
	return stored(func(r *run) place {
		array, k := r.array(name), r.known(key.get(r))
		c := array[k]
		array[k] = c // to look at an element makes it
		return place{c, func(c cell) { array[k] = c }}
	})
}
