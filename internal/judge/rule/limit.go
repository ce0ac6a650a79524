package rule

import (
	"errors"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/matrix"
)

var limitRule = &Rule{
	ID: "limit", Severity: Error,
	Summary: "input that is too large or too deeply nested to check",
	Doc: "Every input has a bound, so that no pull request can make the check hang. [Limits](hosts.md#limits) says more. The level depends on what was lost:\n\n" +
		"- It is an error where a file, a matrix or an expression is refused.\n" +
		"- It is a warning where a value could not be followed to its end.\n" +
		"- It is a notice where a file that a job uses is too large to read, or where the work allowed for following scripts is used up.",
	Wrong: `
test:
  if: "!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!github.head_ref"`,
	Right: `
test:
  if: github.head_ref`,
	run: func(p *pass) {
		if p.Err != nil && p.Err.Limit != nil {
			p.report(nil, Finding{Span: p.Err.Span, Message: "the file is " + p.Err.Message, Effect: "nothing in it was checked", Value: p.Err.Limit.Name})
		}
		for _, job := range p.Jobs {
			var exceeded *limit.Limit
			if job.Matrix != nil && errors.As(job.Matrix.Err, &exceeded) && (exceeded == limit.Evaluation || errors.Is(job.Matrix.Err, matrix.ErrTooLarge)) {
				p.report(job, Finding{Span: job.Matrix.Key.Span, Message: "the matrix is " + exceeded.Error(), Effect: "it was not expanded", Advice: "split it, or list its jobs under include"})
			}
		}
		for _, template := range p.Templates.Limited() {
			p.report(nil, Finding{Span: template.Limited.FirstLine(), Message: "the expression is " + template.Limit.Error(), Effect: "GitHub has the same limit, and rejects the workflow", Value: template.Limit.Name})
		}
		for _, job := range p.tooCostly {
			p.report(job, Finding{Severity: Warning, Span: job.Key.Span, Message: "judging this job goes " + limit.Evaluation.Error(), Effect: "only its images were checked"})
		}
		for _, e := range p.Limits {
			f := Finding{Severity: Warning, Span: e.At.FirstLine(), Message: "this goes " + e.Limit.Error(), Effect: "some images may not have been checked", Value: e.Limit.Name, variant: e.Limit.Name}
			switch e.Limit {
			case limit.FileSize, limit.ScriptSize:
				f.Severity, f.Message = Notice, "a file that this leads to is "+e.Limit.Error()
			case limit.Work:
				f.Severity = Notice
			case limit.Jobs, limit.Calls:
				f.Severity, f.Effect = Error, "this job and the later ones were not checked"
			}
			p.report(nil, f)
		}
	},
}
