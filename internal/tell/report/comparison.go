package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/judge/compare"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/read/manifest"
	"github.com/matrixvet/matrixvet/internal/tell/actions"
	"github.com/matrixvet/matrixvet/internal/tell/safe"
)

// section is a part of a comparison: a line, and the details under it. Its text is not yet made safe.
type section struct {
	title string
	lines []string
}

// Comparison prints what is no longer tested, then what changed, then the totals.
func Comparison(w io.Writer, c *compare.Comparison) {
	for _, sections := range [][]section{append(droppedSections(c), gainedSections(c)...), changeSections(c), foldedChecks(c)} {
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

// Losses puts a notice on each changed line that stops testing something, and says all losses in one line of the log.
func Losses(w io.Writer, c *compare.Comparison, o Options) {
	if c == nil || len(c.Dropped) == 0 {
		return
	}
	var places []source.Span
	var all []string
	phrases := map[source.Span][]string{}
	for _, d := range c.Dropped {
		if phrases[d.At] == nil {
			places = append(places, d.At)
		}
		phrase := shorten(d.String(), 200)
		all = append(all, phrase)
		if len(d.Promises) > 0 {
			phrase += ", which " + d.Promises[0].At.File.Path + " promises"
		}
		phrases[d.At] = append(phrases[d.At], phrase)
	}
	for _, at := range places {
		fields := map[string]string{"title": "matrixvet: no longer tested"}
		if at.File != nil {
			fields["file"], fields["line"] = o.workspacePath(at.File), strconv.Itoa(at.Line())
		}
		text := "No longer tested: " + strings.Join(firstFew("", phrases[at]), "; ") + "."
		actions.New(w, nil).WithFieldsMap(fields).Noticef("%s", safe.Text(text))
	}
	fmt.Fprintln(w, safe.Line("This change stops testing "+strings.Join(firstFew("", all), "; ")+"."))
}

// droppedSections has titles such as "no longer tested: Go 1.23 on Windows".
func droppedSections(c *compare.Comparison) (sections []section) {
	for _, d := range c.Dropped {
		s := section{title: "no longer tested: " + shorten(d.String(), 200)}
		for _, p := range d.Promises {
			s.lines = append(s.lines, fmt.Sprintf("%s %s: %s", stillAt(p, d.Value), place(p.At, nil), lineOf(p.At)))
		}
		sections = append(sections, s)
	}
	return sections
}

func stillAt(p manifest.Promise, series string) string {
	if p.Names(series) {
		return "still named at"
	}
	return "still promised at"
}

// lineOf quotes the line that holds a span, or the span alone where that is long.
func lineOf(at source.Span) string {
	const most = 80
	line := strings.TrimSpace(at.File.Line(at.Line()).Text())
	if len(line) > most && at.Len() > 0 {
		line = strings.TrimSpace(at.FirstLine().Text())
	}
	return shorten(line, most)
}

func gainedSections(c *compare.Comparison) (sections []section) {
	for _, d := range c.Gained {
		sections = append(sections, section{title: "newly tested: " + shorten(d.String(), 200)})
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
		edits = append(edits, fmt.Sprintf("%s: %s -> %s, %s", e.Key, editedValue(e.From), editedValue(e.To), jobs))
	}
	lines = append(lines, firstFew("", edits)...)
	lines = append(lines, firstFew("- job ", c.Stopped)...)
	lines = append(lines, firstFew("+ job ", c.Started)...)
	if lines == nil && c.OldJob == "" && len(c.AddedJobs) > 0 {
		lines = []string{rule.Count(len(c.AddedJobs), "job") + " renamed"}
	}
	return lines
}

func editedValue(text string) string { return shorten(cmp.Or(text, "(not set)"), 80) }

func checksTitle(c *compare.Comparison) string {
	return fmt.Sprintf("names of status checks: %d removed, %d added", len(c.RemovedChecks), len(c.AddedChecks))
}

// foldedChecks only counts the names of status checks, unless one that goes is required.
func foldedChecks(c *compare.Comparison) []section {
	switch {
	case len(c.AddedChecks)+len(c.RemovedChecks) == 0:
		return nil
	case len(c.RequiredChecks) == 0:
		return []section{{title: checksTitle(c) + " (--format json lists them)"}}
	}
	return []section{{checksTitle(c), checkLines(c)}}
}

func checkLines(c *compare.Comparison) (lines []string) {
	for _, name := range c.RequiredChecks {
		lines = append(lines, "- "+name+" (required)")
	}
	others := slices.DeleteFunc(slices.Clone(c.RemovedChecks), func(name string) bool { return slices.Contains(c.RequiredChecks, name) })
	return slices.Concat(lines, firstFew("- ", others), firstFew("+ ", c.AddedChecks))
}

var longDigest = regex.Lazy(`(sha256:[0-9a-f]{7})[0-9a-f]+(\.\.\.)?`)

// firstFew makes a line of each item, and counts those past a screenful.
func firstFew(prefix string, items []string) (lines []string) {
	const most = 8
	for i, item := range items {
		if i == most && len(items) > most+1 {
			return append(lines, fmt.Sprintf("%s... and %d more, which --format json lists", prefix, len(items)-most))
		}
		lines = append(lines, prefix+longDigest().ReplaceAllString(item, "$1..."))
	}
	return lines
}

func comparisonTotal(c *compare.Comparison) string {
	added, removed, changed := c.Count()
	switch {
	case added+removed+changed > 0:
		return fmt.Sprintf("%s added, %d removed and %d changed. The matrices had %s, and now have %d.",
			rule.Count(added, "job"), removed, changed, rule.Count(c.JobsBefore, "job"), c.JobsNow)
	case len(c.Dropped)+len(c.Gained)+len(c.Grids) > 0 && len(c.NotCompared) > 0:
		return "What is known to be tested changes."
	case len(c.Dropped)+len(c.Gained)+len(c.Grids) > 0:
		return "The matrices have the same known jobs, but what is tested changes."
	case len(c.NotCompared) > 0:
		return "No other matrix gains, loses or changes a job."
	}
	return "No matrix gains, loses or changes a job."
}
