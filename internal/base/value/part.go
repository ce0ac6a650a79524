package value

import "github.com/matrixvet/matrixvet/internal/base/source"

// part is a stretch of a text. Like a Text, it fits in registers.
type part struct {
	stretch
	// file and written say where it is written.
	file    *source.File
	written stretch
	origin  *Origin
}

type stretch struct{ start, end int32 }

func partAt(start, end int, at source.Span, origin *Origin) part {
	return part{stretch{int32(start), int32(end)}, at.File, stretch{int32(at.Start), int32(at.End)}, origin}
}

func (p part) at() source.Span {
	return source.Span{File: p.file, Start: int(p.written.start), End: int(p.written.end)}
}

func single(s string, at source.Span, origin *Origin) Text {
	return Text{flat: s, first: new(partAt(0, len(s), at, origin)), count: 1}
}

// part returns one of the parts, cut to this text and counted from its start.
func (t Text) part(i int) part {
	p := t.parts()[i]
	start, end := p.start-t.base, p.end-t.base
	p.stretch = stretch{max(start, 0), min(end, int32(len(t.flat)))}
	if p.written.end-p.written.start == end-start {
		p.written = stretch{p.written.start + p.start - start, p.written.end + p.end - end}
	}
	return p
}
