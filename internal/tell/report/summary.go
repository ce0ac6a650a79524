package report

import (
	"fmt"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/drive/update"
	"github.com/matrixvet/matrixvet/internal/judge/compare"
	"github.com/matrixvet/matrixvet/internal/judge/result"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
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
	if r.Comparison != nil {
		m.part(maxSummary/5, func() { m.comparison(r.Comparison) })
	}
	m.part(maxSummary/2, func() {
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
	})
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
func UpdateSummary(result *update.Result, written bool) string {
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

// comparison leads with what is no longer tested, which a reviewer most easily misses in a diff.
func (m *markdown) comparison(c *compare.Comparison) {
	m.add("\n### What changed\n\n")
	for _, s := range droppedSections(c) {
		m.add("- **%s**\n", cell(s.title))
		for _, line := range s.lines {
			m.add("  - %s\n", cell(line))
		}
	}
	for _, clause := range c.NotCompared {
		m.add("- not compared: %s\n", cell(clause))
	}
	m.add("\n%s\n", comparisonTotal(c))
	if sections := append(changeSections(c), checkSections(c)...); len(sections) > 0 {
		const fewChanges = 5
		m.details("The changes, job by job", len(sections) <= fewChanges, func() {
			for _, s := range sections {
				m.add("%s", fenced(s.asDiff()))
			}
		})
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
			index[k].places = append(index[k].places, cell(fmt.Sprintf("%s:%d", o.workspacePath(f.Span.File), f.Span.Line())))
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
