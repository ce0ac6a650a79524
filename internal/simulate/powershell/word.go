package powershell

import (
	"regexp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/value"
)

// wordEnds end a word that is not in quotes.
const wordEnds = " \t\r\n;(){}|&,"

func (p *parser) atWordEnd() bool { return p.at == len(p.flat) || p.seesAny(wordEnds) || p.sees("`\n") }

func text(t value.Text) expression { return literal{value.OfText(t)} }

// parameterName is the start of a word that PowerShell takes for a parameter. A dot or a colon ends it.
var parameterName = regex.Lazy("^-[A-Za-z_?][^\\s;(){}|&,.:\\['\"`]*")

// argument reads one word of a command, which may give a program two arguments.
func (p *parser) argument() []expression {
	start := p.at
	if p.match(parameterName()) != nil {
		name := parameter{p.since(start)}
		switch {
		case p.take(":") && !p.atWordEnd():
			return []expression{template{parameter{p.since(start)}, p.list()}}
		case p.sees("."):
			return []expression{name, p.word()}
		case p.atWordEnd():
			p.refused = p.refused || p.seesAny("{(,")
			return []expression{parameter{p.since(start)}}
		}
		p.at = start
	}
	return []expression{p.list()}
}

// list reads a word, and those that commas join to it.
func (p *parser) list() expression {
	start := p.at
	joined := template{p.word()}
	for p.ok() && p.take(",") {
		joined = append(joined, text(value.Plain(",")), p.word())
	}
	if len(joined) == 1 {
		return joined[0]
	}
	// A program gets bare words with their commas, and any other list item by item.
	p.refused = p.refused || strings.ContainsAny(p.flat[start:p.at], `$"'(`)
	return joined
}

func (p *parser) word() expression {
	start := p.at
	if p.seesAny(`"'(@`) || p.sees("$(") {
		return p.primary()
	}
	if v, isVariable := p.variable(); isVariable {
		if p.atWordEnd() {
			return v
		}
		// A property or an index.
		p.refused = p.refused || p.seesAny(".[")
		p.at = start
	}
	var parts template
	for p.ok() && !p.atWordEnd() {
		if p.seesAny(`"'`) {
			parts = append(parts, p.quoted())
		} else {
			parts = append(parts, p.piece(wordEnds+`"'`))
		}
	}
	p.refused = p.refused || parts == nil || p.flat[start:p.at] == "--%" || p.flat[start] == '<'
	return parts
}

var escapes = map[byte]string{'n': "\n", 'r': "\r", 't': "\t"}

// piece reads an escape, a variable, a subexpression, or plain text up to one of some bytes.
func (p *parser) piece(ends string) expression {
	if p.take("$(") {
		return p.group()
	}
	if v, isVariable := p.variable(); isVariable {
		return v
	}
	if p.sees("`") && len(p.rest()) > 1 {
		p.at += 2
		escaped := p.flat[p.at-1]
		p.refused = p.refused || strings.IndexByte("0abefuv", escaped) >= 0
		if meant := escapes[escaped]; meant != "" {
			return text(value.Plain(meant))
		}
		return text(p.since(p.at - 1))
	}
	start := p.at
	p.at++
	for p.at < len(p.flat) && !p.seesAny(ends) && !p.seesAny("$`") {
		p.at++
	}
	return text(p.since(start))
}

// quoted reads a string. A quote that is doubled stands for itself.
func (p *parser) quoted() expression {
	quote := p.rest()[:1]
	p.at++
	// An empty matrix value is written somewhere too.
	parts := template{text(p.since(p.at))}
	for p.ok() {
		start := p.at
		switch {
		case p.at == len(p.flat):
			p.broken = true
		case p.take(quote + quote):
			parts = append(parts, text(p.since(start+1)))
		case p.take(quote):
			return parts
		case quote == `"`:
			parts = append(parts, p.piece(quote))
		default:
			plain, _, _ := strings.Cut(p.rest(), quote)
			p.at += len(plain)
			parts = append(parts, text(p.since(start)))
		}
	}
	return parts
}

var variableForm = regex.Lazy(`^\$(?:\{(?:(\w+):)?([^}$]+)\}|(?:(\w+):)?([\w` + value.Hole + `]+|\?))`)

func (p *parser) variable() (variable, bool) {
	start := p.at
	groups := p.match(variableForm())
	if groups == nil {
		return variable{}, false
	}
	scope, name := strings.ToLower(groups[1]+groups[3]), groups[2]+groups[4]
	known := slices.Contains([]string{"", "env", "global", "script"}, scope) && !strings.Contains(name, value.Hole)
	p.refused = p.refused || !known
	return variable{strings.ToLower(name), scope == "env", name, p.since(start)}, true
}

// group reads statements after their opening parenthesis.
func (p *parser) group() expression {
	statements := p.statements()
	p.expect(")")
	return group(statements)
}

// operators holds the binary operators, from the loosest.
var operators = []func() *regexp.Regexp{
	regex.Lazy(`^(?i:-and|-or)\b`),
	regex.Lazy(`^(?i:-[ci]?(?:eq|ne|gt|ge|lt|le|(?:not)?(?:like|match|contains|in)|replace|split)|-join)\b`),
	regex.Lazy(`^\+`),
}

func (p *parser) expression(level int) expression {
	if level == len(operators) {
		return p.array()
	}
	left := p.expression(level + 1)
	for p.ok() {
		end := p.at
		p.skipSpace()
		operator := p.match(operators[level]())
		if operator == nil {
			p.at = end
			break
		}
		p.skipLines()
		left = binary{strings.ToLower(operator[0]), left, p.expression(level + 1)}
	}
	return left
}

var (
	comma    = regex.Lazy(`^[ \t]*,`)
	negating = regex.Lazy(`^(?i:!|-not\b)[ \t]*`)
	number   = regex.Lazy(`^\d+(?:\.\d+)?\b`)
)

func (p *parser) array() expression {
	items := array{p.primary()}
	for p.ok() && p.match(comma()) != nil {
		p.skipLines()
		items = append(items, p.primary())
	}
	if len(items) == 1 {
		return items[0]
	}
	return items
}

func (p *parser) primary() (e expression) {
	defer p.descend()()
	start := p.at
	switch {
	case !p.ok():
	case p.match(negating()) != nil:
		return negation{p.primary()}
	case p.seesAny(`"'`):
		e = p.quoted()
	case p.take("(") || p.take("$("):
		e = p.group()
	case p.take("@("):
		e = array{p.group()}
	case p.match(number()) != nil:
		e = literal{numberOf(p.since(start))}
	case p.take(value.Hole):
		e = literal{value.Value{Kind: value.Unknown, Text: p.since(start)}}
	default:
		v, isVariable := p.variable()
		e, p.refused = v, p.refused || !isVariable
	}
	// A member or an index.
	p.refused = p.refused || p.seesAny(".[") || p.sees("::")
	return e
}
