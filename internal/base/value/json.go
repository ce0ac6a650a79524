package value

import (
	"encoding/json"
	"errors"
	"io"
	"math"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/number"
)

// FromJSON parses JSON, keeping the order of keys and the origin of each scalar.
// Unknown text may stand inside strings.
func FromJSON(t Text) (Value, error) {
	// The stand-in has the Hole's length, so offsets still fit t.
	d := jsonDecoder{json.NewDecoder(strings.NewReader(strings.ReplaceAll(t.flat, Hole, "\x7f"))), t}
	d.UseNumber()
	v, err := d.value(0)
	if err != nil {
		return Value{}, err
	}
	if _, err := d.Token(); !errors.Is(err, io.EOF) {
		return Value{}, errors.New("text follows the JSON value")
	}
	return v, nil
}

type jsonDecoder struct {
	*json.Decoder
	text Text
}

func (d jsonDecoder) value(depth int) (Value, error) {
	if depth > limit.Nesting.Max {
		return Value{}, limit.Nesting
	}
	start := int(d.InputOffset())
	token, err := d.Token()
	if err != nil {
		return Value{}, err
	}
	written := d.text.Slice(start, int(d.InputOffset())).Trim(" \t\r\n,:")
	switch token := token.(type) {
	case json.Delim:
		return d.collection(token == '{', written, depth)
	case string:
		inner := written.Slice(1, written.Len()-1)
		if strings.Contains(inner.flat, `\`) {
			inner = Written(strings.ReplaceAll(token, "\x7f", Hole), inner.At())
		}
		return OfText(inner), nil
	case json.Number:
		v := OfNumber(number.FromString(token.String())).WrittenAt(written.At())
		v.Text.parts()[0].origin = bareNumber
		return v, nil
	case bool:
		return OfBool(token).WrittenAt(written.At()), nil
	}
	return Value{}.WrittenAt(written.At()), nil
}

func (d jsonDecoder) collection(object bool, opening Text, depth int) (Value, error) {
	v := OfItems(nil)
	if object {
		v = OfFields()
	}
	v.At = opening.At()
	for d.More() {
		var key Value
		var err error
		if object {
			key, err = d.value(depth)
			if err != nil {
				return Value{}, err
			}
		}
		member, err := d.value(depth + 1)
		switch {
		case err != nil:
			return Value{}, err
		case !key.Text.Known():
			return Value{}, errors.New("a key is unknown")
		case len(v.Items) >= limit.Nodes.Max:
			return Value{}, limit.Nodes
		case len(v.Fields) >= limit.Keys.Max:
			return Value{}, limit.Keys
		case object:
			v.Fields = append(v.Fields, Field{key.Text.flat, member})
		default:
			v.Items = append(v.Items, member)
		}
	}
	_, err := d.Token()
	return v, err
}

// JSON prints the value, on one line where indent is empty.
func (v Value) JSON(indent string) Text {
	var b Builder
	newline := "\n"
	if indent == "" {
		newline = ""
	}
	v.writeJSON(&b, newline, indent)
	return b.Text()
}

func (v Value) writeJSON(b *Builder, newline, indent string) {
	switch {
	case b.full:
	case v.Kind == Null:
		b.AddString("null")
	case v.Kind == String, v.Kind == Number && (math.IsNaN(v.Number) || math.IsInf(v.Number, 0)):
		b.Add(quoteJSON(v.Text))
	case v.Collection == nil:
		b.Add(v.Text)
	case v.Partial:
		b.Add(anonymous)
	default:
		v.writeMembers(b, newline, indent)
	}
}

func (v Value) writeMembers(b *Builder, newline, indent string) {
	brackets, count := "[]", len(v.Items)
	if v.Kind == Object {
		brackets, count = "{}", len(v.Fields)
	}
	b.AddString(brackets[:1])
	for i := range count {
		if i > 0 {
			b.AddString(",")
		}
		b.AddString(newline + indent)
		if v.Kind == Array {
			v.Items[i].writeJSON(b, newline+indent, indent)
			continue
		}
		b.Add(quoteJSON(Plain(v.Fields[i].Key)), Plain(": "[:min(2, 1+len(indent))]))
		v.Fields[i].Value.writeJSON(b, newline+indent, indent)
	}
	if count > 0 {
		b.AddString(newline)
	}
	b.AddString(brackets[1:])
}

var jsonEscapes = func() (escapes [128]string) {
	for c := range escapes {
		quoted, _ := json.Marshal(string(rune(c))) // a string always marshals
		escapes[c] = string(quoted[1 : len(quoted)-1])
	}
	return escapes
}()

func quoteJSON(t Text) Text {
	var b Builder
	b.AddString(`"`)
	start := 0
	for i := 0; i < len(t.flat) && !b.full; i++ {
		if c := t.flat[i]; c == '"' || c == '\\' || c < ' ' && c != Hole[0] {
			b.Add(t.Slice(start, i), Plain(jsonEscapes[c]))
			start = i + 1
		}
	}
	b.Add(t.From(start), Plain(`"`))
	return b.Text()
}

// Show returns a value as people read it: a scalar bare, a collection as JSON, and
// each unknown as it is written.
func Show(v Value) string {
	if v.Collection != nil {
		return v.JSON("").Display()
	}
	return v.Text.Display()
}
