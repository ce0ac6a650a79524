package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/expand/plan"
	"github.com/matrixvet/matrixvet/internal/judge/compare"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/tell/safe"
)

// listing is a job as `matrixvet jobs` lists it.
type listing struct {
	file string
	*plan.Job
	legs []*plan.Leg
}

// listings returns each matrix, and each job without one that pulls a checked image.
func listings(workflows []*plan.Workflow) []listing {
	var all []listing
	for _, w := range workflows {
		for _, job := range w.Jobs {
			// A leg with no values and no images says nothing.
			legs := slices.DeleteFunc(slices.Clone(job.Actual), func(l *plan.Leg) bool {
				return len(l.Matrix.Fields) == 0 && (job.Matrix == nil || job.Matrix.Dynamic) && len(l.AllImages()) == 0
			})
			if job.Matrix != nil || len(legs) > 0 {
				all = append(all, listing{w.File.Name, job, legs})
			}
		}
	}
	return all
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
		return "not expanded; a check says why"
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

// Jobs prints a table for each matrix; with explain, also each image's route.
func Jobs(w io.Writer, workflows []*plan.Workflow, explain bool) {
	all := listings(workflows)
	if len(all) == 0 {
		parsed := slices.DeleteFunc(slices.Clone(workflows), func(w *plan.Workflow) bool { return w.Err != nil })
		fmt.Fprintf(w, "No matrix or image in the %s that could be read.\n", rule.Count(len(parsed), "workflow"))
	}
	for i, l := range all {
		if i > 0 {
			fmt.Fprintln(w)
		}
		fmt.Fprintln(w, safe.Line(fmt.Sprintf("%s: %s (%s)", l.file, l.ID, l.size())))
		if len(l.legs) > 0 {
			table(w, "  ", l.rows())
		}
		if explain {
			explainImages(w, l)
		}
	}
}

func (l listing) rows() [][]string {
	const mostKeys, mostValue = 8, 40
	var keys []string
	pulls := false
	for _, leg := range l.legs {
		pulls = pulls || len(leg.AllImages()) > 0
		for _, field := range leg.Matrix.Fields {
			if len(keys) < mostKeys && !slices.ContainsFunc(keys, func(key string) bool { return strings.EqualFold(key, field.Key) }) {
				keys = append(keys, field.Key)
			}
		}
	}
	rows := [][]string{append([]string{"JOB"}, keys...)}
	if pulls {
		rows[0] = append(rows[0], "IMAGES")
	}
	for _, leg := range l.legs {
		row := []string{leg.Name}
		for _, key := range keys {
			cell := "-"
			if v, ok := leg.Matrix.Lookup(key); ok {
				cell = shorten(value.Show(v), mostValue)
			}
			row = append(row, cell)
		}
		rows = append(rows, append(row, strings.Join(imageNames(leg), ", ")))
	}
	return rows
}

// table aligns by display width, which text/tabwriter does not.
func table(w io.Writer, indent string, rows [][]string) {
	var widths []int
	for _, row := range rows {
		for i := range row {
			if row[i] = safe.Line(row[i]); i == len(widths) {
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

// Changes prints the jobs and values that were added and removed.
func Changes(w io.Writer, changes []compare.Change) {
	if len(changes) == 0 {
		fmt.Fprintln(w, "No matrix gains or loses a job.")
	}
	for i, c := range changes {
		if i > 0 {
			fmt.Fprintln(w)
		}
		fmt.Fprintln(w, safe.Line(fmt.Sprintf("%s: %s (%s added, %d removed)", c.File, c.Job, rule.Count(len(c.AddedJobs), "job"), len(c.RemovedJobs))))
		for _, line := range changeLines(c) {
			fmt.Fprintln(w, "  "+safe.Text(line))
		}
	}
}

func changeLines(c compare.Change) []string {
	var lines []string
	for _, name := range c.AddedJobs {
		lines = append(lines, "+ job "+name)
	}
	for _, name := range c.RemovedJobs {
		lines = append(lines, "- job "+name)
	}
	for _, v := range c.AddedValues {
		lines = append(lines, "+ "+v.Key+": "+shorten(v.Text, 200))
	}
	for _, v := range c.RemovedValues {
		lines = append(lines, "- "+v.Key+": "+shorten(v.Text, 200))
	}
	return lines
}
