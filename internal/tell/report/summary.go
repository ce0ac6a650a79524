package report

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/judge/compare"
	"github.com/matrixvet/matrixvet/internal/judge/coverage"
	"github.com/matrixvet/matrixvet/internal/judge/result"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/judge/upkeep"
	"github.com/matrixvet/matrixvet/internal/tell/fix"
	"github.com/matrixvet/matrixvet/internal/tell/safe"
)

// Summary returns the Action's step summary: the full list that annotations cannot be.
// The notices are sentences about the run itself.
func Summary(r *result.Result, o Options, notices ...string) string {
	var m markdown
	m.WriteString("## matrixvet\n")
	for _, notice := range notices {
		m.WriteString("\n> " + cell(notice) + "\n")
	}
	findings := func() { m.part(maxSummary/2, func() { m.allFindings(r, o) }) }
	comparison := func() {
		if r.Comparison != nil {
			m.part(maxSummary/5, func() { m.comparison(r.Comparison, o) })
		}
	}
	// Errors come first. Without one, a loss is what a reviewer most easily misses in a diff.
	if r.Totals().Errors > 0 {
		findings()
		comparison()
	} else {
		comparison()
		findings()
	}
	if len(r.Fixes) > 0 {
		title := "The patch that `matrixvet --fix` applies"
		if r.Written {
			title = "Fixes that were applied"
		}
		m.part(maxSummary/10, func() { m.patch(title, r.Fixes) })
	}
	m.part(maxSummary, func() { m.matrices(r) })
	return m.String()
}

// UpdateSummary returns the step summary of the command update.
func UpdateSummary(result *upkeep.Result, written bool) string {
	var m markdown
	var text strings.Builder
	Update(&text, result, written)
	m.WriteString("## matrixvet update\n\n")
	m.part(maxSummary/2, func() { m.add("%s", fenced(text.String())) })
	if len(result.Changes) > 0 {
		m.part(maxSummary, func() { m.patch("The patch", result.Changes) })
	}
	return m.String()
}

func (m *markdown) allFindings(r *result.Result, o Options) {
	newTitle, oldTitle := "", "\n#### Findings that were there before\n"
	if r.Comparison != nil {
		newTitle = "\n#### New findings\n"
	}
	if !r.Compared {
		oldTitle += "\nThese can fail the step too. To fail only on new findings, set `against: base`.\n"
	}
	m.add("\n### Findings\n\n%s\n", tally(r))
	m.findings(newTitle, r, o, false)
	m.findings(oldTitle, r, o, true)
}

// link names a place, and leads to it if it is a file of the commit that the run is for.
func (o Options) link(at source.Span) string {
	name := o.workspacePath(at.File)
	text := cell(fmt.Sprintf("%s:%d", name, at.Line()))
	if o.Files == "" || name != at.File.Path || at.File.URL != "" {
		return text
	}
	var address strings.Builder
	for part := range strings.SplitSeq(name, "/") {
		address.WriteString("/" + url.PathEscape(part))
	}
	return fmt.Sprintf("[%s](%s%s#L%d)", text, o.Files, &address, at.Line())
}

func (m *markdown) comparison(c *compare.Comparison, o Options) {
	m.add("\n### What changed\n\n")
	for _, d := range c.Dropped {
		line := "- **no longer tested: " + cell(shorten(d.String(), 200)) + "**"
		if d.At.File != nil {
			line += " (" + o.link(d.At) + ")"
		}
		m.add("%s\n", line)
		for _, p := range d.Promises {
			m.add("  - %s %s: %s\n", stillAt(p, d.Value), o.link(p.At), cell(lineOf(p.At)))
		}
	}
	for _, s := range gainedSections(c) {
		m.add("- %s\n", cell(s.title))
	}
	for _, clause := range c.NotCompared {
		m.add("- not compared: %s\n", cell(clause))
	}
	for _, grid := range c.Grids {
		m.gridChange(grid)
	}
	m.add("\n%s\n", comparisonTotal(c))
	if sections := changeSections(c); len(sections) > 0 {
		const fewChanges = 5
		m.details("The changes, job by job", len(sections) <= fewChanges, func() {
			for _, s := range sections {
				m.add("%s", fenced(s.asDiff()))
			}
		})
	}
	if lines := checkLines(c); len(lines) > 0 {
		m.details("The "+checksTitle(c), len(c.RequiredChecks) > 0, func() {
			m.add("%s", fenced(strings.TrimPrefix(section{lines: lines}.asDiff(), "\n")))
		})
	}
}

// gridChange shows in bold each cell that differs.
func (m *markdown) gridChange(grid compare.GridChange) {
	m.add("\n%s", tableHead(append([]string{grid.Language.Title}, platformNames(grid.Platforms)...)))
	for _, row := range grid.Rows {
		cells := []string{cell(row.Version)}
		for i, mark := range row.Now {
			switch was := row.Before[i]; {
			case was == mark:
				cells = append(cells, markWords[mark])
			case was == coverage.Untested:
				cells = append(cells, "**new: "+markWords[mark]+"**")
			case mark == coverage.Untested:
				cells = append(cells, "**lost**")
			default:
				cells = append(cells, "**"+markWords[mark]+"** (was "+markWords[was]+")")
			}
		}
		m.add("%s", tableRow(cells))
	}
}

// asDiff lets the signs before added and removed jobs colour them.
func (s section) asDiff() string {
	text := safe.Text(s.title) + "\n"
	for _, line := range s.lines {
		text += safe.Text(line) + "\n"
	}
	return text
}

// findings lists errors first, with one row for a value that is wrong in many places.
func (m *markdown) findings(heading string, r *result.Result, o Options, old bool) {
	type group struct {
		first  *rule.Finding
		places []string
	}
	type key struct {
		rule            *rule.Rule
		message, advice string
	}
	var groups []*group
	for _, severity := range []rule.Severity{rule.Error, rule.Warning, rule.Notice} {
		index := map[key]*group{}
		for _, f := range r.Findings {
			if f.Severity != severity || f.Old != old {
				continue
			}
			k := key{f.Rule, f.Message, f.Advice}
			if index[k] == nil {
				index[k] = &group{first: f}
				groups = append(groups, index[k])
			}
			index[k].places = append(index[k].places, o.link(f.Span))
		}
	}
	if groups != nil {
		m.add("%s\n| level | rule | finding | where |\n| --- | --- | --- | --- |\n", heading)
	}
	for _, g := range groups {
		f := g.first
		m.add("| %s | [`%s`](%s) | %s | %s |\n", f.Severity, f.Rule.ID, o.ruleAddress(f.Rule), sentence(f.Text()), strings.Join(g.places, "<br>"))
	}
}

func (m *markdown) patch(title string, changes []source.Change) {
	m.add("\n### %s\n\n", title)
	m.add("%s", fenced(fix.Patch(changes)))
}
