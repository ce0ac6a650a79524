package compare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

// mends reports whether the jobs now test all that a mistyped value was meant as.
// Such a value tested nothing, so its going is no loss.
func (c coverage) mends(g *group, old *run, v Value) bool {
	meant := meantAs(g, old, v)
	return !slices.Contains(meant, v.Text) && !slices.ContainsFunc(meant, func(text string) bool {
		return !c[tested{subject: subjectOf(v.Key), value: plain(text)}]
	})
}

// meantAs returns the parts of a merged entry, a number as it is written, or else
// the value without stray punctuation.
func meantAs(g *group, r *run, v Value) (texts []string) {
	for _, merge := range g.job.Matrix.Merges {
		if merge.Node.Text == v.Text {
			for _, part := range merge.Parts {
				texts = append(texts, part.Text())
			}
			return texts
		}
	}
	meant := strings.Trim(v.Text, `,]'"“‘”’`)
	r.Matrix.Leaves(func(leaf value.Value) {
		if leaf.Kind == value.Number && strings.EqualFold(leaf.Text.Key(), v.Key) {
			meant = cmp.Or(leaf.Where().Text(), meant)
		}
	})
	return []string{meant}
}
