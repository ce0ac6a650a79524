package rule

import (
	"errors"
	"fmt"

	"github.com/matrixvet/matrixvet/matrix"
)

var tooManyJobs = &Rule{
	ID: "too-many-jobs", Severity: Error,
	Summary: "a matrix that makes more than 256 jobs",
	Doc:     "GitHub allows at most 256 jobs for one matrix, and runs none of them if there are more. The count leaves out the jobs that `exclude` removes, and takes in the jobs that `include` adds.",
	Wrong: `
test:
  strategy:
    matrix:
      x: [1, 2, 3, 4, 5, 6, 7]
      y: [1, 2, 3, 4, 5, 6, 7]
      z: [1, 2, 3, 4, 5, 6]`,
	Right: `
test:
  strategy:
    matrix:
      x: [1, 2, 3, 4, 5, 6, 7]
      y: [1, 2, 3, 4, 5, 6, 7]
      z: [1, 2, 3, 4, 5, 6]
      exclude:
        - x: 7`,
	run: func(p *pass) {
		for _, job := range p.Jobs {
			var tooMany *matrix.TooManyJobsError
			if job.Matrix == nil || !errors.As(job.Matrix.Err, &tooMany) {
				continue
			}
			var sizes []string
			for _, axis := range job.Matrix.Axes[:min(len(job.Matrix.Axes), 12)] {
				sizes = append(sizes, fmt.Sprintf("%s of %s", Count(len(axis.Values), "value"), axis.Key))
			}
			f := Finding{
				Span: job.Matrix.Key.Span, Value: job.ID, Message: tooMany.Error(),
				Effect: "GitHub runs none of them", Advice: "exclude some combinations, or split the job in two",
			}
			if len(sizes) > 1 {
				f.Effect += ". The matrix combines " + List(sizes)
			}
			p.report(job, f)
		}
	},
}
