package rule

import (
	"fmt"
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/observe/work"
	"github.com/matrixvet/matrixvet/internal/plan"
)

// idleKey is a key that makes no difference to some legs.
type idleKey struct {
	key  *surveyedKey
	legs []*plan.Leg
	// effect says what those legs do. proved means that it is not what they are named for.
	effect string
	proved bool
	// partial means that the key does change the work of other legs.
	partial bool
}

// isAxis reports whether a key is an axis, or a field of an axis's objects of which none is used.
func (s *survey) isAxis(key *surveyedKey) bool {
	isUsedSibling := func(other *surveyedKey) bool { return other.root() == key.root() && other.flow.Has(work.Work) }
	return key.axis != nil || s.job.Matrix.Axis(key.root()) != nil && !slices.ContainsFunc(s.keys, isUsedSibling)
}

// findIdleKeys lists the keys that make no difference, each once.
func (s *survey) findIdleKeys() (idle []idleKey) {
	judged := map[*surveyedKey]bool{}
	for _, key := range s.keys {
		for _, judge := range []func(*surveyedKey) (idleKey, bool){s.fixedRunner, s.fixedImage, s.fixedVersion} {
			if found, is := judge(key); is {
				judged[key] = true
				idle = append(idle, found)
				break
			}
		}
	}
	for _, t := range s.twins() {
		if judged[t.key] {
			continue
		}
		legs := t.legs()
		values := shown(t.key.valuesIn(legs))
		if empty := slices.Index(values, ""); empty >= 0 {
			values[empty] = quote("")
		}
		found := idleKey{key: t.key, legs: legs, effect: fmt.Sprintf("the jobs for %s do the same work", List(values))}
		found.partial = t.key.flow.Has(work.Work|work.Choice) || len(values) < 2 || !s.areAllAlike(t, len(values))
		if first := t.pairs[0]; found.partial {
			found.effect = fmt.Sprintf("the job %s does the same work as %s", quote(s.title(first[1])), quote(s.title(first[0])))
		}
		idle = append(idle, found)
	}
	return idle
}

// areAllAlike reports whether some legs that do one piece of work have all of the twins' values between them.
func (s *survey) areAllAlike(t *twins, values int) bool {
	byWork := map[uint64][]*plan.Leg{}
	for _, leg := range t.legs() {
		byWork[s.work[leg].Digest] = append(byWork[s.work[leg].Digest], leg)
	}
	for _, legs := range byWork {
		if len(shown(t.key.valuesIn(legs))) == values {
			return true
		}
	}
	return false
}

// title names a leg by its values, which its name may not show.
func (s *survey) title(leg *plan.Leg) string { return leg.Combination.Name(s.job.ID) }

func (s *survey) idleFinding(idle idleKey) Finding {
	key, last := idle.key, idle.legs[min(1, len(idle.legs)-1)]
	if _, set := key.values[last]; !set {
		last = idle.legs[0]
	}
	meant := s.meantPlace(key, last)
	f := Finding{
		Span: key.place(s.job, last), Value: s.job.ID + " " + key.path, Effect: idle.effect, Advice: meant.advice,
		Message: fmt.Sprintf("nothing in the job uses matrix.%s", key.path),
	}
	if idle.proved {
		f.Severity = Error
	}
	stop := s.firstStop(key)
	switch {
	case idle.partial && key.flow.Has(work.Work|work.Choice):
		f.Message = fmt.Sprintf("matrix.%s makes no difference to some of its jobs", key.path)
		f.Advice = "make the value change what that job does, or leave the job out"
		meant = meantPlace{}
		if own := key.values[last].Where(); s.job.Matrix.Node.Span.Contains(own) {
			f.Span = own.FirstLine()
		}
	case key.flow.Has(work.Work):
		f.Message = fmt.Sprintf("matrix.%s holds runner labels, but it does not choose the runner", key.path)
	case key.flow.Has(work.Choice):
		f.Message = fmt.Sprintf("only conditions and labels read matrix.%s", key.path)
	case key.flow.Has(work.Label):
		f.Message = fmt.Sprintf("matrix.%s reaches only labels, such as names and cache keys", key.path)
	}
	if stop.At.File != nil {
		f.Related = append(f.Related, Related{"the value stops", stop.At})
	}
	if meant.Span.File != nil {
		f.Related = append(f.Related, meant.Related)
	}
	f.causes, f.restsOn = s.causesOf(idle), keyIneffective.of(s.job, key.path)
	for _, other := range s.keys {
		// Jobs that lack a key are alike for that reason.
		if _, set := other.values[last]; !set && !idle.proved {
			f.restsOn = append(f.restsOn, keyUnset.of(s.job, other.path)...)
		}
	}
	return f
}

// firstStop returns a place that a key's value gets to: a choice if there is one, and else a label.
func (s *survey) firstStop(key *surveyedKey) (first work.Stop) {
	for _, leg := range s.legs {
		for _, stop := range s.work[leg].Stops {
			if stop.Concerns(key.path) && stop.Flow > first.Flow {
				first = stop
			}
		}
	}
	return first
}

// causesOf lists the places at which another rule may find why a key is idle: a misspelt read, a
// condition that never holds, or an entry that misses its value.
func (s *survey) causesOf(idle idleKey) []source.Span {
	causes := placesOf(idle.key.valuesIn(idle.legs)...)
	for _, pair := range idle.key.written {
		causes = append(causes, pair.Key.Span)
	}
	for _, leg := range idle.legs {
		causes = append(causes, includedIn(leg)...)
	}
	for _, read := range s.job.Reads() {
		if len(read.Keys) > 0 && !read.OnlyNames() {
			causes = append(causes, read.Expr.Span())
		}
	}
	return causes
}
