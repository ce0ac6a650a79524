// Package expr evaluates GitHub's ${{ }} language over known and unknown values.
package expr

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/number"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
)

// Op is the kind of an expression.
type Op uint8

// The kinds of expression.
const (
	Literal  Op = iota
	Context     // Name
	Index       // Args[0][Args[1]], also written with a dot
	Wildcard    // Args[0].*
	Call        // Name(Args...)
	Not
	And
	Or
	Compare // Args[0] Name Args[1]
)

// Expr is a parsed expression.
type Expr struct {
	Op Op
	// Name is a context, function or operator, in lower case.
	Name  string
	Value value.Value
	Args  []*Expr

	text       *value.Text
	start, end int
	depth      int
}

// Source returns the expression as it is written.
func (e *Expr) Source() string { return e.text.String()[e.start:e.end] }

// Span returns where the expression is written.
func (e *Expr) Span() source.Span {
	var span source.Span
	for part := range e.text.Slice(e.start, e.end).Parts() {
		if span.File == nil {
			span = part.At
		} else if part.At.File == span.File {
			span.End = max(span.End, part.At.End)
		}
	}
	return span
}

// Walk visits e and, while visit returns true, the expressions inside it.
func (e *Expr) Walk(visit func(*Expr) bool) {
	if visit(e) {
		for _, arg := range e.Args {
			arg.Walk(visit)
		}
	}
}

// parser keeps its first error; after one, it sees only the end of the text.
type parser struct {
	text           *value.Text
	contexts       []string
	next, previous token
	nesting        int
	err            error
}

// Parse parses an expression that may read the named contexts.
func Parse(text value.Text, contexts []string) (*Expr, error) {
	if text.Len() > limit.ExprLength.Max {
		return nil, limit.ExprLength
	}
	p := &parser{text: &text, contexts: contexts}
	p.advance()
	if p.next.kind == endToken {
		return &Expr{text: p.text}, nil
	}
	e := p.binary(0)
	if p.next.kind != endToken {
		p.unexpected()
	}
	if p.err != nil {
		return nil, p.err
	}
	return e, nil
}

func (p *parser) advance() token {
	if p.err == nil {
		p.previous, p.next = p.next, lex(p.text.String(), p.next)
	}
	return p.previous
}

func (p *parser) accept(symbol string) bool {
	found := p.next.kind == symbolToken && p.next.text == symbol
	if found {
		p.advance()
	}
	return found
}

func (p *parser) expect(symbol string) {
	if !p.accept(symbol) {
		p.unexpected()
	}
}

func (p *parser) stop(err error) {
	if p.err == nil {
		p.err, p.next = err, token{}
	}
}

func (p *parser) fail(problem string, at token) {
	p.stop(fmt.Errorf("%s: '%s' at position %d", problem, at.text, at.start+1))
}

func (p *parser) unexpected() {
	if p.next.kind == endToken {
		p.fail("unexpected end of expression", p.previous)
	} else {
		p.fail("unexpected symbol", p.next)
	}
}

// node builds an expression that ends with the token just read.
func (p *parser) node(op Op, name string, start int, args ...*Expr) *Expr {
	e := &Expr{Op: op, Name: name, Args: args, text: p.text, start: start, end: max(start, p.previous.end()), depth: 1}
	for _, arg := range args {
		e.depth = max(e.depth, arg.depth+1)
	}
	if e.depth > limit.ExprDepth.Max {
		p.stop(limit.ExprDepth)
	}
	return e
}

var precedence = []struct {
	op      Op
	symbols []string
}{{Or, []string{"||"}}, {And, []string{"&&"}}, {Compare, []string{"==", "!="}}, {Compare, []string{"<", "<=", ">", ">="}}}

func (p *parser) binary(level int) *Expr {
	if level == len(precedence) {
		return p.unary()
	}
	op, start := precedence[level].op, p.next.start
	left := p.binary(level + 1)
	for p.next.kind == symbolToken && slices.Contains(precedence[level].symbols, p.next.text) {
		symbol := p.advance().text
		args := []*Expr{left, p.binary(level + 1)}
		if op != Compare {
			// A chain of && or || is one level deep, however long.
			args = slices.Concat(operands(args[0], op), operands(args[1], op))
		}
		left = p.node(op, symbol, start, args...)
	}
	return left
}

func operands(e *Expr, op Op) []*Expr {
	if e.Op == op {
		return e.Args
	}
	return []*Expr{e}
}

func (p *parser) unary() *Expr {
	// Parentheses add no depth to the tree, but they do to our stack.
	p.nesting++
	if p.nesting > 4*limit.ExprDepth.Max {
		p.stop(limit.ExprDepth)
	}
	defer func() { p.nesting-- }()
	start := p.next.start
	if p.accept("!") {
		return p.node(Not, "!", start, p.unary())
	}
	for e := p.primary(); ; {
		switch {
		case p.accept("."):
			e = p.property(e, start)
		case !p.accept("["):
			return e
		case p.accept("*"):
			p.expect("]")
			e = p.node(Wildcard, "", start, e)
		default:
			index := p.binary(0)
			p.expect("]")
			e = p.node(Index, "", start, e, index)
		}
	}
}

func (p *parser) property(object *Expr, start int) *Expr {
	if p.accept("*") {
		return p.node(Wildcard, "", start, object)
	}
	if p.next.kind != wordToken || !isName(p.next.text) {
		p.unexpected()
	}
	name := p.advance()
	return p.node(Index, "", start, object, p.literal(value.OfString(name.text), name.start))
}

func (p *parser) literal(v value.Value, start int) *Expr {
	e := p.node(Literal, "", start)
	e.Value = v
	return e
}

func (p *parser) primary() *Expr {
	if p.accept("(") {
		defer p.expect(")")
		return p.binary(0)
	}
	t := p.next
	if t.kind == stringToken {
		p.advance()
		return p.literal(value.OfText(p.text.Slice(t.start+1, t.end()-1).Replace("''", value.Plain("'"), -1)), t.start)
	}
	constant, isConstant := keyword(t.text)
	if t.kind != wordToken || !isConstant && !isName(t.text) {
		p.unexpected()
		return &Expr{text: p.text}
	}
	p.advance()
	name := strings.ToLower(t.text)
	switch {
	case isConstant:
		return p.literal(constant.WrittenAt(p.text.Slice(t.start, t.end()).At()), t.start)
	case p.accept("("):
		return p.call(name, t)
	case !slices.Contains(p.contexts, name):
		p.fail("unrecognized named-value", t)
	}
	return p.node(Context, name, t.start)
}

func keyword(word string) (value.Value, bool) {
	switch word {
	case "null", "":
		return value.Value{}, word != ""
	case "true", "false":
		return value.OfBool(word == "true"), true
	}
	if n := number.FromString(word); !math.IsNaN(n) || word == "NaN" {
		return value.OfNumber(n), true
	}
	return value.Value{}, false
}

func (p *parser) call(name string, at token) *Expr {
	f, ok := functions[name]
	if !ok {
		p.fail("unrecognized function", at)
	}
	var args []*Expr
	if !p.accept(")") {
		for more := true; more; more = p.accept(",") {
			args = append(args, p.binary(0))
		}
		p.expect(")")
	}
	switch {
	case len(args) < f.least:
		p.fail("too few parameters supplied", at)
	case len(args) > f.most:
		p.fail("too many parameters supplied", at)
	case name == "case" && len(args)%2 == 0:
		p.fail("even number of parameters supplied, requires an odd number of parameters", at)
	}
	return p.node(Call, name, at.start, args...)
}
