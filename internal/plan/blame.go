package plan

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/number"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
)

// Blame returns the written part that does most to decide a range of a text: a
// matrix value if there is one, and otherwise the longest.
func Blame(text value.Text, start, end int) (best value.Part, found bool) {
	score := func(p value.Part) int {
		if p.Key != "" {
			return 1<<20 + p.End - p.Start
		}
		return p.End - p.Start
	}
	for part := range text.Slice(start, end).Parts() {
		if part.At.File != nil && (!found || score(part) > score(best)) {
			best, found = part, true
		}
	}
	best.Start, best.End = best.Start+start, best.End+start
	return best, found
}

// Replacement returns the edit of one written part that turns a range of a text
// into wanted. It fails where no single part can do that.
func Replacement(text value.Text, start, end int, wanted string) (edit source.Edit, part value.Part, ok bool) {
	flat := text.String()
	parts := slices.Collect(text.Slice(start, end).Parts())
	if blamed, found := Blame(text, start, end); found {
		blamed.Start, blamed.End = blamed.Start-start, blamed.End-start
		parts = slices.Insert(parts, 0, blamed)
	}
	for _, part := range parts {
		rest, starts := strings.CutPrefix(wanted, flat[start:start+part.Start])
		own, ends := strings.CutSuffix(rest, flat[start+part.End:end])
		if !starts || !ends || part.At.File == nil || part.At.Text() != flat[start+part.Start:start+part.End] || own == "" {
			continue
		}
		if part.Number {
			own = Scalar(own)
		}
		return source.Edit{Span: part.At, New: own}, part, true
	}
	return source.Edit{}, value.Part{}, false
}

// Scalar returns text as it must be written in YAML to be read back whole: in
// quotes if it would be a number that prints differently.
func Scalar(text string) string {
	if n, ok := number.FromYAML(text); ok && number.Format(n) != text {
		return "'" + text + "'"
	}
	return text
}

// Value returns the leg's matrix value at a path, such as "setup.os".
func (l *Leg) Value(path string) value.Value {
	var found value.Value
	l.Matrix.Leaves(func(v value.Value) {
		if strings.EqualFold(v.Text.Key(), path) {
			found = v
		}
	})
	return found
}
