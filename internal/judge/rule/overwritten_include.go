package rule

import (
	"fmt"
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/plan"
)

var overwrittenInclude = &Rule{
	ID: "overwritten-include", Severity: Warning,
	Summary: "`include` entries that were meant as separate jobs and overwrite each other",
	Doc: "An `include` entry that matches existing jobs adds its keys to them and makes no new job. If two entries match the same jobs, the later one overwrites the keys of the earlier one. Only the last is tested.\n\n" +
		"A general entry followed by a narrower one is the usual way to set a default, so that is left alone.",
	Wrong: `
build:
  runs-on: ${{ matrix.os }}
  strategy:
    matrix:
      os: [ubuntu-latest]
      include:
        - {os: ubuntu-latest, cc: gcc}
        - {os: ubuntu-latest, cc: clang}`,
	Right: `
build:
  runs-on: ${{ matrix.os }}
  strategy:
    matrix:
      include:
        - {os: ubuntu-latest, cc: gcc}
        - {os: ubuntu-latest, cc: clang}`,
	run: func(p *pass) {
		for _, job := range p.matrices() {
			m := job.Matrix
			// The last entry for each filter, found by going backwards.
			last, reported := map[string]value.Value{}, map[string]bool{}
			for i, entry := range slices.Backward(m.Include) {
				if i >= len(m.Expansion.Extended) || len(m.Expansion.Extended[i]) == 0 || !entry.Known() {
					continue
				}
				filter := canonical(value.OfFields(slices.DeleteFunc(slices.Clone(entry.Fields), func(f value.Field) bool { return m.Axis(f.Key) == nil })...))
				winner, later := last[filter]
				if !later {
					last[filter] = entry
				} else if f, ok := overwritten(m, entry, winner); ok && !reported[filter] {
					reported[filter] = true
					var legs []*plan.Leg
					for _, index := range m.Expansion.Extended[i] {
						legs = append(legs, job.Legs[index])
					}
					p.report(job, f, legs...)
				}
			}
		}
	},
}

func overwritten(m *plan.Matrix, entry, winner value.Value) (Finding, bool) {
	// Entries that each bring keys of their own are layers, not alternatives.
	if !covers(entry, winner) && !covers(winner, entry) {
		return Finding{}, false
	}
	for _, field := range extrasOf(m, entry) {
		if kept, ok := winner.Lookup(field.Key); ok && canonical(kept) != canonical(field.Value) {
			return Finding{
				Span: field.Value.Where().FirstLine(), Value: canonical(entry), Related: []Related{{"overwritten", kept.Where()}},
				Message: fmt.Sprintf("a later include for the same jobs overwrites `%s: %s`", field.Key, value.Show(field.Value)),
				Effect:  fmt.Sprintf("GitHub adds no job for it, and those jobs all get %s", value.Show(kept)),
				Advice:  fmt.Sprintf("list the values of %s in the matrix itself, or write every job as an include entry", field.Key),
			}, true
		}
	}
	return Finding{}, false
}

func covers(entry, other value.Value) bool {
	return !slices.ContainsFunc(other.Fields, func(f value.Field) bool {
		_, has := entry.Lookup(f.Key)
		return !has
	})
}
