package plan

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/expand"
	"github.com/matrixvet/matrixvet/internal/observe/images"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
	"github.com/matrixvet/matrixvet/matrix"
	"github.com/matrixvet/matrixvet/registry"
)

// Merge is an axis entry that was meant as several.
type Merge struct {
	Axis  *Axis
	Node  *source.Node
	Parts []source.Span
	// Likely means that only the missing quotes show it, so the space may be meant.
	Likely bool
}

// findMerges finds the merged entries, and puts their parts in their place. It
// reports whether there were any.
func (j *Job) findMerges() bool {
	m := j.Matrix
	for _, axis := range m.Axes {
		if axis.Node == nil || !slices.ContainsFunc(axis.Node.Items, hasSeparator) {
			continue
		}
		takesOne := slices.ContainsFunc(j.Reads(), func(r Read) bool { return r.Path() != "" && r.Touches(axis.Key) && r.takesOneVersion() })
		merges := slices.DeleteFunc(mergesByForm(axis), func(merge Merge) bool {
			// Quotes show intent, and many programs take a list, as tox does "py311,py312".
			return merge.Node.Style == source.Quoted && !strings.Contains(merge.Node.Text, ", ") && !takesOne && !j.picksRunnerOrNode(axis)
		})
		merges = slices.Concat(merges, mergesByImage(axis, j.Actual), j.mergesOfWords(axis, takesOne))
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
				meant = append(meant, expand.Keyed(axis.Key, value.OfText(value.Written(part.Text(), part))))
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

// namesSetupVersion reports whether an input is like go-version, whichever action has it.
func namesSetupVersion(input string) bool {
	tool, isVersion := strings.CutSuffix(input, "-version")
	return input == "toolchain" || isVersion && (knowledge.Named(tool) != nil || slices.Contains([]string{"bun", "deno", "perl"}, tool))
}

// takesOneVersion reports whether the value is the whole version input of a setup action.
func (r Read) takesOneVersion() bool {
	return r.Parent == "with" && r.Template.Whole() == r.Expr && namesSetupVersion(r.Key)
}

func (j *Job) picksRunnerOrNode(axis *Axis) bool {
	return slices.ContainsFunc(j.Reads(), func(r Read) bool { return r.Section == "runs-on" && r.Touches(axis.Key) }) ||
		slices.ContainsFunc(j.Actual, func(leg *Leg) bool {
			return slices.ContainsFunc(leg.Pulls, func(p images.Pull) bool { return strings.EqualFold(p.Ref.Key(), axis.Key) })
		})
}

// mergesByImage finds entries that make an invalid image, where each of their words
// would make a valid one.
func mergesByImage(axis *Axis, actual []*Leg) []Merge {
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
