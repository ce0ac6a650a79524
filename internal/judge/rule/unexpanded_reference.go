package rule

import (
	"fmt"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
)

var unexpandedReference = &Rule{
	ID: "unexpanded-reference", Severity: Warning, Cause: true,
	Summary: "a reference to the matrix that GitHub leaves as text",
	Doc: "GitHub replaces only `${{ }}`, and only in a workflow or an action. " +
		"`{{ matrix.x }}` and `$ {{ matrix.x }}` stay as they are, so every job gets the same text. " +
		"The rule reports them where the job's matrix has that key. It is a notice in a name or a message.\n\n" +
		"In a script file, the shell takes `${{ matrix.x }}` for a bad substitution. " +
		"Inside `$( )` that does not even fail the step.",
	Wrong: `
test:
  strategy:
    matrix:
      suite: [unit, slow]
  steps:
    - run: ./test --suite "{{ matrix.suite }}"`,
	Right: `
test:
  strategy:
    matrix:
      suite: [unit, slow]
  steps:
    - run: ./test --suite "${{ matrix.suite }}"`,
	run: func(p *pass) {
		for _, job := range p.matrices() {
			for _, pair := range job.Node.Pairs {
				scalarsByKey(pair.Value, pair.Key.Text, func(key string, n *source.Node) { p.reportBareBraces(job, key, n) })
			}
		}
		for leg := range p.Legs() {
			for _, at := range leg.Texts.Unexpanded {
				p.report(leg.Job, Finding{
					Span: at, Message: "GitHub does not replace " + at.Text() + " in a script file",
					Effect: "the shell reports a bad substitution, and the command does not run",
					Advice: "hand the value to the script in the step's env, and read that variable here",
				}, leg)
			}
		}
	},
}

var bareBraces = regex.Lazy(`(?:\$ +)?(\{\{\s*matrix\.([\w.-]+)\s*\}\})`)

func (p *pass) reportBareBraces(job *plan.Job, key string, n *source.Node) {
	if !n.Is(source.String) || !strings.Contains(n.Text, "{{") || !bareBraces().MatchString(n.Text) {
		return
	}
	for _, segment := range expr.ParseTemplate(value.OfScalar(n)).Segments {
		if segment.Dynamic {
			continue
		}
		text := segment.Text.String()
		for _, match := range bareBraces().FindAllStringSubmatchIndex(text, -1) {
			at, name := segment.Text.SpanAt(match[0], match[1]), text[match[4]:match[5]]
			values := definedAt(job, name)
			if len(values) == 0 || at.File == nil || isInComment(at) {
				continue
			}
			f := Finding{
				Span: at, Message: fmt.Sprintf("%s is plain text, because it does not start with ${{", quote(text[match[0]:match[1]])),
				Effect: "no job gets its " + name + " here", Suggestion: "$" + text[match[2]:match[3]],
			}
			f.Advice = "write " + f.Suggestion
			if isShownOnly(key, at) {
				f.Severity = Notice
			} else {
				f.explains = keyIneffective.of(job, name)
			}
			p.report(job, f, job.Legs...)
		}
	}
}

func isInComment(at source.Span) bool { return strings.HasPrefix(strings.TrimSpace(at.Before()), "#") }

func isShownOnly(key string, at source.Span) bool {
	line := strings.TrimPrefix(strings.TrimLeft(at.File.Line(at.Line()).Text(), " -"), "run: ")
	isPrinted := key == "run" && strings.HasPrefix(line, "echo ") && !strings.ContainsAny(line, ">|")
	return isPrinted || key == "name" || knowledge.IsLabelInput("", key)
}
