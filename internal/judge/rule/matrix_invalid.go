package rule

import (
	"github.com/matrixvet/matrixvet/internal/base/suggest"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
)

var matrixInvalid = &Rule{
	ID: "matrix-invalid", Severity: Error,
	Summary: "a matrix that GitHub rejects",
	Doc: "GitHub does not run a job whose matrix has the wrong shape. These are its demands:\n\n" +
		"- Each key of the matrix, other than `include` and `exclude`, holds a list of at least one value. Such a key is called an axis.\n" +
		"- `include` and `exclude` each hold a list of entries, and an entry is made of keys with values.\n" +
		"- An `exclude` entry names only axes.\n" +
		"- `fail-fast` and `max-parallel` stand beside `matrix`, not inside it.\n" +
		"- `strategy` holds nothing else. So `include`, `exclude` and the axes stand inside `matrix`, not beside it.\n" +
		"- The expressions of a strategy read only `github`, `inputs`, `vars` and `needs`. They cannot read `env`, or call `hashFiles`.\n" +
		"- Only a job reads its matrix, and not in its own `if`, which GitHub decides before the matrix is expanded. " +
		"Nor can `uses`, `needs`, `permissions`, or a step's `id` or `shell` read it.\n" +
		"- A job's `continue-on-error` comes to `true` or `false`, and not to a text such as `'true'`.",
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
		p.reportUnreadable()
		for _, job := range p.Jobs {
			p.reportTextAsTolerance(job)
			if job.Matrix == nil {
				continue
			}
			for _, problem := range job.Matrix.Problems {
				f := Finding{Span: problem.At, Message: problem.Message, Effect: effect, Advice: problem.Advice}
				if problem.UnknownKey != "" {
					f.Suggestion = suggest.Nearest(problem.UnknownKey, axisKeys(job.Matrix))
					f.Message += suggest.DidYouMean(problem.UnknownKey, axisKeys(job.Matrix))
					if len(job.Matrix.Include) == 0 {
						f.Advice = "name " + either(axisKeys(job.Matrix))
					}
				}
				p.report(job, f)
			}
		}
	},
}

// reportUnreadable reports the matrix where it cannot be read, and what a matrix itself cannot read.
func (p *pass) reportUnreadable() {
	for e := range p.matrixExpressions() {
		if e.Expr == nil {
			continue
		}
		e.Expr.Walk(func(part *expr.Expr) bool {
			if part.Op == expr.Call && part.Name == "hashfiles" && isStrategy(e.Place) {
				p.report(e.job, Finding{
					Span: part.Span(), Message: e.Name + " cannot call hashFiles, since no file is checked out yet",
					Effect: rejectsWorkflow, Advice: "take the hash from the output of an earlier job",
				})
			}
			context, _, whole := part.Path()
			if !whole {
				return true
			}
			if !e.Reads(context) && (context == "matrix" || isStrategy(e.Place)) {
				p.report(e.job, Finding{
					Span: part.Span(), Message: e.Name + " cannot read " + part.Source(),
					Effect: rejectsWorkflow, Advice: adviceToRead(e, context),
				})
			}
			return false
		})
	}
}

func adviceToRead(e placedExpression, context string) string {
	switch {
	case context == "matrix" && isStrategy(e.Place):
		return "write the value out, or join the values in the job's `env`"
	case isStrategy(e.Place):
		return "write the value out, or take it from `vars` or from the output of an earlier job"
	case e.job == nil:
		return "move it into the job that has the matrix"
	case e.Condition:
		return "move the condition to the steps, or leave the jobs out with exclude"
	}
	return "write the value out; to choose among several, give each a step with its own `if`"
}

func axisKeys(m *plan.Matrix) []string {
	keys := make([]string, len(m.Axes))
	for i, axis := range m.Axes {
		keys[i] = axis.Key
	}
	return keys
}
