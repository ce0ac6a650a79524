package posix

import (
	"regexp"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
)

var (
	// unlikePerl finds what Go reads, but not as Perl does.
	unlikePerl = regex.Lazy(`\\[0-9vCQxpP]|\{,|\(\?[a-zA-Z-]`)
	lookBehind = regex.Lazy(`^\(\?<=((?:[^\\()|*+?{]|\\.)*)\)`)
	lookAhead  = regex.Lazy(`\(\?=((?:[^\\()]|\\.)*)\)$`)
)

// CompilePerl compiles an expression as grep -P reads it, or returns nil. Of
// what Go lacks, it takes \K, a look behind at the start and a look ahead at the end.
func CompilePerl(expr string, ignoreCase bool) *Matcher {
	return cached(key{expr, perl, ignoreCase})
}

func compilePerl(flags, expr string) *Matcher {
	if !IsASCII(expr) || unlikePerl().MatchString(expr) {
		return nil
	}
	before, kept, after := "", expr, ""
	if m := lookBehind().FindStringSubmatch(kept); m != nil {
		before, kept = m[1], kept[len(m[0]):]
	} else if start, rest, found := strings.Cut(kept, `\K`); found {
		before, kept = start, rest
	}
	if m := lookAhead().FindStringSubmatch(kept); m != nil {
		kept, after = kept[:len(kept)-len(m[0])], m[1]
	}
	if kept == expr {
		return newMatcher(flags+expr, false)
	}
	for _, part := range []string{before, kept} {
		// Each part must stand alone, and a bar outside a group would span the parts.
		if _, err := regexp.Compile(part); err != nil || strings.Contains(innerGroup().ReplaceAllString(part, ""), "|") {
			return nil
		}
	}
	m := newMatcher(flags+"(?:"+before+")(?P<kept>"+kept+")(?:"+after+")", false)
	if m != nil {
		m.kept = m.re.SubexpIndex("kept")
		m.looks = after != "" || strings.HasPrefix(expr, "(?<=")
	}
	return m
}

var innerGroup = regex.Lazy(`\\.|\((?:[^\\()]|\\.)*\)`)

// narrow cuts each match down to the part that Perl reports. It fails where a look
// around, which Go takes as part of a match, may hide the next one.
func (m *Matcher) narrow(s string, found [][]int) ([][]int, bool) {
	for i, match := range found {
		start, end := match[2*m.kept], match[2*m.kept+1]
		if m.looks {
			from := min(len(s), max(match[0]+1, end-(start-match[0])))
			next := m.re.FindStringIndex(s[from:])
			if next != nil && from+next[0] < match[1] || start == end && i+1 < len(found) {
				return nil, false
			}
		}
		match[0], match[1] = start, end
	}
	return found, true
}
