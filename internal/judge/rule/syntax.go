package rule

import (
	"github.com/matrixvet/matrixvet/internal/base/source"
)

var syntax = &Rule{
	ID: "syntax", Severity: Error,
	Summary: "a workflow file that is not valid YAML",
	Doc: "GitHub runs no job of a file that it cannot read. Where the cause is a missing comma, the message says so and `--fix` inserts the comma.\n\n" +
		"The rule does not check the names of keys. It also accepts a file that is empty or holds only comments.",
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
		if p.Err == nil || p.Err.Limit != nil {
			return
		}
		f := Finding{Span: p.Err.Span, Message: p.Err.Message, Effect: "GitHub rejects the file, so none of its jobs runs"}
		if p.Err.MissingComma {
			f.Suggestion, f.Advice = f.Span.Text()+",", "put a comma after "+f.Span.FirstLine().Text()
			f.Fix = []source.Edit{{Span: f.Span, New: f.Suggestion}}
		}
		p.report(nil, f)
	},
}
