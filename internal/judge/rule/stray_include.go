package rule

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/base/version"
	"github.com/matrixvet/matrixvet/internal/plan"
)

var strayInclude = &Rule{
	ID: "stray-include", Severity: Warning, Cause: true,
	Summary: "an `include` entry that was meant to extend a job and makes a job of its own",
	Doc: "An axis is a key of the matrix with a list of values. An `include` entry adds its other keys to the jobs that have its axis values. If no job has them, GitHub turns the entry into a new job, which lacks every axis that the entry does not name.\n\n" +
		"The rule reports such an entry in these cases:\n\n" +
		"- Its value is only another spelling of a value of the axis, such as `9` for `9.x`.\n" +
		"- Its value is nearly one of the axis, and the new job lacks an axis that it reads.\n" +
		"- Its value seems to have been dropped from the axis, and the new job lacks an axis that it reads.\n" +
		"- It is the only entry that makes a job, and that job lacks several axes that it reads, or one that cannot be empty, such as a setup action's version.\n\n" +
		"It is a notice where the new job lacks an axis that it may do without, and a value of the axis looks like the successor of the entry's.\n\n" +
		"With `--against`, the rule also reports an entry that extended a job in the earlier revision and makes a job of its own now. It leaves the entry alone if the matrix has several axes and the new job lacks nothing.",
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
				if f, ok := strayEntry(leg); ok {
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

// strayEntry judges the include entry that made a leg.
func strayEntry(leg *plan.Leg) (Finding, bool) {
	m, entry := leg.Job.Matrix, leg.AddedBy()
	extras, missed := extrasOf(m, entry), missedAxes(m, entry)
	if len(extras) == 0 || len(missed) == 0 {
		return Finding{}, false
	}
	var lacking []string
	most, needed := unread, 0
	for _, axis := range slices.Concat(m.Axes, layersUnder(leg.Job, entry, missed[0])) {
		// An axis that lists an empty value is one that a job can do without.
		if has(entry, axis.Key) || slices.Contains(shown(axis.Values), "") {
			continue
		}
		if need, _ := needOf(leg, axis.Key); need > unread {
			lacking = append(lacking, axis.Key)
			if !mayBeEmpty(leg.Job, axis.Key, axis.Values) {
				most, needed = max(most, need), needed+1
			}
		}
	}
	for _, field := range missed {
		axis, text := m.Axis(field.Key), field.Value.Text.String()
		meant := respelling(field.Value, axis)
		if nearest := nearestValue(field.Value, axis); lacking != nil && (len(text) <= len(nearest)+1 || !strings.HasPrefix(text, nearest)) {
			meant = cmp.Or(meant, nearest)
		}
		if most > unread {
			meant = cmp.Or(meant, sameSeries(field.Value, axis))
		}
		// Where the near value has an entry of its own, this one is a further job.
		served := func(other value.Value) bool {
			return other.Get(field.Key).Text.String() == meant && other.Get(extras[0].Key).Kind != value.Null
		}
		if meant == "" || slices.ContainsFunc(m.Include, served) || lacking == nil && len(missed) > 1 {
			continue
		}
		f := strayFinding(m, field)
		f.Suggestion, f.Advice = inPlaceOf(field.Value, meant), fmt.Sprintf("did you mean %s?", meant)
		f.Effect = fmt.Sprintf("the %s jobs do not get %s, and GitHub adds %s", meant, List(keysOf(extras)), jobWithout(lacking))
		return f, true
	}
	dropped := len(missed) == 1 && extendsLikeOthers(m, entry) || !slices.ContainsFunc(missed, func(f value.Field) bool { return !looksDropped(leg.Job, f) })
	// With no sign that a value was dropped, several added jobs are the matrix's style,
	// and one that cannot start is unset-key's to report.
	alone := !slices.ContainsFunc(leg.Job.Legs, func(l *plan.Leg) bool { return l != leg && l.Combination.Added })
	if dropped && most > unread || alone && len(missed) == 1 && (most == required || needed > 1) && unsetLabel(leg) == "" && !lacksImageKey(leg) {
		f := strayFinding(m, missed[0])
		f.leavesErrors = true
		f.Effect, f.Advice = "GitHub turns the entry into "+jobWithout(lacking), cureForStray(leg, missed[0], lacking)
		return f, true
	}
	// The job lacks an axis, though nothing shows that it needs one.
	own := missed[0].Value
	if lacksAxis := len(extras)+len(m.Axes) > len(entry.Fields); lacksAxis && successorOf(leg, missed[0]) != "" && !commentedOut(leg.Job, own.Where().Text()) {
		f := strayFinding(m, missed[0])
		f.Severity, f.standsAlone = Notice, true
		f.Effect, f.Advice = "GitHub turns the entry into "+jobWithout(lacking), cureForStray(leg, missed[0], lacking)
		return f, true
	}
	return Finding{}, false
}

// successorOf returns the value of the axis that may have taken the place of the one that
// an entry names: one that is spelt nearly the same, or the next newer version.
func successorOf(leg *plan.Leg, missed value.Field) string {
	m := leg.Job.Matrix
	axis := m.Axis(missed.Key)
	successor := cmp.Or(renamedValue(missed.Value, axis), nextVersion(missed.Value, axis))
	hasOwnEntry := slices.ContainsFunc(m.Include, func(other value.Value) bool {
		return value.Show(other.Get(missed.Key)) == successor && nameSameAxes(m, leg.AddedBy(), other)
	})
	if hasOwnEntry {
		return ""
	}
	return successor
}

// cureForStray leads with the renaming, since to remove the entry also loses its settings.
func cureForStray(leg *plan.Leg, missed value.Field, lacking []string) string {
	renamed := either(nearestFirst(missed.Value, leg.Job.Matrix.Axis(missed.Key)))
	advice := fmt.Sprintf("if the value was renamed, name %s; if it is gone, remove the entry", cmp.Or(successorOf(leg, missed), renamed))
	if lacking != nil {
		advice += "; if you want that job, give it " + List(lacking)
	}
	return advice
}

// missedAxes returns the fields of an entry that give an axis a value that it does not list.
func missedAxes(m *plan.Matrix, entry value.Value) []value.Field {
	return slices.DeleteFunc(slices.Clone(entry.Fields), func(f value.Field) bool {
		axis := m.Axis(f.Key)
		return axis == nil || axis.Has(f.Value)
	})
}

func strayFinding(m *plan.Matrix, missed value.Field) Finding {
	axis := m.Axis(missed.Key)
	return Finding{
		Span: missed.Value.Where().FirstLine(), causes: placesOf(append(slices.Clip(axis.Values), missed.Value)...),
		Message: fmt.Sprintf("this include matches no job, because %s has no value %s", axis.Key, value.Show(missed.Value)),
	}
}

func jobWithout(keys []string) string {
	if keys == nil {
		return "one more job"
	}
	return "a job with no " + either(keys)
}

func lacksImageKey(leg *plan.Leg) bool {
	return slices.ContainsFunc(leg.AllImages(), func(image *plan.Image) bool { return image.UnsetKey() != "" })
}

// extendsLikeOthers reports whether an entry that names the same axes, and sets one
// of the same keys, extends jobs. The two are then rows of one table.
func extendsLikeOthers(m *plan.Matrix, entry value.Value) bool {
	extras := extrasOf(m, entry)
	for i, other := range m.Include {
		if len(m.Expansion.Extended[i]) > 0 && nameSameAxes(m, entry, other) && slices.ContainsFunc(extras, func(f value.Field) bool { return has(other, f.Key) }) {
			return true
		}
	}
	return false
}

func nameSameAxes(m *plan.Matrix, entry, other value.Value) bool {
	return !slices.ContainsFunc(m.Axes, func(a *plan.Axis) bool { return has(entry, a.Key) != has(other, a.Key) })
}

// layersUnder returns the keys that an entry would get from other entries for the
// same value, if its axis had that value. A job that include adds gets none of them.
func layersUnder(job *plan.Job, entry value.Value, missed value.Field) (layers []*plan.Axis) {
	m := job.Matrix
	for _, other := range m.Include {
		differs := func(f value.Field) bool {
			return m.Axis(f.Key) != nil && has(entry, f.Key) && canonical(entry.Get(f.Key)) != canonical(f.Value)
		}
		narrower := slices.ContainsFunc(m.Axes, func(a *plan.Axis) bool { return has(other, a.Key) && !has(entry, a.Key) })
		if !has(other, missed.Key) || slices.ContainsFunc(other.Fields, differs) || nameSameAxes(m, entry, other) {
			continue
		}
		for _, field := range extrasOf(m, other) {
			// What a narrower entry sets may be for its own jobs alone.
			optional := narrower && slices.ContainsFunc(job.Legs, func(l *plan.Leg) bool { return !l.Combination.Added && !has(l.Matrix, field.Key) })
			if !optional && !slices.ContainsFunc(layers, func(a *plan.Axis) bool { return a.Key == field.Key }) {
				layers = append(layers, &plan.Axis{Key: field.Key, Values: []value.Value{field.Value}})
			}
		}
	}
	return layers
}

// looksDropped reports whether a value is commented out, or is a version older than
// all that its axis lists.
func looksDropped(job *plan.Job, field value.Field) bool {
	own, isVersion := version.Parse(field.Value.Text.String())
	return commentedOut(job, field.Value.Where().Text()) || isVersion && !slices.ContainsFunc(job.Matrix.Axis(field.Key).Values, func(v value.Value) bool {
		other, ok := version.Parse(v.Text.String())
		return ok && other.Compare(own) <= 0
	}) && slices.ContainsFunc(job.Matrix.Axis(field.Key).Values, isVersionValue)
}
