package value

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/source"
)

// Builder joins texts. Past limit.Growth the result is unknown, and says why.
type Builder struct {
	first Text // most results are one piece, which needs no copy
	flat  strings.Builder
	parts []part
	count int
	// bytes and pieces are the sizes to expect, if they are known.
	bytes, pieces int
	full          bool
}

// A part takes about this many bytes, which count towards the limit.
const partSize = 32

var overflow = single(Hole, source.Span{}, &Origin{Overflow: true})

// Add appends texts.
func (b *Builder) Add(texts ...Text) {
	for _, t := range texts {
		if t.flat == "" && t.size() == 0 {
			continue
		}
		b.count++
		if b.count == 1 {
			b.first = t
			continue
		}
		if b.count == 2 {
			b.flat.Grow(min(limit.Growth.Max, max(b.bytes, len(b.first.flat)+len(t.flat))))
			b.append(b.first)
		}
		b.append(t)
	}
}

// AddString appends text that is written nowhere.
func (b *Builder) AddString(s string) { b.Add(Plain(s)) }

func (b *Builder) append(t Text) {
	if b.full || b.flat.Len()+len(t.flat)+partSize*(len(b.parts)+t.size()) > limit.Growth.Max {
		b.full = true
		return
	}
	offset := int32(b.flat.Len())
	b.flat.WriteString(t.flat)
	if b.parts == nil && t.size() == 0 {
		return
	}
	if b.parts == nil {
		b.parts = make([]part, 0, min(limit.Growth.Max/partSize, max(b.pieces, t.size()+2)))
		if offset > 0 {
			b.addPart(part{stretch: stretch{0, offset}})
		}
	}
	for i := range t.parts() {
		p := t.part(i)
		p.start, p.end = p.start+offset, p.end+offset
		b.addPart(p)
	}
	if t.size() == 0 {
		b.addPart(part{stretch: stretch{offset, int32(b.flat.Len())}})
	}
}

func (b *Builder) addPart(p part) {
	if n := len(b.parts) - 1; n >= 0 && b.parts[n].origin == p.origin && b.parts[n].file == nil && p.file == nil {
		b.parts[n].end = p.end
	} else {
		b.parts = append(b.parts, p)
	}
}

// Full reports whether the limit was passed, so that adding more is pointless.
func (b *Builder) Full() bool { return b.full }

// Text returns what was added. Nothing may be added afterwards.
func (b *Builder) Text() Text {
	switch {
	case b.full:
		return overflow
	case b.count < 2:
		return b.first
	}
	return textOf(b.flat.String(), b.parts, 0)
}

func (b *Builder) expect(texts []Text, gap int) {
	for _, t := range texts {
		b.bytes, b.pieces = b.bytes+len(t.flat)+gap, b.pieces+max(t.size(), min(1, len(t.flat)))+min(1, gap)
	}
}

// Concat joins texts.
func Concat(texts ...Text) Text {
	var b Builder
	b.expect(texts, 0)
	b.Add(texts...)
	return b.Text()
}

// Join joins texts with a separator.
func Join(texts []Text, separator string) Text {
	var b Builder
	b.expect(texts, len(separator))
	for i, t := range texts {
		if i > 0 {
			b.AddString(separator)
		}
		b.Add(t)
	}
	return b.Text()
}

// Cost measures the work of copying the text, for the tracing budget.
func (t Text) Cost() int { return len(t.flat)/64 + t.size()/4 }
