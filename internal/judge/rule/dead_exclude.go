package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/suggest"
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
			Effect:  "every combination that it was meant to remove still runs", Advice: "name one of " + List(shown(axis.Values)) + ", or remove the entry",
		}
		inInclude := func(e value.Value) bool { return expr.Equal(e.Get(field.Key), field.Value) == value.Yes }
		switch nearest := nearestValue(field.Value, axis); {
		case field.Value.Kind == value.Array:
			f.Advice = `write one entry for each value; a list here does not mean "any of these"`
		case slices.ContainsFunc(m.Include, inInclude):
			f.Effect, f.Advice = "exclude is applied before include, so it cannot remove a job that include adds", "remove that job from include"
		case nearest != "":
			f.Suggestion, f.Advice = nearest, fmt.Sprintf("did you mean %s?", nearest)
		}
		return f, true
	}
	return Finding{}, false
}

// nearestValue returns the value of an axis that v narrowly misses: a slip in
// spelling, or the same system under another runner label. Another version is no miss.
func nearestValue(v value.Value, axis *plan.Axis) string {
	text, values := v.Text.String(), shown(axis.Values)
	if v.Kind != value.String {
		return ""
	}
	if system := runner.Describe([]string{text}); system.OS != "" {
		same := slices.DeleteFunc(values, func(other string) bool {
			return !runner.IsHosted(other) || runner.Describe([]string{other}).OS != system.OS
		})
		if len(same) == 1 {
			return same[0]
		}
		return ""
	}
	nearest := suggest.Nearest(text, values)
	if digitsOf(nearest) != digitsOf(text) {
		return ""
	}
	return nearest
}

func digitsOf(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r < '0' || r > '9' }), "")
}
