// Package value is the one value model: every value remembers where it was
// written, and may be unknown in whole or in part.
package value

import (
	"iter"
	"sort"
	"strings"

	"github.com/matrixvet/matrixvet/internal/source"
)

// Hole stands in a Text's flat string for a stretch of unknown characters. With
// it, ordinary string functions work on partly known text.
const Hole = "\x1a"

// Text is an immutable string that knows the origin of each of its parts.
type Text struct {
	flat  string
	parts []part
}

type part struct {
	end    int
	at     source.Span
	origin *Origin
}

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
func Written(s string, at source.Span) Text { return Text{s, []part{{end: len(s), at: at}}} }

// OfFile returns a whole file.
func OfFile(f *source.File) Text { return Written(f.Text, source.Span{File: f, End: len(f.Text)}) }

// OfScalar returns a YAML scalar's content.
func OfScalar(n *source.Node) Text {
	if n.Text == "" {
		return Written("", n.Inner())
	}
	var parts []part
	end := 0
	n.Runs(func(text string, at source.Span) {
		if end += len(text); text != "" {
			parts = append(parts, part{end: end, at: at})
		}
	})
	return Text{n.Text, parts}
}

var anonymous = Text{Hole, []part{{end: 1}}}

// UnknownText returns an unknown that depends on the given texts.
func UnknownText(inputs ...Text) Text {
	for _, input := range inputs {
		if key := input.Key(); key != "" {
			return Text{Hole, []part{{end: 1, origin: &Origin{Key: key}}}}
		}
	}
	return anonymous
}

var absent = Text{"", []part{{origin: &Origin{Absent: true}}}}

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
		start := 0
		for _, p := range t.parts {
			whole := Part{Start: start, End: p.end, At: p.at}
			if p.origin != nil {
				whole.Origin = *p.origin
			}
			if !yield(whole) {
				return
			}
			start = p.end
		}
	}
}

// At returns where the text's first located part is written.
func (t Text) At() source.Span {
	for _, p := range t.parts {
		if p.at.File != nil {
			return p.at
		}
	}
	return source.Span{}
}

// Slice returns the text between two offsets, with empty parts at either edge.
func (t Text) Slice(start, end int) Text {
	if start == 0 && end == len(t.flat) {
		return t
	}
	sliced := Text{flat: t.flat[start:end]}
	for i := sort.Search(len(t.parts), func(i int) bool { return t.parts[i].end >= start }); i < len(t.parts); i++ {
		p, from := t.parts[i], 0
		if i > 0 {
			from = t.parts[i-1].end
		}
		if from > end {
			break
		}
		low, high := max(from, start), min(p.end, end)
		if low == high && from != p.end {
			continue
		}
		if p.at.Len() == p.end-from {
			p.at = p.at.Sub(low-from, high-from)
		}
		p.end = high - start
		sliced.parts = append(sliced.parts, p)
	}
	return sliced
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
	var pieces []Text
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

// Fields splits the text around white space.
func (t Text) Fields() []Text {
	var fields []Text
	at := 0
	for field := range strings.FieldsSeq(t.flat) {
		at += strings.Index(t.flat[at:], field)
		fields = append(fields, t.Slice(at, at+len(field)))
		at += len(field)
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
		return Text{flat, t.parts}
	}
	return UnknownText(t)
}

// SpanAt returns where the text from start is written, as far towards end as it
// runs on in one piece.
func (t Text) SpanAt(start, end int) source.Span {
	i := sort.Search(len(t.parts), func(i int) bool { return t.parts[i].end > start })
	if i == len(t.parts) {
		return source.Span{}
	}
	p, from := t.parts[i], 0
	if i > 0 {
		from = t.parts[i-1].end
	}
	if p.at.Len() != p.end-from {
		return p.at
	}
	return p.at.Sub(start-from, max(start, min(end, p.end))-from)
}
