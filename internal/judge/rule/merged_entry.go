package rule

import (
	"fmt"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/version"
	"github.com/matrixvet/matrixvet/internal/plan"
)

var mergedEntry = &Rule{
	ID: "merged-entry", Severity: Error, Cause: true,
	Summary: "two entries of a matrix list that YAML reads as one",
	Doc: "A missing comma or dash makes YAML read two values as one. So does a dash that is indented too far, or a comma inside quotes. The workflow stays valid, but neither value gets its job.\n\n" +
		"Most values that hold a space are meant that way, so an error needs one of these signs:\n\n" +
		"- The value has no quotes and runs over two lines, while the other values stand one to a line.\n" +
		"- Each part of the value is a version, a number or a runner label, as the other values are.\n" +
		"- The value makes an invalid image name, while each of its parts would make a valid one.\n" +
		"- The value has two words, and a setup action takes it as its version.\n\n" +
		"It is a warning, with no fix, where a list in brackets has one entry of two words without quotes, as in `[Release Debug]`. " +
		"Quotes around the two words say that they are one value.\n\n" +
		"A quoted list such as `\"py311,py312\"` is left alone, unless it picks a runner, an image or a setup action's version.\n\n" +
		"matrixvet goes on to check each part as a value of its own. `--fix` separates the parts.\n\n" +
		"An `include` entry stands for one job, so a list of versions or runners inside it does not make more jobs. That is reported as a warning, and you have to split the entry yourself.",
	Wrong: `
e2e:
  strategy:
    matrix:
      k8s: [v1.33.12, v1.34.11 v1.35.8]
  steps:
    - run: kind create cluster --image "kindest/node:${{ matrix.k8s }}"`,
	Right: `
e2e:
  strategy:
    matrix:
      k8s: [v1.33.12, v1.34.11, v1.35.8]
  steps:
    - run: kind create cluster --image "kindest/node:${{ matrix.k8s }}"`,
	run: func(p *pass) {
		for _, job := range p.Jobs {
			if job.Matrix == nil {
				continue
			}
			for _, merge := range job.Matrix.Merges {
				p.report(job, mergeFinding(job, merge), legsWith(job.Actual, merge.Axis.Key, merge.Node.Text)...)
			}
			p.mergedIncludes(job)
		}
	},
}

func legsWith(legs []*plan.Leg, key, text string) (with []*plan.Leg) {
	for _, leg := range legs {
		if v, ok := leg.Matrix.Lookup(key); ok && v.Text.String() == text {
			with = append(with, leg)
		}
	}
	return with
}

func mergeFinding(job *plan.Job, merge plan.Merge) Finding {
	span := merge.Node.Inner()
	parts := make([]string, len(merge.Parts))
	for i, part := range merge.Parts {
		parts[i] = part.Text()
	}
	cause, advice := "missing comma", "put a comma after "+parts[0]
	switch inBrackets := merge.Axis.Node.Style == source.Flow; {
	case inBrackets && merge.Node.Style == source.Quoted:
		cause, advice = "one pair of quotes", "give each value its own quotes, with a comma between"
	case inBrackets:
	case strings.Contains(merge.Node.Text, " - "):
		cause, advice = "over-indented dash", "line up the dash before "+parts[1]+" with the others"
	default:
		cause, advice = "missing dash", "put "+parts[1]+" on its own line, after a dash"
	}
	noun, untested := "value", "none of "+List(parts)
	if _, ok := version.Parse(parts[0]); ok {
		noun = "version"
	}
	if len(parts) == 2 {
		untested = fmt.Sprintf("neither %s nor %s", parts[0], parts[1])
	}
	runs := Count(len(job.Actual), "job") + " run"
	if len(job.Actual) == 1 {
		runs += "s"
	}
	if len(job.Legs) != len(merge.Axis.Values) {
		runs += fmt.Sprintf(" in place of %d", len(job.Legs))
	}
	suggestion := separated(merge)
	f := Finding{
		Span: span, Value: merge.Node.Text, Advice: advice, Suggestion: suggestion, Fix: []source.Edit{{Span: span, New: suggestion}},
		Message: fmt.Sprintf("%s: %s is one %s value, not %d", cause, quote(merge.Node.Text), merge.Axis.Key, len(parts)),
		Effect:  fmt.Sprintf("%s are written, %s, and %s is tested", Count(len(merge.Axis.Values), noun), runs, untested),
	}
	if merge.Likely {
		f.Severity, f.Fix = Warning, nil
		f.Advice += ", or put quotes around the two words if they are one value"
	}
	return f
}

// separated returns the entry's text with its parts made entries of their own.
func separated(merge plan.Merge) string {
	n, list := merge.Node, merge.Axis.Node
	text, outerQuote := n.Span.File.Text, ""
	if n.Style == source.Quoted {
		outerQuote = n.Span.Text()[:1]
	}
	var b strings.Builder
	at := 0
	for i, part := range merge.Parts {
		written := part.Text()
		switch before := text[part.Start-1 : part.Start]; {
		case outerQuote != "":
		case (before == "'" || before == `"`) && strings.HasPrefix(text[part.End:], before):
			part = part.Sub(-1, part.Len()+1)
			written = part.Text()
		default:
			written = plan.Scalar(written)
		}
		if i > 0 {
			gap := "," + strings.NewReplacer(",", "", ".", "", ";", "", "'", "", `"`, "").Replace(text[min(at, part.Start):part.Start])
			if list.Style != source.Flow {
				gap = "\n" + strings.Repeat(" ", len(list.Span.Before())) + "- "
			} else if gap == "," {
				gap = ", "
			}
			b.WriteString(outerQuote + gap + outerQuote)
		}
		b.WriteString(written)
		at = part.End
	}
	return b.String()
}
