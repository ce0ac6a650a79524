// Package compare tells what changed between two revisions' jobs and findings.
package compare

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/plan"
)

// Comparison is what a change does to the jobs that run.
type Comparison struct {
	// Dropped lists what no job tests any more.
	Dropped []Dropped
	// Changes lists the matrices that differ.
	Changes []Change
	// AddedChecks and RemovedChecks are names of status checks.
	AddedChecks, RemovedChecks []string
	// NotCompared says, in a clause each, where the jobs are not known.
	NotCompared []string
	// JobsBefore and JobsNow count the jobs of all matrices.
	JobsBefore, JobsNow int
}

// Workflows compares the jobs of two revisions, as GitHub runs them. Given
// the ids of some jobs, it speaks of those alone.
func Workflows(now, earlier []*plan.Workflow, only ...string) *Comparison {
	c := &Comparison{}
	now, earlier = c.readable(now, earlier)
	budget := limit.NewBudget(limit.Pairing)
	newJobs, oldJobs := groupsOf(now), groupsOf(earlier)
	var examined []*group
	for _, p := range pairGroups(newJobs, oldJobs, budget) {
		if len(only) > 0 && !slices.ContainsFunc(only, p.now.hasID) && !slices.ContainsFunc(only, p.old.hasID) {
			continue
		}
		c.JobsNow, c.JobsBefore = c.JobsNow+len(p.now.all()), c.JobsBefore+len(p.old.all())
		if p.now.unknown() && !p.same() {
			c.NotCompared = append(c.NotCompared, p.now.file+": "+p.now.id+" has jobs that are not known before it runs")
		} else if p.old != nil {
			examined = append(examined, p.old)
		}
		if change := p.change(budget); !change.empty() {
			c.Changes = append(c.Changes, change)
		}
	}
	if budget.Left() < 0 {
		c.NotCompared = append(c.NotCompared, "some changed jobs are counted as added and removed: the work is "+limit.Pairing.Error())
	}
	c.compareChecks(now, earlier, only)
	c.Dropped = dropped(newJobs, oldJobs, examined)
	findMentions(c.Dropped, now)
	return c
}

// readable leaves out the files that no longer parse, since what they run is not known.
func (c *Comparison) readable(now, earlier []*plan.Workflow) (_, _ []*plan.Workflow) {
	broken := map[string]bool{}
	for _, w := range now {
		if w.Err != nil {
			broken[w.File.Name] = true
			c.NotCompared = append(c.NotCompared, w.File.Name+" could not be parsed")
		}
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
