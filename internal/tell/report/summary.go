package report

import (
	"fmt"
	"html"
	"strings"

	"github.com/matrixvet/matrixvet/internal/ask/verify"
	"github.com/matrixvet/matrixvet/internal/drive/check"
	"github.com/matrixvet/matrixvet/internal/expand/plan"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/tell/fix"
	"github.com/matrixvet/matrixvet/internal/tell/safe"
)

// GitHub drops a summary of more than 1 MiB whole.
const maxSummary = 1000 << 10

// summary is Markdown that stops growing before GitHub would drop it.
type summary struct {
	strings.Builder
	cut bool
}

// add appends a piece that is whole in itself.
func (s *summary) add(format string, args ...any) {
	piece := fmt.Sprintf(format, args...)
	if s.cut = s.cut || s.Len()+len(piece) > maxSummary; !s.cut {
		s.WriteString(piece)
	}
}

// Summary returns the Action's step summary: the full list that annotations cannot be.
func Summary(r *check.Result, o Options) string {
	var s summary
	s.add("## matrixvet\n\n%s\n", tally(r))
	title := "Findings"
	if r.Compared {
		title = "New findings"
	}
	s.findings(title, r, o, false)
	s.findings("Findings that were there before", r, o, true)
	if r.Compared {
		s.add("\n### What this change does to the matrices\n\n")
		var changes strings.Builder
		for _, c := range r.Changes {
			changes.WriteString(safe.Text("@@ "+c.File+": "+c.Job) + " @@\n")
			for _, line := range changeLines(c) {
				changes.WriteString(safe.Text(line) + "\n")
			}
		}
		if s.add("%s", Fenced(changes.String())); len(r.Changes) == 0 {
			s.add("No matrix gains or loses a job.\n")
		}
	}
	if len(r.Fixes) > 0 {
		s.add("\n### %s\n\n%s", map[bool]string{true: "Fixes that were applied", false: "The patch that `matrixvet --fix` applies"}[r.Written], Fenced(fix.Patch(r.Fixes)))
	}
	s.matrices(r)
	if s.cut {
		s.WriteString("\n\nThe rest does not fit in a summary. Run matrixvet itself to see it.\n")
	}
	return s.String()
}

// Fenced returns a diff as a Markdown block that its content cannot close.
func Fenced(diff string) string {
	if diff == "" {
		return ""
	}
	return codeBlock("diff", safe.Lines(diff))
}

var linkBreaks = strings.NewReplacer("://", ":<wbr>//", "www.", "www<wbr>.")

// cell makes text inert in Markdown and in a table. An invisible break keeps
// GitHub from making links of addresses and mentions.
func cell(text string) string {
	var b strings.Builder
	for _, r := range linkBreaks.Replace(strings.ReplaceAll(html.EscapeString(safe.Text(text)), "@", "@<wbr>")) {
		if strings.ContainsRune("\\`*_[]|~$", r) {
			fmt.Fprintf(&b, "&#%d;", r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// findings lists errors first, with one row for a value that is wrong in many places.
func (s *summary) findings(title string, r *check.Result, o Options, old bool) {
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
		s.add("\n### %s\n\n| level | rule | finding | where |\n| --- | --- | --- | --- |\n", title)
	}
	for _, g := range groups {
		s.add("| %s | `%s` | %s | %s |\n", g.first.Severity, g.first.Rule.ID, cell(g.first.Text()), strings.Join(g.places, "<br>"))
	}
}

var statusWords = map[verify.Status]string{
	verify.Found: "found", verify.Missing: "**missing**", verify.Invalid: "**invalid**", verify.Unverified: "**not verified**", verify.Skipped: "not checked",
}

// matrices lists each matrix's jobs: those with a finding first, the rest folded away.
func (s *summary) matrices(r *check.Result) {
	type id struct{ file, job string }
	troubled := map[id]bool{}
	for _, f := range r.Findings {
		troubled[id{f.Workflow.Name, f.Job}] = true
	}
	all := listings(r.Workflows)
	if len(all) > 0 {
		s.add("\n### Matrices\n")
	}
	var open, folded []string
	for _, l := range all {
		rows, doubtful := jobRows(l.legs, r.Verdicts)
		heading := html.EscapeString(safe.Text(fmt.Sprintf("%s: %s (%s)", l.file, l.ID, l.size())))
		content := fmt.Sprintf("<summary>%s</summary>\n\n%s\n</details>\n", heading, rows)
		if doubtful || troubled[id{l.file, l.ID}] {
			open = append(open, "\n<details open>"+content)
		} else {
			folded = append(folded, "\n<details>"+content)
		}
	}
	for _, details := range append(open, folded...) {
		s.add("%s", details)
	}
}

func jobRows(legs []*plan.Leg, verdicts verify.Verdicts) (rows string, doubtful bool) {
	var b strings.Builder
	for i, leg := range legs {
		if i == 0 {
			b.WriteString("| job | images |\n| --- | --- |\n")
		}
		var images []string
		for _, image := range distinctImages(leg) {
			status := check.Status(image, verdicts)
			doubtful = doubtful || status != verify.Found && status != verify.Skipped
			images = append(images, cell(image.Ref.String())+": "+statusWords[status])
		}
		fmt.Fprintf(&b, "| %s | %s |\n", cell(leg.Name), strings.Join(images, "<br>"))
	}
	return b.String(), doubtful
}
