package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/ask/verify"
	"github.com/matrixvet/matrixvet/internal/judge/result"
	"github.com/matrixvet/matrixvet/internal/plan"
)

var statusWords = map[verify.Status]string{
	verify.Found: "found", verify.Missing: "**missing**", verify.Invalid: "**invalid**",
	verify.Unverified: "**not verified**", verify.Skipped: "not checked",
}

// jobTable shows what each of some jobs really gets.
type jobTable struct {
	title string
	// cells holds a row for each job, under jobColumns.
	cells [][]string
	// troubled means that a reader should look at it.
	troubled bool
}

var jobColumns = []string{"job", "runner", "tools", "images"}

const tablesLegend = `A tool or image is "found" if its publisher has it, and "not checked" if nobody was asked. A dash means that matrixvet saw none.`

// matrices shows the matrices with a finding first, and the rest folded away.
func (m *markdown) matrices(r *result.Result) {
	tables := jobTables(r)
	if len(tables) > 0 {
		m.add("\n### Matrices\n\n%s\n", tablesLegend)
	}
	for _, troubled := range []bool{true, false} {
		for _, t := range tables {
			switch {
			case t.troubled != troubled:
			case len(t.cells) == 0:
				m.add("\n%s\n", cell(t.title))
			default:
				m.details(t.title, t.troubled, func() { m.jobTable(t) })
			}
		}
	}
}

// jobTables returns a table for each matrix, and then one for each workflow's other jobs.
func jobTables(r *result.Result) []*jobTable {
	type id struct{ file, job string }
	hasFinding := map[id]bool{}
	for _, f := range r.Findings {
		hasFinding[id{f.Workflow.Name, f.Job}] = true
	}
	var matrices, others []*jobTable
	for _, l := range listings(r.Workflows) {
		t := &jobTable{title: matrixTitle(l)}
		if title := l.file + ": jobs with no matrix"; l.Matrix != nil {
			matrices = append(matrices, t)
		} else if last := len(others) - 1; last >= 0 && others[last].title == title {
			t = others[last]
		} else {
			t.title, others = title, append(others, t)
		}
		t.troubled = t.troubled || hasFinding[id{l.file, l.ID}]
		for _, leg := range l.legs {
			t.addRow(leg, r)
		}
	}
	return append(matrices, others...)
}

func matrixTitle(l listing) string {
	switch name := l.file + ": " + l.ID; {
	case len(l.legs) > 0:
		return name + " (" + l.size() + ")"
	case l.dynamic():
		return name + " is computed at run time, so its jobs are not known."
	default:
		return name + " could not be expanded into jobs."
	}
}

func (t *jobTable) addRow(leg *plan.Leg, r *result.Result) {
	verdict := func(text string, status verify.Status) string {
		t.troubled = t.troubled || status != verify.Found && status != verify.Skipped
		return cell(text) + ": " + statusWords[status]
	}
	var tools, images []string
	for _, tool := range result.ToolsOf(leg, r.Releases) {
		tools = append(tools, verdict(tool.String(), tool.Status))
	}
	for _, image := range distinctImages(leg) {
		images = append(images, verdict(image.Ref.String(), result.Status(image, r.Verdicts)))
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
