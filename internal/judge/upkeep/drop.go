package upkeep

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/judge/coverage"
	"github.com/matrixvet/matrixvet/internal/plan"
)

// Drop returns the edits that take a version out of each list, with the include and exclude
// entries that name it. It leaves a list that has no other.
func Drop(t *coverage.Table, v Version) (edits []source.Edit) {
	var going []listed
	for _, l := range byList(listedOf(runsOf(t, v.Language))) {
		own := slices.DeleteFunc(slices.Clone(l), func(own listed) bool { return own.run.Series != v.Series })
		mayRunEmpty := l[0].isEntry() && hasAxes(l[0])
		if len(indexesOf(own)) == len(l[0].items) && !mayRunEmpty {
			continue
		}
		going = append(going, own...)
		seen := map[*plan.Job]bool{}
		for _, other := range l {
			if other.axis() != nil && !other.isEntry() && !seen[other.leg.Job] {
				seen[other.leg.Job] = true
				going = append(going, serving(other, own, v)...)
			}
		}
	}
	for _, l := range byList(going) {
		if indexes := indexesOf(l); len(indexes) < len(l[0].items) {
			edits = append(edits, l[0].remove(indexes)...)
		} else if l[0].isEntry() {
			edits = append(edits, l[0].removeWithKey()...)
		}
	}
	return edits
}

func hasAxes(l listed) bool { return l.leg != nil && len(l.leg.Job.Matrix.Axes) > 0 }

func indexesOf(l []listed) (indexes []int) {
	for _, own := range l {
		indexes = append(indexes, own.index)
	}
	return slices.Compact(indexes)
}

// serving lists the values and entries of an axis's matrix that name a version, whether or not a job has them.
func serving(axis listed, dropped []listed, v Version) (all []listed) {
	m := axis.leg.Job.Matrix
	for _, entry := range slices.Concat(axis.axis().Values, m.Include, m.Exclude) {
		entry.Leaves(func(leaf value.Value) {
			series, _ := v.Language.Series(leaf.Text.String())
			isDropped := func(own listed) bool {
				return own.leg != nil && own.leg.Value(own.matrixKey).Text.String() == leaf.Text.String()
			}
			if !strings.EqualFold(leaf.Text.Key(), axis.matrixKey) || series != v.Series && !slices.ContainsFunc(dropped, isDropped) {
				return
			}
			if found, ok := itemAt(axis.run.Workflow.Repo, leaf.Where()); ok {
				all = append(all, listed{item: found})
			}
		})
	}
	return all
}

// removeWithKey takes the whole list out of its mapping.
func (i item) removeWithKey() []source.Edit {
	if i.parent.Style != source.Flow {
		return []source.Edit{deletion(wholeLines(i.between(i.key.Span.Start, i.at.End)))}
	}
	pairs := list{at: i.parent.Span, flow: true}
	for _, pair := range i.parent.Pairs {
		pairs.items = append(pairs.items, i.between(pair.Key.Span.Start, pair.Value.Span.End))
	}
	return pairs.remove([]int{pairs.indexOf(i.at)})
}

// StillNaming lists the places that name a version: where jobs get it, the lines that test a matrix for it, and the promises.
func StillNaming(t *coverage.Table, v Version) (places []source.Span) {
	series := regexp.QuoteMeta(v.Series)
	word := regexp.MustCompile(`['"]v?` + series + `\W|[ =<>]` + series + `($|[^\w.])`)
	type read struct {
		job *source.Node
		key string
	}
	searched := map[read]bool{}
	for _, run := range runsOf(t, v.Language) {
		written, _ := run.Written()
		if run.Series == v.Series && written.At.File != nil && written.At.File.URL == "" {
			places = append(places, written.At)
		}
		for leg := run.Leg; leg != nil && written.Key != ""; leg = leg.Job.Caller {
			if own := (read{leg.Job.Node, written.Key}); !searched[own] {
				searched[own] = true
				places = append(places, linesWith(leg.Job.Node.Span, "matrix."+written.Key, word)...)
			}
		}
	}
	for _, promise := range t.Promising(v.Language, v.Series) {
		places = append(places, promise.At)
	}
	return DistinctLines(places)
}

func linesWith(within source.Span, text string, word *regexp.Regexp) (lines []source.Span) {
	for n := within.Line(); n <= within.File.LineNumber(within.End); n++ {
		line := within.File.Line(n)
		code, _, _ := strings.Cut(line.Text(), " #")
		if strings.Contains(code, text) && word.MatchString(code) {
			lines = append(lines, line)
		}
	}
	return lines
}

// DistinctLines sorts some places, and keeps one for each line.
func DistinctLines(places []source.Span) []source.Span {
	order := func(a, b source.Span) int {
		return cmp.Or(strings.Compare(a.File.Name, b.File.Name), a.Line()-b.Line())
	}
	slices.SortStableFunc(places, order)
	return slices.CompactFunc(places, func(a, b source.Span) bool { return order(a, b) == 0 })
}
