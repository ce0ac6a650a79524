package requirement

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/plan/checks"
	"github.com/matrixvet/matrixvet/internal/read/protection"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
)

// Missed is a required check that some or all pull requests wait for in vain.
type Missed struct {
	protection.Check
	Why Reason
	// Akin are the names of the jobs that it may have been meant for, and Meant is the one to point at.
	Akin  []*checks.Name
	Meant *checks.Name
}

// Reason is why a required check is not reported.
type Reason uint8

// The reasons.
const (
	Renamed Reason = iota
	// OtherEvents means that only a workflow which does not run for pull requests has the name.
	OtherEvents
	AlwaysSkipped
	// SkippedByPaths means that the job is skipped when certain files are unchanged.
	SkippedByPaths
)

func (r *repository) missed(check protection.Check, matching []*checks.Name) (Missed, bool) {
	isPlain := func(n *checks.Name) bool { return n.Known() && !n.Unexpanded }
	possible := slices.DeleteFunc(slices.Clone(matching), func(n *checks.Name) bool { return n.Reported == value.No })
	switch {
	case len(possible) == 1 && isPlain(possible[0]) && skipsByPaths(possible[0].SkippedBy):
		return Missed{Check: check, Why: SkippedByPaths, Akin: possible}, true
	case len(possible) > 0:
		return Missed{}, false
	case len(matching) > 0 && matching[0].SkippedBy != nil && matching[0].Known():
		return Missed{Check: check, Why: AlwaysSkipped, Akin: matching}, true
	}
	if akin := r.reported.Akin(check.Name); len(akin) > 0 {
		return Missed{Check: check, Why: Renamed, Akin: akin}, true
	}
	elsewhere := slices.DeleteFunc(r.elsewhere.Matching(check.Name), func(n *checks.Name) bool { return !isPlain(n) })
	return Missed{Check: check, Why: OtherEvents, Akin: elsewhere}, len(elsewhere) > 0
}

var (
	outputOfJob = regex.Lazy(`needs\.([\w-]+)\.outputs`)
	pathFilters = []string{
		"dorny/paths-filter", "tj-actions/changed-files", "step-security/changed-files", "step-security/paths-filter",
	}
)

// skipsByPaths reports whether a job's `if` asks another job which files have changed.
func skipsByPaths(job *plan.Job) bool {
	if job == nil {
		return false
	}
	filters := func(step *workflow.Step) bool {
		action, _ := step.Action()
		return slices.Contains(pathFilters, action)
	}
	read := outputOfJob().FindStringSubmatch(job.Node.Get("if").String())
	return read != nil && slices.ContainsFunc(job.Workflow.Jobs, func(other *workflow.Job) bool {
		return strings.EqualFold(other.ID, read[1]) && slices.ContainsFunc(other.Steps, filters)
	})
}

var (
	// namesACheck matches the inputs under which actions take the name of a check that they create.
	namesACheck = regex.Lazy(`(?i)^(name|title|(status[-_]?)?context|(check|status|tool|report)[-_]?(run[-_]?)?name)$`)
	postsACheck = regex.Lazy(`createCommitStatus|checks\.create|/statuses/|/check-runs`)
	// artifactActions have an input `name` that names no check.
	artifactActions = []string{"actions/upload-artifact", "actions/download-artifact", "actions/upload-artifact/merge"}
)

// postedBySteps returns a test of whether a step may create a check of some name, apart from its job's own.
func postedBySteps(workflows []*plan.Workflow) func(name string) bool {
	// Code scanning reports this name for the uploads of github/codeql-action.
	given := map[string]bool{"CodeQL": true}
	var posting []string
	for _, w := range workflows {
		if postsACheck().MatchString(w.File.Text) {
			posting = append(posting, w.File.Text)
		}
		for _, job := range w.Jobs {
			for _, step := range job.Steps {
				action, _ := step.Action()
				for _, input := range step.With.Entries() {
					if namesACheck().MatchString(input.Key.Text) && !slices.Contains(artifactActions, action) {
						given[input.Value.String()] = true
					}
				}
			}
		}
	}
	return func(name string) bool {
		return given[name] || slices.ContainsFunc(posting, func(text string) bool { return strings.Contains(text, name) })
	}
}
