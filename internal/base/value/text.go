// Package value is the one value model: every value remembers where it was
// written, and may be unknown in whole or in part.
package value

import (
	"iter"
	"slices"
	"sort"
	"strings"
	"unsafe"

	"github.com/matrixvet/matrixvet/internal/base/source"
)

// Hole stands in a Text's flat string for a stretch of unknown characters. With
// it, ordinary string functions work on partly known text.
const Hole = "\x1a"

// Text is an immutable string that knows the origin of each of its parts.
//
// It has four fields in four words, the most that the compiler keeps in registers. With a
// slice in place of first and count, the whole simulator is much slower.
type Text struct {
	flat string
	// The parts may be shared with a longer text, of which this one starts at base. So
	// slicing, the commonest operation, copies nothing.
	first       *part
	count, base int32
}

func textOf(flat string, parts []part, base int32) Text {
	if len(parts) == 0 {
		return Text{flat: flat}
	}
	return Text{flat, &parts[0], int32(len(parts)), base}
}

func (t Text) parts() []part { return unsafe.Slice(t.first, t.count) }

func (t Text) size() int { return int(t.count) }

// Part is a stretch of a Text that has one origin. It may be empty: an empty
// value is written somewhere too.
type Part struct {
	Start, End int
	At         source.Span
	Origin
}

// Plain returns text that is written nowhere.
func Plain(s string) Text { return Text{flat: s} }

// Written returns text that stands at a span.
func Written(s string, at source.Span) Text { return single(s, at, nil) }

// OfFile returns a whole file.
func OfFile(f *source.File) Text { return Written(f.Text, source.Span{File: f, End: len(f.Text)}) }

// WholeFile returns the file of which the text is all, or nil.
func (t Text) WholeFile() *source.File {
	if file := t.At().File; file != nil && file.Text == t.flat {
		return file
	}
	return nil
}

// UnchangedFile is WholeFile for a text whose places and origins are still the file's own too.
func (t Text) UnchangedFile() *source.File {
	if file := t.At().File; file != nil && t.Same(OfFile(file)) {
		return file
	}
	return nil
}

// OfScalar returns a YAML scalar's content.
func OfScalar(n *source.Node) Text {
	if n.Text == "" {
		return Written("", n.Inner())
	}
	parts := make([]part, 0, 1+2*strings.Count(n.Text, "\n"))
	end := 0
	n.Runs(func(text string, at source.Span) {
		end += len(text)
		if text != "" {
			parts = append(parts, partAt(end-len(text), end, at, nil))
		}
	})
	return textOf(n.Text, parts, 0)
}

var (
	anonymous = single(Hole, source.Span{}, nil)
	varying   = single(Hole, source.Span{}, &Origin{Varies: true})
)

// UnknownText returns an unknown that depends on the given texts.
func UnknownText(inputs ...Text) Text {
	unknown := anonymous
	for _, input := range inputs {
		for _, p := range input.parts() {
			switch {
			case p.origin == nil:
			case p.origin.Key != "":
				return single(Hole, source.Span{}, &Origin{Key: p.origin.Key})
			case p.origin.Varies:
				unknown = varying
			}
		}
	}
	return unknown
}

var absent = single("", source.Span{}, &Origin{Absent: true})

// Absent returns the empty text of a variable that nothing we can see sets.
func Absent() Text { return absent }

// String returns the flat string, with a Hole for each unknown.
func (t Text) String() string { return t.flat }

// Len returns the flat string's length.
func (t Text) Len() int { return len(t.flat) }

// Known reports whether no part of the text is unknown.
func (t Text) Known() bool { return strings.IndexByte(t.flat, Hole[0]) < 0 }

// Parts yields the text's parts in order.
func (t Text) Parts() iter.Seq[Part] {
	return func(yield func(Part) bool) {
		for i := range t.parts() {
			p := t.part(i)
			whole := Part{Start: int(p.start), End: int(p.end), At: p.at()}
			if p.origin != nil {
				whole.Origin = *p.origin
			}
			if !yield(whole) {
				return
			}
		}
	}
}

// At returns where the text's first located part is written.
func (t Text) At() source.Span {
	for i, p := range t.parts() {
		if p.file != nil {
			return t.part(i).at()
		}
	}
	return source.Span{}
}

// Slice returns the text between two offsets, with empty parts at either edge.
func (t Text) Slice(start, end int) Text {
	from, to := t.base+int32(start), t.base+int32(end)
	if t.count == 0 || t.count == 1 && start < end {
		return Text{t.flat[start:end], t.first, t.count, from}
	}
	parts := t.parts()
	parts = parts[sort.Search(len(parts), func(i int) bool { return parts[i].end > from || parts[i].start >= from }):]
	count := sort.Search(len(parts), func(i int) bool { return parts[i].end > to && (parts[i].start >= to || from == to) })
	return textOf(t.flat[start:end], parts[:count], from)
}

// From returns the text from an offset on.
func (t Text) From(start int) Text { return t.Slice(start, len(t.flat)) }

// Trim removes the given characters from both ends.
func (t Text) Trim(cutset string) Text {
	end := len(strings.TrimRight(t.flat, cutset))
	return t.Slice(end-len(strings.TrimLeft(t.flat[:end], cutset)), end)
}

// TrimSpace removes white space from both ends.
func (t Text) TrimSpace() Text { return t.Trim(" \t\r\n") }

// Cut splits the text around the first separator.
func (t Text) Cut(separator string) (before, after Text, found bool) {
	if i := strings.Index(t.flat, separator); i >= 0 {
		return t.Slice(0, i), t.From(i + len(separator)), true
	}
	return t, Text{}, false
}

// Split splits the text around each separator, which must not be empty.
func (t Text) Split(separator string) []Text {
	pieces := make([]Text, 0, strings.Count(t.flat, separator)+1)
	start := 0
	for piece := range strings.SplitSeq(t.flat, separator) {
		pieces = append(pieces, t.Slice(start, start+len(piece)))
		start += len(piece) + len(separator)
	}
	return pieces
}

// Lines splits the text into lines, without their line breaks.
func (t Text) Lines() []Text {
	if t.flat == "" {
		return nil
	}
	return t.Slice(0, len(strings.TrimSuffix(t.flat, "\n"))).Split("\n")
}

// EachLine yields what Lines returns, for a reader that may stop early.
func (t Text) EachLine() iter.Seq[Text] {
	return func(yield func(Text) bool) {
		start := 0
		for line := range strings.Lines(t.flat) {
			if !yield(t.Slice(start, start+len(strings.TrimSuffix(line, "\n")))) {
				return
			}
			start += len(line)
		}
	}
}

// Fields splits the text around white space.
func (t Text) Fields() []Text {
	fields := make([]Text, 0, min(64, 1+strings.Count(t.flat, " ")))
	at := 0
	for field := range strings.FieldsSeq(t.flat) {
		at += strings.Index(t.flat[at:], field)
		fields = append(fields, t.Slice(at, at+len(field)))
		at += len(field)
	}
	if len(fields) == 0 {
		return nil
	}
	return fields
}

// Replace puts with in place of the first n occurrences of old; all if n < 0.
func (t Text) Replace(old string, with Text, n int) Text {
	if old == "" || !strings.Contains(t.flat, old) {
		return t
	}
	var b Builder
	at := 0
	for ; n != 0 && !b.full; n-- {
		i := strings.Index(t.flat[at:], old)
		if i < 0 {
			break
		}
		b.Add(t.Slice(at, at+i), with)
		at += i + len(old)
	}
	b.Add(t.From(at))
	return b.Text()
}

// Mapped applies a change of letters, such as to lower case. Parts keep their
// origin where the length allows.
func (t Text) Mapped(change func(string) string) Text {
	if flat := change(t.flat); len(flat) == len(t.flat) {
		t.flat = flat
		return t
	}
	return UnknownText(t)
}

// SpanAt returns where the text from start is written, as far towards end as it
// runs on in one piece.
func (t Text) SpanAt(start, end int) source.Span {
	rest := t.Slice(min(start, len(t.flat)), min(max(start, end), len(t.flat)))
	for i, p := range rest.parts() {
		if p.end > p.start {
			return rest.part(i).at()
		}
	}
	return source.Span{}
}

// Same reports whether two texts have the same characters, written in the same places.
func (t Text) Same(other Text) bool {
	if t.flat != other.flat || t.size() != other.size() {
		return false
	}
	for i := range t.parts() {
		a, b := t.part(i), other.part(i)
		if a.end != b.end || a.at() != b.at() || !a.origin.same(b.origin) {
			return false
		}
	}
	return true
}

// Derived returns text that is worked out from the given texts, and is written nowhere.
func Derived(s string, inputs ...Text) Text {
	key, assumed := UnknownText(inputs...).Key(), slices.ContainsFunc(inputs, Text.Assumed)
	if key == "" && !assumed {
		return Plain(s)
	}
	return single(s, source.Span{}, &Origin{Key: key, Assumed: assumed})
}
