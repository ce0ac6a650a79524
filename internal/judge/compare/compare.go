// Package compare tells what changed between two revisions' plans and findings.
package compare

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/expand/plan"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
)

// MarkOld marks the findings that the earlier revision has too. They are matched
// by rule and value, so moving a line or renaming a file makes nothing new, but
// one more of the same is.
func MarkOld(findings, earlier []*rule.Finding) {
	type key struct {
		rule             *rule.Rule
		value, file, job string
	}
	// The closest matches are paired first, so the new one is the right one.
	keys := []func(*rule.Finding) key{
		func(f *rule.Finding) key { return key{f.Rule, f.Value, f.Span.File.Name, f.Job} },
		func(f *rule.Finding) key { return key{f.Rule, f.Value, f.Span.File.Name, ""} },
		func(f *rule.Finding) key { return key{f.Rule, f.Value, "", ""} },
	}
	for _, keyOf := range keys {
		unmatched := map[key][]*rule.Finding{}
		for _, f := range findings {
			if !f.Old {
				unmatched[keyOf(f)] = append(unmatched[keyOf(f)], f)
			}
		}
		earlier = slices.DeleteFunc(slices.Clone(earlier), func(old *rule.Finding) bool {
			same := unmatched[keyOf(old)]
			// A change that makes a fault worse is to blame for it.
			matched := len(same) > 0 && same[0].Severity <= old.Severity
			if matched {
				same[0].Old, unmatched[keyOf(old)] = true, same[1:]
			}
			return matched
		})
	}
}

// Change is how one matrix differs.
type Change struct {
	File, Job                  string
	AddedJobs, RemovedJobs     []string
	AddedValues, RemovedValues []Value
}

// Value is one value of one key.
type Value struct{ Key, Text string }

type matrixID struct{ file, job string }

// Matrices lists the matrices whose jobs or values differ, as GitHub runs them.
func Matrices(workflows, earlier []*plan.Workflow) []Change {
	var order []matrixID
	index := func(workflows []*plan.Workflow) map[matrixID]*plan.Job {
		jobs := map[matrixID]*plan.Job{}
		for _, w := range workflows {
			for _, job := range w.Jobs {
				if id := (matrixID{w.File.Name, job.ID}); job.Matrix != nil {
					jobs[id], order = job, append(order, id)
				}
			}
		}
		return jobs
	}
	now, before := index(workflows), index(earlier)
	changes := []Change{}
	seen := map[matrixID]bool{}
	for _, id := range order {
		if seen[id] {
			continue
		}
		seen[id] = true
		newNames, newValues := contents(now[id])
		oldNames, oldValues := contents(before[id])
		c := Change{id.file, id.job, without(newNames, oldNames), without(oldNames, newNames), without(newValues, oldValues), without(oldValues, newValues)}
		if len(c.AddedJobs)+len(c.RemovedJobs)+len(c.AddedValues)+len(c.RemovedValues) > 0 {
			changes = append(changes, c)
		}
	}
	return changes
}

func contents(job *plan.Job) (names []string, values []Value) {
	if job == nil {
		return nil, nil
	}
	seen := map[Value]bool{}
	for _, leg := range job.Actual {
		names = append(names, leg.Name)
		for _, field := range leg.Matrix.Fields {
			if v := (Value{field.Key, value.Show(field.Value)}); !seen[v] {
				seen[v], values = true, append(values, v)
			}
		}
	}
	return names, values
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
