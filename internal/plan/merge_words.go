package plan

import (
	"slices"
	"strings"
	"unicode"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/source"
)

// Neither word is an option, an assignment or a bound of a range, since those do come in pairs.
const plainWord = `([\w.*/@^~][\w.*/@^~:+-]*)`

var twoWords = regex.Lazy(`^` + plainWord + `,?\s+` + plainWord + `$`)

// The second words of the two-word generators in cmake-generators(7), and of xcodebuild's platforms.
var endsOfNames = []string{"Makefiles", "Multi-Config", "WMake", "Simulator", "Catalyst"}

// mergesOfWords finds unquoted entries of two words. In an axis whose values must each be one
// version, any is a merge. In brackets one is likely a merge, since people quote a phrase there.
func (j *Job) mergesOfWords(axis *Axis, takesOneVersion bool) (merges []Merge) {
	for _, n := range axis.Node.Items {
		match := twoWords().FindStringSubmatchIndex(n.Span.Text())
		if match == nil || !n.Is(source.String) {
			continue
		}
		parts := []source.Span{n.Span.Sub(match[2], match[3]), n.Span.Sub(match[4], match[5])}
		merge := Merge{Axis: axis, Node: n, Parts: parts, Likely: !takesOneVersion}
		if takesOneVersion || axis.Node.Style == source.Flow && !j.meansPhrase(merge) {
			merges = append(merges, merge)
		}
	}
	return merges
}

// meansPhrase reports whether anything shows that an entry's two words belong together.
func (j *Job) meansPhrase(merge Merge) bool {
	first, second := merge.Parts[0].Text(), merge.Parts[1].Text()
	isNumberedName := strings.ContainsFunc(first, unicode.IsUpper) && !strings.ContainsFunc(first, unicode.IsDigit) &&
		unicode.IsDigit(rune(second[0]))
	setsStyle := func(other *source.Node) bool {
		return other != merge.Node && (hasSeparator(other) || other.Text == first || other.Text == second)
	}
	namedAgain := strings.Count(j.Node.Span.Text(), merge.Node.Text) > 1
	return isNumberedName || namedAgain || slices.Contains(endsOfNames, second) ||
		slices.ContainsFunc(merge.Axis.Node.Items, setsStyle) || j.runsAsCommand(merge.Axis.Key)
}

// runsAsCommand reports whether a key's value starts a step's script.
func (j *Job) runsAsCommand(key string) bool {
	return slices.ContainsFunc(j.Reads(), func(r Read) bool {
		return r.Key == "run" && r.Touches(key) && r.Template.Segments[0].Expr == r.Expr
	})
}
