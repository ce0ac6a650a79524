package compare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
)

// pair is a matrix in both revisions. One side is nil where it is new or gone.
type pair struct{ now, old *group }

// pairGroups finds each matrix's earlier self: by its file and id, and else by what it runs.
func pairGroups(now, earlier []*group, budget *limit.Budget) []pair {
	type place struct{ file, id string }
	byPlace, partner, taken := map[place]*group{}, map[*group]*group{}, map[*group]bool{}
	for _, old := range earlier {
		byPlace[place{old.file, old.id}] = old
	}
	var moved []*group
	for _, g := range now {
		if old := byPlace[place{g.file, g.id}]; old != nil {
			partner[g], taken[old] = old, true
		} else {
			moved = append(moved, g)
		}
	}
	gone := slices.DeleteFunc(slices.Clone(earlier), func(g *group) bool { return taken[g] })
	traits := map[*group][]string{}
	for _, g := range slices.Concat(moved, gone) {
		traits[g] = g.traits()
	}
	for g, old := range closest(moved, gone, budget, func(g, old *group) (int, bool) {
		budget.Spend(len(traits[g]) + len(traits[old]))
		return groupDistance(g, old, traits[g], traits[old])
	}) {
		partner[g], taken[old] = old, true
	}
	var pairs []pair
	for _, g := range now {
		pairs = append(pairs, pair{g, partner[g]})
	}
	for _, old := range earlier {
		if !taken[old] {
			pairs = append(pairs, pair{old: old})
		}
	}
	return pairs
}

// traits are the values and steps by which a matrix is known again under another name.
func (g *group) traits() (traits []string) {
	for _, r := range g.runs {
		for _, v := range r.values {
			traits = append(traits, v.Text)
		}
	}
	for _, step := range g.job.Steps {
		action, _ := step.Action()
		traits = append(traits, action+step.Run.String())
	}
	return distinct(traits)
}

// groupDistance is the percentage of traits that differ, less something for each name that is kept.
func groupDistance(g, old *group, traits, oldTraits []string) (distance int, near bool) {
	differing := len(without(traits, oldTraits)) + len(without(oldTraits, traits))
	distance = 100 * differing / max(1, len(traits)+len(oldTraits))
	if g.id == old.id {
		distance -= 30
	}
	if g.file == old.file {
		distance -= 10
	}
	return distance, distance <= 30
}

// closest pairs items with earlier ones, the nearest first, and ties in file order.
func closest[T comparable](now, earlier []T, budget *limit.Budget, measure func(now, old T) (distance int, near bool)) map[T]T {
	type candidate struct {
		now, old T
		distance int
	}
	var candidates []candidate
	for _, item := range now {
		for _, old := range earlier {
			if !budget.Spend(1) {
				break
			}
			if distance, near := measure(item, old); near {
				candidates = append(candidates, candidate{item, old, distance})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.distance, b.distance) })
	partner, taken := map[T]T{}, map[T]bool{}
	for _, c := range candidates {
		if !taken[c.now] && !taken[c.old] {
			partner[c.now], taken[c.now], taken[c.old] = c.old, true, true
		}
	}
	return partner
}

// pairRuns gives each earlier job its successor: one that runs the same, or else nearly so.
func (p pair) pairRuns(budget *limit.Budget) {
	bySignature, taken := map[string][]*run{}, map[*run]bool{}
	for _, r := range p.now.all() {
		signature := r.signature()
		bySignature[signature] = append(bySignature[signature], r)
	}
	var left []*run
	for _, old := range p.old.all() {
		signature := old.signature()
		if same := bySignature[signature]; len(same) > 0 {
			old.successor, taken[same[0]], bySignature[signature] = same[0], true, same[1:]
		} else {
			left = append(left, old)
		}
	}
	fresh := slices.DeleteFunc(slices.Clone(p.now.all()), func(r *run) bool { return taken[r] })
	for r, old := range closest(fresh, left, budget, func(r, old *run) (int, bool) {
		if !budget.Spend(len(r.values) * len(old.values)) {
			return 0, false
		}
		return runDistance(r, old)
	}) {
		old.successor = r
	}
}

// runDistance prefers a job that keeps its name, its system and its minor versions.
func runDistance(r, old *run) (distance int, near bool) {
	replaced := 0
	for _, e := range differences(r, old) {
		distance++
		picksRunner := e.Key == runnerKey || r.isLabel(Value{e.Key, e.To})
		if e.From != "" && e.To != "" && !picksRunner && !identityOf(e.To).covers(identityOf(e.From)) {
			distance, replaced = distance+2, replaced+1
		}
	}
	if !slices.Equal(r.systems(), old.systems()) {
		distance, replaced = distance+2, replaced+1
	}
	if r.Name == old.Name {
		return distance, true
	}
	return distance + 3, replaced <= max(1, len(old.values)/3)
}

const runnerKey = "runs-on"

// differences lists the values in which a job differs from its earlier self.
func differences(r, old *run) (edits []Edit) {
	for _, v := range r.values {
		if text, _ := old.get(v.Key); text != v.Text {
			edits = append(edits, Edit{Key: v.Key, From: text, To: v.Text})
		}
	}
	for _, v := range old.values {
		if _, kept := r.get(v.Key); !kept && v.Text != "" {
			edits = append(edits, Edit{Key: v.Key, From: v.Text})
		}
	}
	from, to := Runner(old.Leg), Runner(r.Leg)
	explains := func(e Edit) bool { return e.From != "" && e.To != "" && r.isLabel(Value{e.Key, e.To}) }
	if !strings.EqualFold(from, to) && !slices.ContainsFunc(edits, explains) {
		edits = append(edits, Edit{Key: runnerKey, From: from, To: to})
	}
	return edits
}
