package rule

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/plan"
)

// valuesWithoutInclude finds, for unset-key, the axis values that go without a key
// that include gives to each of the others. It adds their legs to judged.
func (p *pass) valuesWithoutInclude(job *plan.Job, judged map[*plan.Leg]bool) {
	m := job.Matrix
	columns := slices.DeleteFunc(columnsOf(m), func(c *column) bool { return !isUsed(job.Reads(), c.Key) })
	for a, axis := range m.Axes {
		if len(axis.Values) < 3 || axis.Node == nil {
			continue
		}
		legs := make([][]*plan.Leg, len(axis.Values))
		for _, leg := range job.Legs {
			if cells := leg.Combination.Cells; !leg.Combination.Added && a < len(cells) {
				legs[cells[a].Index] = append(legs[cells[a].Index], leg)
			}
		}
		for _, c := range columns {
			bare, served := valuesWithout(c, legs)
			if served > 0 && p.reportRepeatedDefault(job, axis, c.Key, bare, legs, judged) {
				continue
			}
			if served < 2 || len(bare) == 0 || len(bare) > served || slices.ContainsFunc(c.entries, func(i int) bool { return !has(m.Include[i], axis.Key) }) || mayBeEmpty(job, c.Key, c.Values) {
				continue
			}
			othersDoWithout := slices.ContainsFunc(job.Legs, func(leg *plan.Leg) bool {
				own, named := leg.Matrix.Lookup(axis.Key)
				return leg.Combination.Added && named && !axis.Has(own) && !has(leg.Matrix, c.Key)
			})
			for _, i := range bare {
				v := axis.Values[i]
				// Where empty may mean a default, the table has to be all but complete.
				least := taken
				if len(bare) > 1 && !lostItsEntry(job, axis, v, c.Key) || othersDoWithout || knowledge.IsPlainValue(v.Text.String()) || hasOwnRow(m, axis, v, m.Include[c.entries[0]]) || served < 3 && isSystem(v) {
					least = required
				}
				p.valueWithout(job, axis, v, c.Key, least, legs[i], judged)
			}
		}
	}
}

// reportRepeatedDefault reports the values that go without a key and so do the same work as
// the plain value, which is meant to. bare indexes the axis's values and their legs.
func (p *pass) reportRepeatedDefault(job *plan.Job, axis *plan.Axis, key string, bare []int, legs [][]*plan.Leg, judged map[*plan.Leg]bool) (found bool) {
	isPlain := func(i int) bool { return knowledge.IsPlainValue(axis.Values[i].Text.String()) }
	at := slices.IndexFunc(bare, isPlain)
	if at < 0 {
		return false
	}
	plain := bare[at]
	areTwins := func(a, b *plan.Leg) bool {
		own := a.AllWork()
		return own.Busy && !own.Incomplete && own.Digest == b.AllWork().Digest
	}
	for _, i := range bare {
		if isPlain(i) || !slices.EqualFunc(legs[i], legs[plain], areTwins) {
			continue
		}
		v := axis.Values[i]
		for _, leg := range legs[i] {
			judged[leg] = true
		}
		found = true
		p.report(job, Finding{
			Span: v.Where().FirstLine(), Severity: Warning, Value: job.ID + " " + key + " " + canonical(v),
			Message:  fmt.Sprintf("no include sets %s for %s %s", key, axis.Key, value.Show(v)),
			Effect:   fmt.Sprintf("its jobs do the same work as those for %s", quote(axis.Values[plain].Text.String())),
			Advice:   fmt.Sprintf("add an include entry with %s and %s", axis.Key, key),
			causes:   append(placesOf(v), strayEntriesFor(job, axis, v)...),
			explains: slices.Concat(keyUnset.of(job, key), keyIneffective.of(job, axis.Key)),
		}, legs[i]...)
	}
	return found
}

// valuesWithout takes the legs of each axis value. It returns the values of which no
// leg has a column's key, and counts those of which all do. A mix means no pattern.
func valuesWithout(c *column, legs [][]*plan.Leg) (bare []int, served int) {
	sets := func(leg *plan.Leg) bool { return has(leg.Matrix, c.Key) }
	for i, own := range legs {
		switch some, all := slices.ContainsFunc(own, sets), !slices.ContainsFunc(own, func(l *plan.Leg) bool { return !sets(l) }); {
		case some && all:
			served++
		case some:
			return nil, 0
		case len(own) > 0:
			bare = append(bare, i)
		}
	}
	return bare, served
}

// lostItsEntry reports whether an entry that makes a job of its own sets the key for a value
// that is v with other numbers. The entries then moved on, and the axis did not.
func lostItsEntry(job *plan.Job, axis *plan.Axis, v value.Value, key string) bool {
	return slices.ContainsFunc(job.Legs, func(leg *plan.Leg) bool {
		own := leg.Matrix.Get(axis.Key)
		return leg.Combination.Added && has(leg.Matrix, key) && !axis.Has(own) && withoutDigits(own) == withoutDigits(v)
	})
}

func withoutDigits(v value.Value) string {
	return strings.Join(strings.FieldsFunc(value.Show(v), unicode.IsDigit), "")
}

// hasOwnRow reports whether a value has an entry like a given one, and so was not forgotten.
func hasOwnRow(m *plan.Matrix, axis *plan.Axis, v, like value.Value) bool {
	return slices.ContainsFunc(m.Include, func(entry value.Value) bool {
		return canonical(entry.Get(axis.Key)) == canonical(v) && nameSameAxes(m, entry, like)
	})
}

// isSystem reports whether a value names an operating system. It is usual for one
// of those to need nothing where the others need something.
func isSystem(v value.Value) bool { return runner.Describe([]string{v.Text.String()}).OS != "" }

func (p *pass) valueWithout(job *plan.Job, axis *plan.Axis, v value.Value, key string, least need, legs []*plan.Leg, judged map[*plan.Leg]bool) {
	// An entry that was meant for the value and misses it is the cause, if there is one.
	causes := append(placesOf(v), strayEntriesFor(job, axis, v)...)
	for _, leg := range legs {
		if judged[leg] || leg.Skipped {
			continue
		}
		if need, read := needOf(leg, key); need >= least {
			judged[leg] = true
			p.report(job, Finding{
				Span: v.Where().FirstLine(), Severity: Warning, Value: job.ID + " " + key + " " + canonical(v),
				Related: []Related{{"matrix." + key + " is read", read.Expr.Span()}}, causes: slices.Concat(causes, includedIn(leg)),
				explains: keyUnset.of(job, key),
				Message:  fmt.Sprintf("no include sets %s for %s %s, as it does for the other values", key, axis.Key, value.Show(v)),
				Effect:   fmt.Sprintf("those jobs read matrix.%s as empty", key),
				Advice:   fmt.Sprintf("add an include entry with %s and %s, or write a fallback such as matrix.%s || '...'", axis.Key, key, key),
			}, leg)
		}
	}
}

// strayEntriesFor returns where the entries that make jobs of their own narrowly miss a value.
func strayEntriesFor(job *plan.Job, axis *plan.Axis, v value.Value) (places []source.Span) {
	only := &plan.Axis{Key: axis.Key, Values: []value.Value{v}}
	for _, leg := range job.Legs {
		if own, ok := leg.Matrix.Lookup(axis.Key); ok && leg.Combination.Added && respelling(own, only)+nearestValue(own, only)+sameSeries(own, only) != "" {
			places = append(places, own.Where())
		}
	}
	return places
}

// entriesWithoutKey finds, for unset-key, the one job that include adds without a
// key that every other job has and that it cannot do without.
func (p *pass) entriesWithoutKey(job *plan.Job, judged map[*plan.Leg]bool) {
	if len(job.Legs) < 3 {
		return
	}
	// At most one leg lacks such a key, so one of the first two has it.
	keys := slices.Concat(keysOf(job.Legs[0].Matrix.Fields), keysOf(job.Legs[1].Matrix.Fields))
	for _, key := range keys {
		if !isUsed(job.Reads(), key) {
			continue
		}
		without := slices.DeleteFunc(slices.Clone(job.Legs), func(leg *plan.Leg) bool { return has(leg.Matrix, key) })
		if len(without) != 1 || !without[0].Combination.Added || without[0].Skipped || judged[without[0]] {
			continue
		}
		leg := without[0]
		others := slices.DeleteFunc(slices.Clone(job.Legs), func(other *plan.Leg) bool { return other == leg })
		need, read := needOf(leg, key)
		if need < required || mayBeEmpty(job, key, valuesAt(others, key)) {
			continue
		}
		judged[leg] = true
		entry := leg.AddedBy().At
		p.report(job, Finding{
			Span: entry.FirstLine(), Severity: Warning, Value: job.ID + " " + key, causes: []source.Span{entry},
			explains: keyUnset.of(job, key),
			Related:  []Related{{"matrix." + key + " is read", read.Expr.Span()}},
			Message:  fmt.Sprintf("this entry does not set %s, which every other job has", key),
			Effect:   fmt.Sprintf("the job %s reads matrix.%s as empty", quote(leg.Name), key),
			Advice:   fmt.Sprintf("add %s to the entry, or write a fallback such as matrix.%s || '...'", key, key),
		}, leg)
	}
}
