// Package source turns files into text with exact positions, and YAML into a
// tree typed by GitHub's rules. It is the only importer of goccy/go-yaml.
package source

import (
	"path/filepath"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"
)

const bom = "\ufeff"

// File is one file's text. Text has no byte-order mark and only LF line ends, so
// every reader sees a file the same way however it was saved. Lines and columns
// are those of the saved file.
type File struct {
	// Path is relative to the repository's root, with forward slashes.
	Path string
	// Name is the path to show: relative to the working directory.
	Name string
	Text string
	// Saved holds the bytes as they are on disk.
	Saved string
	// URL is the address of a file of another repository, and "" for the user's own.
	URL string

	index      sync.Once
	lineStarts []int
}

// NewFile wraps a file's saved bytes.
func NewFile(path, name, saved string) *File {
	text := strings.TrimPrefix(saved, bom)
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	return &File{Path: path, Name: name, Text: text, Saved: saved}
}

// SavedOffsets converts ascending offsets in Text to offsets in Saved.
func (f *File) SavedOffsets(offsets []int) []int {
	converted := make([]int, len(offsets))
	saved, at := len(f.Saved)-len(strings.TrimPrefix(f.Saved, bom)), 0
	for i, offset := range offsets {
		for ; at < offset; at++ {
			if strings.HasPrefix(f.Saved[saved:], "\r\n") {
				saved++
			}
			saved++
		}
		converted[i] = saved
	}
	return converted
}

// Position is a line and a column in characters, both counted from 1.
type Position struct{ Line, Column int }

// Position locates an offset in Text.
func (f *File) Position(offset int) Position {
	starts := f.lines()
	line := sort.SearchInts(starts, offset+1)
	return Position{line, utf8.RuneCountInString(f.Text[starts[line-1]:offset]) + 1}
}

// LineNumber returns the line of an offset, without the cost of counting columns.
func (f *File) LineNumber(offset int) int { return sort.SearchInts(f.lines(), offset+1) }

// Line returns the span of a line, without its line break.
func (f *File) Line(number int) Span {
	starts := f.lines()
	if number < len(starts) {
		return Span{f, starts[number-1], starts[number] - 1}
	}
	return Span{f, starts[len(starts)-1], len(f.Text)}
}

func (f *File) lines() []int {
	f.index.Do(func() {
		f.lineStarts = []int{0}
		for i := range len(f.Text) {
			if f.Text[i] == '\n' {
				f.lineStarts = append(f.lineStarts, i+1)
			}
		}
	})
	return f.lineStarts
}

// Span is a range of bytes in a file's Text. The zero Span is nowhere.
type Span struct {
	File       *File
	Start, End int
}

// Text returns what is written in the span.
func (s Span) Text() string {
	if s.File == nil {
		return ""
	}
	return s.File.Text[s.Start:s.End]
}

// Len returns the span's length in bytes.
func (s Span) Len() int { return s.End - s.Start }

// Sub returns the part between two offsets, counted from the span's start.
func (s Span) Sub(start, end int) Span { return Span{s.File, s.Start + start, s.Start + end} }

// Line returns the number of the line on which the span starts.
func (s Span) Line() int { return s.File.LineNumber(s.Start) }

// FirstLine cuts the span at its first line break.
func (s Span) FirstLine() Span {
	if i := strings.IndexByte(s.Text(), '\n'); i >= 0 {
		return s.Sub(0, i)
	}
	return s
}

// Before returns the text between the start of the line and the span.
func (s Span) Before() string { return s.File.Text[s.File.Line(s.Line()).Start:s.Start] }

// Contains reports whether other lies within s.
func (s Span) Contains(other Span) bool {
	return s.File != nil && s.File == other.File && s.Start <= other.Start && other.End <= s.End
}

// Overlaps reports whether the spans share text, or one holds the other.
func (s Span) Overlaps(other Span) bool {
	crosses := s.File != nil && s.File == other.File && s.Start < other.End && other.Start < s.End
	return crosses || s.Contains(other) || other.Contains(s)
}

// Edit replaces the text of a span.
type Edit struct {
	Span Span
	New  string
}

// PathFromAbove returns the path for those who look at the file from above its
// repository or from its root, as a patch does: Name if that leads down through
// the root, and else Path.
func (f *File) PathFromAbove() string {
	if filepath.IsLocal(f.Name) && strings.HasSuffix(f.Name, f.Path) {
		return f.Name
	}
	return f.Path
}

// IsYAMLName reports whether a file's name says that it is YAML.
func IsYAMLName(name string) bool {
	return strings.HasSuffix(name, ".yml") || strings.HasSuffix(name, ".yaml")
}
