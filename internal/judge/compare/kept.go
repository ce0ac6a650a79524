package compare

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

// seriesInText matches up to the minor version, or a major version that has none.
var seriesInText = regexp.MustCompile(`^.*?\d+\.\d+|^\d+`)

// keepsSeries reports whether the job only moved on to another patch, or another spelling, of a value.
func (r *run) keepsSeries(v Value) bool {
	if r.successor == nil {
		return false
	}
	next, _ := r.successor.get(v.Key)
	return next != v.Text && inSeries(v.Text, next)
}

// inSeries reports whether next has the minor version of text, or its major one if it names no minor.
func inSeries(text, next string) bool {
	image, tag := cutImage(text)
	nextImage, nextTag := cutImage(next)
	// A value that takes in another word may have merged with its neighbour.
	if len(strings.Fields(next)) > len(strings.Fields(text)) || image != "" && nextImage != "" && image != nextImage {
		return false
	}
	series, nextSeries := seriesInText.FindString(tag), seriesInText.FindString(nextTag)
	return series != "" && strings.HasPrefix(nextSeries+".", series+".")
}

// cutImage parts a value such as postgres:15 into its image and version. A bare version has no image.
func cutImage(text string) (image, tag string) {
	text = plain(text)
	colon := strings.LastIndexByte(text, ':')
	return text[:colon+1], strings.TrimLeft(text[colon+1:], "v~")
}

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
