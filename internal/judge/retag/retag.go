// Package retag finds the edits that change a tag or version where it is written,
// with every place that names it.
package retag

import (
	"regexp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/plan"
)

// Edits returns the edits that turn a range of a leg's text into wanted:
// first that of the value itself, then those of the include, exclude and `if`
// values that name it.
func Edits(leg *plan.Leg, text value.Text, start, end int, wanted string) []source.Edit {
	edit, part, ok := plan.Replacement(text, start, end, wanted)
	if !ok {
		return nil
	}
	edits := []source.Edit{edit}
	for ; leg != nil && part.Key != ""; leg = leg.Job.Caller {
		whole := leg.Value(part.Key).Where()
		if !whole.Contains(part.At) {
			continue
		}
		for _, naming := range namings(leg.Job, part.Key, whole.Text()) {
			if at := naming.Sub(part.At.Start-whole.Start, part.At.End-whole.Start); at != part.At {
				edits = append(edits, source.Edit{Span: at, New: strings.Trim(edit.New, "'")})
			}
		}
	}
	return edits
}

// namings finds where a job names a value of a matrix key, to match or test it.
func namings(j *plan.Job, key, text string) []source.Span {
	var spans []source.Span
	entries := slices.Concat(j.Matrix.Include, j.Matrix.Exclude)
	// Entries are matched by axes alone. With any other key, each has a value of its own.
	if axis, _, _ := strings.Cut(key, "."); j.Matrix.Axis(axis) == nil {
		entries = nil
	}
	for _, entry := range entries {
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
func Compared(own *plan.Leg, key string, edits []source.Edit) (source.Span, bool) {
	if len(edits) == 0 || key == "" {
		return source.Span{}, false
	}
	old := regexp.QuoteMeta(edits[0].Span.Text())
	test := regexp.MustCompile(`(?m)(?:[=!]=| =) *['"]?v?(` + old + `)(?:['"\s);]|$)|['"\s|]v?(` + old + `)(?:['"]? *[=!]=|\)\s)|^ *\w+: *['"]?(` + old + `)['"]? *$`)
	var spans []source.Span
	for leg := range own.Root().All() {
		spans = append(spans, leg.Job.Node.Span)
		if env := leg.Job.Workflow.Root.Get("env"); env != nil {
			spans = append(spans, env.Span)
		}
		for _, action := range leg.Composites {
			spans = append(spans, action.Span)
		}
	}
	testsEnv := slices.ContainsFunc(own.Root().Job.Reads(), func(r plan.Read) bool {
		return r.Read.Parent != nil && r.Touches(key) && strings.Contains(r.Read.Parent.Source(), "env.")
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
