package plan

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
)

// Needs lists the addresses of the files with which more could be followed.
func (w *Workflow) Needs() (addresses []string) {
	seen := map[string]bool{"": true}
	for leg := range w.Legs() {
		for _, gap := range leg.Gaps {
			if !seen[gap.Needs] {
				seen[gap.Needs], addresses = true, append(addresses, gap.Needs)
			}
		}
	}
	return addresses
}

// UseOf returns the user's own `uses` that leads to a file of another repository, in
// the job with an id, or in any job for "".
func (w *Workflow) UseOf(file *source.File, id string) source.Span {
	for leg := range w.Legs() {
		for _, use := range leg.Borrowed {
			if !strings.HasPrefix(file.URL, use.Address) || id != "" && leg.Root().Job.ID != id {
				continue
			}
			for use.At.File.URL != "" && leg.Job.Caller != nil {
				leg = leg.Job.Caller
				use.At = leg.Job.Node.Get("uses").Span
			}
			return use.At
		}
	}
	return w.Def.Root.Span.FirstLine()
}
