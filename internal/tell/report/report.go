// Package report prints results. Each output format has a file here.
package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/judge/result"
)

// Options are what the formats need to know of their surroundings.
type Options struct {
	Color bool
	// Quiet leaves out the totals and hints that follow the findings.
	Quiet bool
	// Workspace is the folder that annotations and SARIF are relative to, if one is set.
	Workspace string
	Version   string
	// Files is the address under which the checked commit's files are shown, or "".
	Files string
}

// Formats lists the formats of a check. Each writes to a buffered writer, which
// keeps any error for its owner.
var Formats = map[string]func(io.Writer, *result.Result, Options){
	"text":   text,
	"json":   jsonReport,
	"github": annotations,
	"sarif":  sarif,
}

// workspacePath returns a file's path from the workspace. Without one, that is the
// working directory if the repository lies below it, and else the repository's root.
func (o Options) workspacePath(file *source.File) string {
	if full, err := filepath.Abs(file.Name); err == nil && o.Workspace != "" {
		if relative, err := filepath.Rel(o.Workspace, full); err == nil && filepath.IsLocal(relative) {
			return filepath.ToSlash(relative)
		}
	}
	return file.PathFromAbove()
}

func positions(s source.Span) (start, end source.Position) {
	return s.File.Position(s.Start), s.File.Position(s.End)
}

// place names a span, leaving out its file if that is the one being talked about.
func place(s source.Span, within *source.File) string {
	if s.File == within {
		return fmt.Sprintf("line %d", s.Line())
	}
	return fmt.Sprintf("%s:%d", s.File.Name, s.Line())
}

// writeJSON prints a document in which no text can act on a terminal or a runner.
func writeJSON[T any](w io.Writer, document T) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(document); err != nil {
		panic(err) // the documents hold nothing that JSON cannot
	}
	var b strings.Builder
	for _, r := range strings.ReplaceAll(buffer.String(), "##[", `##\u005b`) {
		if r > '~' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	fmt.Fprint(w, b.String())
}

// orEmpty keeps a JSON array from being null.
func orEmpty[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}
