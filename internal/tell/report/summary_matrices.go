package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/ask/verify"
	"github.com/matrixvet/matrixvet/internal/drive/check"
	"github.com/matrixvet/matrixvet/internal/expand/plan"
)

var statusWords = map[verify.Status]string{
	verify.Found: "found", verify.Missing: "**missing**", verify.Invalid: "**invalid**", verify.Unverified: "**not verified**", verify.Skipped: "not checked",
}

// jobTable is one matrix, with what each of its jobs really gets.
type jobTable struct {
	listing
	// cells holds a row for each job, under jobColumns.
	cells [][]string
	// troubled means that a reader should look at it.
	troubled bool
}

var jobColumns = []string{"job", "runner", "tools", "images"}

// matrices shows the matrices with a finding first, and the rest folded away.
func (m *markdown) matrices(r *check.Result) {
	type id struct{ file, job string }
	hasFinding := map[id]bool{}
	for _, f := range r.Findings {
		hasFinding[id{f.Workflow.Name, f.Job}] = true
	}
	var open, folded []*jobTable
	for _, l := range listings(r.Workflows) {
		t := &jobTable{listing: l, troubled: hasFinding[id{l.file, l.ID}]}
		for _, leg := range l.legs {
			t.addRow(leg, r)
		}
		if t.troubled {
			open = append(open, t)
		} else {
			folded = append(folded, t)
		}
	}
	for i, t := range append(open, folded...) {
		if i == 0 {
			m.add("\n### Matrices\n")
		}
		switch name := t.file + ": " + t.ID; {
		case len(t.cells) > 0:
			m.details(name+" ("+t.size()+")", t.troubled, func() { m.jobTable(t) })
		case t.dynamic():
			m.add("\n%s is computed at run time, so its jobs are not known.\n", cell(name))
		default:
			m.add("\n%s could not be expanded into jobs.\n", cell(name))
		}
	}
}

func (t *jobTable) addRow(leg *plan.Leg, r *check.Result) {
	verdict := func(text string, status verify.Status) string {
		t.troubled = t.troubled || status != verify.Found && status != verify.Skipped
		return cell(text) + ": " + statusWords[status]
	}
	var tools, images []string
	for _, tool := range check.ToolsOf(leg, r.Releases) {
		tools = append(tools, verdict(tool.String(), tool.Status))
	}
	for _, image := range distinctImages(leg) {
		images = append(images, verdict(image.Ref.String(), check.Status(image, r.Verdicts)))
	}
	t.cells = append(t.cells, []string{cell(leg.Name), cell(strings.Join(runners(leg), "; ")), stacked(slices.Compact(tools)), stacked(images)})
}

// jobTable leaves out a column that is empty in every job.
func (m *markdown) jobTable(t *jobTable) {
	var shown []int
	for i := range jobColumns {
		if i == 0 || slices.ContainsFunc(t.cells, func(row []string) bool { return row[i] != "" }) {
			shown = append(shown, i)
		}
	}
	line := func(cells []string) (text string) {
		for _, i := range shown {
			text += "| " + cmp.Or(cells[i], "-") + " "
		}
		return text + "|\n"
	}
	m.add("%s%s", line(jobColumns), line(slices.Repeat([]string{"---"}, len(jobColumns))))
	for _, row := range t.cells {
		m.add("%s", line(row))
	}
}
