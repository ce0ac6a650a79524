package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
)

var deadExclude = &Rule{
	ID: "dead-exclude", Severity: Warning,
	Summary: "an `exclude` entry that removes no job",
	Doc: "When a value is renamed and its `exclude` entry is not, the job that you meant to leave out comes back. An entry also removes nothing in these cases:\n\n" +
		"- It gives only a part of a value. GitHub compares whole values.\n" +
		"- It gives a list of values. GitHub does not read that as \"any of these\".\n" +
		"- It aims at a job that `include` adds. GitHub applies `exclude` first.\n\n" +
		"It is a notice where no value looks like the one that the entry names, since that value was most likely dropped with its jobs. " +
		"The rule leaves an entry alone if its value is commented out in the matrix. It also does so if the entry or the list of values comes from an expression.",
	Wrong: `
build:
  runs-on: ${{ matrix.os }}
  strategy:
    matrix:
      os: [ubuntu-24.04, macos-15]
      cc: [gcc, clang]
      exclude:
        - {os: macos-latest, cc: gcc}
  steps:
    - run: make CC=${{ matrix.cc }}`,
	Right: `
build:
  runs-on: ${{ matrix.os }}
  strategy:
    matrix:
      os: [ubuntu-24.04, macos-15]
      cc: [gcc, clang]
      exclude:
        - {os: macos-15, cc: gcc}
  steps:
    - run: make CC=${{ matrix.cc }}`,
	run: func(p *pass) {
		for _, job := range p.matrices() {
			for _, i := range job.Matrix.Expansion.IdleExcludes {
				if i >= len(job.Matrix.Exclude) {
					continue
				}
				if f, ok := idleExclude(job, job.Matrix.Exclude[i]); ok {
					p.report(job, f)
				}
			}
		}
	},
}

func idleExclude(job *plan.Job, entry value.Value) (Finding, bool) {
	m := job.Matrix
	written := m.EntryNode("exclude", entry)
	missed := missedAxes(m, entry)
	if written == nil || strings.Contains(written.Span.Text(), "${{") || len(missed) == 0 {
		return Finding{}, false
	}
	field := missed[0]
	axis := m.Axis(field.Key)
	disabled := false
	field.Value.Leaves(func(v value.Value) { disabled = disabled || commentedOut(job, v.Where().Text()) })
	if axis.Node == nil || strings.Contains(axis.Node.Span.Text(), "${{") || disabled {
		return Finding{}, false
	}
	f := Finding{
		Span: field.Value.Where().FirstLine(), Value: canonical(entry),
		Message: fmt.Sprintf("this exclude removes nothing, because %s has no value %s", axis.Key, value.Show(field.Value)),
		Effect:  "every combination that it was meant to remove still runs",
		causes:  placesOf(append(slices.Clip(axis.Values), field.Value)...),
	}
	switch renamed := renamedValue(field.Value, axis); {
	case field.Value.Kind == value.Array:
		f.Advice = `write one entry for each value, because a list here does not mean "any of these"`
	case slices.ContainsFunc(m.Include, func(include value.Value) bool { return aimsAt(entry, field.Key, include) }):
		f.Effect = "GitHub applies exclude before include, so it cannot remove a job that include adds"
		f.Advice = "remove that job from include"
	case renamed != "" && wouldRemoveAJob(job, entry, field.Key, renamed):
		f.Suggestion, f.Advice = inPlaceOf(field.Value, renamed), fmt.Sprintf("did you mean %s?", renamed)
	default:
		f.Severity, f.Effect = Notice, ""
		f.Advice = fmt.Sprintf("if the value was renamed, name %s; if it is gone, remove the entry", either(nearestFirst(field.Value, axis)))
	}
	return f, true
}

// aimsAt reports whether an exclude entry describes an include entry that has the key.
func aimsAt(exclude value.Value, key string, include value.Value) bool {
	return has(include, key) && !slices.ContainsFunc(exclude.Fields, func(f value.Field) bool {
		return has(include, f.Key) && expr.Equal(include.Get(f.Key), f.Value) != value.Yes
	})
}

// wouldRemoveAJob reports whether an entry, with another value for one key, matches a job that runs now.
func wouldRemoveAJob(job *plan.Job, entry value.Value, key, text string) bool {
	return slices.ContainsFunc(job.Legs, func(leg *plan.Leg) bool {
		differs := func(f value.Field) bool {
			own := leg.Matrix.Get(f.Key)
			if f.Key == key {
				return value.Show(own) != text
			}
			return own.IsScalar() && job.Matrix.Axis(f.Key).Has(f.Value) && expr.Equal(own, f.Value) == value.No
		}
		return !leg.Combination.Added && !slices.ContainsFunc(entry.Fields, differs)
	})
}
