package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/version"
	"github.com/matrixvet/matrixvet/internal/plan"
)

// reportBrokenVersions finds, for stray-punctuation, a piece of a version in a language's list:
// a whole number far above the majors of the others, as a comma in `3,10` leaves.
func (p *pass) reportBrokenVersions(job *plan.Job) {
	for _, axis := range job.Matrix.Axes {
		language := knowledge.Named(axis.Key)
		if axis.Node == nil || language == nil || language.SeriesLength < 2 || majorIsEnough(language.ID) {
			continue
		}
		var majors []int
		for _, item := range axis.Node.Items {
			if v, ok := version.Parse(item.String()); ok && len(v.Numbers) > 1 {
				majors = append(majors, v.Numbers[0])
			}
		}
		for i, item := range axis.Node.Items {
			v, _ := version.Parse(item.String())
			// In 311, the dot is left out on purpose.
			isPiece := item.Is(source.Number) && len(item.Text) <= 2 && len(v.Numbers) == 1
			if isPiece && len(majors) > 1 && v.Numbers[0] > slices.Max(majors)+1 && !isSqueezed(item.Text, majors) {
				p.report(job, brokenVersion(axis.Node.Items, i, language), legsWith(job.Legs, axis.Key, item.Text)...)
			}
		}
	}
}

// isSqueezed reports whether digits are a version without its dot, as 39 is.
func isSqueezed(digits string, majors []int) bool {
	return len(digits) == 2 && digits[0] != '1' && slices.Contains(majors, int(digits[0]-'0'))
}

func brokenVersion(items []*source.Node, i int, language *knowledge.Language) Finding {
	piece := items[i]
	f := Finding{
		Span: piece.Span, Severity: Warning,
		Message: fmt.Sprintf("%s looks like a piece of a version, beside the other versions of %s", piece.Text, language.Title),
		Effect:  fmt.Sprintf("a job asks for %s %s", language.Title, piece.Text), Advice: "write the whole version",
	}
	if i > 0 && items[i-1].Span.End+1 == piece.Span.Start && items[i-1].Is(source.Number) && !strings.Contains(items[i-1].Text, ".") {
		f.Span.Start = items[i-1].Span.Start
		f.Suggestion = plan.Scalar(items[i-1].Text + "." + piece.Text)
		f.Message, f.Advice = quote(f.Span.Text())+" has a comma for a dot, so it is two values", "write "+f.Suggestion
	}
	return f
}
