package rule

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/observe/work"
	"github.com/matrixvet/matrixvet/internal/plan"
)

// twins are the legs that do the same work as others, from which one key was meant to set them apart.
type twins struct {
	key *surveyedKey
	// pairs each hold an earlier leg, and a later one that repeats it.
	pairs [][2]*plan.Leg
}

// twins finds the legs that do the same work, by the key that is to blame.
func (s *survey) twins() (all []*twins) {
	alike := map[uint64][]*plan.Leg{}
	for _, leg := range s.legs {
		if leg.Combination.Uncertain {
			// It may stand in for its twin in other runs.
			continue
		}
		digest := s.work[leg].Digest
		earlier, differing := s.nearest(leg, alike[digest])
		alike[digest] = append(alike[digest], leg)
		key := s.blame(differing)
		if key == nil {
			continue
		}
		at := slices.IndexFunc(all, func(t *twins) bool { return t.key == key })
		if at < 0 {
			at = len(all)
			all = append(all, &twins{key: key})
		}
		all[at].pairs = append(all[at].pairs, [2]*plan.Leg{earlier, leg})
	}
	return all
}

// nearest returns the one of some legs that differs from a leg in the fewest keys, with those keys.
func (s *survey) nearest(leg *plan.Leg, others []*plan.Leg) (nearest *plan.Leg, differing []*surveyedKey) {
	for _, other := range others {
		keys := s.differences(leg, other)
		if nearest == nil || len(keys) < len(differing) {
			nearest, differing = other, keys
		}
		if len(differing) <= 1 {
			break
		}
	}
	return nearest, differing
}

func (s *survey) differences(a, b *plan.Leg) (keys []*surveyedKey) {
	for _, key := range s.keys {
		if key.differs(a, b) {
			keys = append(keys, key)
		}
	}
	return keys
}

// blame picks the key that was meant to tell two twins apart. There is none where they
// are meant to be alike, or where another rule says why they are.
func (s *survey) blame(differing []*surveyedKey) *surveyedKey {
	explains := func(key *surveyedKey) bool {
		return key.flow.Has(work.Overruled) || key.isCounter() || key.isComputed() || s.isSoughtByCallee(key)
	}
	if len(differing) == 0 || slices.ContainsFunc(differing, explains) {
		return nil
	}
	return slices.MaxFunc(differing, func(a, b *surveyedKey) int { return s.weight(a) - s.weight(b) })
}

// isSoughtByCallee reports whether a called workflow reads the key from a matrix, though it has none.
func (s *survey) isSoughtByCallee(key *surveyedKey) bool {
	seeks := func(r plan.Read) bool { return len(r.Keys) > 0 && !r.OnlyNames() && r.Touches(key.path) }
	return slices.ContainsFunc(s.job.Legs[0].Called, func(called *plan.Job) bool {
		return called.Matrix == nil && slices.ContainsFunc(called.Reads(), seeks)
	})
}

// weight is how likely it is that a key was meant to change what a job does.
func (s *survey) weight(key *surveyedKey) int {
	switch values := key.valuesIn(s.legs); {
	case areRunners(values):
		return 4
	case areVersions(values):
		return 3
	case key.axis != nil:
		return 2
	case !knowledge.NamesNote(key.name):
		return 1
	}
	return 0
}

// legs lists the twins, each once.
func (t *twins) legs() (legs []*plan.Leg) {
	for _, pair := range t.pairs {
		for _, leg := range pair {
			if !slices.Contains(legs, leg) {
				legs = append(legs, leg)
			}
		}
	}
	return legs
}
