package rule

import (
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/images"
	"github.com/matrixvet/matrixvet/internal/plan"
)

// imageFinding starts a finding about a range of an image's reference, placed at
// the value that decides it.
func imageFinding(image *plan.Image, start, end int) Finding {
	f := Finding{Span: image.At, Value: image.Ref.String(), causes: placesOf(value.OfText(image.Ref))}
	part, found := plan.Blame(image.Ref, start, end)
	// With a fixed tag, the matrix value in the name is what sets this job apart.
	if whole, ok := plan.Blame(image.Ref, 0, image.Ref.Len()); ok && (!found || part.Key == "" && whole.Key != "") {
		part, found = whole, true
	}
	if found {
		f.Span = part.At
	}
	label := "pulled"
	if image.Route == images.Inferred {
		label = "built from the template"
	}
	if image.At.File != nil && !sameLine(image.At, f.Span) {
		f.Related = []Related{{label, image.At}}
	}
	if image.Tolerated || image.Doubt || image.Route == images.Inferred {
		f.Severity = Warning
	}
	return f
}

func sameLine(a, b source.Span) bool { return a.File == b.File && a.Line() == b.Line() }

// pullFails says what happens when an image cannot be pulled.
func pullFails(image *plan.Image) string {
	switch {
	case image.Route == images.Inferred:
		return "the pull fails if the job runs that code; matrixvet cannot tell whether it does"
	case image.Tolerated:
		return "the pull fails, though the job may go on"
	case image.Doubt:
		return "the pull fails if it runs, which depends on a condition that matrixvet cannot work out"
	}
	return "the pull fails, and so does the job"
}
