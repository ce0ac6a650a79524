package rule

import (
	"cmp"
	"errors"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/suggest"
)

var syntax = &Rule{
	ID: "syntax", Severity: Error,
	Summary: "a workflow file that GitHub cannot read",
	Doc: "GitHub runs no job of a file that it cannot read. The rule reports these causes:\n\n" +
		"- The file is not valid YAML. Where a comma is missing, the message says so and `--fix` inserts it.\n" +
		"- A condition starts with `!` and has no quotes, as in `if: !matrix.x`. YAML reads that as a tag.\n" +
		"- The file has no jobs or no `on`, so it is no workflow. One that is empty or holds only comments gets a notice.\n" +
		"- An expression that reads or makes a matrix cannot be parsed, or its `${{` is not closed.\n\n" +
		"The rule does not check other expressions, nor the names of other keys.",
	Wrong: `
test:
  strategy:
    matrix:
      python: ['3.12' '3.13']
  steps:
    - run: tox -e ${{ matrix.python }}`,
	Right: `
test:
  strategy:
    matrix:
      python: ['3.12', '3.13']
  steps:
    - run: tox -e ${{ matrix.python }}`,
	run: func(p *pass) {
		switch {
		case p.Def != nil:
			p.reportNoWorkflow()
			p.reportUnparsed()
		case p.Err != nil && p.Err.Limit == nil:
			p.report(nil, unreadableFinding(p.Err))
		}
	},
}

func unreadableFinding(err *source.Error) Finding {
	f := Finding{Span: err.Span, Message: err.Message, Effect: "GitHub rejects the file, so none of its jobs runs"}
	if err.MissingComma {
		f.Suggestion, f.Advice = f.Span.Text()+",", "put a comma after "+f.Span.FirstLine().Text()
		f.Fix = []source.Edit{{Span: f.Span, New: f.Suggestion}}
	}
	return f
}

func (p *pass) reportNoWorkflow() {
	root := p.Def.Root
	switch {
	case p.Def.IsEmpty():
		p.report(nil, Finding{
			Span: p.File.Line(1), Severity: Notice, Value: "empty",
			Message: "the file is empty or holds only comments, so it starts no job",
		})
		return
	case len(p.Def.Jobs) > 0 && root.Pair("on").Key == nil:
		p.report(nil, Finding{
			Span: root.Pair("jobs").Key.Span, Value: "on", Message: "the file has no `on`, so nothing starts these jobs",
			Effect: "GitHub rejects it", Advice: "name its events, as in `on: pull_request`",
		})
		return
	case len(p.Def.Jobs) > 0:
		return
	}
	f := Finding{
		Span: cmp.Or(root.Pair("jobs").Key, root).Span.FirstLine(), Value: "jobs",
		Message: "the file has no jobs, so it is no workflow", Effect: "GitHub rejects it",
		Advice: "list its jobs under `jobs:`, or move it out of the folder of workflows",
	}
	for _, pair := range root.Entries() {
		if root.Get("jobs") == nil && suggest.Distance(pair.Key.Text, "jobs") == 1 {
			f.Span, f.Suggestion, f.Advice = pair.Key.Span, "jobs", "did you mean jobs?"
		}
	}
	p.report(nil, f)
}

func (p *pass) reportUnparsed() {
	for e := range p.matrixExpressions() {
		var exceeded *limit.Limit
		if e.Err == nil || errors.As(e.Err, &exceeded) {
			continue
		}
		f := Finding{
			Span:    e.Text.At().FirstLine(),
			Message: "the expression cannot be parsed: " + e.Err.Error(), Effect: rejectsWorkflow,
		}
		switch {
		case strings.Contains(f.Message, `symbol: '=`):
			f.Advice = "compare with =="
		case strings.Contains(f.Message, `symbol: '"`):
			f.Advice = "put text in single quotes"
		}
		p.report(e.job, f)
	}
}
