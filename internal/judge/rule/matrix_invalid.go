package rule

import (
	"github.com/matrixvet/matrixvet/internal/base/suggest"
	"github.com/matrixvet/matrixvet/internal/plan"
)

var matrixInvalid = &Rule{
	ID: "matrix-invalid", Severity: Error,
	Summary: "a matrix that GitHub rejects",
	Doc: "GitHub does not run a job whose matrix has the wrong shape. These are its demands:\n\n" +
		"- Each key of the matrix, other than `include` and `exclude`, holds a list of at least one value. Such a key is called an axis.\n" +
		"- `include` and `exclude` each hold a list of entries, and an entry is made of keys with values.\n" +
		"- An `exclude` entry names only axes.\n" +
		"- `fail-fast` and `max-parallel` stand beside `matrix`, not inside it.\n" +
		"- The job's own `if` does not read the matrix, because GitHub decides it before the matrix is expanded.",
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
		const effect = "GitHub rejects the matrix, so the job never runs"
		for _, job := range p.Jobs {
			for _, read := range job.Reads() {
				if read.Section == "if" && read.Expr != nil {
					p.report(job, Finding{
						Span: read.Expr.Span(), Message: "a job's own `if` cannot read " + read.Expr.Source(), Effect: "GitHub rejects the workflow, so none of its jobs runs",
						Advice: "move the condition to the steps, or leave the jobs out with exclude",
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
