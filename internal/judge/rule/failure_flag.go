package rule

import (
	"fmt"
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/work"
	"github.com/matrixvet/matrixvet/internal/plan"
)

// ignoredFailureFlag reports, for failure-hidden, a job that lets every leg fail while its matrix marks only some.
func (p *pass) ignoredFailureFlag(job *plan.Job) {
	written := job.Node.Get("continue-on-error")
	if !written.Is(source.Bool) || value.OfNode(written).Truth() != value.Yes {
		return
	}
	s := p.survey(job)
	for _, key := range s.keys {
		if !knowledge.NamesFailureFlag(key.name) || key.flow.Has(work.Work|work.Choice) {
			continue
		}
		isMarked := func(leg *plan.Leg) bool { return key.values[leg].Text.String() == "true" }
		unmarked := slices.DeleteFunc(slices.Clone(job.Legs), isMarked)
		if len(unmarked) == 0 || len(unmarked) == len(job.Legs) {
			continue
		}
		marked := job.Legs[slices.IndexFunc(job.Legs, isMarked)]
		p.report(job, Finding{
			Span: written.Span, Severity: Warning, Value: job.ID + " continue-on-error",
			Related: []Related{{"only some jobs are marked", key.values[marked].Where()}},
			Message: fmt.Sprintf("continue-on-error is true in every job, and does not read matrix.%s", key.path),
			Effect:  fmt.Sprintf("a failure of %s does not fail the run", quote(unmarked[0].Name)),
			Advice:  fmt.Sprintf("write `continue-on-error: ${{ matrix.%s == true }}`", key.path),
		}, unmarked...)
		return
	}
}
