package rule

import (
	"fmt"
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/suggest"
	"github.com/matrixvet/matrixvet/internal/base/value"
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
		"- The expressions of a strategy read only `github`, `inputs`, `vars` and `needs`. They cannot read `env`.\n" +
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

// reportTextAsTolerance follows ConvertToJobContinueOnError in actions/runner, which takes only a boolean.
func (p *pass) reportTextAsTolerance(job *plan.Job) {
	for _, leg := range job.Legs {
		given := leg.ContinueOnError
		if given.Kind != value.String || given.Text.Key() == "" || !given.Text.Known() || given.Text.Len() == 0 {
			continue
		}
		written := job.Node.Get("continue-on-error").Span.FirstLine()
		p.report(job, Finding{
			Span: written, causes: placesOf(given), Related: []Related{{"the text is written", given.Where()}},
			Message: fmt.Sprintf("continue-on-error gets the text %s, and takes only true or false", quote(given.Text.String())),
			Effect:  "GitHub refuses to start the job", Advice: "write true or false, without quotes",
		}, leg)
	}
}

// reportUnsetTolerance reports a job's continue-on-error where it reads a key that only other jobs set.
func (p *pass) reportUnsetTolerance(job *plan.Job) {
	for _, leg := range job.Legs {
		given := leg.ContinueOnError
		key := given.Text.Key()
		if key == "" || given.Text.Len() > 0 || leg.Combination.Uncertain || !isSetSomewhere(job, key) {
			continue
		}
		written := job.Node.Get("continue-on-error").Inner().FirstLine()
		f := Finding{
			Span: written, Severity: Error, Value: job.ID + " " + key + " continue-on-error",
			Message: fmt.Sprintf("continue-on-error is empty in the job %s, where matrix.%s is not set", quote(leg.Name), key),
			Effect:  "GitHub takes only true or false there, and refuses to start the job",
			Advice:  fmt.Sprintf("write matrix.%s == true, which is false where the key is not set", key),
		}
		p.report(job, f, leg)
	}
}

func isSetSomewhere(job *plan.Job, key string) bool {
	return slices.ContainsFunc(job.Legs, func(leg *plan.Leg) bool { return leg.Value(key).Kind != value.Null })
}

func axisKeys(m *plan.Matrix) []string {
	keys := make([]string, len(m.Axes))
	for i, axis := range m.Axes {
		keys[i] = axis.Key
	}
	return keys
}
