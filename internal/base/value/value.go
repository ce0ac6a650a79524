package value

import (
	"math"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/number"
	"github.com/matrixvet/matrixvet/internal/base/source"
)

// Kind is a value's type.
type Kind uint8

// The kinds. A String may be partly unknown; of an Unknown, not even the type is known.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
	Unknown
)

// Value is a value of the expression language. The zero Value is null.
type Value struct {
	Kind Kind
	// Hint is the truth of an Unknown, where that much is certain.
	Hint Truth
	// Number holds a number, or 0 or 1 for a Bool.
	Number float64
	// Text is the value as it prints, with its origin.
	Text Text
	*Collection
}

// Collection holds the members of an array or object. Its address is its identity.
type Collection struct {
	Items  []Value
	Fields []Field
	// Rest answers for keys that are not in Fields; where it is nil, they are null.
	Rest func(key string) Value
	// Partial means that Fields may not be all there are.
	Partial bool
	// At is where the collection is written.
	At source.Span
}

// Field is one member of an object.
type Field struct {
	Key   string
	Value Value
}

// OfBool returns a Bool.
func OfBool(b bool) Value {
	if b {
		return Value{Kind: Bool, Number: 1, Text: Plain("true")}
	}
	return Value{Kind: Bool, Text: Plain("false")}
}

// OfNumber returns a Number.
func OfNumber(n float64) Value { return Value{Kind: Number, Number: n, Text: Plain(number.Format(n))} }

// OfText returns a String.
func OfText(t Text) Value { return Value{Kind: String, Text: t} }

// OfString returns a String that is written nowhere.
func OfString(s string) Value { return OfText(Plain(s)) }

// OfItems returns an Array.
func OfItems(items []Value) Value {
	return Value{Kind: Array, Text: Plain("Array"), Collection: &Collection{Items: items}}
}

// OfFields returns an Object.
func OfFields(fields ...Field) Value {
	return Value{Kind: Object, Text: Plain("Object"), Collection: &Collection{Fields: fields}}
}

// Open returns an Object whose other keys are answered by rest.
func Open(rest func(key string) Value, fields ...Field) Value {
	v := OfFields(fields...)
	v.Rest, v.Partial = rest, true
	return v
}

// Anything returns an Unknown that may differ from job to job.
func Anything() Value { return Value{Kind: Unknown, Text: anonymous} }

// UnknownKey answers for the keys of an Open object of which nothing more is known.
func UnknownKey(string) Value { return Anything() }

// Shared returns an Unknown that is the same wherever its identity is.
func Shared(identity string) Value {
	return Value{Kind: Unknown, Text: single(Hole, source.Span{}, &Origin{Identity: identity})}
}

// Varying is Shared for what differs from run to run.
func Varying(identity string) Value {
	return Value{Kind: Unknown, Text: single(Hole, source.Span{}, &Origin{Identity: identity, Varies: true})}
}

// OfNode returns a YAML scalar with GitHub's type, taking any ${{ }} as text.
func OfNode(n *source.Node) Value {
	switch n.Kind {
	case source.Null:
		return Value{Text: Written("", n.Span)}
	case source.Bool:
		return OfBool(strings.EqualFold(n.Text, "true")).WrittenAt(n.Inner())
	case source.Number:
		parsed, _ := number.FromYAML(n.Text)
		v := OfNumber(parsed)
		v.Text = single(v.Text.flat, n.Inner(), bareNumber)
		return v
	}
	return OfText(OfScalar(n))
}

var bareNumber = &Origin{Number: true}

// WrittenAt returns a scalar placed at a span.
func (v Value) WrittenAt(at source.Span) Value {
	v.Text = Written(v.Text.flat, at)
	return v
}

// Where returns the place where the value is written, if it has one.
func (v Value) Where() source.Span {
	if v.Collection != nil {
		return v.At
	}
	return v.Text.At()
}

// IsScalar reports whether the value is known not to be a collection.
func (v Value) IsScalar() bool { return v.Kind < Array }

// Known reports whether nothing in the value is unknown.
func (v Value) Known() bool {
	known := true
	v.walk(func(member Value) {
		known = known && member.Text.Known() && (member.Collection == nil || !member.Partial)
	})
	return known
}

// Leaves calls visit for each scalar or unknown in the value.
func (v Value) Leaves(visit func(Value)) {
	v.walk(func(member Value) {
		if member.Collection == nil {
			visit(member)
		}
	})
}

func (v Value) walk(visit func(Value)) {
	visit(v)
	if v.Collection == nil {
		return
	}
	for _, item := range v.Items {
		item.walk(visit)
	}
	for _, field := range v.Fields {
		field.Value.walk(visit)
	}
}

// Lookup returns an object's own field, ignoring case.
func (v Value) Lookup(key string) (Value, bool) {
	if v.Kind == Object {
		for _, field := range v.Fields {
			if strings.EqualFold(field.Key, key) {
				return field.Value, true
			}
		}
	}
	return Value{}, false
}

// Get returns what a property access gives.
func (v Value) Get(key string) Value {
	field, ok := v.Lookup(key)
	if !ok && v.Kind == Object && v.Rest != nil {
		return v.Rest(key)
	}
	return field
}

// Marked returns a copy in which the origin of every leaf is changed. The change
// is given the leaf's path, which starts with the given one.
func (v Value) Marked(path string, change func(path string, o *Origin)) Value {
	if v.Collection == nil {
		v.Text = v.Text.Marked(func(o *Origin) { change(path, o) })
		return v
	}
	marked := *v.Collection
	marked.Items, marked.Fields = make([]Value, len(v.Items)), make([]Field, len(v.Fields))
	for i, item := range v.Items {
		marked.Items[i] = item.Marked(path+"."+strconv.Itoa(i), change)
	}
	for i, field := range v.Fields {
		marked.Fields[i] = Field{field.Key, field.Value.Marked(path+"."+field.Key, change)}
	}
	v.Collection = &marked
	return v
}

// Assume returns the value marked as holding in some runs only.
func (v Value) Assume() Value { return v.Marked("", func(_ string, o *Origin) { o.Assumed = true }) }

// Truth reports whether the value counts as true.
func (v Value) Truth() Truth {
	switch v.Kind {
	case Null:
		return No
	case Bool, Number:
		return TruthOf(v.Number != 0 && !math.IsNaN(v.Number))
	case String:
		return v.Text.Empty().Not()
	case Unknown:
		return v.Hint
	case Object:
		if v.Partial && len(v.Fields) == 0 {
			return Maybe
		}
	}
	return Yes
}

// AsNumber converts a known value as a comparison does.
func (v Value) AsNumber() float64 {
	switch v.Kind {
	case String:
		return number.FromString(v.Text.flat)
	case Array, Object, Unknown:
		return math.NaN()
	}
	return v.Number
}
