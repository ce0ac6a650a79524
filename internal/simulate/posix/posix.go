// Package posix translates the regular expressions of grep, sed and bash to Go's.
package posix

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/value"
)

type key struct {
	expr       string
	dialect    dialect
	ignoreCase bool
}

type dialect uint8

const (
	basic dialect = iota
	extended
	perl
)

// cacheSize bounds memory only: a full cache is emptied, and no answer changes.
const cacheSize = 1024

var cache = struct {
	sync.Mutex
	compiled map[key]*Matcher
}{compiled: map[key]*Matcher{}}

// Regexp compiles a basic or extended expression with GNU's additions. It matches
// leftmost-longest, and a line break is an ordinary character. The result is nil
// for an expression that is wrong, or that has no exact translation.
//
// Classes such as [[:alpha:]] and \w hold ASCII only, as in the C locale.
func Regexp(expr string, extended, ignoreCase bool) *regexp.Regexp {
	if m := Compile(expr, extended, ignoreCase); m != nil {
		return m.re
	}
	return nil
}

// Compile is Regexp for a Matcher.
func Compile(expr string, isExtended, ignoreCase bool) *Matcher {
	if isExtended {
		return cached(key{expr, extended, ignoreCase})
	}
	return cached(key{expr, basic, ignoreCase})
}

func cached(k key) *Matcher {
	if len(k.expr) > limit.PatternSize.Max || strings.Contains(k.expr, value.Hole) || !utf8.ValidString(k.expr) {
		return nil
	}
	cache.Lock()
	defer cache.Unlock()
	m, ok := cache.compiled[k]
	if !ok {
		if len(cache.compiled) >= cacheSize {
			clear(cache.compiled)
		}
		m = compile(k)
		cache.compiled[k] = m
	}
	return m
}

func compile(k key) *Matcher {
	flags := ""
	if k.ignoreCase {
		flags = "(?i)"
	}
	if k.dialect == perl {
		return compilePerl(flags, k.expr)
	}
	t := translator{rest: k.expr, extended: k.dialect == extended}
	translated := t.alternatives()
	if t.refused || t.rest != "" {
		return nil
	}
	return newMatcher(flags+"(?s)"+translated, true)
}

type translator struct {
	rest              string
	extended, refused bool
}

func (t *translator) refuse() string {
	t.refused, t.rest = true, ""
	return ""
}

func (t *translator) take(prefix string) (found bool) {
	t.rest, found = strings.CutPrefix(t.rest, prefix)
	return found
}

// operator spells an operator that needs a backslash in a basic expression.
func (t *translator) operator(sign string) string {
	if t.extended {
		return sign
	}
	return `\` + sign
}

func (t *translator) atBranchEnd() bool {
	return t.rest == "" || strings.HasPrefix(t.rest, t.operator("|")) || strings.HasPrefix(t.rest, t.operator(")"))
}

func (t *translator) alternatives() string {
	var out strings.Builder
	for {
		for first := true; !t.atBranchEnd(); first = false {
			out.WriteString(t.piece(first))
		}
		if !t.take(t.operator("|")) {
			return out.String()
		}
		out.WriteByte('|')
	}
}

// piece translates an anchor, or an atom with its repetitions.
func (t *translator) piece(first bool) string {
	if anchor := t.anchor(first); anchor != "" {
		return anchor
	}
	atom := t.atom()
	for repeated := false; ; repeated = true {
		count := t.repetition()
		switch {
		case count == "":
			return atom
		case repeated && !t.extended:
			return t.refuse()
		case repeated:
			atom = "(?:" + atom + ")"
		}
		atom += count
	}
}

func (t *translator) anchor(first bool) string {
	switch {
	case (t.extended || first) && t.take("^"):
		return "^"
	case t.take(`\b`):
		return `\b`
	case t.take(`\B`):
		return `\B`
	case len(t.rest) > 2 && isWord(t.rest[2]) && !optional().MatchString(t.rest[3:]) && t.take(`\<`):
		return `\b` // before a letter, every edge of a word is its start
	case strings.HasPrefix(t.rest, "$"):
		after := translator{rest: t.rest[1:], extended: t.extended}
		if t.extended || after.atBranchEnd() {
			t.rest = after.rest
			return "$"
		}
	}
	return ""
}

var optional = regex.Lazy(`^\\?[*?{+]`)

func isWord(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

func (t *translator) atom() string {
	switch {
	case t.repetition() != "" || t.refused:
		return t.refuse() // programs disagree on a repetition of nothing
	case t.take(t.operator("(")):
		inner := t.alternatives()
		if !t.take(t.operator(")")) {
			return t.refuse()
		}
		return "(" + inner + ")"
	case t.take("."):
		return "."
	case t.take("["):
		return t.bracket()
	case t.take(`\`):
		return t.escape()
	}
	_, size := utf8.DecodeRuneInString(t.rest)
	literal := regexp.QuoteMeta(t.rest[:size])
	t.rest = t.rest[size:]
	return literal
}

func (t *translator) escape() string {
	if t.rest == "" {
		return t.refuse()
	}
	c := t.rest[0]
	t.rest = t.rest[1:]
	switch {
	case c == 'w' || c == 'W':
		return `\` + string(c)
	case c == 's':
		return "[[:space:]]"
	case c == 'S':
		return "[^[:space:]]"
	case c != '_' && isWord(c) || c >= utf8.RuneSelf || strings.IndexByte("<>`'", c) >= 0 || c == '}' && !t.extended:
		return t.refuse()
	}
	return regexp.QuoteMeta(string(c))
}

var interval = regex.Lazy(`^(\d{0,3})(,?)(\d{0,3})$`)

func (t *translator) repetition() string {
	switch {
	case t.take("*"):
		return "*"
	case t.take(t.operator("+")):
		return "+"
	case t.take(t.operator("?")):
		return "?"
	case !t.take(t.operator("{")):
		return ""
	}
	inside, rest, closed := strings.Cut(t.rest, t.operator("}"))
	m := interval().FindStringSubmatch(inside)
	if !closed || m == nil || m[2] == "" && (m[1] == "" || m[3] != "") || inside == "," {
		return t.refuse()
	}
	t.rest = rest
	least, _ := strconv.Atoi(m[1])
	most, _ := strconv.Atoi(m[3])
	if m[3] != "" {
		m[3] = strconv.Itoa(most)
	}
	return "{" + strconv.Itoa(least) + m[2] + m[3] + "}"
}

var classes = []string{"alnum", "alpha", "blank", "cntrl", "digit", "graph", "lower", "print", "punct", "space", "upper", "xdigit"}

// bracket translates what follows a "[".
func (t *translator) bracket() string {
	var out strings.Builder
	out.WriteByte('[')
	if t.take("^") {
		out.WriteByte('^')
	}
	if inside, _, _ := strings.Cut(t.rest, "]"); len(inside) > 2 && inside[0] == ':' && strings.HasSuffix(inside, ":") {
		return t.refuse() // [:digit:] without its outer brackets is an error in grep and sed
	}
	for first := true; first || !t.take("]"); first = false {
		if t.take("[:") {
			name, rest, _ := strings.Cut(t.rest, ":]")
			t.rest = rest
			if !slices.Contains(classes, name) || t.atRange() {
				return t.refuse()
			}
			out.WriteString("[:" + name + ":]")
			continue
		}
		out.WriteString(t.member())
		if t.atRange() {
			t.take("-")
			out.WriteString("-" + t.member())
			if t.atRange() {
				return t.refuse()
			}
		}
		if t.refused {
			return ""
		}
	}
	return out.String() + "]"
}

func (t *translator) atRange() bool {
	return strings.HasPrefix(t.rest, "-") && !strings.HasPrefix(t.rest, "-]")
}

func (t *translator) member() string {
	if t.rest == "" || t.take("[.") || t.take("[=") || t.take("[:") {
		return t.refuse()
	}
	r, size := utf8.DecodeRuneInString(t.rest)
	t.rest = t.rest[size:]
	return `\x{` + strconv.FormatInt(int64(r), 16) + "}"
}
