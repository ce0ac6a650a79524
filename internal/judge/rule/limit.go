package rule

import (
	"errors"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/matrix"
)

var limitRule = &Rule{
	ID: "limit", Severity: Error,
	Summary: "input that is too large or too deeply nested to check",
	Doc: "Every input has a bound, so that no pull request can make the check hang. [Limits](hosts.md#limits) says more. The level depends on what was lost:\n\n" +
		"- It is an error where a file, a matrix, an expression or a job is refused.\n" +
		"- It is a warning where the workflow's own expressions are too large to work out, which GitHub may not manage either.\n" +
		"- It is a notice where a script or a file that a job uses could not be followed to its end.",
	Wrong: `
test:
  if: "!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!github.head_ref"`,
	Right: `
test:
  if: github.head_ref`,
	run: func(p *pass) {
		if p.Err != nil && p.Err.Limit != nil {
			p.report(nil, Finding{
				Span: p.Err.Span, Value: p.Err.Limit.Name,
				Message: "the file is " + p.Err.Message, Effect: "nothing in it was checked",
			})
		}
		for _, job := range p.Jobs {
			if exceeded := limitOfMatrix(job); exceeded != nil {
				p.report(job, Finding{
					Span: job.Matrix.Key.Span, Message: "the matrix is " + exceeded.Error(),
					Effect: "it was not expanded", Advice: "split it, or list its jobs under include",
				})
			}
		}
		for _, template := range p.Templates.Limited() {
			p.report(nil, Finding{
				Span: template.Limited.FirstLine(), Value: template.Limit.Name,
				Message: "the expression is " + template.Limit.Error(),
				Effect:  "GitHub has the same limit, and rejects the workflow",
			})
		}
		for _, job := range p.tooCostly {
			p.report(job, Finding{
				Severity: Warning, Span: job.Key.Span,
				Message: "judging this job goes " + limit.Evaluation.Error(), Effect: "only its images were checked",
			})
		}
		for _, exceeded := range p.Limits {
			p.report(nil, limitFinding(exceeded))
		}
	},
}

// limitOfMatrix returns the limit of ours that kept a job's matrix from being expanded, or nil.
func limitOfMatrix(job *plan.Job) (exceeded *limit.Limit) {
	if job.Matrix == nil || !errors.As(job.Matrix.Err, &exceeded) {
		return nil
	}
	if exceeded != limit.Evaluation && !errors.Is(job.Matrix.Err, matrix.ErrTooLarge) {
		return nil
	}
	return exceeded
}

func limitFinding(e plan.Exceeded) Finding {
	f := Finding{
		Severity: Notice, Span: e.At.FirstLine(), Value: e.Limit.Name, variant: e.Limit.Name,
		Message: "this goes " + e.Limit.Error(), Effect: "some images may not have been checked",
	}
	switch e.Limit {
	case limit.FileSize, limit.ScriptSize:
		f.Message = "a file that this leads to is " + e.Limit.Error()
	case limit.Evaluation, limit.Growth:
		f.Severity = Warning
	case limit.Jobs, limit.Calls:
		f.Severity, f.Effect = Error, "this job and the later ones were not checked"
	}
	return f
}
