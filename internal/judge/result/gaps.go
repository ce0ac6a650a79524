package result

import (
	"cmp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// GapsOf lists what was not followed, sorted by place. A script that several workflows run is listed once.
func GapsOf(workflows []*plan.Workflow) (gaps []*plan.Gap) {
	type place struct {
		at     source.Span
		reason world.Reason
	}
	index := map[place]*plan.Gap{}
	for _, w := range workflows {
		for _, gap := range w.Gaps() {
			if first := index[place{gap.At, gap.Reason}]; first != nil {
				first.Legs = append(first.Legs, gap.Legs...)
				first.Keys = slices.Compact(slices.Sorted(slices.Values(slices.Concat(first.Keys, gap.Keys))))
			} else {
				index[place{gap.At, gap.Reason}], gaps = gap, append(gaps, gap)
			}
		}
	}
	slices.SortStableFunc(gaps, func(a, b *plan.Gap) int {
		return cmp.Or(strings.Compare(a.At.File.Name, b.At.File.Name), a.At.Start-b.At.Start)
	})
	return gaps
}
