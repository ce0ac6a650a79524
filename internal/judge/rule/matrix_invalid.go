package rule

import (
	"github.com/matrixvet/matrixvet/internal/base/suggest"
	"github.com/matrixvet/matrixvet/internal/expand/plan"
)

var matrixInvalid = &Rule{
	ID: "matrix-invalid", Severity: Error,
	Summary: "a matrix that GitHub rejects",
	Doc: "An axis must be a list with at least one value, `include` and `exclude` must be lists of mappings, and `exclude` can name only axes. " +
		"`fail-fast` and `max-parallel` belong beside `matrix`, not inside it. A job's own `if` is evaluated before the matrix and cannot read it.",
	Wrong: `
test:
  runs-on: ${{ matrix.os }}
  strategy:
    matrix:
      fail-fast: false
      os: [ubuntu-latest, macos-latest]`,
	Right: `
test:
  runs-on: ${{ matrix.os }}
  strategy:
    fail-fast: false
    matrix:
      os: [ubuntu-latest, macos-latest]`,
	run: func(p *pass) {
		const effect = "GitHub rejects it, so the job never runs"
		for _, job := range p.Jobs {
			for _, read := range job.Reads() {
				if read.Section == "if" && read.Expr != nil {
					p.report(job, Finding{
						Span: read.Expr.Span(), Message: "a job's own `if` cannot read " + read.Expr.Source(), Effect: "GitHub rejects the workflow, so none of its jobs runs",
						Advice: "move the test to the steps, or use exclude",
					})
				}
			}
			if job.Matrix == nil {
				continue
			}
			for _, problem := range job.Matrix.Problems {
				f := Finding{Span: problem.At, Message: problem.Message, Effect: effect, Advice: problem.Advice}
				if problem.UnknownKey != "" {
					f.Suggestion = suggest.Nearest(problem.UnknownKey, axisKeys(job.Matrix))
					f.Message += suggest.DidYouMean(problem.UnknownKey, axisKeys(job.Matrix))
				}
				p.report(job, f)
			}
		}
	},
}

func axisKeys(m *plan.Matrix) []string {
	keys := make([]string, len(m.Axes))
	for i, axis := range m.Axes {
		keys[i] = axis.Key
	}
	return keys
}
