package report

import (
	"fmt"
	"io"

	"github.com/matrixvet/matrixvet/internal/drive/update"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/tell/safe"
)

// Update prints what an update moved, what it left, and the newer minors.
func Update(w io.Writer, r *update.Result, written bool) {
	moved := 0
	for _, m := range r.Moves {
		line := fmt.Sprintf("%s: %s -> %s", place(m.At, nil), m.From.Tag, m.To.Tag)
		if m.To == m.From {
			line = place(m.At, nil) + ": " + m.From.Tag
		} else if m.To.Digest != "" {
			line += ", with its digest"
		}
		if m.Left != "" {
			line += " was left for you: " + m.Left
		} else {
			moved++
		}
		fmt.Fprintln(w, safe.Line(line))
	}
	switch {
	case r.Traced == 0:
		fmt.Fprintln(w, "No kindest/node version that could be updated was found; `matrixvet jobs` shows the images.")
	case len(r.Moves) == 0:
		fmt.Fprintln(w, "Every kindest/node version is the newest published patch of its minor.")
	case written:
		fmt.Fprintf(w, "Moved %s in %s.\n", rule.Count(moved, "version"), rule.Count(len(r.Changes), "file"))
	default:
		fmt.Fprintf(w, "Would move %s in %s.\n", rule.Count(moved, "version"), rule.Count(len(r.Changes), "file"))
	}
	if len(r.NewerMinors) > 0 {
		fmt.Fprintf(w, "Newer minors are published, and were not added: %s.\n", rule.List(r.NewerMinors))
	}
}
