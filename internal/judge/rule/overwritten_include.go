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
	Doc: "An `include` entry that matches existing jobs adds its keys to them and makes no new job. If two entries match the same jobs, the later one overwrites the keys of the earlier one. Only the last is tested. Where the list of values is computed, the rule takes it to hold the value that both entries name.\n\n" +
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
			p.reportOverwritten(job)
		}
	},
}

func (p *pass) reportOverwritten(job *plan.Job) {
	m := job.Matrix
	// The last entry for each filter, found by going backwards.
	last, reported := map[string]value.Value{}, map[string]bool{}
	for i, entry := range slices.Backward(m.Include) {
		if !entry.Known() || !mayExtendJobs(m, i) {
			continue
		}
		isExtra := func(f value.Field) bool { return m.Axis(f.Key) == nil }
		filter := canonical(value.OfFields(slices.DeleteFunc(slices.Clone(entry.Fields), isExtra)...))
		winner, later := last[filter]
		if !later {
			last[filter] = entry
			continue
		}
		f, found := overwritten(m, entry, winner)
		if !found || reported[filter] {
			continue
		}
		reported[filter] = true
		var legs []*plan.Leg
		for _, index := range m.Expansion.Extended[i] {
			legs = append(legs, job.Legs[index])
		}
		if legs == nil {
			f.Effect = "if the computed list has that value, " + f.Effect
		}
		p.report(job, f, legs...)
	}
}

// mayExtendJobs reports whether an include entry matches a job, or does so if a computed axis has its value.
func mayExtendJobs(m *plan.Matrix, entry int) bool {
	if entry >= len(m.Expansion.Extended) {
		return false
	}
	namesComputedAxis := slices.ContainsFunc(m.Axes, func(axis *plan.Axis) bool {
		return has(m.Include[entry], axis.Key) && axis.Node == nil && !value.OfItems(axis.Values).Known()
	})
	return len(m.Expansion.Extended[entry]) > 0 || namesComputedAxis && len(missedAxes(m, m.Include[entry])) == 0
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
