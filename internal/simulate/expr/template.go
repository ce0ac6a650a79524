package expr

import (
	"errors"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
)

// Contexts are the names that a workflow's expressions can read.
var Contexts = strings.Fields("github env vars job jobs steps runner secrets strategy matrix needs inputs")

// Template is a scalar that may hold ${{ }} expressions.
type Template struct {
	Segments []Segment
	// Limit is set where an expression is past a limit, and so unknown.
	Limit *limit.Limit
	// Limited is where that expression is written.
	Limited source.Span
	// Broken is set where an expression could not be parsed.
	Broken bool
}

// Segment is text as it is written, or an expression.
type Segment struct {
	Text    value.Text
	Dynamic bool
	// Expr is nil for text, and for an expression that could not be parsed.
	Expr *Expr
	// Err is why it could not be parsed.
	Err error
}

var errNotClosed = errors.New("its ${{ is not closed by }}")

// ParseTemplate splits text at its expressions.
func ParseTemplate(text value.Text) *Template {
	t := &Template{}
	s := text.String()
	for at := 0; at < len(s); {
		start := strings.Index(s[at:], "${{")
		if start < 0 {
			t.Segments = append(t.Segments, Segment{Text: text.From(at)})
			break
		}
		start += at
		if start > at {
			t.Segments = append(t.Segments, Segment{Text: text.Slice(at, start)})
		}
		end := closing(s, start+3)
		if end == len(s) {
			t.Segments, t.Broken = append(t.Segments, Segment{Text: text.From(start), Dynamic: true, Err: errNotClosed}), true
			break
		}
		at = end + 2
		t.add(text.Slice(start, at), text.Slice(start+3, end))
	}
	return t
}

func (t *Template) add(written, inner value.Text) {
	e, err := Parse(inner, Contexts)
	if err != nil {
		t.Broken = true
		if errors.As(err, &t.Limit) {
			t.Limited = written.At()
		}
	}
	t.Segments = append(t.Segments, Segment{written, true, e, err})
}

// closing finds the }} that ends an expression, which is not one inside a string.
func closing(s string, at int) int {
	for quoted := false; at < len(s); at++ {
		if s[at] == '\'' {
			quoted = !quoted
		} else if !quoted && strings.HasPrefix(s[at:], "}}") {
			break
		}
	}
	return at
}

// Cache parses each scalar once. It is not safe for concurrent use.
type Cache map[cacheKey]*Template

type cacheKey struct {
	node      *source.Node
	condition bool
}

func (c Cache) keep(key cacheKey, t *Template) {
	if c != nil {
		c[key] = t
	}
}

// Template returns the template of a scalar.
func (c Cache) Template(n *source.Node) *Template {
	t := c[cacheKey{node: n}]
	if t == nil {
		t = ParseTemplate(value.OfScalar(n))
		c.keep(cacheKey{node: n}, t)
	}
	return t
}

// Condition returns the template of an `if`, which needs no ${{ }}.
func (c Cache) Condition(n *source.Node) *Template {
	if IsDynamic(n) {
		return c.Template(n)
	}
	t := c[cacheKey{n, true}]
	if t == nil {
		t = &Template{}
		t.add(value.OfScalar(n), value.OfScalar(n))
		c.keep(cacheKey{n, true}, t)
	}
	return t
}

// Limited returns the templates in which an expression is past a limit, in file order.
func (c Cache) Limited() []*Template {
	var limited []*Template
	for _, t := range c {
		if t.Limit != nil {
			limited = append(limited, t)
		}
	}
	slices.SortFunc(limited, func(a, b *Template) int { return a.Limited.Start - b.Limited.Start })
	return limited
}

// IsDynamic reports whether the node is a scalar that holds an expression.
func IsDynamic(n *source.Node) bool { return n.Is(source.String) && strings.Contains(n.Text, "${{") }

// Whole returns the expression that is all of the template, or nil.
func (t *Template) Whole() *Expr {
	if len(t.Segments) != 1 {
		return nil
	}
	return t.Segments[0].Expr
}

// Walk visits each expression in the template.
func (t *Template) Walk(visit func(*Expr) bool) {
	for _, segment := range t.Segments {
		if segment.Expr != nil {
			segment.Expr.Walk(visit)
		}
	}
}

// Template evaluates t. One whole expression keeps its type; a mix is a string.
func (ev *evaluator) Template(t *Template) value.Value {
	if len(t.Segments) == 1 {
		return ev.segment(t.Segments[0])
	}
	var b value.Builder
	for _, segment := range t.Segments {
		b.Add(ev.segment(segment).Text)
	}
	return value.OfText(b.Text())
}

func (ev *evaluator) segment(s Segment) value.Value {
	if !s.Dynamic {
		return value.OfText(s.Text)
	}
	v := value.Anything()
	if s.Expr != nil {
		v, _ = ev.Eval(s.Expr) // an expression that fails is unknown
	}
	if v.Kind == value.Unknown {
		v.Text = v.Text.Marked(func(o *value.Origin) { o.Label = s.Text.String() })
	}
	return v
}

// Node evaluates a YAML value with every expression in it. An absent one is null.
func (ev *evaluator) Node(n *source.Node, cache Cache) value.Value {
	switch {
	case n == nil:
		return value.Value{}
	case IsDynamic(n):
		return ev.Template(cache.Template(n))
	case n.IsScalar():
		return value.OfNode(n)
	case n.Kind == source.Sequence:
		list := value.OfItems(make([]value.Value, 0, len(n.Items)))
		for _, item := range n.Items {
			if v := ev.Node(item, cache); v.Kind == value.Array && IsDynamic(item) && len(list.Items) < limit.Nodes.Max {
				list.Items = append(list.Items, v.Items...)
			} else {
				list.Items = append(list.Items, v)
			}
		}
		list.At = n.Span
		return list
	}
	object := value.OfFields(make([]value.Field, 0, len(n.Pairs))...)
	for _, pair := range n.Pairs {
		key := pair.Key.Text
		if IsDynamic(pair.Key) {
			key = ev.Node(pair.Key, cache).Text.String()
		}
		if strings.Contains(key, value.Hole) {
			object.Partial, object.Rest = true, value.UnknownKey
		} else {
			object.Fields = append(object.Fields, value.Field{Key: key, Value: ev.Node(pair.Value, cache)})
		}
	}
	object.At = n.Span
	return object
}
