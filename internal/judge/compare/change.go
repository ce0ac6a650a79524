package compare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
)

// Change is how one matrix differs.
type Change struct {
	File, Job string
	// OldFile and OldJob are set where the matrix has moved, or has another id.
	OldFile, OldJob string
	// New and Gone mean that only one revision has the matrix.
	New, Gone bool
	// Started and Stopped name the jobs that have no counterpart in the other revision.
	Started, Stopped []string
	// Edits are the values that differ in the other jobs, and Edited counts those jobs.
	Edits  []Edit
	Edited int
	// RenamedKeys lists the keys that hold the same values under a new name.
	RenamedKeys []Rename
	// AddedJobs and RemovedJobs go by name alone, so a job whose name changes is in both.
	AddedJobs, RemovedJobs     []string
	AddedValues, RemovedValues []Value
}

// Edit is one value that changes, in some jobs. From or To is "" where the key is not set.
type Edit struct {
	Key, From, To string
	// Jobs holds their present names.
	Jobs []string
}

// Rename is a key's old name and its new one.
type Rename struct{ From, To string }

func (c Change) empty() bool {
	jobs := len(c.Started) + len(c.Stopped) + c.Edited + len(c.AddedJobs) + len(c.RemovedJobs)
	values := len(c.RenamedKeys) + len(c.AddedValues) + len(c.RemovedValues)
	return c.OldFile+c.OldJob == "" && jobs+values == 0
}

func (p pair) change(budget *limit.Budget) Change {
	shown := cmp.Or(p.now, p.old)
	c := Change{File: shown.file, Job: shown.id, New: p.old == nil, Gone: p.now == nil}
	if p.old != nil && p.old.file != c.File {
		c.OldFile = p.old.file
	}
	if p.old != nil && p.old.id != c.Job {
		c.OldJob = p.old.id
	}
	names, values := p.now.contents()
	oldNames, oldValues := p.old.contents()
	c.AddedJobs, c.RemovedJobs = without(names, oldNames), without(oldNames, names)
	c.AddedValues, c.RemovedValues = without(values, oldValues), without(oldValues, values)
	c.RenamedKeys = p.followKeys(budget)
	p.pairRuns(budget)
	c.addRuns(p)
	return c
}

func (c *Change) addRuns(p pair) {
	index, continued := map[[3]string]int{}, map[*run]bool{}
	for _, old := range p.old.all() {
		if old.successor == nil {
			// A matrix that is computed at run time may still have the job.
			if !p.now.unknown() && !p.old.standsIn(old) {
				c.Stopped = append(c.Stopped, old.Name)
			}
			continue
		}
		continued[old.successor] = true
		edits := differences(old.successor, old)
		c.Edited += min(1, len(edits))
		for _, e := range edits {
			key := [3]string{e.Key, e.From, e.To}
			if _, seen := index[key]; !seen {
				index[key], c.Edits = len(c.Edits), append(c.Edits, e)
			}
			c.Edits[index[key]].Jobs = append(c.Edits[index[key]].Jobs, old.successor.Name)
		}
	}
	for _, r := range p.now.all() {
		if !continued[r] && !p.now.standsIn(r) {
			c.Started = append(c.Started, r.Name)
		}
	}
}

func (g *group) contents() (names []string, values []Value) {
	for _, r := range g.all() {
		names = append(names, r.Name)
		for _, field := range r.Matrix.Fields {
			values = append(values, Value{field.Key, value.Show(field.Value)})
		}
	}
	return names, distinct(values)
}

// columns returns the group's keys in lower case, and the distinct values of each.
func (g *group) columns() (keys []string, texts map[string][]string) {
	texts = map[string][]string{}
	for _, r := range g.all() {
		for _, v := range r.values {
			key := strings.ToLower(v.Key)
			keys, texts[key] = append(keys, key), append(texts[key], v.Text)
		}
	}
	for key := range texts {
		texts[key] = distinct(texts[key])
	}
	return distinct(keys), texts
}

// followKeys finds the keys that were renamed, and gives the earlier jobs the new names.
func (p pair) followKeys(budget *limit.Budget) (renames []Rename) {
	keys, texts := p.now.columns()
	oldKeys, oldTexts := p.old.columns()
	added := without(keys, oldKeys)
	formerly := closest(added, without(oldKeys, keys), budget, func(key, old string) (int, bool) {
		budget.Spend(len(texts[key]) + len(oldTexts[old]))
		lost := len(without(oldTexts[old], texts[key]))
		return lost, 2*lost <= len(oldTexts[old])
	})
	for _, key := range added {
		if formerly[key] == "" {
			continue
		}
		renames = append(renames, Rename{formerly[key], key})
		for _, r := range p.old.runs {
			if i := slices.IndexFunc(r.values, func(v Value) bool { return strings.EqualFold(v.Key, formerly[key]) }); i >= 0 {
				r.values[i].Key = key
			}
		}
	}
	return renames
}
