package value

import "github.com/matrixvet/matrixvet/internal/limit"

// Builder joins texts. Past limit.Growth the result is unknown, and says why.
type Builder struct {
	first Text // most results are one piece, which needs no copy
	flat  []byte
	parts []part
	count int
	full  bool
}

// A part takes about this many bytes, which count towards the limit.
const partSize = 32

var overflow = Text{Hole, []part{{end: 1, origin: &Origin{Overflow: true}}}}

// Add appends texts.
func (b *Builder) Add(texts ...Text) {
	for _, t := range texts {
		if t.flat == "" && len(t.parts) == 0 {
			continue
		}
		if b.count++; b.count == 1 {
			b.first = t
			continue
		}
		if b.count == 2 {
			b.flat = make([]byte, 0, min(limit.Growth.Max, len(b.first.flat)+len(t.flat)+24))
			b.parts = make([]part, 0, min(64, len(b.first.parts)+len(t.parts)+2))
			b.append(b.first)
		}
		b.append(t)
	}
}

// AddString appends text that is written nowhere.
func (b *Builder) AddString(s string) { b.Add(Plain(s)) }

func (b *Builder) append(t Text) {
	if b.full || len(b.flat)+len(t.flat)+partSize*(len(b.parts)+len(t.parts)) > limit.Growth.Max {
		b.full = true
		return
	}
	offset := len(b.flat)
	b.flat = append(b.flat, t.flat...)
	for _, p := range t.parts {
		p.end += offset
		b.parts = append(b.parts, p)
	}
	if len(t.parts) == 0 {
		b.parts = append(b.parts, part{end: len(b.flat)})
	}
}

// Full reports whether the limit was passed, so that adding more is pointless.
func (b *Builder) Full() bool { return b.full }

// Text returns what was added.
func (b *Builder) Text() Text {
	switch {
	case b.full:
		return overflow
	case b.count < 2:
		return b.first
	}
	return Text{string(b.flat), b.parts[:len(b.parts):len(b.parts)]}
}

// Concat joins texts.
func Concat(texts ...Text) Text {
	var b Builder
	b.Add(texts...)
	return b.Text()
}

// Join joins texts with a separator.
func Join(texts []Text, separator string) Text {
	var b Builder
	for i, t := range texts {
		if i > 0 {
			b.AddString(separator)
		}
		b.Add(t)
	}
	return b.Text()
}

// Cost measures the work of copying the text, for the tracing budget.
func (t Text) Cost() int { return len(t.flat)/64 + len(t.parts)/4 }
