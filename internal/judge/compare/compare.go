// Package compare tells what changed between two revisions' jobs and findings.
package compare

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/judge/config"
	"github.com/matrixvet/matrixvet/internal/judge/coverage"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/read/repo"
)

// Comparison is what a change does to the jobs that run.
type Comparison struct {
	// Dropped lists what no job tests any more, and Gained the versions that only now have a job.
	Dropped, Gained []Dropped
	// Grids shows each language that is tested differently.
	Grids []GridChange
	// Changes lists the matrices that differ.
	Changes []Change
	// AddedChecks and RemovedChecks are names of status checks. RequiredChecks are the removed ones that a branch requires.
	AddedChecks, RemovedChecks, RequiredChecks []string
	// NotCompared says, in a clause each, where it is not known what changes.
	NotCompared []string
	// JobsBefore and JobsNow count the jobs of all matrices.
	JobsBefore, JobsNow int
}

// Workflows compares two revisions: the tables of what they test, and their jobs as
// GitHub runs them. Given the ids of some jobs, it speaks of those alone.
func Workflows(now, earlier []*plan.Workflow, only ...string) *Comparison {
	c := &Comparison{}
	before, after := coverage.Of(earlier), coverage.Of(now)
	c.noteDoubts(before, after, only)
	now, earlier = readable(now, earlier)
	successors := c.compareJobs(now, earlier, only)
	c.compareChecks(now, earlier, after.Repos, only)

	lost := newDifference(before, after, only)
	lost.findPlatforms()
	lost.findVersions()
	lost.findValues(successors)
	gained := newDifference(after, before, only)
	gained.findPlatforms()
	gained.findVersions()
	c.Dropped, c.Gained, c.Grids = lost.sorted(), gained.sorted(), gridChanges(before, after, lost.found)
	for i := range c.Gained {
		c.Gained[i].Promises = nil
	}
	c.NotCompared = distinct(append(c.NotCompared, lost.unsure...))
	return c
}

// noteDoubts names each place that may have changed unseen.
func (c *Comparison) noteDoubts(before, now *coverage.Table, only []string) {
	var present, gone []coverage.Doubt
	for _, doubt := range now.Doubts {
		if isAmong(doubt.Job, only) && (doubt.Computed || !hasDoubt(before, doubt) || isNewlyIgnored(before, doubt)) {
			present = append(present, doubt)
		}
	}
	for _, doubt := range before.Doubts {
		// What GitHub rejects has tested nothing.
		ran := doubt.Kind != coverage.Unreadable && doubt.Kind != coverage.NotExpanded
		stays := slices.ContainsFunc(now.Doubts, func(other coverage.Doubt) bool { return other.Job == doubt.Job })
		if ran && isAmong(doubt.Job, only) && !stays && !hasDoubt(now, doubt) {
			gone = append(gone, doubt)
		}
	}
	c.NotCompared = coverage.Clauses(present)
	for _, clause := range coverage.Clauses(gone) {
		c.NotCompared = append(c.NotCompared, "before the change, "+clause)
	}
}

// isAmong holds for any job where no ids are given, and for a whole file, which may have any.
func isAmong(job coverage.JobID, ids []string) bool {
	return len(ids) == 0 || job.ID == "" || slices.ContainsFunc(ids, func(id string) bool { return strings.EqualFold(id, job.ID) })
}

// isNewlyIgnored is needed because the present config is applied to both revisions.
func isNewlyIgnored(before *coverage.Table, doubt coverage.Doubt) bool {
	return doubt.Kind == coverage.Unchecked && slices.ContainsFunc(before.Repos, func(r *repo.Repo) bool {
		if !r.Whole || r.Name(doubt.At.File.Path) != doubt.At.File.Name {
			return false
		}
		earlier, err := config.Load(r, nil)
		return err != nil || !earlier.IgnoresPath(doubt.At.File.Path)
	})
}

// compareJobs notes how each matrix differs, and returns the job that each earlier one became.
func (c *Comparison) compareJobs(now, earlier []*plan.Workflow, only []string) map[*plan.Leg]*run {
	budget := limit.NewBudget(limit.Pairing)
	successors := map[*plan.Leg]*run{}
	for _, p := range pairGroups(groupsOf(now), groupsOf(earlier), budget) {
		if len(only) > 0 && !slices.ContainsFunc(only, p.now.hasID) && !slices.ContainsFunc(only, p.old.hasID) {
			continue
		}
		c.JobsNow += len(p.now.all())
		c.JobsBefore += len(p.old.all())
		if change := p.change(budget); !change.empty() {
			c.Changes = append(c.Changes, change)
		}
		for _, old := range p.old.all() {
			successors[old.Leg] = old.successor
		}
	}
	if budget.Left() < 0 {
		c.NotCompared = append(c.NotCompared, "some changed jobs are counted as added and removed: the work is "+limit.Pairing.Error())
	}
	return successors
}

// readable leaves out the files that no longer parse, since what they run is not known.
func readable(now, earlier []*plan.Workflow) (_, _ []*plan.Workflow) {
	broken := map[string]bool{}
	for _, w := range now {
		broken[w.File.Name] = w.Err != nil
	}
	isBroken := func(w *plan.Workflow) bool { return broken[w.File.Name] }
	return slices.DeleteFunc(slices.Clone(now), isBroken), slices.DeleteFunc(slices.Clone(earlier), isBroken)
}

// Count returns how many jobs were added, removed and changed in all.
func (c *Comparison) Count() (added, removed, changed int) {
	for _, change := range c.Changes {
		added, removed, changed = added+len(change.Started), removed+len(change.Stopped), changed+change.Edited
	}
	return added, removed, changed
}

// without removes one item for each in others.
func without[T comparable](items, others []T) []T {
	counts := map[T]int{}
	for _, other := range others {
		counts[other]++
	}
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool {
		counts[item]--
		return counts[item] >= 0
	})
}

// distinct keeps the first of each item.
func distinct[T comparable](items []T) []T {
	seen := map[T]bool{}
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
}
