package check

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/judge/result"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/read/repo"
	"github.com/matrixvet/matrixvet/internal/tell/fix"
)

// One fix can uncover another, as a comma does a missing tag, and a file shows
// one syntax error at a time.
const maxFixRounds = 25

// Fix applies the safe fixes in memory, until none is left. It returns the result
// as it would then be, with the changes in Fixes.
func (c *Checker) Fix(ctx context.Context, found *result.Result) (*result.Result, error) {
	total := map[string]source.Change{}
	fixed := found
	for range maxFixRounds {
		changes, _ := fix.Apply(fixesOf(fixed.Findings))
		if len(changes) == 0 {
			break
		}
		for _, change := range changes {
			soFar := total[change.File.Name]
			change.File = cmp.Or(soFar.File, change.File)
			change.Edits = append(soFar.Edits, change.Edits...)
			total[change.File.Name] = change
		}
		workflows, err := c.Replan(fixed.Workflows, changes)
		if err != nil {
			return nil, err
		}
		fixed = c.Check(ctx, c.Follow(ctx, workflows))
	}
	var kept, undone []source.Change
	for _, name := range slices.Sorted(maps.Keys(total)) {
		if change := total[name]; change.Parses() {
			kept = append(kept, change)
		} else {
			undone = append(undone, source.Change{File: change.File, Saved: change.File.Saved})
		}
	}
	if len(undone) > 0 {
		workflows, err := c.Replan(fixed.Workflows, undone)
		if err != nil {
			return nil, err
		}
		fixed = c.Check(ctx, workflows)
	}
	after := *fixed
	after.Fixes = kept
	return &after, nil
}

// Replan returns the workflows as they would be after some changes. Only those
// of a repository that changes are planned again.
func (c *Checker) Replan(workflows []*plan.Workflow, changes []source.Change) ([]*plan.Workflow, error) {
	var replanned []*plan.Workflow
	done := map[*repo.Repo]bool{}
	for _, w := range workflows {
		contents := map[string]string{}
		for _, change := range changes {
			if w.Repo.Name(change.File.Path) == change.File.Name {
				contents[change.File.Path] = change.Saved
			}
		}
		switch {
		case len(contents) == 0:
			replanned = append(replanned, w)
		case !done[w.Repo]:
			done[w.Repo] = true
			edited := w.Repo.With(contents)
			edited.Workflows = pathsIn(w.Repo, workflows)
			leftOut := func(name string) bool { return !slices.Contains(edited.Workflows, name) }
			edited.Whole = edited.Whole && !slices.ContainsFunc(w.Repo.Workflows, leftOut)
			own, err := c.Plan([]*repo.Repo{edited})
			if err != nil {
				return nil, err
			}
			replanned = append(replanned, own...)
		}
	}
	return replanned, nil
}

func pathsIn(r *repo.Repo, workflows []*plan.Workflow) (paths []string) {
	for _, w := range workflows {
		if w.Repo == r {
			paths = append(paths, w.File.Path)
		}
	}
	return paths
}
