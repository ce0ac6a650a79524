package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/suggest"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/writes"
	"github.com/matrixvet/matrixvet/internal/plan"
)

const missingTargetRest = `]
  steps:
    - uses: actions/checkout@v5
    - run: npm test
      working-directory: services/${{ matrix.service }}
-- services/api/package.json --
{}
-- services/payments/package.json --
{}`

const missingTargetStart = `
test:
  runs-on: ubuntu-latest
  strategy:
    matrix:
      service: [api, `

var missingTarget = &Rule{
	ID: "missing-target", Severity: Error,
	Summary: "a matrix value that names a folder, file or make target that is not there",
	Doc: "When a folder or a file is renamed, the matrix entry that leads to it is easily forgotten. " +
		"The rule follows each value to a working directory, a script, a makefile, a make target, a Dockerfile, a Gemfile, a requirements file or an environment of tox. " +
		"It says nothing if an earlier step may have created the path, which any program that matrixvet does not know can do. " +
		"A plain install or build, such as `npm ci` or `go build`, is presumed to create nothing beside the paths that the other values lead to, and the finding is then a warning. " +
		"That does not hold if the command gets a matrix value or an output folder, or if package.json has workspaces or an install script.\n\n" +
		"A make target is reported for as long as no step has changed the makefile. So is a Dockerfile that `docker/build-push-action` takes from the commit.",
	Wrong: missingTargetStart + "billing" + missingTargetRest,
	Right: missingTargetStart + "payments" + missingTargetRest,
	run: func(p *pass) {
		// A reusable workflow checks out the repository of whoever calls it.
		if p.Def == nil || slices.Equal(p.Def.Triggers(), []string{"workflow_call"}) {
			return
		}
		p.toxRefusals()
		for leg := range p.Legs() {
			missing := leg.Writes.Missing
			if missing == nil || leg.Combination.Uncertain || missing.AfterChores && !hasCommittedSibling(leg, missing) {
				continue
			}
			if missing.Kind == "target" || missing.Others != nil || someLegFinds(leg) {
				p.report(leg.Job, missingFinding(leg, missing), leg)
			}
		}
	},
}

// someLegFinds reports whether another leg of the job misses nothing. If every one does, and
// nothing could take the place of a value, then the checkout may be a sparse one.
func someLegFinds(leg *plan.Leg) bool {
	return slices.ContainsFunc(leg.Root().Job.Legs, func(root *plan.Leg) bool {
		for other := range root.All() {
			if other.Writes.Missing != nil {
				return false
			}
		}
		return true
	})
}

func missingFinding(leg *plan.Leg, missing *writes.Missing) Finding {
	f := Finding{
		Span: missing.Written.FirstLine(), Related: []Related{{"used", missing.At}}, causes: placesOf(value.OfText(missing.Path)),
		Message: fmt.Sprintf("the repository has no %s %s", missing.Kind, quote(missing.Path.String())),
		Effect:  "no earlier step creates it, so the job fails there",
		Advice:  "correct the entry, or remove it",
	}
	// After an install, it rests on what such a program is presumed to write.
	if missing.AfterChores || leg.ContinueOnError.Truth() != value.No {
		f.Severity = Warning
	}
	if missing.Kind == "target" {
		f.Message, f.Effect = "the makefile has no target "+quote(missing.Path.String()), "make stops with an error, and the job fails"
	}
	if f.Span == (source.Span{}) {
		f.Span, f.Related = missing.At, nil
	}
	listed := listedValues(leg)
	unlisted := slices.DeleteFunc(slices.Clone(missing.Others), func(other string) bool { return listed[other] })
	nearest := suggest.Nearest(missing.Entry, unlisted)
	if i := slices.IndexFunc(unlisted, func(other string) bool { return strings.EqualFold(other, missing.Entry) }); i >= 0 {
		nearest = unlisted[i]
	}
	if nearest != "" {
		f.Advice = fmt.Sprintf("did you mean %s?", quote(nearest))
		if f.Span.Text() == missing.Entry && plainName().MatchString(nearest) {
			f.Suggestion = nearest
		}
	} else if len(unlisted) > 0 {
		for i, other := range unlisted {
			unlisted[i] = quote(other)
		}
		f.Advice = "if it was renamed, write " + either(unlisted) + "; if it is gone, remove the entry"
	}
	return f
}

// hasCommittedSibling reports whether another of the matrix's values leads to something in the same place.
func hasCommittedSibling(leg *plan.Leg, missing *writes.Missing) bool {
	listed := listedValues(leg)
	return slices.ContainsFunc(missing.Others, func(other string) bool { return listed[other] })
}

func listedValues(leg *plan.Leg) map[string]bool {
	listed := map[string]bool{}
	for l := leg; l != nil; l = l.Job.Caller {
		for _, sibling := range l.Job.Legs {
			for _, field := range sibling.Matrix.Fields {
				field.Value.Leaves(func(v value.Value) { listed[v.Text.String()] = true })
			}
		}
	}
	return listed
}
