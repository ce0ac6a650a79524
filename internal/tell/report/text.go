package report

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/fatih/color"
	"golang.org/x/text/width"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/judge/result"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/tell/safe"
)

var severityColors = map[rule.Severity]color.Attribute{
	rule.Error:   color.FgRed,
	rule.Warning: color.FgYellow,
	rule.Notice:  color.FgCyan,
}

func (o Options) paint(text string, attributes ...color.Attribute) string {
	if !o.Color {
		return text
	}
	c := color.New(attributes...)
	c.EnableColor()
	return c.Sprint(text)
}

func text(w io.Writer, r *result.Result, o Options) {
	if r.Written && len(r.Fixes) > 0 {
		Edits(w, r.Fixes)
		fmt.Fprintln(w)
	}
	for _, f := range r.Findings {
		o.finding(w, f)
		fmt.Fprintln(w)
	}
	if r.Comparison != nil {
		Comparison(w, r.Comparison)
		fmt.Fprintln(w)
	}
	if o.Quiet {
		return
	}
	t := r.Totals()
	if t.Files == 0 {
		for _, image := range r.Images {
			fmt.Fprintf(w, "%-10s  %s\n", image.Status, safe.Text(image.Ref))
		}
	}
	if t.Fixable > 0 && !r.Written {
		fmt.Fprintf(w, "--fix can mend %s; --diff shows how.\n", rule.Count(t.Fixable, "finding"))
	}
	fmt.Fprintln(w, tally(r))
}

func (o Options) finding(w io.Writer, f *rule.Finding) {
	start, end := positions(f.Span)
	severity := f.Severity.String()
	if f.Old {
		severity += " (not new)"
	}
	faint := func(text string) string { return o.paint(text, color.Faint) }
	strong := func(text string) string { return o.paint(text, color.Bold, severityColors[f.Severity]) }
	at := o.paint(safe.Line(fmt.Sprintf("%s:%d:%d:", f.Span.File.Name, start.Line, start.Column)), color.Bold)
	fmt.Fprintln(w, at, strong(severity+":"), safe.Text(f.Message), faint("["+f.Rule.ID+"]"))
	gutter := strings.Repeat(" ", len(strconv.Itoa(end.Line))+1)
	// A finding with no text is about the whole file, which may not be text at all.
	if f.Span.Len() > 0 || f.Span.Start > 0 {
		const mostLines = 4
		fmt.Fprintln(w, faint(gutter+"|"))
		for line := start.Line; line <= min(end.Line, start.Line+mostLines-1); line++ {
			before, marked, after := excerpt(f.Span.File.Line(line), f.Span)
			fmt.Fprintln(w, faint(fmt.Sprintf("%*d |", len(gutter)-1, line)), safe.Text(before+marked+after))
			underline := strings.Repeat("~", max(1, displayWidth(safe.Text(marked))))
			if line == start.Line {
				underline = "^" + underline[1:]
			}
			fmt.Fprintln(w, faint(gutter+"|"), strings.Repeat(" ", displayWidth(safe.Text(before)))+strong(underline))
		}
	}
	for _, n := range notes(f) {
		fmt.Fprintf(w, "%s %s\n", faint(gutter+"="), safe.Text(n))
	}
}

// notes returns the lines that follow a finding's first.
func notes(f *rule.Finding) []string {
	var lines []string
	if f.Effect != "" {
		lines = append(lines, "effect: "+f.Effect)
	}
	if len(f.Jobs) > 0 {
		lines = append(lines, "jobs: "+rule.List(f.Jobs))
	}
	for _, related := range f.Related {
		if related.Span.File != nil {
			lines = append(lines, related.Label+" at "+place(related.Span, f.Span.File))
		}
	}
	if f.Advice != "" {
		lines = append(lines, "fix: "+f.Advice)
	}
	if f.Withheld != "" {
		lines = append(lines, "--fix leaves this to you, because "+f.Withheld)
	}
	return lines
}

// excerpt splits a line around a span, and cuts what would not fit on a screen.
func excerpt(line, span source.Span) (before, marked, after string) {
	const margin = 100
	text := line.Text()
	start, end := max(span.Start, line.Start)-line.Start, min(span.End, line.End)-line.Start
	if span.Start < line.Start {
		start = min(end, len(text)-len(strings.TrimLeft(text, " \t")))
	}
	before, marked, after = text[:start], text[start:end], strings.TrimRight(text[end:], " \t")
	if len(before) > margin {
		before = "..." + strings.ToValidUTF8(before[len(before)-margin:], "")
	}
	if len(marked) > 2*margin {
		marked, after = strings.ToValidUTF8(marked[:2*margin], ""), "..."
	}
	tabs := strings.NewReplacer("\t", "    ")
	return tabs.Replace(before), tabs.Replace(marked), tabs.Replace(shorten(after, margin))
}

func shorten(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most-3], "") + "..."
}

// displayWidth counts the cells that text takes in a terminal.
func displayWidth(text string) int {
	cells := 0
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			cells += 2
		case r < unicode.MaxASCII || !unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
			cells++
		}
	}
	return cells
}
