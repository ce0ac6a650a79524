package upkeep

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/judge/coverage"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/read/repo"
)

// item is one item of a list of versions, or of entries that each hold one.
type item struct {
	list
	index int
	// key is the one that the list stands under, and parent the mapping that has it. Both are nil for a list inside a string.
	key, parent *source.Node
	isMapping   bool
}

func (i item) span() source.Span { return i.items[i.index] }

// isEntry reports whether the item is one of a matrix's include or exclude entries.
func (i item) isEntry() bool { return i.key.String() == "include" || i.key.String() == "exclude" }

// itemAt finds the innermost list that holds a span: one of a matrix, one in a data file, or one in brackets inside a string.
func itemAt(r *repo.Repo, at source.Span) (found item, ok bool) {
	if at.File == nil || at.File.URL != "" {
		return found, false
	}
	doc, err := r.Parse(at.File)
	if err != nil || doc.Root == nil {
		return inBrackets(source.Span{File: at.File, End: len(at.File.Text)}, at)
	}
	// Outside its matrices, a workflow or an action has only lists of steps and the like.
	holdsValues := doc.Root.Get("jobs") == nil && doc.Root.Get("runs") == nil
	var key, parent *source.Node
	for n := doc.Root; n != nil; {
		if n.IsScalar() {
			if inner, embedded := inBrackets(n.Span, at); embedded {
				return inner, true
			}
			break
		}
		var next *source.Node
		if i := slices.IndexFunc(n.Items, func(item *source.Node) bool { return item.Span.Contains(at) }); i >= 0 {
			next = n.Items[i]
			if l, plain := listOf(n, at.File, 0); plain && holdsValues {
				found, ok = item{l, i, key, parent, next.Is(source.Mapping)}, true
			}
		}
		if i := slices.IndexFunc(n.Pairs, func(p source.Pair) bool { return p.Value.Span.Contains(at) }); i >= 0 {
			holdsValues = holdsValues || key.String() == "strategy"
			key, parent, next = n.Pairs[i].Key, n, n.Pairs[i].Value
		}
		n = next
	}
	return found, ok
}

// inBrackets finds a list such as '["3.12", "3.13"]' in some text.
func inBrackets(text, at source.Span) (item, bool) {
	file := at.File
	open := strings.LastIndexByte(file.Text[text.Start:at.Start], '[')
	length := strings.IndexByte(file.Text[at.End:text.End], ']')
	if open < 0 || length < 0 {
		return item{}, false
	}
	start := text.Start + open
	doc, err := source.Parse(source.NewFile(file.Path, file.Name, file.Text[start:at.End+length+1]))
	if err != nil || !doc.Root.Is(source.Sequence) {
		return item{}, false
	}
	l, plain := listOf(doc.Root, file, start)
	i := l.indexOf(at)
	if !plain || i < 0 {
		return item{}, false
	}
	return item{list: l, index: i, isMapping: doc.Root.Items[i].Is(source.Mapping)}, true
}

// listed is a version that stands in a list.
type listed struct {
	item
	run coverage.Run
	// leg is the one whose matrix gives the version, under matrixKey. It is nil where none does.
	leg       *plan.Leg
	matrixKey string
}

// listedOf finds the lists that some runs get their versions from. It leaves out an include
// entry that hands a version to jobs which other keys make.
func listedOf(runs []coverage.Run) (all []listed) {
	for _, run := range runs {
		run = byItsAxis(run)
		part, _ := run.Written()
		found, ok := itemAt(run.Workflow.Repo, part.At)
		if !ok {
			continue
		}
		own := listed{item: found, run: run, matrixKey: part.Key}
		for leg := run.Leg; leg != nil && own.leg == nil; leg = leg.Job.Caller {
			if leg.Job.Matrix != nil && leg.Value(part.Key).Where().Contains(part.At) {
				own.leg = leg
			}
		}
		if !found.isEntry() || own.leg == nil || own.leg.Combination.Added {
			all = append(all, own)
		}
	}
	return all
}

// byItsAxis gives a run the value of the axis that names its series, where an include entry
// spells that value anew for it, as net9.0 does 9.0.x.
func byItsAxis(run coverage.Run) coverage.Run {
	m, key := run.Leg.Job.Matrix, run.Version.Key()
	if m == nil || key == "" || run.Series == "" || run.Combination.Added || m.Axis(strings.Split(key, ".")[0]) != nil {
		return run
	}
	for _, axis := range m.Axes {
		own := run.Leg.Matrix.Get(axis.Key).Text
		if series, _ := run.Language.Series(own.String()); series == run.Series && run.Language == knowledge.DotNet {
			run.Version = own
		}
	}
	return run
}

// byList groups versions by their list, in the order in which the lists first come.
func byList(all []listed) (groups [][]listed) {
	index := map[source.Span]int{}
	for _, own := range all {
		if _, seen := index[own.at]; !seen {
			index[own.at] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[own.at]] = append(groups[index[own.at]], own)
	}
	for _, group := range groups {
		slices.SortStableFunc(group, func(a, b listed) int { return a.index - b.index })
	}
	return groups
}

// axis returns the matrix's axis that gives the version, or nil.
func (l listed) axis() *plan.Axis {
	if l.leg == nil {
		return nil
	}
	key, _, _ := strings.Cut(l.matrixKey, ".")
	return l.leg.Job.Matrix.Axis(key)
}
