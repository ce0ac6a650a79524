package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/judge/upkeep"
	"github.com/matrixvet/matrixvet/internal/tell/safe"
)

// Edits prints each edit as `file:line: old -> new`.
func Edits(w io.Writer, changes []source.Change) {
	for _, change := range changes {
		for _, e := range change.Edits {
			fmt.Fprintln(w, editLine(e))
		}
	}
}

// Withheld says why some findings have no fix.
func Withheld(w io.Writer, findings []*rule.Finding) {
	for _, f := range findings {
		if f.Withheld != "" {
			fmt.Fprintln(w, safe.Line(fmt.Sprintf("%s: %s was left for you: %s", place(f.Span, nil), shorten(f.Span.Text(), 200), f.Withheld)))
		}
	}
}

func editLine(e source.Edit) string {
	oneLine := func(text string) string { return shorten(strings.Join(strings.Fields(text), " "), 200) }
	return safe.Line(fmt.Sprintf("%s: %s -> %s", place(e.Span, nil), oneLine(e.Span.Text()), oneLine(e.New)))
}

// Update prints what an update changes, and what it leaves.
func Update(w io.Writer, r *upkeep.Result, written bool) {
	if r.Patches != nil {
		patches(w, r.Patches, r.Changes, written)
		return
	}
	say := func(format string, args ...any) { fmt.Fprintln(w, safe.Line(fmt.Sprintf(format, args...))) }
	left := 0
	for _, step := range r.Steps {
		switch {
		case step.Left != "":
			left++
			say("left for you: %s: %s", step.Wanted, step.Left)
		case written:
			say("%s", step.Done)
		default:
			say("would %s", step.Wanted)
		}
		for _, at := range step.Places {
			say("  at %s", place(at, nil))
		}
		for _, at := range step.StillNamed {
			say("  still named at %s: %s", place(at, nil), lineOf(at))
		}
	}
	for _, note := range r.Notes {
		say("%s", note)
	}
	switch files := rule.Count(len(r.Changes), "file"); {
	case len(r.Changes) == 0 && left > 0:
		say("Nothing was changed.")
	case len(r.Changes) == 0:
		say("There is nothing to change.")
	case written:
		say("Changed %s.", files)
	default:
		say("Would change %s.", files)
	}
}

func patches(w io.Writer, r *upkeep.Patches, changes []source.Change, written bool) {
	Edits(w, changes)
	moved := 0
	for _, m := range r.Moves {
		switch {
		case m.Left == "":
			moved++
		case m.To == m.From:
			fmt.Fprintln(w, safe.Line(fmt.Sprintf("%s: %s was left for you: %s", place(m.At, nil), m.From.Tag, m.Left)))
		default:
			fmt.Fprintln(w, safe.Line(fmt.Sprintf("%s: %s was left for you, not moved to %s: %s", place(m.At, nil), m.From.Tag, m.To.Tag, m.Left)))
		}
	}
	switch {
	case r.Traced == 0:
		fmt.Fprintln(w, "No kindest/node version that could be updated was found; `matrixvet jobs` shows the images.")
	case len(r.Moves) == 0:
		fmt.Fprintln(w, "Every kindest/node version is the newest published patch of its minor version.")
	case written:
		fmt.Fprintf(w, "Moved %s in %s.\n", rule.Count(moved, "version"), rule.Count(len(changes), "file"))
	default:
		fmt.Fprintf(w, "Would move %s in %s.\n", rule.Count(moved, "version"), rule.Count(len(changes), "file"))
	}
	if len(r.NewerMinors) > 0 {
		fmt.Fprintf(w, "Newer minor versions are published, and were not added: %s.\n", rule.List(r.NewerMinors))
	}
}
