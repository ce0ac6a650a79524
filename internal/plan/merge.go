package plan

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/expr"
	"github.com/matrixvet/matrixvet/internal/source"
	"github.com/matrixvet/matrixvet/internal/value"
	"github.com/matrixvet/matrixvet/matrix"
	"github.com/matrixvet/matrixvet/registry"
)

// Merge is an axis entry that was meant as several.
type Merge struct {
	Axis  *Axis
	Node  *source.Node
	Parts []source.Span
}

// findMerges finds the merged entries, and puts their parts in their place. It
// reports whether there were any.
func (m *Matrix) findMerges(actual []*Leg) bool {
	for _, axis := range m.Axes {
		if axis.Node == nil || !slices.ContainsFunc(axis.Node.Items, hasSeparator) {
			continue
		}
		merges := slices.Concat(mergesByForm(axis), mergesByUse(axis, actual))
		parts := map[int][]source.Span{}
		for _, merge := range merges {
			if start := merge.Node.Inner().Start; parts[start] == nil {
				parts[start] = merge.Parts
				m.Merges = append(m.Merges, merge)
			}
		}
		var meant []value.Value
		for _, v := range axis.Values {
			at := v.Where()
			if v.Kind != value.String || at.File != axis.At.File || parts[at.Start] == nil {
				meant = append(meant, v)
				continue
			}
			for _, part := range parts[at.Start] {
				meant = append(meant, keyed(axis.Key, value.OfText(value.Written(part.Text(), part))))
			}
		}
		axis.Values = meant
	}
	return len(m.Merges) > 0
}

func hasSeparator(n *source.Node) bool {
	return n.Is(source.String) && n.Style != source.Block && strings.ContainsAny(n.Text, " \t\n,;")
}

func mergesByForm(axis *Axis) []Merge {
	var nodes []*source.Node
	var entries []matrix.Entry
	lines := map[int]int{}
	for _, item := range axis.Node.Items {
		if item.IsScalar() && item.Kind != source.Null {
			nodes = append(nodes, item)
			lines[item.Span.Line()]++
		}
	}
	for _, n := range nodes {
		entry := matrix.Entry{Written: n.Span.Text(), OwnLine: lines[n.Span.Line()] == 1}
		if entry.OwnLine {
			entry.Column = n.Span.File.Position(n.Span.Start).Column
		}
		entries = append(entries, entry)
	}
	var merges []Merge
	for _, found := range matrix.Merges(entries, axis.Node.Style == source.Flow) {
		merge := Merge{Axis: axis, Node: nodes[found.Entry]}
		for _, part := range found.Parts {
			merge.Parts = append(merge.Parts, merge.Node.Span.Sub(part[0], part[1]))
		}
		merges = append(merges, merge)
	}
	return merges
}

// mergesByUse finds entries that make an invalid image, where each of their words
// would make a valid one.
func mergesByUse(axis *Axis, actual []*Leg) []Merge {
	var suspects []value.Text
	for _, root := range actual {
		for leg := range root.All() {
			for _, pull := range leg.Pulls {
				if strings.ContainsAny(pull.Ref.String(), " \t\n,") && len(suspects) < matrix.MaxJobs {
					suspects = append(suspects, pull.Ref)
				}
			}
		}
	}
	var merges []Merge
	for _, n := range axis.Node.Items {
		if len(suspects) == 0 || !hasSeparator(n) || expr.IsDynamic(n) {
			continue
		}
		written := value.Written(n.Inner().Text(), n.Inner())
		words := written.Replace(",", value.Plain(" "), -1).Fields()
		mends := func(ref value.Text) bool {
			return strings.Contains(ref.String(), n.Text) && !slices.ContainsFunc(words, func(word value.Text) bool {
				_, err := registry.ParseReference(strings.ReplaceAll(ref.String(), n.Text, word.String()))
				// In "postgres 16", the space stands for a colon.
				return err != nil || ref.String() == n.Text && !strings.Contains(word.String(), ":")
			})
		}
		if len(words) > 1 && slices.ContainsFunc(suspects, mends) {
			merge := Merge{Axis: axis, Node: n}
			for _, word := range words {
				merge.Parts = append(merge.Parts, word.At())
			}
			merges = append(merges, merge)
		}
	}
	return merges
}
