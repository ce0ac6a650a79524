package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/expand/plan"
)

var strayInclude = &Rule{
	ID: "stray-include", Severity: Warning, Cause: true,
	Summary: "an `include` that narrowly misses its job and makes a half-defined one",
	Doc: "An entry that matches no combination becomes a job of its own. The rule reports one that has a near miss of an axis value, adds keys, and leaves out another axis that the job uses: " +
		"the jobs it was meant for lose those keys, and the new job lacks that axis.",
	Wrong: `
test:
  strategy:
    matrix:
      store: [memory, sqlite]
      suite: [unit, api]
      include:
        - {store: sqlight, flags: --serial}
  steps:
    - run: ./test ${{ matrix.store }} ${{ matrix.suite }} ${{ matrix.flags }}`,
	Right: `
test:
  strategy:
    matrix:
      store: [memory, sqlite]
      suite: [unit, api]
      include:
        - {store: sqlite, flags: --serial}
  steps:
    - run: ./test ${{ matrix.store }} ${{ matrix.suite }} ${{ matrix.flags }}`,
	run: func(p *pass) {
		for _, job := range p.matrices() {
			for _, leg := range job.Legs {
				if !leg.Combination.Added || !job.Settled() {
					continue
				}
				if f, ok := strayEntry(job, leg.AddedBy()); ok {
					p.report(job, f, leg)
				}
			}
		}
	},
}

// extrasOf returns the fields of an include entry that are not axes.
func extrasOf(m *plan.Matrix, entry value.Value) []value.Field {
	return slices.DeleteFunc(slices.Clone(entry.Fields), func(f value.Field) bool { return m.Axis(f.Key) != nil })
}

func keysOf(fields []value.Field) []string {
	keys := make([]string, len(fields))
	for i, field := range fields {
		keys[i] = field.Key
	}
	return keys
}

func strayEntry(job *plan.Job, entry value.Value) (Finding, bool) {
	m := job.Matrix
	var lacking []string
	for _, axis := range m.Axes {
		needs := func(r plan.Read) bool {
			return len(r.Keys) > 0 && r.Touches(axis.Key) && !r.IsLabel() && !r.IsGuarded()
		}
		// An axis that lists an empty value is one that a job can do without.
		if _, given := entry.Lookup(axis.Key); !given && slices.ContainsFunc(job.Reads(), needs) && !slices.Contains(shown(axis.Values), "") {
			lacking = append(lacking, axis.Key)
		}
	}
	if lacking == nil {
		return Finding{}, false
	}
	extras := extrasOf(m, entry)
	for _, field := range entry.Fields {
		axis := m.Axis(field.Key)
		if axis == nil || len(extras) == 0 || axis.Has(field.Value) {
			continue
		}
		nearest, text := nearestValue(field.Value, axis), field.Value.Text.String()
		// Where the near value has an entry of its own, this one is a further job.
		served := func(other value.Value) bool {
			return other.Get(field.Key).Text.String() == nearest && other.Get(extras[0].Key).Kind != value.Null
		}
		if nearest == "" || len(text) > len(nearest)+1 && strings.HasPrefix(text, nearest) || slices.ContainsFunc(m.Include, served) {
			continue
		}
		return Finding{
			Span: field.Value.Where(), Suggestion: nearest, Advice: fmt.Sprintf("did you mean %s?", nearest), causes: placesOf(append(slices.Clip(axis.Values), field.Value)...),
			Message: fmt.Sprintf("this include matches no job: %s has no value %s", axis.Key, text),
			Effect:  fmt.Sprintf("the %s jobs do not get %s, and GitHub adds a job with no %s", nearest, List(keysOf(extras)), List(lacking)),
		}, true
	}
	return Finding{}, false
}
