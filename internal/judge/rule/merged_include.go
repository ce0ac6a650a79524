package rule

import (
	"fmt"
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/matrix"
)

// mergedIncludes finds, for merged-entry, the include entries that give several values
// to a key that picks one runner or one version. An entry never expands to several jobs.
func (p *pass) mergedIncludes(job *plan.Job) {
	if len(job.Legs) == 0 {
		return
	}
	for i, entry := range job.Matrix.Include {
		for _, pair := range job.Matrix.EntryNode("include", entry).Entries() {
			key, n := pair.Key.Text, pair.Value
			parts := severalIn(n)
			if len(parts) < 2 {
				continue
			}
			for _, leg := range legsOfEntry(job, i) {
				if !takesOne(leg, key, parts) {
					continue
				}
				p.report(job, Finding{
					Span: n.Inner(), Severity: Warning,
					Message: fmt.Sprintf("this include entry gives %s %d values, but an entry holds only one", key, len(parts)),
					Effect:  fmt.Sprintf("GitHub passes them to one job as one value, so %s get no jobs of their own", List(parts)),
					Advice:  "write one entry for each value",
				}, leg)
			}
		}
	}
}

// severalIn returns the items of a list, or the parts of a scalar that reads as several values.
func severalIn(n *source.Node) (parts []string) {
	for _, item := range n.Items {
		parts = append(parts, item.String())
	}
	if !n.Is(source.String) {
		return parts
	}
	written := n.Span.Text()
	if n.Style == source.Quoted {
		written = n.Inner().Text()
	}
	for _, merge := range matrix.Merges([]matrix.Entry{{Written: written}}, false) {
		for _, part := range merge.Parts {
			parts = append(parts, written[part[0]:part[1]])
		}
	}
	return parts
}

// takesOne reports whether a leg uses a key, as it is, where only one of the parts can stand.
func takesOne(leg *plan.Leg, key string, parts []string) bool {
	hosted := !slices.ContainsFunc(parts, func(part string) bool { return !runner.IsHosted(part) })
	versions := slices.ContainsFunc(parts, func(part string) bool { return isVersionValue(value.OfString(part)) })
	return !leg.Skipped && slices.ContainsFunc(leg.Job.Reads(), func(r plan.Read) bool {
		if len(r.Keys) != 1 || !r.Touches(key) || r.Template.Whole() != r.Expr && r.Template.Whole() != r.Read.Parent || r.Read.Parent != nil && !r.HasFallback() {
			return false
		}
		return r.Section == "runs-on" && hosted || r.Step != nil && r.IsSetupVersion() && versions && !mayBeSkipped(leg, r)
	})
}
