package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/suggest"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/plan"
)

var runnerLabel = &Rule{
	ID: "runner-label", Cause: true, Severity: Warning,
	Summary: "a label of a GitHub-hosted runner that is retired or misspelt",
	Doc: "A job with such a label waits for a runner that never comes.\n\n" +
		"A label that matrixvet does not know is left alone, since it may be that of your own runner. So is a job that has more than one label or names a runner group.\n\n" +
		"GitHub publishes no list of labels for programs, so matrixvet has a table of its own. It follows the README and the announcements of `actions/runner-images`, as of " + runner.AsOf + ". A label whose end is announced is never advised.",
	Wrong: `
test:
  runs-on: ${{ matrix.os }}
  strategy:
    matrix:
      os: [ubuntu-20.04, macos-lastest]`,
	Right: `
test:
  runs-on: ${{ matrix.os }}
  strategy:
    matrix:
      os: [ubuntu-24.04, macos-latest]`,
	run: func(p *pass) {
		for leg := range p.Legs() {
			if !asksForOneLabel(leg) || leg.Skipped || !leg.Labels[0].Known() {
				continue
			}
			label := leg.Labels[0]
			name := strings.ToLower(label.String())
			if slices.Contains(runner.Current, name) {
				continue
			}
			f := Finding{Value: name, standsAlone: true, causes: placesOf(value.OfText(label)), Effect: "the job waits for a runner that never comes"}
			meant := misspeltLabel(name)
			if retired, ok := runner.Retired[name]; ok {
				meant = retired.Successor
				f.Message, f.Advice = "GitHub has retired the runner "+name, "use "+meant+" instead"
				if retired.Date != "" {
					f.Message += fmt.Sprintf(" (its end was announced for %s)", retired.Date)
				}
			} else if meant != "" {
				f.Message, f.standsAlone = quote(label.String())+" is not a GitHub-hosted runner", false
				f.Advice = fmt.Sprintf("did you mean %s?", meant)
				if end, ok := runner.Ending[meant]; ok {
					f.Advice = fmt.Sprintf("use %s, since GitHub ends %s on %s", end.Successor, meant, end.Date)
					meant = end.Successor
				}
			} else {
				continue
			}
			part, _ := plan.Blame(label, 0, label.Len())
			f.Span = part.At
			if edit, _, ok := plan.Replacement(label, 0, label.Len(), meant); ok {
				f.Span, f.Suggestion = edit.Span, edit.New
			}
			p.report(leg.Job, f, leg)
		}
	},
}

// asksForOneLabel reports whether a job asks for its runner as it would for a hosted one.
func asksForOneLabel(leg *plan.Leg) bool {
	return len(leg.Labels) == 1 && leg.Job.Node.Get("runs-on").Get("group") == nil
}

// misspeltLabel returns the label that name is a slip for. A name with something
// added, or with other digits, is how people name their own runners and how GitHub
// names new ones.
func misspeltLabel(name string) string {
	if runner.IsHosted(name) {
		return ""
	}
	best, least := "", 3
	for _, label := range runner.Current {
		extends := strings.HasPrefix(name, label+"-") || strings.HasSuffix(name, "-"+label)
		if extends || name == strings.ReplaceAll(label, ".", "") {
			return ""
		}
		if len(name) <= len(label)+2 && digitsOf(name) == digitsOf(label) {
			if distance := suggest.Distance(name, label); distance < least {
				best, least = label, distance
			}
		}
	}
	return best
}
