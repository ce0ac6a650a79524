package rule

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/source"
)

// bringHome keeps a finding to the user's own files. One in another repository's
// file moves to the line that leads there, as a warning, since the user cannot mend it.
func (p *pass) bringHome(f *Finding) {
	if slices.ContainsFunc(f.Fix, func(e source.Edit) bool { return e.Span.File.URL != "" }) {
		f.Fix = nil
	}
	if f.Span.File == nil || f.Span.File.URL == "" {
		return
	}
	f.Related = slices.Insert(slices.Clone(f.Related), 0, Related{"written in another repository", f.Span})
	f.variant += f.Span.File.URL + f.Value
	f.Span, f.Suggestion, f.Fix, f.Severity = p.UseOf(f.Span.File, f.Job), "", nil, min(f.Severity, Warning)
}
