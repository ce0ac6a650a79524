package plan

import (
	"regexp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/number"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/source"
)

// TagRange returns the offsets of the tag in Ref. They are equal where it has none.
func (i *Image) TagRange() (start, end int) {
	name, _, _ := strings.Cut(i.Ref.String(), "@")
	if colon := strings.LastIndexByte(name, ':'); colon > strings.LastIndexByte(name, '/') {
		return colon + 1, len(name)
	}
	return len(name), len(name)
}

// DigestRange returns the offsets of the digest in Ref.
func (i *Image) DigestRange() (start, end int) {
	return i.Ref.Len() - len(i.Reference.Digest), i.Ref.Len()
}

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

// Retag returns the edits that turn a range of the image's reference into wanted:
// first that of the value itself, then those of the include, exclude and `if`
// values that name it.
func (i *Image) Retag(start, end int, wanted string) []source.Edit {
	edit, part, ok := Replacement(i.Ref, start, end, wanted)
	if !ok {
		return nil
	}
	edits := []source.Edit{edit}
	for leg := i.Leg; leg != nil && part.Key != ""; leg = leg.Job.Caller {
		whole := leg.Value(part.Key).Where()
		if !whole.Contains(part.At) {
			continue
		}
		for _, naming := range leg.Job.namings(part.Key, whole.Text()) {
			if at := naming.Sub(part.At.Start-whole.Start, part.At.End-whole.Start); at != part.At {
				edits = append(edits, source.Edit{Span: at, New: strings.Trim(edit.New, "'")})
			}
		}
	}
	return edits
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

// namings finds where a job names a value of a matrix key, to match or test it.
func (j *Job) namings(key, text string) []source.Span {
	var spans []source.Span
	for _, entry := range slices.Concat(j.Matrix.Include, j.Matrix.Exclude) {
		entry.Leaves(func(v value.Value) {
			if strings.EqualFold(v.Text.Key(), key) && v.Where().Text() == text {
				spans = append(spans, v.Where())
			}
		})
	}
	for _, read := range j.Reads() {
		if read.Read.Parent == nil || !read.Touches(key) {
			continue
		}
		around := read.Read.Parent.Span()
		written := around.Text()
		for at := 0; strings.Contains(written[at:], text); at += len(text) {
			at += strings.Index(written[at:], text)
			if isEdge(written, at-1) && isEdge(written, at+len(text)) {
				spans = append(spans, around.Sub(at, at+len(text)))
			}
		}
	}
	return spans
}

func isEdge(s string, at int) bool {
	return at < 0 || at >= len(s) || strings.IndexByte(`'", `, s[at]) >= 0
}

// Compared returns a place that tests for the value which the edits change, and
// that they leave as it is. After them, that test would go the other way.
func (i *Image) Compared(edits []source.Edit) (source.Span, bool) {
	if len(edits) == 0 || i.Ref.Key() == "" {
		return source.Span{}, false
	}
	old := regexp.QuoteMeta(edits[0].Span.Text())
	test := regexp.MustCompile(`(?m)(?:[=!]=| =) *['"]?v?(` + old + `)(?:['"\s);]|$)|['"\s|]v?(` + old + `)(?:['"]? *[=!]=|\)\s)|^ *\w+: *['"]?(` + old + `)['"]? *$`)
	var spans []source.Span
	for leg := range i.Leg.Root().All() {
		spans = append(spans, leg.Job.Node.Span)
		if env := leg.Job.Workflow.Root.Get("env"); env != nil {
			spans = append(spans, env.Span)
		}
		for _, action := range leg.Composites {
			spans = append(spans, action.Span)
		}
	}
	testsEnv := slices.ContainsFunc(i.Leg.Root().Job.Reads(), func(r Read) bool {
		return r.Read.Parent != nil && r.Touches(i.Ref.Key()) && strings.Contains(r.Read.Parent.Source(), "env.")
	})
	for _, span := range spans {
		for _, match := range test.FindAllStringSubmatchIndex(span.Text(), -1) {
			at := span.Sub(max(match[2], match[4], match[6]), max(match[3], match[5], match[7]))
			edited := slices.ContainsFunc(edits, func(e source.Edit) bool { return e.Span.Overlaps(at) })
			if !edited && !strings.Contains(at.Before(), "#") && (match[6] < 0 || testsEnv) {
				return at, true
			}
		}
	}
	return source.Span{}, false
}
