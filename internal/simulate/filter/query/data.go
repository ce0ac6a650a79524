// Package query runs those filters of jq and of Mike Farah's yq with which workflows
// read a list or a value from JSON or YAML. Each key and scalar keeps its origin.
// Whatever would fail in the real program, is not implemented, or turns on an unknown,
// gives no result at all. That includes every edit.
package query

import (
	"slices"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

// Data is an immutable value. Unlike GitHub's values, its keys have an origin, and their case counts.
type Data struct {
	kind value.Kind
	// text is a scalar as it is written, less its quotes and escapes.
	text value.Text
	// An object has one key for each item.
	keys, items []*Data
}

// String returns a string.
func String(t value.Text) *Data { return &Data{kind: value.String, text: t} }

// Array returns an array.
func Array(items []*Data) *Data { return &Data{kind: value.Array, items: items} }

// Null returns null.
func Null() *Data { return &Data{text: value.Plain("null")} }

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

func integer(n int) *Data { return &Data{kind: value.Number, text: value.Plain(strconv.Itoa(n))} }

func one(d *Data) []*Data { return []*Data{d} }

func (d *Data) flat() string { return d.text.String() }

// whole returns a number that has no fraction.
func (d *Data) whole() (int, bool) {
	n, err := strconv.ParseInt(d.flat(), 10, 32)
	return int(n), err == nil && d.kind == value.Number
}

func (d *Data) isCollection() bool { return d.kind == value.Array || d.kind == value.Object }

func (d *Data) isKnownString() bool { return d.kind == value.String && d.text.Known() }

// Scalar returns a scalar as it is written.
func (d *Data) Scalar() (value.Text, bool) { return d.text, !d.isCollection() }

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

// canonical returns a scalar as JSON spells it after yq has read it, so that 3.10 is 3.1.
func (d *Data) canonical() string {
	switch {
	case d.kind == value.Null:
		return "null"
	case d.kind == value.Bool:
		return strings.ToLower(d.flat())
	case d.kind == value.Number && strings.Contains(d.flat(), "."):
		return strings.TrimSuffix(strings.TrimRight(d.flat(), "0"), ".")
	}
	return d.flat()
}
