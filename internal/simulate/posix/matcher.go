package posix

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/value"
)

// Meter charges small steps of work, and reports whether to go on.
type Meter func(steps int) bool

// Matcher is an expression that is matched against text which may be unknown, and
// whose work is charged.
type Matcher struct {
	re *regexp.Regexp
	// size counts instructions, each of which a search may run for each byte.
	size int
	// prefix is the text with which every match starts.
	prefix string
	// asciiOnly means that a locale decides what it makes of other characters.
	asciiOnly bool
	// kept is the group that counts as the match, and looks means that Perl would
	// not use up the text around it.
	kept  int
	looks bool
}

// mostInstructions keeps one search short, whatever the repetitions multiply to.
const mostInstructions = 2000

func newMatcher(translated string, longest bool) *Matcher {
	tree, err := syntax.Parse(translated, syntax.Perl)
	if err != nil || repeatsNothing(tree) {
		return nil
	}
	program, err := syntax.Compile(tree.Simplify())
	if err != nil || len(program.Inst) > mostInstructions {
		return nil
	}
	re, err := regexp.Compile(translated)
	if err != nil {
		return nil
	}
	if longest {
		re.Longest()
	}
	return &Matcher{re: re, size: len(program.Inst), prefix: prefixOf(tree), asciiOnly: localeDecides().MatchString(translated)}
}

var localeDecides = regex.Lazy(`^\(\?i|\[:|\\[wWbBdDsS]`)

// repeatsNothing finds a repeated group that may be empty. Libraries differ in what it holds.
func repeatsNothing(tree *syntax.Regexp) bool {
	repeats := tree.Op == syntax.OpStar || tree.Op == syntax.OpPlus || tree.Op == syntax.OpRepeat
	return repeats && mayBeEmpty(tree.Sub[0]) || slices.ContainsFunc(tree.Sub, repeatsNothing)
}

func mayBeEmpty(tree *syntax.Regexp) bool {
	switch tree.Op {
	case syntax.OpLiteral, syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return false
	case syntax.OpAlternate, syntax.OpCapture, syntax.OpPlus:
		return slices.ContainsFunc(tree.Sub, mayBeEmpty)
	case syntax.OpRepeat:
		return tree.Min == 0 || mayBeEmpty(tree.Sub[0])
	case syntax.OpConcat:
		return !slices.ContainsFunc(tree.Sub, func(sub *syntax.Regexp) bool { return !mayBeEmpty(sub) })
	}
	return true
}

func prefixOf(tree *syntax.Regexp) string {
	switch {
	case tree.Op == syntax.OpLiteral && tree.Flags&syntax.FoldCase == 0:
		return string(tree.Rune)
	case tree.Op == syntax.OpConcat && tree.Sub[0].Op == syntax.OpBeginText:
		return prefixOf(tree.Sub[1])
	case tree.Op == syntax.OpConcat || tree.Op == syntax.OpCapture:
		return prefixOf(tree.Sub[0])
	}
	return ""
}

// IsASCII reports whether a text means the same in every locale.
func IsASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf })
}

// Groups counts the expression's groups.
func (m *Matcher) Groups() int { return m.re.NumSubexp() }

func (m *Matcher) cost(s string) int { return 1 + len(s)*m.size/32 }

// Match reports whether the expression matches somewhere in s.
func (m *Matcher) Match(s string, spend Meter) value.Truth {
	switch {
	case !spend(1+len(s)/64) || strings.Contains(s, value.Hole):
		return value.Maybe
	case !strings.Contains(s, m.prefix):
		return value.No
	case !spend(m.cost(s)) || !IsASCII(s) && (m.asciiOnly || !utf8.ValidString(s)):
		return value.Maybe
	}
	return value.TruthOf(m.re.MatchString(s))
}

// Find returns the offsets of the first n matches and their groups; of all if n < 0.
// It fails where they cannot be known.
func (m *Matcher) Find(s string, n int, spend Meter) ([][]int, bool) {
	if matches := m.Match(s, spend); matches != value.Yes {
		return nil, matches == value.No
	}
	// Each match may take a search of the whole text, so they are paid for in batches.
	for batch := 2; spend(batch * m.cost(s)); batch *= 4 {
		if n >= 0 && batch >= n {
			return m.narrow(s, m.re.FindAllStringSubmatchIndex(s, n))
		}
		if found := m.re.FindAllStringSubmatchIndex(s, batch); len(found) < batch {
			return m.narrow(s, found)
		}
	}
	return nil, false
}

// Untouched returns the length of the start of s in which no match can begin,
// whatever its unknown parts are.
func (m *Matcher) Untouched(s string) int {
	known, _, _ := strings.Cut(s, value.Hole)
	if i := strings.Index(known, m.prefix); i >= 0 {
		return i
	}
	start := max(0, len(known)-len(m.prefix))
	for !strings.HasPrefix(m.prefix, known[start:]) {
		start++
	}
	return start
}
