package awk

import (
	"regexp"
	"slices"
	"strings"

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
	blank        = regexp.MustCompile(`^(?:[ \t]|\\\n|#[^\n` + value.Hole + `]*)*`)
	token        = regexp.MustCompile(`^(?s:"(?:[^"\\\n]|\\.)*"|[\d.][\w.]*|\w+\(?|\+\+|--|&&|\|\||!~|[-+*%=!<>/]=|.)`)
	regexpAhead  = regexp.MustCompile(`^(?:[^/\\\n]|\\.)*/`)
	name         = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	plainNumber  = regexp.MustCompile(`^(?:0|[1-9]\d{0,8})(?:\.\d+)?$`)
	keywords     = strings.Fields("BEGIN END if else while for do in print printf next exit break continue delete getline function func return nextfile length")
	takesBracket = []string{"if(", "while(", "for(", "print(", "printf(", "exit(", "else("}
)

func (p *parser) refuse() { p.refused, p.token, p.rest = true, value.Text{}, value.Text{} }

func (p *parser) advance() (passed value.Text) {
	passed, p.rest = p.token, p.rest.From(len(blank.FindString(p.rest.String())))
	next := token.FindString(p.rest.String())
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
	m := compile(strings.TrimSuffix(written, "/"))
	if m == nil || written == "" || !p.spend(64) {
		p.refuse()
	}
	return m
}

var (
	regexpEscapes = strings.NewReplacer(`\\`, `\\`, `\/`, "/", `\t`, "\t", `\n`, "\n", `\r`, "\r", `\"`, `"`)
	// disputedPattern finds a backslash before a letter or in brackets, and a count.
	disputedPattern = regexp.MustCompile(`\\[\w<]|\[[^]]*\\|(^|[^\\])\{|\(\)|\(\||\|\)|\|\||^\||\|$|.\^|\$.`)
)

func compile(expr string) *posix.Matcher {
	expr = regexpEscapes.Replace(expr)
	if disputedPattern.MatchString(strings.NewReplacer("[^", "[", "|^", "|", "(^", "(", "$|", "|", "$)", ")", `\$`, "x", `\^`, "x", `\[`, "x", `\(`, "x", `\|`, "x").Replace(expr)) {
		return nil
	}
	return posix.Compile(expr, true, false)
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
