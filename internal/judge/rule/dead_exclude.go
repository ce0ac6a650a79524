package rule

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/expand/plan"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
)

var deadExclude = &Rule{
	ID: "dead-exclude", Severity: Warning,
	Summary: "an `exclude` that removes nothing",
	Doc: "`exclude` compares whole values, is applied before `include`, and does not read a list as \"any of these\". When an axis value is renamed, the job that was meant to be left out comes back. " +
		"An entry or axis that is computed is left alone, and so is a value that is commented out in the matrix.",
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
			Message: fmt.Sprintf("this exclude removes nothing: %s has no value %s", axis.Key, value.Show(field.Value)),
			Effect:  "every combination that it was meant to remove still runs", Advice: "remove the entry, or name " + either(shown(axis.Values)),
		}
		inInclude := func(e value.Value) bool { return expr.Equal(e.Get(field.Key), field.Value) == value.Yes }
		switch nearest := cmp.Or(respelling(field.Value, axis), nearestValue(field.Value, axis)); {
		case field.Value.Kind == value.Array:
			f.Advice = `write one entry for each value; a list here does not mean "any of these"`
		case slices.ContainsFunc(m.Include, inInclude):
			f.Effect, f.Advice = "exclude is applied before include, so it cannot remove a job that include adds", "remove that job from include"
		case nearest != "":
			f.Suggestion, f.Advice = inPlaceOf(field.Value, nearest), fmt.Sprintf("did you mean %s?", nearest)
		}
		return f, true
	}
	return Finding{}, false
}
