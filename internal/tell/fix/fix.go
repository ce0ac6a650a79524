// Package fix applies edits. It splices bytes, so all else in a file stays as it
// was saved, and it is the only package that writes to the repository.
package fix

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/matrixvet/matrixvet/internal/base/source"
)

// Apply returns the changes that some fixes make, by file name. A fix is a list of
// edits that go together; one that collides with an earlier fix is left out, and
// applied says which were not.
func Apply(fixes [][]source.Edit) (changes []source.Change, applied []bool) {
	accepted := map[*source.File][]source.Edit{}
	applied = make([]bool, len(fixes))
	for i, edits := range fixes {
		collides := func(e source.Edit) bool {
			return slices.ContainsFunc(accepted[e.Span.File], func(other source.Edit) bool {
				return other != e && other.Span.Overlaps(e.Span)
			})
		}
		if len(edits) == 0 || slices.ContainsFunc(edits, collides) {
			continue
		}
		applied[i] = true
		for _, e := range edits {
			if !slices.Contains(accepted[e.Span.File], e) && !collides(e) {
				accepted[e.Span.File] = append(accepted[e.Span.File], e)
			}
		}
	}
	for _, file := range slices.SortedFunc(maps.Keys(accepted), func(a, b *source.File) int { return cmp.Compare(a.Name, b.Name) }) {
		changes = append(changes, source.Change{File: file, Saved: splice(file, accepted[file]), Edits: accepted[file]})
	}
	return changes, applied
}

func splice(file *source.File, edits []source.Edit) string {
	slices.SortFunc(edits, func(a, b source.Edit) int { return a.Span.Start - b.Span.Start })
	var offsets []int
	for _, e := range edits {
		offsets = append(offsets, e.Span.Start, e.Span.End)
	}
	offsets = file.SavedOffsets(offsets)
	var b strings.Builder
	at := 0
	for i, e := range edits {
		b.WriteString(file.Saved[at:offsets[2*i]])
		b.WriteString(strings.ReplaceAll(e.New, "\n", lineBreakNear(file.Saved, offsets[2*i])))
		at = offsets[2*i+1]
	}
	b.WriteString(file.Saved[at:])
	return b.String()
}

// lineBreakNear returns the line break that ends the line at an offset, or else
// the one before it.
func lineBreakNear(saved string, at int) string {
	i := at + strings.IndexAny(saved[at:], "\r\n")
	if i < at {
		i = strings.LastIndexByte(strings.ReplaceAll(saved, "\r\n", "\r "), '\r')
	}
	switch {
	case i < 0 || saved[i] == '\n':
		return "\n"
	case strings.HasPrefix(saved[i:], "\r\n"):
		return "\r\n"
	}
	return "\r"
}

// Patch returns the changes as a unified diff that `git apply` takes.
func Patch(changes []source.Change) string {
	var b strings.Builder
	for _, c := range changes {
		b.WriteString(udiff.Unified(label("a/"+c.File.PathFromAbove()), label("b/"+c.File.PathFromAbove()), c.File.Saved, c.Saved))
	}
	return b.String()
}

// label quotes a name with control characters as git does, and ends one that has
// spaces with a tab, so that patch finds its end.
func label(name string) string {
	switch {
	case strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' }):
		var b strings.Builder
		for _, c := range []byte(name) {
			if c < ' ' || c == '"' || c == '\\' {
				b.Write([]byte{'\\', '0' + c>>6, '0' + c>>3&7, '0' + c&7})
			} else {
				b.WriteByte(c)
			}
		}
		return `"` + b.String() + `"`
	case strings.Contains(name, " "):
		return name + "\t"
	}
	return name
}
