package rule

import (
	"fmt"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/plan"
)

// A job's own continue-on-error must come to a boolean (ConvertToJobContinueOnError in actions/runner).

// reportTextAsTolerance reports a job's continue-on-error where the matrix gives it a text.
func (p *pass) reportTextAsTolerance(job *plan.Job) {
	for _, leg := range job.Legs {
		given := leg.ContinueOnError
		if given.Kind != value.String || given.Text.Key() == "" || !given.Text.Known() || given.Text.Len() == 0 {
			continue
		}
		p.report(job, Finding{
			Span:   job.Node.Get("continue-on-error").Inner().FirstLine(),
			causes: placesOf(given), Related: []Related{{"the text is written", given.Where()}},
			Message: "continue-on-error gets the text " + quote(given.Text.String()) + ", and takes only true or false",
			Effect:  "GitHub refuses to start the job", Advice: "write true or false, without quotes",
		}, leg)
	}
}

// reportUnsetTolerance reports a job's continue-on-error where it reads a key that has no value.
func (p *pass) reportUnsetTolerance(job *plan.Job) {
	for _, leg := range job.Legs {
		given := leg.ContinueOnError
		key := given.Text.Key()
		if key == "" || given.Text.Len() > 0 || leg.Combination.Uncertain || job.Matrix.Assumed {
			continue
		}
		p.report(job, Finding{
			Span: job.Node.Get("continue-on-error").Inner().FirstLine(), Severity: Error,
			Value: job.ID + " " + key + " continue-on-error", restsOn: keyUnset.of(job, key),
			Message: fmt.Sprintf("continue-on-error is empty in the job %s, where matrix.%s has no value", quote(leg.Name), key),
			Effect:  "GitHub takes only true or false there, and refuses to start the job",
			Advice:  fmt.Sprintf("write matrix.%s == true, which is false where the key is not set", key),
		}, leg)
	}
}
