package impact

import (
	"cmp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
)

// anyDifference returns a clause about the first thing that the edited job does otherwise, or "".
// The old and the new value count as alike.
func anyDifference(before, after *behaviour) string {
	if exceeded := cmp.Or(before.limit, after.limit); exceeded != nil {
		return "cannot be followed to its end: it goes " + exceeded.Error()
	}
	identity := func(a act) string { return before.mask.Replace(a.phrase + "\n" + a.detail) }
	difference := func(old, now []act) string {
		lost, gained := unmatched(old, now, identity), unmatched(now, old, identity)
		switch {
		case len(lost) > 0 && len(gained) > 0 && lost[0].phrase == gained[0].phrase:
			return "would " + gained[0].String() + " in another way"
		case len(gained) > 0 && (len(lost) == 0 || gained[0].detail != ""):
			return "would now " + gained[0].String()
		case len(lost) > 0:
			return "would no longer " + lost[0].String()
		}
		return ""
	}
	return cmp.Or(difference(before.steps, after.steps), lostFile(before, after, Move), difference(before.others, after.others))
}

// anyLoss returns a clause about a file, step or program that the job has only for its value
// as it is, or "". What stops because it names one of the repaired values was meant to stop.
func anyLoss(before, after *behaviour, repaired []string) string {
	if clause := lostFile(before, after, Repair); clause != "" || after.limit != nil {
		return clause
	}
	for _, a := range unmatched(slices.Concat(before.steps, before.others), slices.Concat(after.steps, after.others), func(a act) string {
		return before.mask.Replace(a.runs)
	}) {
		if a.runs != "" && !a.waitsFor(repaired) {
			return "would no longer " + a.String()
		}
	}
	return ""
}

// waitsFor reports whether one of some values is named by the act's script, its step, or a step that leads there.
func (a act) waitsFor(values []string) bool {
	var texts []string
	if a.at.File != nil && !source.IsYAMLName(a.at.File.Path) {
		texts = append(texts, a.at.File.Text)
	}
	for step := a.step; step != nil; step = step.Caller {
		texts = append(texts, step.Node.Span.Text())
	}
	all := strings.Join(texts, "\n")
	return slices.ContainsFunc(values, func(v string) bool { return strings.Contains(all, v) })
}

// unmatched returns the acts that remain once each of others has taken one like itself.
func unmatched(acts, others []act, identity func(act) string) []act {
	counts := map[string]int{}
	for _, other := range others {
		counts[identity(other)]++
	}
	return slices.DeleteFunc(slices.Clone(acts), func(a act) bool {
		key := identity(a)
		counts[key]--
		return counts[key] >= 0
	})
}
