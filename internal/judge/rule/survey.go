package rule

import (
	"slices"
	"strings"
	"sync"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/work"
	"github.com/matrixvet/matrixvet/internal/plan"
)

// surveyedKey is an axis, a key of the include entries, or a field of the objects that one of those holds.
type surveyedKey struct {
	// path is such as "os" or "setup.python", and name is its last part.
	path, name string
	// axis is set where the key is an axis itself.
	axis *plan.Axis
	// values holds its value in each leg that has one.
	values map[*plan.Leg]value.Value
	// written lists where its name stands in the matrix, and the value there.
	written []source.Pair
	// flow is where its values go in any leg.
	flow work.Flow
	// inputs remembers, for each step, the input that would take its version.
	inputs map[*source.Node]string
}

// survey is what the jobs of one matrix do with its values.
type survey struct {
	job *plan.Job
	// keys are in the order in which the legs have them.
	keys []*surveyedKey
	// legs are those of which all work is known. An `exclude` that only a run knows may leave some out.
	legs []*plan.Leg
	work map[*plan.Leg]*work.Facts
	// idleKeys is findIdleKeys, worked out once.
	idleKeys func() []idleKey
}

func (p *pass) survey(job *plan.Job) *survey {
	return p.surveys.Get(job, func() *survey { return surveyOf(job) })
}

func surveyOf(job *plan.Job) *survey {
	s := &survey{job: job, work: map[*plan.Leg]*work.Facts{}}
	byPath := map[string]*surveyedKey{}
	for _, leg := range job.Legs {
		done := leg.AllWork()
		s.work[leg] = &done
		mayNotExist := leg.Combination.Uncertain && leg.Combination.Added
		if !leg.Skipped && !mayNotExist && !done.Incomplete && done.Busy && !job.Matrix.Open {
			s.legs = append(s.legs, leg)
		}
		s.addKeys(byPath, leg, "", leg.Matrix)
		for _, stop := range done.Stops {
			// A stop may be that of an item in a list, which is no key.
			for path := strings.ToLower(stop.Key); path != ""; path = path[:max(0, strings.LastIndexByte(path, '.'))] {
				if key := byPath[path]; key != nil {
					key.flow |= stop.Flow
				}
			}
		}
	}
	addWritten(byPath, "", job.Matrix.Node)
	s.idleKeys = sync.OnceValue(s.findIdleKeys)
	return s
}

func (s *survey) addKeys(byPath map[string]*surveyedKey, leg *plan.Leg, prefix string, object value.Value) {
	for _, field := range object.Fields {
		path := prefix + field.Key
		if field.Value.Kind == value.Object {
			s.addKeys(byPath, leg, path+".", field.Value)
			continue
		}
		key := byPath[strings.ToLower(path)]
		if key == nil {
			key = &surveyedKey{path: path, name: field.Key, axis: s.job.Matrix.Axis(path), values: map[*plan.Leg]value.Value{}}
			byPath[strings.ToLower(path)] = key
			s.keys = append(s.keys, key)
		}
		key.values[leg] = field.Value
	}
}

func addWritten(byPath map[string]*surveyedKey, prefix string, n *source.Node) {
	for _, item := range n.List() {
		addWritten(byPath, prefix, item)
	}
	for _, pair := range n.Entries() {
		path := prefix + strings.ToLower(pair.Key.Text)
		switch key := byPath[path]; {
		case path == "exclude":
		case path == "include":
			addWritten(byPath, "", pair.Value)
		case key != nil:
			key.written = append(key.written, pair)
		default:
			addWritten(byPath, path+".", pair.Value)
		}
	}
}

// root returns the key of the matrix itself under which the key stands.
func (k *surveyedKey) root() string {
	root, _, _ := strings.Cut(k.path, ".")
	return root
}

// differs reports whether two legs have different values of the key.
func (k *surveyedKey) differs(a, b *plan.Leg) bool {
	own, other := k.values[a], k.values[b]
	if own.Collection == nil && other.Collection == nil {
		return own.Text.String() != other.Text.String()
	}
	return canonical(own) != canonical(other)
}

// valuesIn returns the key's values in those of some legs that have one.
func (k *surveyedKey) valuesIn(legs []*plan.Leg) (values []value.Value) {
	for _, leg := range legs {
		if v, set := k.values[leg]; set {
			values = append(values, v)
		}
	}
	return values
}

// place returns where the key's name is written: for a leg's value if that is known, and else first.
func (k *surveyedKey) place(job *plan.Job, leg *plan.Leg) source.Span {
	if k.axis != nil {
		return k.axis.At
	}
	holds := func(pair source.Pair) bool { return pair.Value.Span.Contains(k.values[leg].Where()) }
	if len(k.written) > 0 {
		return k.written[max(0, slices.IndexFunc(k.written, holds))].Key.Inner()
	}
	return job.Matrix.Key.Span
}

// isComputed reports whether the key is an axis with a value that only a run knows.
// Such an axis is there to pick include and exclude entries.
func (k *surveyedKey) isComputed() bool {
	return k.axis != nil && slices.ContainsFunc(k.axis.Values, func(v value.Value) bool { return !v.Known() })
}

// isCounter reports whether the key only numbers jobs that are meant to be alike.
func (k *surveyedKey) isCounter() bool {
	if knowledge.NamesCounter(k.name) {
		return true
	}
	if k.axis == nil || len(k.axis.Values) < 2 {
		return false
	}
	first := k.axis.Values[0].AsNumber()
	counts := first == 0 || first == 1
	for i, v := range k.axis.Values {
		counts = counts && v.Kind != value.Bool && v.AsNumber() == first+float64(i)
	}
	isSwitch := first == 0 && len(k.axis.Values) == 2
	hasPurpose := isSwitch || knowledge.NamesPart(k.name) || knowledge.HasWord(k.name, "version")
	return counts && !hasPurpose || knowledge.NamesMachine(k.name) && isNumbered(k.axis)
}

// isNumbered reports whether an axis's values differ in nothing but a number, as run-1 and run-2 do.
func isNumbered(axis *plan.Axis) bool {
	stem := func(v value.Value) string { return strings.TrimRight(v.Text.String(), "0123456789") }
	first := stem(axis.Values[0])
	differs := func(v value.Value) bool { return stem(v) != first }
	// The number in swift:6.1 is a version's.
	return !strings.ContainsAny(first, ".:") && !slices.ContainsFunc(axis.Values, differs)
}

// areRunners reports whether most of some values are labels of GitHub's runners.
func areRunners(values []value.Value) bool {
	return holdsForMost(values, func(v value.Value) bool { return runner.IsHosted(v.Text.String()) })
}

// areVersions reports whether most of some values are versions or lines of releases.
func areVersions(values []value.Value) bool {
	return holdsForMost(values, func(v value.Value) bool {
		text := strings.TrimLeft(v.Text.String(), "~^>=")
		return isVersionValue(value.OfString(text)) || knowledge.IsChannel(text)
	})
}

func holdsForMost(values []value.Value, holds func(value.Value) bool) bool {
	count := 0
	for _, v := range values {
		if holds(v) {
			count++
		}
	}
	return count > 0 && 2*count >= len(values)
}
