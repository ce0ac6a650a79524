// Package sed runs scripts as GNU sed does, on text that may be partly unknown.
package sed

import (
	"slices"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/posix"
)

// Script is a script that can be followed.
type Script struct {
	text     value.Text
	commands []command
	quiet    bool
}

type command struct {
	name     byte
	from, to *address
	negated  bool
	// text is a label, or what a, i and c print.
	text value.Text
	// jump is the command that a branch goes to, or that ends a block.
	jump         int
	substitution *substitution
	// letters pairs those that y changes.
	letters *strings.Replacer
}

// address is a pattern, the last line, or else a line's number.
type address struct {
	pattern        *posix.Matcher
	last, relative bool
	line           int
}

type parser struct {
	rest              value.Text
	extended, refused bool
	// previous is the only pattern so far, which an empty one stands for.
	previous *posix.Matcher
	patterns int
}

// Parse reads a script. It returns nil for one that is wrong or not followed. An
// unknown in a replacement, or in added text, is presumed to be plain text.
func Parse(text value.Text, extended, quiet bool, spend posix.Meter) *Script {
	p := parser{rest: text, extended: extended}
	s := &Script{text: text, quiet: quiet || strings.HasPrefix(text.String(), "#n\n")}
	var open []int
	labels := map[string]int{}
	for p.skip(" \t\n;"); p.rest.Len() > 0; p.skip(" \t\n;") {
		if p.take("#") {
			p.until("\n")
			continue
		}
		c := p.command()
		switch here := len(s.commands); {
		case !spend(64):
			return nil
		case c.name == '{':
			open = append(open, here)
		case c.name == '}' && len(open) == 0:
			return nil
		case c.name == '}':
			s.commands[open[len(open)-1]].jump, open = here, open[:len(open)-1]
		case c.name == ':':
			labels[c.text.String()] = here
		}
		s.commands = append(s.commands, c)
	}
	labels[""] = len(s.commands)
	for i, c := range s.commands {
		if c.name == 'b' || c.name == 't' || c.name == 'T' {
			target, ok := labels[c.text.String()]
			s.commands[i].jump, p.refused = target, p.refused || !ok
		}
	}
	if p.refused || len(open) > 0 {
		return nil
	}
	return s
}

func (s *Script) uses(names string) bool {
	return slices.ContainsFunc(s.commands, func(c command) bool { return strings.IndexByte(names, c.name) >= 0 })
}

// SpansFiles reports whether one file may affect the next, even where each is edited alone.
func (s *Script) SpansFiles() bool { return s.uses("qQhHx") }

// remembers reports whether what happens to a line may depend on the other lines.
func (s *Script) remembers() bool {
	countsLines := func(c command) bool { return c.to != nil || c.from != nil && c.from.pattern == nil }
	return s.uses("qQhHxnND=") || slices.ContainsFunc(s.commands, countsLines)
}

// onlyReplaces reports whether each line is printed once, and only s changes it.
func (s *Script) onlyReplaces() bool {
	doesMore := func(c command) bool { return c.name != 's' || c.from != nil || c.substitution.prints }
	return !s.quiet && !slices.ContainsFunc(s.commands, doesMore)
}

func (p *parser) refuse() { p.refused, p.rest = true, value.Text{} }

func (p *parser) take(prefix string) bool {
	found := strings.HasPrefix(p.rest.String(), prefix)
	if found {
		p.rest = p.rest.From(len(prefix))
	}
	return found
}

func (p *parser) advance(n int) (passed value.Text) {
	passed, p.rest = p.rest.Slice(0, n), p.rest.From(n)
	return passed
}

func (p *parser) skip(set string) value.Text {
	return p.advance(p.rest.Len() - len(strings.TrimLeft(p.rest.String(), set)))
}

func (p *parser) until(set string) value.Text {
	if i := strings.IndexAny(p.rest.String(), set); i >= 0 {
		return p.advance(i)
	}
	return p.advance(p.rest.Len())
}

func (p *parser) next() byte {
	if p.rest.Len() == 0 {
		p.refuse()
		return 0
	}
	return p.advance(1).String()[0]
}

func (p *parser) number() (int, bool) {
	n, err := strconv.Atoi(p.skip("0123456789").String())
	return n, err == nil
}

func (p *parser) command() (c command) {
	c.from = p.address()
	if c.from != nil && p.take(",") {
		p.skip(" \t")
		relative := p.take("+")
		c.to = p.address()
		if c.to == nil || relative && (c.to.pattern != nil || c.to.last) {
			p.refuse()
			return c
		}
		c.to.relative = relative
	}
	if c.from != nil && *c.from == (address{}) && (c.to == nil || c.to.pattern == nil) {
		p.refuse()
	}
	c.negated = p.take("!")
	p.skip(" \t")
	c.name = p.next()
	switch c.name {
	case '{':
		return c
	case 'a', 'i', 'c':
		c.text = p.addedText()
		return c
	case ':', 'b', 't', 'T':
		p.skip(" \t")
		c.text = p.until("; \t\n")
		if !c.text.Known() || strings.ContainsAny(c.text.String(), "}#") || c.name == ':' && (c.text.Len() == 0 || c.from != nil) {
			p.refuse()
		}
	case 's':
		c.substitution = p.substitution()
	case 'y':
		c.letters = p.letters()
	case '}', 'q', 'Q':
		if c.to != nil || c.name == '}' && c.from != nil {
			p.refuse()
		}
	case 'd', 'D', 'p', 'P', 'n', 'N', 'h', 'H', 'g', 'G', 'x', '=':
	default:
		p.refuse()
	}
	p.skip(" \t")
	if p.until(";\n}#").Len() > 0 {
		p.refuse()
	}
	return c
}

func (p *parser) address() *address {
	defer p.skip(" \t")
	if n, ok := p.number(); ok {
		return &address{line: n}
	}
	delimiter := byte('/')
	switch {
	case p.take("$"):
		return &address{last: true}
	case p.take(`\`):
		delimiter = p.next()
	case !p.take("/"):
		return nil
	}
	expr := p.delimited(delimiter)
	return &address{pattern: p.pattern(expr, delimiter, p.take("I"))}
}

// delimited reads up to a delimiter that has no backslash before it.
func (p *parser) delimited(delimiter byte) value.Text {
	flat := p.rest.String()
	for i := 0; i < len(flat) && flat[i] != '\n' && delimiter != value.Hole[0] && delimiter != '\\' && delimiter < 0x80; i++ {
		if flat[i] == delimiter {
			return p.advance(i+1).Slice(0, i)
		}
		if flat[i] == '\\' {
			i++
		}
	}
	p.refuse()
	return value.Text{}
}

func (p *parser) pattern(written value.Text, delimiter byte, ignoreCase bool) *posix.Matcher {
	expr, d := written.String(), string(delimiter)
	// What an escaped delimiter means, where it is also an operator, differs between releases.
	if strings.Contains(expr, `\`+d) && strings.Contains(`.*[]^$+?(){}|`, d) {
		p.refuse()
	}
	if expr != "" {
		if strings.Contains(expr, `\`) {
			expr = strings.NewReplacer(`\\`, `\\`, `\`+d, d, `\n`, "\n", `\t`, "\t", `\r`, "\r").Replace(expr)
		}
		p.previous = posix.Compile(expr, p.extended, ignoreCase)
		p.patterns++
	} else if p.patterns != 1 || ignoreCase {
		p.refuse()
	}
	if p.previous == nil {
		p.refuse()
	}
	return p.previous
}

// addedText reads what follows a, i or c.
func (p *parser) addedText() value.Text {
	p.skip(" \t")
	if p.take(`\`) {
		p.take("\n")
	}
	if p.rest.Len() == 0 || p.take("\n") {
		p.refuse()
	}
	var text value.Builder
	for text.Add(p.until("\\\n")); p.take(`\`); text.Add(p.until("\\\n")) {
		text.Add(p.escaped())
	}
	return text.Text()
}

// escaped reads what follows a backslash in text.
func (p *parser) escaped() value.Text {
	switch {
	case p.take("n"):
		return value.Plain("\n")
	case p.take("t"):
		return value.Plain("\t")
	case p.rest.Len() == 0 || strings.IndexByte("afvrdoxc"+value.Hole, p.rest.String()[0]) >= 0:
		p.refuse()
		return value.Text{}
	}
	return p.advance(1)
}

func (p *parser) letters() *strings.Replacer {
	delimiter := p.next()
	from, to := p.delimited(delimiter).String(), p.delimited(delimiter).String()
	if len(from) != len(to) || strings.ContainsAny(from+to, `\`+value.Hole) || !posix.IsASCII(from+to) {
		p.refuse()
		return nil
	}
	var pairs []string
	for i := range len(from) {
		pairs = append(pairs, from[i:i+1], to[i:i+1])
		if strings.IndexByte(from, from[i]) < i {
			p.refuse()
		}
	}
	return strings.NewReplacer(pairs...)
}
