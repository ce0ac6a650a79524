package query

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
)

// Filter is an expression.
type Filter struct {
	form form
	// name is that of a function, a variable or an operator.
	name    string
	args    []*Filter
	literal *Data
	// optional marks an index or an iteration with a "?" after it.
	optional bool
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
	reference
	// binding is "a as $name | b", and reduction "reduce a as $name (b; c)".
	binding
	reduction
	// definition is "def name: a; b".
	definition
	condition
	operation
)

// level holds operators that bind equally tightly.
type level []string

// The operators, from the loosest. Those of yq all group from the right.
var (
	jqLevels = []level{{"|"}, {","}, {"//"}, {"=", "|=", "+=", "-=", "//="}, {"or"}, {"and"}, {"==", "!=", "<", "<=", ">", ">="}, {"+", "-"}, {"*", "/", "%"}}
	yqLevels = []level{{","}, {"or", "and"}, {"|"}, {"=", "|=", "+=", "==", "!=", "<", "<=", ">", ">="}, {"+", "-", "*", "//"}}

	longestFirst = strings.Fields("//= and or // |= += -= == != <= >= | , = < > + - * / %")
)

type parser struct {
	scanner
	session *Session
	yq      bool
	levels  []level
	depth   int
}

// ParseJQ reads a filter of jq. An unknown in a string is presumed to be plain characters.
func (s *Session) ParseJQ(text value.Text) *Filter {
	return (&parser{scanner: scanner{rest: text}, session: s, levels: jqLevels}).whole()
}

// ParseYQ reads an expression of yq, with the same presumption.
func (s *Session) ParseYQ(text value.Text) *Filter {
	return (&parser{scanner: scanner{rest: text}, session: s, levels: yqLevels, yq: true}).whole()
}

func (p *parser) whole() *Filter {
	f := &Filter{}
	if p.skip(); p.rest.Len() > 0 {
		f = p.binary(0)
	}
	p.skip()
	p.session.Require(!p.failed && p.rest.Len() == 0)
	return f
}

// Calls reports whether the filter calls any of some functions.
func (f *Filter) Calls(names ...string) bool {
	return f.has(func(f *Filter) bool { return f.form == function && slices.Contains(names, f.name) })
}

func (f *Filter) has(test func(*Filter) bool) bool {
	return f != nil && (test(f) || slices.ContainsFunc(f.args, func(arg *Filter) bool { return arg.has(test) }))
}

func (p *parser) skip() {
	for p.take("#") {
		if comment := p.run(func(c byte) bool { return c != '\n' }); strings.ContainsAny(comment.String(), `\`+value.Hole) {
			p.fail()
		}
	}
}

func (p *parser) word() value.Text {
	return p.run(func(c byte) bool { return isLetter(c) || isDigit(c) })
}

func (p *parser) keyword(word string) bool {
	p.skip()
	before := p.rest
	if p.word().String() == word {
		return true
	}
	p.rest = before
	return false
}

func (p *parser) expectKeyword(word string) {
	if !p.keyword(word) {
		p.fail()
	}
}

// deeper counts a level of the tree, which evaluation will recurse through.
func (p *parser) deeper() {
	if p.depth++; !p.session.within(limit.ScriptNesting, p.depth) || !p.session.spend(8) {
		p.fail()
	}
}

func (p *parser) levelOf(operator string) int {
	return slices.IndexFunc(p.levels, func(l level) bool { return slices.Contains(l, operator) })
}

// binary reads operands and the operators of a level or above.
func (p *parser) binary(lowest int) *Filter {
	defer func(depth int) { p.depth = depth }(p.depth)
	if p.deeper(); p.failed {
		return &Filter{}
	}
	left := p.postfix()
	if p.keyword("as") {
		if left = p.bound(binding, left); lowest > 2 {
			p.fail()
		}
		p.expect("|")
		left.args = append(left.args, p.binary(p.levelOf("|")))
	}
	for !p.failed {
		p.skip()
		i := slices.IndexFunc(longestFirst, p.at)
		if i < 0 || p.levelOf(longestFirst[i]) < lowest {
			break
		}
		operator := longestFirst[i]
		next := p.levelOf(operator)
		if isLetter(operator[0]) {
			p.expectKeyword(operator)
		} else {
			p.advance(len(operator))
		}
		// Of jq's operators, those that compare or assign do not chain.
		if !p.yq && strings.ContainsAny(operator, "=<>") && left.form == operation && p.levelOf(left.name) == next {
			p.fail()
		}
		if !p.yq && operator != "|" && operator != "//" {
			next++
		}
		p.deeper()
		left = &Filter{form: operation, name: operator, args: []*Filter{left, p.binary(next)}}
		// Releases of jq differ on how much of what comes before "as" is bound.
		if operator == "//" && left.args[1].form == binding {
			p.fail()
		}
	}
	return left
}

func (p *parser) bound(f form, source *Filter) *Filter {
	p.expect("$")
	return &Filter{form: f, name: p.word().String(), args: []*Filter{source}}
}

func (p *parser) until(end string) *Filter {
	f := p.binary(0)
	p.expect(end)
	return f
}

func constant(d *Data) *Filter { return &Filter{form: literal, literal: d} }

func (p *parser) postfix() *Filter {
	f := p.term()
	for !p.failed {
		switch p.skip(); {
		case p.at(".."):
			p.fail()
		case p.take(".[") || p.take("["):
			f = p.bracket(f)
		case p.take("."):
			f = &Filter{form: index, args: []*Filter{f, p.key()}}
		case p.take("?"):
			if f.optional = true; f.form != index && f.form != iterate || p.at("//") {
				p.fail()
			}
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
	name := p.run(func(c byte) bool { return isLetter(c) || isDigit(c) || p.yq && (c == '-' || c == '/') })
	// yq takes nearly any other character as part of the name.
	if name.Len() == 0 || isDigit(name.String()[0]) || p.yq && p.rest.Len() > 0 && !strings.ContainsRune(" \n;}[],|.)=!", rune(p.rest.String()[0])) {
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
		if from = p.binary(0); p.take("]") {
			return &Filter{form: index, args: []*Filter{target, from}}
		}
	}
	if p.expect(":"); from == nil || !p.take("]") {
		to = p.until("]")
	}
	return &Filter{form: slice, args: []*Filter{target, from, to}}
}

func (p *parser) term() *Filter {
	switch p.skip(); {
	case p.take(".."):
		return &Filter{form: function, name: ".."}
	case p.at("."):
		if rest := p.rest.String(); len(rest) < 2 || !isLetter(rest[1]) && rest[1] != '"' {
			p.advance(1)
		}
		return &Filter{}
	case p.take(`"`):
		return p.text()
	case p.take("$"):
		return &Filter{form: reference, name: p.word().String()}
	case p.take("("):
		return &Filter{form: operation, name: "()", args: []*Filter{p.until(")")}}
	case p.take("["):
		if p.take("]") {
			return &Filter{form: collect}
		}
		return &Filter{form: collect, args: []*Filter{p.until("]")}}
	case p.take("{"):
		return p.members()
	case p.take("@"):
		return &Filter{form: function, name: "@" + p.word().String()}
	case p.at("-") || p.rest.Len() > 0 && isDigit(p.rest.String()[0]):
		start := p.rest
		p.take("-")
		p.run(func(c byte) bool { return isDigit(c) || c == '.' })
		written := start.Slice(0, start.Len()-p.rest.Len())
		if !plainNumber.MatchString(written.String()) {
			p.fail()
		}
		return constant(&Data{kind: value.Number, text: written})
	}
	return p.named(p.word())
}

func (p *parser) named(word value.Text) *Filter {
	f := &Filter{form: function, name: word.String()}
	switch {
	case f.name == "":
		p.fail()
	case f.name == "null":
		return constant(&Data{text: word})
	case f.name == "true" || f.name == "false":
		return constant(&Data{kind: value.Bool, text: word})
	case f.name == "if" && !p.yq:
		return p.conditional()
	case f.name == "def" && !p.yq:
		p.skip()
		f = &Filter{form: definition, name: p.word().String()}
		p.expect(":")
		f.args = []*Filter{p.until(";"), p.binary(0)}
		// Recursion is not followed, and a function of jq's own must keep its meaning.
		if f.args[0].Calls(f.name) || f.name == "env" || f.name == "select" {
			p.fail()
		}
	case f.name == "reduce" && !p.yq:
		p.deeper()
		source := p.postfix()
		p.expectKeyword("as")
		f = p.bound(reduction, source)
		p.expect("(")
		f.args = append(f.args, p.until(";"), p.until(")"))
	case p.yq && (f.name == "env" || f.name == "strenv") && p.at("("):
		p.take("(")
		f.args = []*Filter{constant(String(p.word()))}
		p.expect(")")
	case p.take("("):
		for more := true; more; more = p.take(";") {
			f.args = append(f.args, p.binary(0))
		}
		p.expect(")")
	}
	return f
}

func (p *parser) conditional() *Filter {
	p.deeper()
	f := &Filter{form: condition, args: []*Filter{p.binary(0), nil, {}}}
	p.expectKeyword("then")
	if f.args[1] = p.binary(0); p.keyword("elif") {
		f.args[2] = p.conditional()
		return f
	}
	if p.keyword("else") {
		f.args[2] = p.binary(0)
	}
	p.expectKeyword("end")
	return f
}

// text reads a string after its opening quote.
func (p *parser) text() *Filter {
	f, start := &Filter{form: template}, p.rest.String()
	for !p.failed {
		if f.args = append(f.args, constant(String(p.characters(p.yq)))); !p.take(`\(`) {
			break
		}
		f.args = append(f.args, p.until(")"))
	}
	// Releases of yq differ on the other escapes, and none reads a string inside a string.
	if written := start[:len(start)-p.rest.Len()]; p.yq && strings.ContainsAny(yqEscapes.Replace(written), `\"`) {
		p.fail()
	}
	if p.expect(`"`); len(f.args) == 1 {
		return f.args[0]
	}
	return f
}

var yqEscapes = strings.NewReplacer(`\"`, "", `\n`, "", `\(`, "", `\.`, "", `\d`, "")

// members reads an object after its opening brace.
func (p *parser) members() *Filter {
	f := &Filter{form: construct}
	for p.skip(); !p.failed && !p.take("}"); p.skip() {
		var key, short *Filter
		switch {
		case p.yq || p.at("(") || p.at(`"`):
			key = p.postfix()
		case p.take("$"):
			key = constant(String(p.word()))
			short = &Filter{form: reference, name: key.literal.flat()}
		default:
			key = p.key()
		}
		switch {
		case short != nil:
		case p.take(":"):
			short = p.memberValue()
		case key.form == literal && !p.yq:
			short = &Filter{form: index, args: []*Filter{{}, key}}
		default:
			p.fail()
		}
		f.args = append(f.args, key, short)
		if p.skip(); !p.at("}") {
			p.expect(",")
		}
	}
	return f
}

func (p *parser) memberValue() *Filter {
	if p.yq {
		return p.binary(1)
	}
	f := p.binary(2)
	if p.take("|") {
		p.deeper()
		return &Filter{form: operation, name: "|", args: []*Filter{f, p.memberValue()}}
	}
	return f
}
