package awk

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/posix"
)

// parser turns a program into functions. It has read one token ahead.
type parser struct {
	token, rest value.Text
	spend       posix.Meter
	refused     bool
	depth       int
	// printing means that a ">" would send the output elsewhere.
	printing bool
	// remembers means that what is done with a line may depend on the earlier lines.
	remembers bool
	exits     bool
	// loops counts the loops around the token, and inRule means that there is a current line.
	loops  int
	inRule bool
	// isArray says how each name is used.
	isArray map[string]bool
}

var (
	regexpAhead  = regexp.MustCompile(`^(?:[^/\\\n]|\\.)*/`)
	plainNumber  = regexp.MustCompile(`^(?:0|[1-9]\d{0,8})(?:\.\d+)?$`)
	keywords     = strings.Fields("BEGIN END if else while for do in print printf next exit break continue delete getline function func return nextfile length")
	takesBracket = []string{"if(", "while(", "for(", "print(", "printf(", "exit(", "else("}
)

func (p *parser) refuse() { p.refused, p.token, p.rest = true, value.Text{}, value.Text{} }

func isWordCharacter(r rune) bool {
	return r == '_' || r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

// afterBlanks skips spaces and a comment.
func afterBlanks(s string) string {
	for s = strings.TrimLeft(s, " \t"); strings.HasPrefix(s, "\\\n"); {
		s = strings.TrimLeft(s[2:], " \t")
	}
	if !strings.HasPrefix(s, "#") {
		return s
	}
	return strings.TrimLeftFunc(s, func(r rune) bool { return r != '\n' && r != rune(value.Hole[0]) })
}

var pairs = strings.Fields("++ -- && || !~ -= += *= %= == != <= >= /=")

// firstToken returns the token at the start of s. A function's name includes its bracket.
func firstToken(s string) string {
	word := len(s) - len(strings.TrimLeftFunc(s, isWordCharacter))
	switch {
	case s == "":
		return s
	case s[0] == '"':
		for i := 1; i < len(s) && s[i] != '\n'; i++ {
			if s[i] == '"' {
				return s[:i+1]
			}
			if s[i] == '\\' {
				i++
			}
		}
	case s[0] == '.' || unicode.IsDigit(rune(s[0])):
		return s[:len(s)-len(strings.TrimLeftFunc(s, func(r rune) bool { return r == '.' || isWordCharacter(r) }))]
	case word > 0 && strings.HasPrefix(s[word:], "("):
		return s[:word+1]
	case word > 0:
		return s[:word]
	case len(s) > 1 && slices.Contains(pairs, s[:2]):
		return s[:2]
	}
	return s[:1]
}

func isName(s string) bool {
	return s != "" && !unicode.IsDigit(rune(s[0])) && strings.TrimLeftFunc(s, isWordCharacter) == ""
}

func (p *parser) advance() (passed value.Text) {
	passed, p.rest = p.token, p.rest.From(p.rest.Len()-len(afterBlanks(p.rest.String())))
	next := firstToken(p.rest.String())
	if slices.Contains(takesBracket, next) {
		next = strings.TrimSuffix(next, "(")
	}
	if p.token, p.rest = p.rest.Slice(0, len(next)), p.rest.From(len(next)); !p.spend(8 + len(next)) {
		p.refuse()
	}
	return passed
}

func (p *parser) at(tokens ...string) bool { return slices.Contains(tokens, p.token.String()) }

func (p *parser) take(tokens ...string) bool {
	found := p.at(tokens...)
	if found {
		p.advance()
	}
	return found
}

func (p *parser) expect(token string) {
	if !p.take(token) {
		p.refuse()
	}
}

func (p *parser) skip(tokens ...string) {
	for p.take(tokens...) {
	}
}

// deeper counts a level of nesting, and returns the function that undoes it.
func (p *parser) deeper() func() {
	before := p.depth
	if p.depth++; p.depth > limit.ScriptNesting.Max {
		p.refuse()
	}
	return func() { p.depth = before }
}

// pattern reads a regular expression, whose first slash is the current token.
func (p *parser) pattern() *posix.Matcher {
	written := regexpAhead.FindString(p.rest.String())
	p.rest = p.rest.From(len(written))
	p.advance()
	m := posix.CompileAwk(strings.TrimSuffix(written, "/"))
	if m == nil || written == "" || !p.spend(64) {
		p.refuse()
	}
	return m
}

// unescape reads the escapes of a string. It fails for those on which the awks differ.
func unescape(t value.Text) (value.Text, bool) {
	var b value.Builder
	for {
		before, after, found := t.Cut(`\`)
		if b.Add(before); !found {
			return b.Text(), true
		}
		i := strings.Index(`"\ntr`, after.String()[:min(1, after.Len())])
		if i < 0 || after.Len() == 0 {
			return t, false
		}
		b.AddString("\"\\\n\t\r"[i : i+1])
		t = after.From(1)
	}
}
