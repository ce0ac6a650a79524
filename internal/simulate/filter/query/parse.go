package query

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
)

// Filter is an expression. The zero Filter is ".".
type Filter struct {
	form form
	// name is that of a function, a variable or an operator.
	name    string
	args    []*Filter
	literal *Data
}

type form uint8

const (
	identity form = iota
	literal
	// These three apply to their first argument.
	index
	slice
	iterate
	// template joins its arguments to a string.
	template
	collect
	// construct has a key and a value for each member.
	construct
	function
	variable
	// binding is "a as $name | b".
	binding
	operation
)

// The operators that bind equally tightly, from the loosest. Those of yq are from pkg/yqlib/operation.go.
var (
	jqLevels = [][]string{{"|"}, {","}, {"//"}, {"or"}, {"and"}, {"==", "!=", ">"}, {"+"}}
	yqLevels = [][]string{{","}, {"or", "and"}, {"|"}, {"==", "!="}, {"//"}}
)

type parser struct {
	scanner
	*Session
	levels [][]string
	depth  int
}

// Parse reads a filter. An unknown in a string is presumed to be plain characters.
func (s *Session) Parse(text value.Text) *Filter {
	p := &parser{scanner: scanner{rest: text}, Session: s, levels: jqLevels}
	if s.YQ {
		p.levels = yqLevels
	}
	if text.TrimSpace().Len() == 0 {
		return &Filter{}
	}
	f := p.binary(0)
	p.skipSpace()
	s.Require(!p.failed && p.rest.Len() == 0)
	return f
}

// Calls reports whether the filter calls a function.
func (f *Filter) Calls(name string) bool {
	if f == nil {
		return false
	}
	return f.form == function && f.name == name || slices.ContainsFunc(f.args, func(arg *Filter) bool { return arg.Calls(name) })
}

func (p *parser) word() value.Text {
	return p.run(func(c byte) bool { return isLetter(c) || isDigit(c) })
}

// token reads an operator or a keyword, if it comes next.
func (p *parser) token(token string) bool {
	p.skipSpace()
	before := p.rest
	if isLetter(token[0]) && p.word().String() == token || !isLetter(token[0]) && p.take(token) {
		return true
	}
	p.rest = before
	return false
}

// deeper counts a level of the tree, which evaluation will recurse through.
func (p *parser) deeper() {
	p.depth++
	if !p.within(limit.ScriptNesting, p.depth) || !p.spend(8) {
		p.fail()
	}
}

// binary reads operands and the operators of a level or above. All group from the right.
func (p *parser) binary(level int) *Filter {
	if level == len(p.levels) {
		return p.operand()
	}
	left := p.binary(level + 1)
	if level == 0 && !p.YQ && left.form != operation && p.token("as") {
		p.expect("$")
		name := p.word().String()
		p.expect("|")
		p.deeper()
		return &Filter{form: binding, name: name, args: []*Filter{left, p.binary(0)}}
	}
	i := slices.IndexFunc(p.levels[level], p.token)
	if i < 0 {
		return left
	}
	p.deeper()
	return &Filter{form: operation, name: p.levels[level][i], args: []*Filter{left, p.binary(level)}}
}

func (p *parser) until(end string) *Filter {
	f := p.binary(0)
	p.expect(end)
	return f
}

func constant(d *Data) *Filter { return &Filter{form: literal, literal: d} }

// operand reads a term with the keys, indexes and slices after it.
func (p *parser) operand() *Filter {
	outer := p.depth
	defer func() { p.depth = outer }()
	p.deeper()
	f := p.term()
	for !p.failed {
		switch {
		case p.take(".[") || p.take("["):
			f = p.bracket(f)
		case p.take("."):
			f = &Filter{form: index, args: []*Filter{f, p.key()}}
		default:
			return f
		}
		p.deeper()
	}
	return f
}

// key reads what follows a dot.
func (p *parser) key() *Filter {
	if p.at(`"`) {
		return p.term()
	}
	name := p.run(func(c byte) bool { return isLetter(c) || isDigit(c) || p.YQ && c == '-' })
	// yq takes nearly any other character as part of the name.
	goesOn := p.YQ && p.rest.Len() > 0 && !strings.ContainsRune(" \n}[],|.)=!", rune(p.rest.String()[0]))
	if name.Len() == 0 || isDigit(name.String()[0]) || goesOn {
		p.fail()
	}
	return constant(String(name))
}

func (p *parser) bracket(target *Filter) *Filter {
	if p.take("]") {
		return &Filter{form: iterate, args: []*Filter{target}}
	}
	var from, to *Filter
	if !p.at(":") {
		from = p.binary(0)
		if p.take("]") {
			return &Filter{form: index, args: []*Filter{target, from}}
		}
	}
	p.expect(":")
	if from == nil || !p.take("]") {
		to = p.until("]")
	}
	return &Filter{form: slice, args: []*Filter{target, from, to}}
}

func (p *parser) term() *Filter {
	p.skipSpace()
	switch rest := p.rest.String(); {
	case rest == "" || p.at(".."):
		p.fail()
		return &Filter{}
	case p.at("."):
		if len(rest) < 2 || !isLetter(rest[1]) && rest[1] != '"' {
			p.advance(1)
		}
		return &Filter{}
	case p.take(`"`):
		return p.quoted()
	case p.take("$"):
		return &Filter{form: variable, name: p.word().String()}
	case p.take("("):
		return &Filter{form: function, name: "()", args: []*Filter{p.until(")")}}
	case p.take("[]"):
		return constant(Array(nil))
	case p.take("["):
		return &Filter{form: collect, args: []*Filter{p.until("]")}}
	case p.take("{"):
		return p.members()
	case p.take("@"):
		return &Filter{form: function, name: "@" + p.word().String()}
	case p.at("-") || isDigit(rest[0]):
		written := p.run(func(c byte) bool { return isDigit(c) || c == '.' || c == '-' })
		p.Require(plainNumber().MatchString(written.String()))
		return constant(&Data{kind: value.Number, text: written})
	}
	return p.named(p.word())
}

func (p *parser) named(word value.Text) *Filter {
	f := &Filter{form: function, name: word.String()}
	switch {
	case f.name == "null":
		return constant(&Data{text: word})
	case f.name == "true" || f.name == "false":
		return constant(&Data{kind: value.Bool, text: word})
	case f.name == "env" && !p.YQ && p.take("."):
		f.args = []*Filter{p.key()}
	case p.take("("):
		for more := true; more; more = p.take(";") {
			f.args = append(f.args, p.binary(0))
		}
		p.expect(")")
	}
	return f
}

// quoted reads a string after its opening quote.
func (p *parser) quoted() *Filter {
	start := p.rest.String()
	f := &Filter{form: template, args: []*Filter{constant(String(p.characters()))}}
	for p.take(`\(`) {
		f.args = append(f.args, p.until(")"), constant(String(p.characters())))
	}
	// Releases of yq differ on escapes.
	p.Require(!p.YQ || !strings.Contains(start[:len(start)-p.rest.Len()], `\`))
	p.expect(`"`)
	if len(f.args) == 1 {
		return f.args[0]
	}
	return f
}

// members reads an object after its opening brace.
func (p *parser) members() *Filter {
	f := &Filter{form: construct}
	for more := true; more; more = p.take(",") {
		p.skipSpace()
		p.Require(!p.YQ || p.at(`"`))
		key := p.key()
		item := &Filter{form: index, args: []*Filter{{}, key}}
		if p.take(":") {
			item = p.operand()
		} else {
			p.Require(!p.YQ)
		}
		f.args = append(f.args, key, item)
	}
	p.expect("}")
	return f
}
