package plan

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/observe"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Gap is one thing that was not followed, with the legs in which it was not.
type Gap struct {
	observe.Gap
	Legs []*Leg
}

// keepGaps leaves in each leg of a job the gaps that are worth telling. Another
// repository's action is one only if the legs give it different inputs or variables.
// What no matrix leads to is one only if it is broken or too large.
func keepGaps(legs []*Leg) {
	first, differs := map[source.Span]string{}, map[source.Span]bool{}
	for _, root := range legs {
		for leg := range root.All() {
			for _, gap := range leg.Gaps {
				if given, seen := first[gap.At]; gap.Given != "" && !seen {
					first[gap.At] = gap.Given
				} else if gap.Given != "" && given != gap.Given {
					differs[gap.At] = true
				}
			}
		}
	}
	for _, root := range legs {
		for leg := range root.All() {
			leg.Gaps = slices.DeleteFunc(leg.Gaps, func(gap observe.Gap) bool {
				switch gap.Reason {
				case world.Unparsed, world.CutShort, world.PastLimit, world.LargeText:
					return false
				case world.Remote:
					return gap.Given != "" && !differs[gap.At]
				}
				return !leg.inMatrix()
			})
			for i := range leg.Gaps {
				leg.Gaps[i].Given = ""
			}
		}
	}
}

func (l *Leg) inMatrix() bool {
	return l.Job.Matrix != nil || l.Job.Caller != nil && l.Job.Caller.inMatrix()
}

// Gaps lists what was not followed, each place once, in the order of the jobs.
func (w *Workflow) Gaps() (gaps []*Gap) {
	type place struct {
		at     source.Span
		reason world.Reason
	}
	index := map[place]*Gap{}
	for leg := range w.Legs() {
		for _, own := range leg.Gaps {
			gap := index[place{own.At, own.Reason}]
			if gap == nil {
				gap = &Gap{Gap: own}
				index[place{own.At, own.Reason}] = gap
				gaps = append(gaps, gap)
			}
			gap.Keys = slices.Compact(slices.Sorted(slices.Values(slices.Concat(gap.Keys, own.Keys))))
			if len(gap.Legs) == 0 || gap.Legs[len(gap.Legs)-1] != leg {
				gap.Legs = append(gap.Legs, leg)
			}
		}
	}
	return gaps
}
