package expand

import (
	"errors"
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/matrix"
)

// Expand returns the matrix's combinations; none where GitHub would run none.
func (m *Matrix) Expand(budget *limit.Budget) []matrix.Job {
	if len(m.Problems) > 0 {
		return nil
	}
	if len(m.Axes)+len(m.Include) == 0 {
		return []matrix.Job{{Uncertain: true}}
	}
	var public matrix.Matrix
	product := 1.0
	for _, axis := range m.Axes {
		public.Axes = append(public.Axes, matrix.Axis{Key: axis.Key, Values: export(value.OfItems(axis.Values)).Items})
		product *= float64(len(axis.Values))
	}
	for _, entry := range m.Include {
		public.Include = append(public.Include, export(entry).Fields)
	}
	for _, entry := range m.Exclude {
		public.Exclude = append(public.Exclude, export(entry).Fields)
	}
	if m.unsure && len(m.Axes) > 0 {
		public.Exclude = append(public.Exclude, []matrix.Field{{Key: m.Axes[0].Key, Value: matrix.Value{Kind: matrix.Unknown}}})
	}
	comparisons := min(product*float64(1+len(m.Include)+len(m.Exclude)), float64(limit.Comparisons.Max))
	if product <= float64(limit.Product.Max) && !budget.Spend(int(comparisons)/16) {
		m.Err = limit.Evaluation
		return nil
	}
	m.Expansion, m.Err = matrix.Expand(public)
	if errors.Is(m.Err, matrix.ErrTooLarge) && m.Dynamic && product <= float64(limit.Product.Max) {
		// Unknown excludes may well bring it under the cap.
		m.Err = nil
	}
	for _, job := range m.Expansion.Jobs {
		budget.Spend(len(job.Cells) * 2)
	}
	return m.Expansion.Jobs
}

// Unset answers for a key that a job's matrix lacks.
func Unset(key string) value.Value {
	return value.Value{Text: value.Absent().Marked(func(o *value.Origin) { o.Key = key })}
}

var publicKinds = map[value.Kind]matrix.Kind{
	value.Null: matrix.Null, value.Bool: matrix.Bool, value.Number: matrix.Number, value.String: matrix.String,
	value.Array: matrix.List, value.Object: matrix.Object,
}

func export(v value.Value) matrix.Value {
	if !v.Text.Known() || v.Collection != nil && v.Partial {
		return matrix.Value{Kind: matrix.Unknown, Text: v.Text.Display()}
	}
	public := matrix.Value{Kind: publicKinds[v.Kind]}
	if v.Collection == nil {
		public.Text = v.Text.String()
		return public
	}
	for _, item := range v.Items {
		public.Items = append(public.Items, export(item))
	}
	for _, field := range v.Fields {
		public.Fields = append(public.Fields, matrix.Field{Key: field.Key, Value: export(field.Value)})
	}
	return public
}

// Context returns the matrix context of one combination.
func (m *Matrix) Context(combination matrix.Job) value.Value {
	context := value.OfFields(make([]value.Field, len(combination.Cells))...)
	for i, cell := range combination.Cells {
		var v value.Value
		if cell.Included {
			v = m.Include[cell.Entry].Fields[cell.Index].Value
		} else {
			v = m.Axes[cell.Entry].Values[cell.Index]
		}
		if cell.Value.Kind == matrix.Unknown && v.Known() {
			v = Keyed(cell.Key, value.Anything()) // from an include that may not match
		}
		context.Fields[i] = value.Field{Key: cell.Key, Value: v}
	}
	context.Rest, context.Partial = Unset, m.Open
	if m.Open || combination.Added && combination.Uncertain {
		context.Rest = func(key string) value.Value { return Keyed(key, value.Anything()) }
	}
	return context
}

// Has reports whether an include or exclude that gives this value for the axis
// matches, or may match, one of its values.
func (axis *Axis) Has(v value.Value) bool {
	for values := range slices.Chunk(axis.Values, matrix.MaxJobs) {
		expansion, err := matrix.Expand(matrix.Matrix{
			Axes:    []matrix.Axis{{Key: axis.Key, Values: export(value.OfItems(values)).Items}},
			Exclude: [][]matrix.Field{{{Key: axis.Key, Value: export(v)}}},
		})
		if err != nil || len(expansion.IdleExcludes) == 0 {
			return true
		}
	}
	return false
}
