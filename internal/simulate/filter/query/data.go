// Package query runs the filters of jq and of Mike Farah's yq on JSON and YAML.
// Each key and scalar keeps its origin. Whatever would fail in the real program, is
// not implemented, or turns on an unknown, gives no result at all.
package query

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

// Data is a value. Unlike GitHub's values, its keys have an origin, and their case
// counts. jq never changes one; yq changes them in place.
type Data struct {
	kind value.Kind
	// text is a scalar as it is written, less its quotes and escapes.
	text value.Text
	// An object has one key for each item.
	keys, items []*Data
	style       style
	// document is the YAML document that it was read from, if any.
	document *document
	// marked means that it is a whole document that starts with "---".
	marked bool
}

// String returns a string.
func String(t value.Text) *Data { return &Data{kind: value.String, text: t} }

// Array returns an array.
func Array(items []*Data) *Data { return &Data{kind: value.Array, items: items} }

// Null returns null.
func Null() *Data { return &Data{text: value.Plain("null")} }

// Blank returns the null of a YAML document that holds nothing.
func Blank() *Data { return &Data{} }

func object() *Data { return &Data{kind: value.Object} }

func plain(s string) *Data { return String(value.Plain(s)) }

func unknown(from ...value.Text) *Data {
	return &Data{kind: value.Unknown, text: value.UnknownText(from...)}
}

func boolean(b bool) *Data { return &Data{kind: value.Bool, text: value.Plain(strconv.FormatBool(b))} }

func ofTruth(t value.Truth, from ...value.Text) *Data {
	if t == value.Maybe {
		return unknown(from...)
	}
	return boolean(t == value.Yes)
}

// number returns an unknown for what the programs print each in its own way.
func number(n float64, from ...value.Text) *Data {
	if size := math.Abs(n); n != 0 && !(size >= 1e-4 && size < 1e15) || n == 0 && math.Signbit(n) {
		return unknown(from...)
	}
	return &Data{kind: value.Number, text: value.Derived(strconv.FormatFloat(n, 'f', -1, 64), from...)}
}

func integer(n int) *Data { return number(float64(n)) }

func (d *Data) flat() string { return d.text.String() }

func (d *Data) float() float64 {
	n, _ := strconv.ParseFloat(d.flat(), 64) // only what parses is a Number
	return n
}

// whole returns a number that has no fraction.
func (d *Data) whole() (int, bool) {
	n, err := strconv.ParseInt(d.flat(), 10, 32)
	return int(n), err == nil && d.kind == value.Number
}

func (d *Data) isCollection() bool { return d.kind == value.Array || d.kind == value.Object }

func (d *Data) isKnownString() bool { return d.kind == value.String && d.text.Known() }

// Truth reports whether the value is neither false nor null.
func (d *Data) Truth() value.Truth {
	if d.kind == value.Unknown {
		return value.Maybe
	}
	return value.TruthOf(d.kind != value.Null && (d.kind != value.Bool || strings.EqualFold(d.flat(), "true")))
}

func (d *Data) find(key string) int {
	return slices.IndexFunc(d.keys, func(k *Data) bool { return k.flat() == key })
}

// put sets a key of an object that nothing else holds yet.
func (d *Data) put(key, item *Data) *Data {
	if i := d.find(key.flat()); i >= 0 {
		d.items[i] = item
	} else {
		d.keys, d.items = append(d.keys, key), append(d.items, item)
	}
	return d
}

func (d *Data) shallowCopy() *Data {
	c := *d
	c.keys, c.items = slices.Clone(d.keys), slices.Clone(d.items)
	return &c
}

func (d *Data) deepCopy() *Data {
	c := d.shallowCopy()
	for i, key := range c.keys {
		c.keys[i] = key.shallowCopy()
	}
	for i, item := range c.items {
		c.items[i] = item.deepCopy()
	}
	return c
}

func (d *Data) walk(visit func(*Data)) {
	visit(d)
	for _, item := range d.items {
		item.walk(visit)
	}
}

// keep returns the collection with only the members that pass a test.
func (d *Data) keep(test func(i int) bool) *Data {
	kept := &Data{kind: d.kind, style: d.style, document: d.document, marked: d.marked}
	for i, item := range d.items {
		if !test(i) {
			continue
		}
		if kept.items = append(kept.items, item); d.kind == value.Object {
			kept.keys = append(kept.keys, d.keys[i])
		}
	}
	return kept
}

// sortedByKey returns an object with its keys in order.
func (d *Data) sortedByKey() *Data {
	order := make([]int, len(d.keys))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return compare(d.keys[a], d.keys[b]) })
	sorted := object()
	for _, i := range order {
		sorted.keys, sorted.items = append(sorted.keys, d.keys[i]), append(sorted.items, d.items[i])
	}
	return sorted
}

// compare is jq's order of known values.
func compare(a, b *Data) int {
	switch {
	case a.kind != b.kind:
		return cmp.Compare(a.kind, b.kind)
	case a.kind == value.Null:
		return 0
	case a.kind == value.Number:
		return cmp.Compare(a.float(), b.float())
	case a.kind == value.Object:
		a, b = a.sortedByKey(), b.sortedByKey()
	}
	return cmp.Or(strings.Compare(a.flat(), b.flat()), slices.CompareFunc(a.keys, b.keys, compare), slices.CompareFunc(a.items, b.items, compare))
}
