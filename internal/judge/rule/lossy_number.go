package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/plan"
)

var lossyNumber = &Rule{
	ID: "lossy-number", Severity: Error, Cause: true,
	Summary: "a value such as `3.10` that YAML reads as a number and changes",
	Doc: "YAML reads a version with one dot and no quotes as a number, and a number loses the zeros at its end. " +
		"So `3.10` reaches the job as `3.1`, whatever quotes stand around the expression that reads it. " +
		"This is an error where the job uses the value as a version, with or without a matrix, or where a script compares it with `3.10`.\n\n" +
		"In the same way `3.0` becomes `3`. That is reported where it then means the newest 3.x: in an image tag, a setup action or a package's range. " +
		"It is an error if the matrix also lists a later 3.x, and otherwise a warning. " +
		"It is a notice where the version goes to a program that matrixvet does not know, or only to `dtolnay/rust-toolchain`, which puts the zero back.\n\n" +
		"A commit hash can look like a number too. YAML reads `7120e15` as a number with an exponent, and drops the first zero of `0412377`. These are warnings.\n\n" +
		"Quantities such as `scale: 1.0` and `rows: 1e6` are left alone. `--fix` adds the quotes.",
	Wrong: `
test:
  strategy:
    matrix:
      python: [3.10, 3.11]
  steps:
    - run: tox -e ${{ matrix.python }}`,
	Right: `
test:
  strategy:
    matrix:
      python: ['3.10', 3.11]
  steps:
    - run: tox -e ${{ matrix.python }}`,
	run: func(p *pass) {
		for _, job := range p.matrices() {
			p.reportLossyValues(job)
		}
		for leg := range p.Legs() {
			for _, use := range leg.Tools.Uses {
				p.reportLossyLiteral(leg, use.Asked, knowledge.Title(use.Tool))
			}
		}
	},
}

func (p *pass) reportLossyValues(job *plan.Job) {
	levels := map[source.Span]Severity{}
	for _, leg := range job.Legs {
		leg.Matrix.Leaves(func(v value.Value) {
			at, printed := v.Where(), v.Text.String()
			if v.Kind != value.Number || at.Text() == printed {
				return
			}
			effect := fmt.Sprintf("the job asks for %s %s, so %s may never be tested", v.Text.Key(), printed, at.Text())
			switch {
			case levels[at] == Error:
			case trailingZero().MatchString(at.Text()):
				levels[at] = max(levels[at], lossLevel(leg, v))
			case isIdentifier(leg, v):
				levels[at], effect = Warning, fmt.Sprintf("the job gets %s in place of %s", printed, at.Text())
			}
			if levels[at] != 0 {
				p.report(job, numberFinding(job.Matrix.Node, at, printed, levels[at], effect), leg)
			}
		})
	}
}

// reportLossyLiteral reports a tool's version that is written as a number outside the matrix.
func (p *pass) reportLossyLiteral(leg *plan.Leg, asked value.Text, tool string) {
	for part := range asked.Parts() {
		if part.Key != "" || leg.Skipped || !lostZeros(part, asked) {
			continue
		}
		printed, level := asked.String()[part.Start:part.End], Error
		switch {
		case strings.Contains(printed, "."):
		case leg.Work.Tests == value.Yes:
			level = Warning
		default:
			level = Notice
		}
		if level == Error || !majorIsEnough(tool) {
			effect := fmt.Sprintf("the job asks for %s %s, and not %s", tool, asked.Display(), part.At.Text())
			p.report(leg.Job, numberFinding(leg.Job.Workflow.Root, part.At, printed, level, effect), leg)
		}
	}
}

// numberFinding offers the quotes where the number is a scalar below root. In JSON, the right
// quotes depend on what is around it.
func numberFinding(root *source.Node, at source.Span, printed string, level Severity, effect string) Finding {
	f := Finding{
		Span: at, Severity: level, Message: fmt.Sprintf("YAML reads %s as the number %s", at.Text(), printed),
		Effect: effect, Advice: "put it in quotes",
	}
	isScalar := false
	root.Scalars(func(n *source.Node) { isScalar = isScalar || n.Span == at })
	if isScalar {
		f.Suggestion = plan.Scalar(at.Text())
		f.Advice, f.Fix = "write "+f.Suggestion, []source.Edit{{Span: at, New: f.Suggestion}}
	}
	if level == Notice {
		f.Effect, f.standsAlone = "the job gets "+printed+", which some programs take for another version", true
	}
	return f
}

var trailingZero = regex.Lazy(`^[1-9]\d*\.\d*0$|^0\.[1-9]\d*0$`)

// lostZeros reports whether a part of a text is a number such as 3.10, which prints as 3.1.
func lostZeros(part value.Part, text value.Text) bool {
	return part.Number && trailingZero().MatchString(part.At.Text()) && part.At.Text() != text.String()[part.Start:part.End]
}

var (
	digitsOrExponent = regex.Lazy(`^\d+([eE]\d+)?$`)
	// A round quantity, such as 1e6 or 250e3.
	roundQuantity = regex.Lazy(`^[1-9]\d{0,2}[eE]\d{1,2}$|^[1-9]0+[eE]\d$`)
	hexadecimal   = regex.Lazy(`^[\da-fA-F]+$`)
)

var identifierWords = strings.Fields("sha shas hash hashes commit commits ref refs rev revision digest build id tag tags version versions")

// isIdentifier reports whether a number that prints in another way is a name, such
// as a commit's hash, that the job uses. A quantity means the same either way.
func isIdentifier(leg *plan.Leg, v value.Value) bool {
	key, written := v.Text.Key(), v.Where().Text()
	if !digitsOrExponent().MatchString(written) || len(numberUses(leg, v)) == 0 {
		return false
	}
	amongHashes := slices.ContainsFunc(valuesAt(leg.Job.Legs, key), func(other value.Value) bool {
		text := other.Text.String()
		return other.Kind == value.String && len(text) == len(written) && hexadecimal().MatchString(text) && strings.ContainsAny(text, "abcdfABCDF")
	})
	if !strings.ContainsAny(written, "eE") {
		const shortHash = 7
		return len(written) >= shortHash && (amongHashes || knowledge.HasWord(key, identifierWords...))
	}
	return amongHashes || knowledge.HasWord(key, identifierWords...) || !roundQuantity().MatchString(written)
}
