package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/matrixvet/matrixvet/internal/judge/compare"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/tell/safe"
)

// section is a part of a comparison: a line, and the details under it. Its text is not yet made safe.
type section struct {
	title string
	lines []string
}

// Comparison prints what is no longer tested, then what changed, then the totals.
func Comparison(w io.Writer, c *compare.Comparison) {
	for _, sections := range [][]section{droppedSections(c), changeSections(c), checkSections(c)} {
		for _, s := range sections {
			fmt.Fprintln(w, safe.Line(s.title))
			for _, line := range s.lines {
				fmt.Fprintln(w, "  "+safe.Line(line))
			}
		}
		if len(sections) > 0 {
			fmt.Fprintln(w)
		}
	}
	for _, clause := range c.NotCompared {
		fmt.Fprintln(w, safe.Line("not compared: "+clause))
	}
	fmt.Fprintln(w, comparisonTotal(c))
}

// droppedSections has titles such as "no longer tested: Go 1.23 on Windows".
func droppedSections(c *compare.Comparison) (sections []section) {
	for _, d := range c.Dropped {
		s := section{title: "no longer tested: " + shorten(d.String(), 200)}
		for _, at := range d.StillNamed {
			s.lines = append(s.lines, fmt.Sprintf("still named at %s: %s", place(at, nil), shorten(strings.TrimSpace(at.Text()), 80)))
		}
		s.lines = firstFew("", s.lines)
		sections = append(sections, s)
	}
	return sections
}

func changeSections(c *compare.Comparison) (sections []section) {
	for _, change := range c.Changes {
		// A renamed file is said once, however many matrices it has.
		if change.OldFile != "" && change.OldJob == "" && len(changeLines(change)) == 0 {
			title := fmt.Sprintf("%s: moved from %s, with the same jobs in", change.File, change.OldFile)
			if last := len(sections) - 1; last >= 0 && strings.HasPrefix(sections[last].title, title) {
				sections[last].title += ", " + change.Job
			} else {
				sections = append(sections, section{title: title + " " + change.Job})
			}
			continue
		}
		sections = append(sections, section{changeTitle(change), changeLines(change)})
	}
	return sections
}

func changeTitle(c compare.Change) string {
	title := c.File + ": " + c.Job
	switch {
	case c.New:
		return title + " is new"
	case c.Gone:
		return title + " is gone"
	case c.OldFile != "":
		return fmt.Sprintf("%s (was %s: %s)", title, c.OldFile, cmp.Or(c.OldJob, c.Job))
	case c.OldJob != "":
		return fmt.Sprintf("%s (was %s)", title, c.OldJob)
	}
	return title
}

// changeLines says how one matrix's jobs differ.
func changeLines(c compare.Change) []string {
	var lines, edits []string
	for _, key := range c.RenamedKeys {
		lines = append(lines, fmt.Sprintf("the key %s is now %s", key.From, key.To))
	}
	for _, e := range c.Edits {
		jobs := rule.Count(len(e.Jobs), "job")
		if len(e.Jobs) == 1 && e.Jobs[0] != "" {
			jobs += ": " + e.Jobs[0]
		}
		edits = append(edits, fmt.Sprintf("%s: %s -> %s, %s", e.Key, shorten(cmp.Or(e.From, "(not set)"), 80), shorten(cmp.Or(e.To, "(not set)"), 80), jobs))
	}
	lines = append(lines, firstFew("", edits)...)
	lines = append(lines, firstFew("- job ", c.Stopped)...)
	lines = append(lines, firstFew("+ job ", c.Started)...)
	if lines == nil && c.OldJob == "" && len(c.AddedJobs) > 0 {
		lines = []string{rule.Count(len(c.AddedJobs), "job") + " renamed"}
	}
	return lines
}

func checkSections(c *compare.Comparison) []section {
	if len(c.AddedChecks)+len(c.RemovedChecks) == 0 {
		return nil
	}
	title := fmt.Sprintf("names of status checks: %d removed, %d added", len(c.RemovedChecks), len(c.AddedChecks))
	return []section{{title, append(firstFew("- ", c.RemovedChecks), firstFew("+ ", c.AddedChecks)...)}}
}

// firstFew makes a line of each item, and counts those past a screenful.
func firstFew(prefix string, items []string) (lines []string) {
	const most = 8
	for i, item := range items {
		if i == most && len(items) > most+1 {
			return append(lines, fmt.Sprintf("%s... and %d more, which --format json lists", prefix, len(items)-most))
		}
		lines = append(lines, prefix+item)
	}
	return lines
}

func comparisonTotal(c *compare.Comparison) string {
	added, removed, changed := c.Count()
	switch {
	case added+removed+changed > 0:
		return fmt.Sprintf("%s added, %d removed and %d changed. The matrices had %s, and now have %d.", rule.Count(added, "job"), removed, changed, rule.Count(c.JobsBefore, "job"), c.JobsNow)
	case len(c.NotCompared) > 0:
		return "No other matrix gains, loses or changes a job."
	}
	return "No matrix gains, loses or changes a job."
}
