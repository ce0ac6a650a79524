package rule

import (
	"cmp"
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
	if written == nil || strings.Contains(written.Span.Text(), "${{") {
		return Finding{}, false
	}
	for _, field := range entry.Fields {
		axis := m.Axis(field.Key)
		if axis.Has(field.Value) {
			continue
		}
		disabled := false
		field.Value.Leaves(func(v value.Value) { disabled = disabled || commentedOut(job, v.Where().Text()) })
		if axis.Node == nil || strings.Contains(axis.Node.Span.Text(), "${{") || disabled {
			return Finding{}, false
		}
		f := Finding{
			Span: field.Value.Where().FirstLine(), Value: canonical(entry), causes: placesOf(append(slices.Clip(axis.Values), field.Value)...),
			Message: fmt.Sprintf("this exclude removes nothing, because %s has no value %s", axis.Key, value.Show(field.Value)),
			Effect:  "every combination that it was meant to remove still runs", Advice: "remove the entry, or name " + either(shown(axis.Values)),
		}
		inInclude := func(e value.Value) bool {
			return has(e, field.Key) && !slices.ContainsFunc(entry.Fields, func(f value.Field) bool {
				return has(e, f.Key) && expr.Equal(e.Get(f.Key), f.Value) != value.Yes
			})
		}
		elsewhere := func(e value.Value) bool { return expr.Equal(e.Get(field.Key), field.Value) == value.Yes }
		switch nearest := cmp.Or(respelling(field.Value, axis), nearestValue(field.Value, axis)); {
		case field.Value.Kind == value.Array:
			f.Advice = `write one entry for each value, because a list here does not mean "any of these"`
		case slices.ContainsFunc(m.Include, inInclude):
			f.Effect, f.Advice = "GitHub applies exclude before include, so it cannot remove a job that include adds", "remove that job from include"
		case slices.ContainsFunc(m.Include, elsewhere):
			f.Effect, f.Advice = "the matrix has no such job to remove", "remove the entry"
		case nearest != "":
			f.Suggestion, f.Advice = inPlaceOf(field.Value, nearest), fmt.Sprintf("did you mean %s?", nearest)
		default:
			// The value may be gone for good, and its jobs with it.
			f.Effect = "if the value was renamed, " + f.Effect
		}
		return f, true
	}
	return Finding{}, false
}
