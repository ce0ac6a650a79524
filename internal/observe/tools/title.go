package tools

import (
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// titleOf returns all that a job is called. A workflow's name stands for its only job.
func titleOf(job *workflow.Job) string {
	title := job.ID + " " + job.Node.Get("name").String()
	if len(job.Workflow.Jobs) == 1 {
		title += " " + job.Workflow.Root.Get("name").String()
	}
	return expression().ReplaceAllString(title, " ")
}

var (
	expression  = regex.Lazy(`\$\{\{.*?\}\}`)
	digitGroups = regex.Lazy(`\d+([._-]\d+)*`)
	digitMarks  = strings.NewReplacer(".", "", "_", "", "-", "")
)

// showsVersion reports whether a title holds a version, as "py39" and "Rust nightly" do.
func showsVersion(title, tool, version string) bool {
	if channel := rustChannel().FindStringSubmatch(version); tool == rust && channel != nil {
		// Jobs are called stable to tell them from the nightly ones, whichever release they run.
		return channel[1] != "stable" && knowledge.HasWord(title, channel[1])
	}
	numbers := seriesOf(tool, version)
	var spellings []string
	digits := ""
	for i, number := range numbers {
		digits += fmt.Sprint(number)
		if i+1 >= knowledge.ByID(tool).SeriesLength {
			spellings = append(spellings, digits)
		}
	}
	return slices.ContainsFunc(digitGroups().FindAllString(title, -1), func(group string) bool {
		return slices.Contains(spellings, digitMarks.Replace(group))
	})
}

// standsForOldest reports whether a job is there for the oldest version that the project supports.
func standsForOldest(title string, c *claim, runs string) bool {
	claimed, other := seriesOf(c.Tool, asWritten(c.Asked)), seriesOf(c.Tool, runs)
	if len(claimed) == 0 || len(other) > 0 && slices.Compare(other, claimed) < 0 {
		return false
	}
	if c.Tool == rust && knowledge.HasWord(title+" "+labelsOf(c.step), "msrv") {
		return true
	}
	return knowledge.HasWord(title, "oldest", "minimum", "min", "lowest")
}

// labelsOf returns a step's name, and its inputs as they are written, which may name a variable.
func labelsOf(step *world.Step) string {
	if step == nil {
		return ""
	}
	labels := step.Node.Get("name").String()
	for _, input := range step.With.Entries() {
		if toolNamed(input.Key.Text) != "" {
			labels += " " + input.Value.String()
		}
	}
	return labels
}
