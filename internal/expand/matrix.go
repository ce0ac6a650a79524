// Package expand turns a matrix, with its expressions evaluated, into its combinations.
package expand

import (
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/suggest"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
	"github.com/matrixvet/matrixvet/matrix"
)

// Matrix is a job's matrix with its expressions evaluated.
type Matrix struct {
	// Key is the `matrix` key, and Node its value.
	Key, Node        *source.Node
	Axes             []*Axis
	Include, Exclude []value.Value
	// Dynamic means that a part is unknown; Open, that so are some of the keys.
	Dynamic, Open bool
	// Assumed means that a part rests on an input's default.
	Assumed bool
	// Problems are the reasons for which GitHub rejects the matrix.
	Problems []Problem
	// Err is why the matrix could not be expanded, if Problems are not.
	Err       error
	Expansion matrix.Expansion

	// unsure means that an unknown exclude may remove any job.
	unsure bool
}

// Axis is one axis. After a merge is found, Values holds its parts.
type Axis struct {
	Key string
	// At is where the key is written. Node is the list, if it is written out.
	At     source.Span
	Node   *source.Node
	Values []value.Value
}

// Problem is something in a matrix that GitHub rejects.
type Problem struct {
	At              source.Span
	Message, Advice string
	// UnknownKey is set for an exclude key that is no axis.
	UnknownKey string
}

// Axis returns the axis with a key, ignoring case, or nil.
func (m *Matrix) Axis(key string) *Axis {
	if i := slices.IndexFunc(m.Axes, func(a *Axis) bool { return strings.EqualFold(a.Key, key) }); i >= 0 {
		return m.Axes[i]
	}
	return nil
}

// Read evaluates a matrix. A part that is written wrongly is a Problem. One
// that is computed wrongly is unknown: an `if` may keep that case from running.
func Read(job *workflow.Job, engine *expr.Engine, scope expr.Scope) *Matrix {
	m := &Matrix{Key: job.Matrix.Key, Node: job.Matrix.Value}
	if len(job.Misplaced) > 0 {
		m.rejectMisplaced(job)
		return m
	}
	evaluated := engine.Node(m.Node, scope)
	v := evaluated.Value
	m.Assumed = evaluated.Assumed
	if strings.EqualFold(m.Key.Text, "strategy") {
		v = v.Get("matrix")
	}
	if v.Kind != value.Object {
		if m.Node.Kind != source.Null && m.Node.Kind != source.Mapping && !expr.IsDynamic(m.Node) {
			m.reject(m.Key.Span, "matrix must be a mapping of axes",
				"write each axis as `name: [value, value]`, or put the entries under `include:`")
		}
		m.Dynamic, m.Open = m.Node.Kind != source.Null, true
		return m
	}
	if !engine.Spend(Size(v, limit.Evaluation.Max), m.Key.Span) {
		m.Dynamic, m.Open = true, true
		return m
	}
	m.Dynamic, m.Open = !v.Known(), v.Partial
	for _, field := range v.Fields {
		switch written := m.Node.Pair(field.Key); field.Key {
		case "include":
			var open bool
			m.Include, open = m.readEntries(field, written)
			m.Open = m.Open || open
		case "exclude":
			m.Exclude, m.unsure = m.readEntries(field, written)
		default:
			m.readAxis(field, written)
		}
	}
	m.checkExcludeKeys()
	if len(m.Axes)+len(m.Include) == 0 && !m.Open && len(m.Problems) == 0 {
		m.Open, m.Dynamic = true, true
		if !strings.Contains(m.Node.Span.Text(), "${{") {
			m.reject(m.Key.Span, "the matrix has no axis and no include", "add an axis, or remove the matrix")
		}
	}
	m.Dynamic = (m.Dynamic || m.Open || m.unsure) && len(m.Problems) == 0
	return m
}

// Size counts a value's members, up to most. Expressions can name one large value many times.
func Size(v value.Value, most int) int {
	n := 1
	if v.Collection == nil {
		return n + v.Text.Cost()
	}
	for i := 0; i < len(v.Items) && n <= most; i++ {
		n += 4 + Size(v.Items[i], most-n)
	}
	for i := 0; i < len(v.Fields) && n <= most; i++ {
		n += 4 + Size(v.Fields[i].Value, most-n)
	}
	return n
}

func (m *Matrix) rejectMisplaced(job *workflow.Job) {
	for _, pair := range job.Misplaced {
		key, holder := pair.Key.Text, "strategy"
		if job.Node.Pair(key) == pair {
			holder = "a job"
		}
		advice := "put it under `matrix:`, one level deeper"
		if workflow.IsStrategyKey(key) {
			advice = "put it under `strategy:`"
		} else if meant := suggest.Nearest(key, workflow.StrategyKeys); meant != "" {
			advice = "did you mean " + meant + "?"
		}
		m.reject(pair.Key.Span, fmt.Sprintf("%s cannot have the key %q", holder, key), advice)
	}
}

func (m *Matrix) reject(at source.Span, message, advice string) {
	m.Problems = append(m.Problems, Problem{At: at.FirstLine(), Message: message, Advice: advice})
}

// Keyed marks a value, and each of its members, as the matrix's value for a key.
func Keyed(key string, v value.Value) value.Value {
	return v.Marked(key, func(path string, o *value.Origin) { o.Key = path })
}

func (m *Matrix) readAxis(field value.Field, written source.Pair) {
	axis := &Axis{Key: field.Key, At: m.Key.Span}
	if written.Key != nil {
		axis.At = written.Key.Span
	}
	if written.Value.Is(source.Sequence) {
		axis.Node = written.Value
	}
	m.Axes = append(m.Axes, axis)
	switch literal := written.Key != nil && !expr.IsDynamic(written.Value); {
	case field.Value.Kind == value.Array && len(field.Value.Items) > 0:
		for _, item := range field.Value.Items {
			axis.Values = append(axis.Values, Keyed(axis.Key, item))
		}
	case !literal || len(written.Value.Items) > 0:
		unknown := value.Anything()
		unknown.Text = unknown.Text.Marked(func(o *value.Origin) { o.Key, o.Label = axis.Key, written.Value.String() })
		axis.Values, m.Dynamic = []value.Value{unknown}, true
	case axis.Key == "fail-fast" || axis.Key == "max-parallel":
		m.reject(axis.At, axis.Key+" belongs to strategy, but it is written inside matrix, where each key needs a list",
			"move it up one level, beside `matrix:`")
	case field.Value.Kind == value.Array || field.Value.Kind == value.Null:
		m.reject(axis.At, fmt.Sprintf("the axis %q has no values", axis.Key), "give it a value, or remove it")
	case field.Value.Kind == value.Object:
		m.reject(axis.At, fmt.Sprintf("the axis %q is a mapping, not a list", axis.Key), "start each entry with a dash")
	default:
		advice := fmt.Sprintf("write `%s: [%s]`", axis.Key, written.Value.Span.FirstLine().Text())
		m.reject(axis.At, fmt.Sprintf("the axis %q is not a list", axis.Key), advice)
	}
}

// readEntries reads include or exclude. It reports whether there may be others.
func (m *Matrix) readEntries(field value.Field, written source.Pair) (entries []value.Value, open bool) {
	literal := written.Key != nil && !expr.IsDynamic(written.Value)
	if field.Value.Kind != value.Array {
		if literal && field.Value.Kind != value.Null {
			m.reject(written.Key.Span, field.Key+" must be a list of mappings", "start each entry with a dash")
		}
		return nil, !literal
	}
	for _, item := range field.Value.Items {
		at := item.Where()
		isWrittenOut := func(n *source.Node) bool { return n.Inner() == at && !expr.IsDynamic(n) }
		switch {
		case item.Kind == value.Object && len(item.Fields) > 0 && !item.Partial:
			entry := value.OfFields()
			for _, f := range item.Fields {
				entry.Fields = append(entry.Fields, value.Field{Key: f.Key, Value: Keyed(f.Key, f.Value)})
			}
			entry.At = at
			entries = append(entries, entry)
		case literal && item.Known() && item.Kind != value.Null && slices.ContainsFunc(written.Value.Items, isWrittenOut):
			m.reject(at, "each entry of "+field.Key+" must be a mapping with at least one key", "write it as `- key: value`")
		default:
			open = true
		}
	}
	return entries, open
}

func (m *Matrix) checkExcludeKeys() {
	m.Exclude = slices.DeleteFunc(m.Exclude, func(entry value.Value) bool {
		i := slices.IndexFunc(entry.Fields, func(f value.Field) bool { return m.Axis(f.Key) == nil })
		if i < 0 {
			return false
		}
		name := entry.Fields[i].Key
		computesKeys := slices.ContainsFunc(m.Node.Pairs, func(p source.Pair) bool { return expr.IsDynamic(p.Key) })
		if key := m.EntryNode("exclude", entry).Pair(name).Key; key != nil && !computesKeys {
			m.Problems = append(m.Problems, Problem{
				At: key.Span, Message: fmt.Sprintf("exclude names %q, which is not an axis", name),
				Advice: "exclude is applied before include, so it can name only axes", UnknownKey: name,
			})
		}
		m.unsure = true
		return true
	})
}

// EntryNode returns where an include or exclude entry is written out, or nil.
func (m *Matrix) EntryNode(list string, entry value.Value) *source.Node {
	items := m.Node.Get(list).List()
	byStart := func(n *source.Node, start int) int { return n.Span.Start - start }
	if i, found := slices.BinarySearchFunc(items, entry.At.Start, byStart); found && items[i].Span == entry.At {
		return items[i]
	}
	return nil
}
