package shell

import (
	"strings"
	"unicode/utf8"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

var globQuoter = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "(", `\(`, "#", `\#`, "%", `\%`)

func quoteGlob(s string) string { return globQuoter.Replace(s) }

// isPlain reports whether a pattern matches only itself.
func isPlain(pattern string) bool { return !strings.ContainsAny(pattern, `*?[\(`) }

// isSupported reports whether a pattern is known, of modest size, and has none of extglob's brackets.
func isSupported(pattern string) bool {
	for i := 1; i < len(pattern); i++ {
		if pattern[i] == '(' && strings.IndexByte("+*?@!", pattern[i-1]) >= 0 {
			return false
		}
	}
	return len(pattern) <= limit.PatternSize.Max && !strings.Contains(pattern, value.Hole)
}

// notePatternSize says so where a pattern is too long to be matched.
func notePatternSize(m *world.Machine, pattern string, at *world.Site) {
	if len(pattern) > limit.PatternSize.Max && !isPlain(pattern) {
		m.TooLarge("what a long pattern matches", limit.PatternSize, at)
	}
}

// Match matches a shell pattern, in which * also matches a slash.
func Match(pattern, text string) value.Truth {
	switch {
	case isPlain(pattern):
		return value.SameText(pattern, text)
	case pattern == "*":
		return value.Yes
	case isSupported(pattern) && !strings.Contains(text, value.Hole):
		return value.TruthOf(matches(pattern, text))
	case strings.ContainsAny(pattern, `?[\(`):
		return value.Maybe
	}
	// The known ends of a partly known text may settle it.
	if prefix, ok := strings.CutSuffix(pattern, "*"); ok && isPlain(prefix) && !strings.Contains(prefix, value.Hole) && strings.HasPrefix(text, prefix) {
		return value.Yes
	}
	if value.SameText(text, strings.ReplaceAll(pattern, "*", value.Hole)) == value.No {
		return value.No
	}
	return value.Maybe
}

// matches goes back only to the last star, so it takes no more than the product of the lengths.
func matches(pattern, text string) bool {
	p, t, starP, starT := 0, 0, -1, 0
	for t < len(text) {
		r, size := utf8.DecodeRuneInString(text[t:])
		if p < len(pattern) && pattern[p] == '*' {
			p++
			starP, starT = p, t
			continue
		}
		if n, ok := matchOne(pattern[p:], r); ok {
			p, t = p+n, t+size
			continue
		}
		if starP < 0 {
			return false
		}
		_, size = utf8.DecodeRuneInString(text[starT:])
		starT += size
		p, t = starP, starT
	}
	return strings.Trim(pattern[p:], "*") == ""
}

// matchOne matches one character, and returns the length of the pattern's item.
func matchOne(pattern string, r rune) (int, bool) {
	switch {
	case pattern == "":
		return 0, false
	case pattern[0] == '?':
		return 1, true
	case pattern[0] == '[':
		if n, ok, closed := matchSet(pattern, r); closed {
			return n, ok
		}
	}
	own, n := patternRune(pattern)
	return n, own == r
}

func patternRune(pattern string) (rune, int) {
	if len(pattern) > 1 && pattern[0] == '\\' {
		r, size := utf8.DecodeRuneInString(pattern[1:])
		return r, size + 1
	}
	return utf8.DecodeRuneInString(pattern)
}

// classes holds the first and last character of each range in a class.
var classes = map[string]string{
	"digit": "09", "lower": "az", "upper": "AZ", "alpha": "azAZ", "alnum": "azAZ09", "xdigit": "09afAF", "word": "azAZ09__",
	"space": "\t\r  ", "blank": "\t\t  ", "punct": "!/:@[`{~", "print": " ~", "graph": "!~", "cntrl": "\x00\x1f\x7f\x7f",
}

func matchSet(pattern string, r rune) (n int, ok, closed bool) {
	i := 1
	negated := len(pattern) > 1 && (pattern[1] == '!' || pattern[1] == '^')
	if negated {
		i++
	}
	for first := i; i < len(pattern); {
		if pattern[i] == ']' && i > first {
			return i + 1, ok != negated, true
		}
		if rest, is := strings.CutPrefix(pattern[i:], "[:"); is {
			if name, _, whole := strings.Cut(rest, ":]"); whole {
				for ranges := classes[name]; ranges != ""; ranges = ranges[2:] {
					ok = ok || r >= rune(ranges[0]) && r <= rune(ranges[1])
				}
				i += len(name) + 4
				continue
			}
		}
		low, size := patternRune(pattern[i:])
		high := low
		i += size
		if i+1 < len(pattern) && pattern[i] == '-' && pattern[i+1] != ']' {
			high, size = patternRune(pattern[i+1:])
			i += size + 1
		}
		ok = ok || r >= low && r <= high
	}
	return 0, false, false
}
