package tools

import (
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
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
	expression  = pattern(`\$\{\{.*?\}\}`)
	digitGroups = pattern(`\d+([._-]\d+)*`)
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

// standsForOldest reports whether a title says that the job is there for the oldest supported version.
func standsForOldest(title, tool string) bool {
	if knowledge.HasWord(title, "msrv") {
		return tool == rust
	}
	words := knowledge.ByID(tool).Words
	return knowledge.HasWord(title, "oldest", "minimum", "min", "lowest") && knowledge.HasWord(title, words...)
}
