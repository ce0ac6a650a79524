package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/ask/releases"
	"github.com/matrixvet/matrixvet/internal/judge/compare"
	"github.com/matrixvet/matrixvet/internal/judge/explain"
	"github.com/matrixvet/matrixvet/internal/judge/result"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/tell/safe"
)

// listing is a job as `matrixvet jobs` lists it.
type listing struct {
	file string
	*plan.Job
	legs []*plan.Leg
}

// listings returns each matrix, and each job without one that has an image or a tool version.
func listings(workflows []*plan.Workflow) []listing {
	var all []listing
	for _, w := range workflows {
		for _, job := range w.Jobs {
			legs := tellingLegs(job, false)
			if job.Matrix != nil || len(legs) > 0 {
				all = append(all, listing{w.File.Name, job, legs})
			}
		}
	}
	return all
}

// tellingLegs leaves out a leg with no values, images or tools, unless it is known to be a job and is asked for.
func tellingLegs(job *plan.Job, asked bool) []*plan.Leg {
	if job.Matrix == nil && asked || job.Matrix != nil && !job.Matrix.Dynamic {
		return job.Actual
	}
	return slices.DeleteFunc(slices.Clone(job.Actual), func(l *plan.Leg) bool {
		return len(l.Matrix.Fields)+len(l.AllImages())+len(toolNames(l)) == 0
	})
}

func (l listing) dynamic() bool { return l.Matrix != nil && l.Matrix.Dynamic }

// size says how many jobs there are, or why there are none.
func (l listing) size() string {
	switch {
	case l.dynamic() && len(l.legs) == 0:
		return "computed at run time"
	case l.dynamic():
		return rule.Count(len(l.legs), "job") + " known, partly computed at run time"
	case len(l.legs) == 0:
		return "not expanded; run matrixvet to see why"
	}
	return rule.Count(len(l.legs), "job")
}

// distinctImages returns a leg's images, each once.
func distinctImages(leg *plan.Leg) []*plan.Image {
	seen := map[string]bool{}
	return slices.DeleteFunc(leg.AllImages(), func(image *plan.Image) bool {
		repeated := seen[image.Ref.String()]
		seen[image.Ref.String()] = true
		return repeated
	})
}

func imageNames(leg *plan.Leg) []string {
	names := []string{}
	for _, image := range distinctImages(leg) {
		names = append(names, image.Ref.String())
	}
	return names
}

// chosen returns the jobs with some ids, or all that are worth listing if none is given.
func chosen(workflows []*plan.Workflow, only []string) (all []listing) {
	if len(only) == 0 {
		return listings(workflows)
	}
	for _, w := range workflows {
		for _, job := range w.Jobs {
			if isAmong(job.ID, only) {
				all = append(all, listing{w.File.Name, job, tellingLegs(job, true)})
			}
		}
	}
	return all
}

// JobChoice is what --job asks for. The zero value asks for all.
type JobChoice struct {
	// IDs are keys under `jobs`, and Named the jobs that were asked for by name.
	IDs   []string
	Named []explain.Job
}

// AllIDs returns the ids with those of the named jobs.
func (c JobChoice) AllIDs() []string {
	ids := slices.Clone(c.IDs)
	for _, job := range c.Named {
		ids = append(ids, job.Leg.Root().Job.ID)
	}
	return ids
}

// JobsOf returns the table of one job's legs, as plain text.
func JobsOf(job *plan.Job) string {
	var text strings.Builder
	listing{job.Workflow.File.Name, job, tellingLegs(job, true)}.print(&text)
	return text.String()
}

func (l listing) print(w io.Writer) {
	fmt.Fprintln(w, safe.Line(fmt.Sprintf("%s: %s (%s)", l.file, l.ID, l.size())))
	if len(l.legs) == 0 {
		return
	}
	rows, hidden := l.rows()
	table(w, "  ", rows)
	if hidden > 0 {
		fmt.Fprintf(w, "  The table leaves out %s, which --format json shows.\n", rule.Count(hidden, "more column"))
	}
}

// Jobs prints a table for each matrix, and a total. With routes, it adds each image's
// route and what was not followed.
func Jobs(w io.Writer, workflows []*plan.Workflow, routes bool, choice JobChoice) {
	for i, job := range choice.Named {
		Explained(w, job)
		if routes {
			explainImages(w, listing{legs: []*plan.Leg{job.Leg}})
		}
		if i+1 < len(choice.Named) || choice.IDs != nil {
			fmt.Fprintln(w)
		}
	}
	if choice.Named != nil && choice.IDs == nil {
		return
	}
	all, gaps := chosen(workflows, choice.IDs), gapsIn(workflows, choice.IDs)
	for _, l := range all {
		l.print(w)
		if routes {
			explainImages(w, l)
		}
		fmt.Fprintln(w)
	}
	line := total(all)
	if len(all) == 0 {
		parsed := slices.DeleteFunc(slices.Clone(workflows), func(w *plan.Workflow) bool { return w.Err != nil })
		line = fmt.Sprintf("No matrix, image or tool version was found in the %s that could be read.", rule.Count(len(parsed), "workflow"))
		if len(parsed) == 0 && len(workflows) > 0 {
			line = "No workflow could be read."
		}
	}
	switch {
	case len(gaps) == 0:
	case routes:
		explainGaps(w, gaps)
		line += fmt.Sprintf(" %s not followed.", rule.Count(len(gaps), "place"))
	default:
		line += fmt.Sprintf(" %s not followed; --explain says where.", rule.Count(len(gaps), "place"))
	}
	fmt.Fprintln(w, line)
}

func total(all []listing) string {
	var jobs, matrices, single, dynamic int
	for _, l := range all {
		if l.Matrix == nil {
			single++
			continue
		}
		jobs += len(l.legs)
		matrices++
		if l.dynamic() {
			dynamic++
		}
	}
	line := fmt.Sprintf("Total: %s in %s", rule.Count(jobs, "job"), rule.Count(matrices, "matrix"))
	if single > 0 {
		line += fmt.Sprintf(", and %s without a matrix", rule.Count(single, "job"))
	}
	if dynamic > 0 {
		line += fmt.Sprintf(". %s may have more jobs at run time", rule.Count(dynamic, "matrix"))
	}
	return line + "."
}

// rows returns the table, and the number of keys that it has no room for.
func (l listing) rows() (rows [][]string, hidden int) {
	const mostKeys, mostValue = 12, 40
	var keys []string
	seen, cells := map[string]bool{}, make([]map[string]string, len(l.legs))
	for i, leg := range l.legs {
		cells[i] = map[string]string{}
		for _, v := range compare.Values(leg.Matrix) {
			key := strings.ToLower(v.Key)
			cells[i][key] = cmp.Or(shorten(v.Text, mostValue), `""`)
			if !seen[key] {
				seen[key], keys = true, append(keys, v.Key)
			}
		}
	}
	rows = make([][]string, 1+len(l.legs))
	column := func(title string, cell func(i int, leg *plan.Leg) string) {
		texts := make([]string, len(l.legs))
		for i, leg := range l.legs {
			texts[i] = cell(i, leg)
		}
		if cmp.Or(texts...) == "" {
			return
		}
		rows[0] = append(rows[0], title)
		for i, text := range texts {
			rows[i+1] = append(rows[i+1], cmp.Or(text, "-"))
		}
	}
	column("JOB", func(_ int, leg *plan.Leg) string { return leg.Name })
	column("RUNNER", func(_ int, leg *plan.Leg) string { return strings.Join(runners(leg), "; ") })
	for _, key := range keys[:min(len(keys), mostKeys)] {
		column(key, func(i int, _ *plan.Leg) string { return cells[i][strings.ToLower(key)] })
	}
	column("TOOLS", func(_ int, leg *plan.Leg) string { return strings.Join(toolNames(leg), ", ") })
	column("IMAGES", func(_ int, leg *plan.Leg) string { return strings.Join(imageNames(leg), ", ") })
	return rows, max(0, len(keys)-mostKeys)
}

// runners names a job's runner, or those of the workflow that it calls.
func runners(root *plan.Leg) (names []string) {
	for leg := range root.All() {
		if name := compare.Runner(leg); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func toolNames(leg *plan.Leg) (names []string) {
	for _, tool := range result.ToolsOf(leg, releases.Answers{}) {
		names = append(names, tool.String())
	}
	return slices.Compact(names)
}

// table aligns by display width, which text/tabwriter does not.
func table(w io.Writer, indent string, rows [][]string) {
	var widths []int
	for _, row := range rows {
		for i := range row {
			row[i] = safe.Line(row[i])
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], displayWidth(row[i]))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(cell + strings.Repeat(" ", widths[i]-displayWidth(cell)+2))
		}
		fmt.Fprintln(w, indent+strings.TrimRight(line.String(), " "))
	}
}
