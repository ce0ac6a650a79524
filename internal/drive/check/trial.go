package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/ask/verify"
	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/judge/impact"
	"github.com/matrixvet/matrixvet/internal/judge/result"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/tell/fix"
)

// Trial is some workflows as they are, and as they would be after some edits.
type Trial struct {
	Before, After []*plan.Workflow
	edits         []source.Edit
}

// Try plans again those workflows that the fixes can reach.
func (c *Checker) Try(workflows []*plan.Workflow, fixes [][]source.Edit) (*Trial, error) {
	changes, _ := fix.Apply(fixes)
	t := &Trial{edits: slices.Concat(fixes...)}
	edited := map[*source.File]bool{}
	for _, change := range changes {
		edited[change.File] = true
	}
	others := len(edited)
	for _, w := range workflows {
		if edited[w.File] {
			others--
		}
		if reaches(w, edited) {
			t.Before = append(t.Before, w)
		}
	}
	// Any workflow may read a script or a Makefile.
	if others > 0 {
		t.Before = workflows
	}
	var err error
	t.After, err = c.Replan(t.Before, changes)
	return t, err
}

// reaches reports whether a workflow is one of some files, or calls one.
func reaches(w *plan.Workflow, files map[*source.File]bool) bool {
	for leg := range w.Legs() {
		if files[leg.Job.Workflow.File] {
			return true
		}
	}
	return files[w.File]
}

// Effect returns a clause that says what else the edits change in the jobs, or "".
func (t *Trial) Effect(purpose impact.Purpose) string {
	return impact.Of(purpose, t.edits, t.Before, t.After)
}

// NewFault returns a clause about a fault that only the edited workflows have, or "".
func (t *Trial) NewFault(before, after *result.Result) string {
	type kind struct {
		rule      *rule.Rule
		file, job string
	}
	known := map[kind]int{}
	for _, f := range before.Findings {
		if len(f.Fix) == 0 || !slices.Contains(t.edits, f.Fix[0]) {
			known[kind{f.Rule, f.Span.File.Name, f.Job}]++
		}
	}
	for _, f := range after.Findings {
		k := kind{f.Rule, f.Span.File.Name, f.Job}
		known[k]--
		if known[k] < 0 && f.Severity > rule.Notice {
			return fmt.Sprintf("it would cause a new finding (%s: %s)", f.Rule.ID, f.Message)
		}
	}
	return ""
}

// Sift tries some edits together, and if they have an effect, one more at a time.
// It returns what each would change, which is "" for those that are safe together.
func Sift[T any](items []T, effectOf func([]T) string) []string {
	effects := make([]string, len(items))
	if len(items) == 0 {
		return effects
	}
	effects[0] = effectOf(items)
	if effects[0] == "" || len(items) == 1 {
		return effects
	}
	var kept []T
	for i, item := range items {
		if i >= limit.Trials.Max {
			effects[i] = "trying it is " + limit.Trials.Error()
			continue
		}
		effects[i] = effectOf(append(slices.Clip(kept), item))
		if effects[i] == "" {
			kept = append(kept, item)
		}
	}
	return effects
}

// Vet takes from the findings each fix that would change more than it is meant to. It asks nothing outside.
func (c *Checker) Vet(r *result.Result) {
	// Only a rule that asks what is published puts one version in another's place.
	for _, moves := range []bool{false, true} {
		isOther := func(f *rule.Finding) bool { return len(f.Fix) == 0 || f.Rule.Online != moves }
		fixable := slices.DeleteFunc(slices.Clone(r.Findings), isOther)
		for i, effect := range Sift(fixable, func(some []*rule.Finding) string { return c.effectOf(r, some, moves) }) {
			if effect != "" {
				fixable[i].Fix, fixable[i].Withheld = nil, effect
			}
		}
	}
}

func (c *Checker) effectOf(r *result.Result, findings []*rule.Finding, moves bool) string {
	t, err := c.Try(r.Workflows, fixesOf(findings))
	switch {
	case err != nil:
		return "the edited workflow could not be read: " + err.Error()
	case !moves:
		return t.Effect(impact.Repair)
	}
	if effect := t.Effect(impact.Move); effect != "" {
		return effect
	}
	before, after := c.Judge(t.Before, r.Answers), c.Judge(t.After, r.Answers)
	if name := bystander(before, after); name != "" {
		return "the value also picks " + name + ", which is fine as it is"
	}
	return t.NewFault(before, after)
}

func fixesOf(findings []*rule.Finding) [][]source.Edit {
	fixes := make([][]source.Edit, len(findings))
	for i, f := range findings {
		fixes[i] = f.Fix
	}
	return fixes
}

// bystander names an image or tool version that exists, and that would change with one that is missing.
func bystander(before, after *result.Result) string {
	for _, image := range before.Images {
		if image.Status == verify.Found && !slices.Contains(after.Images, image) {
			return image.Ref
		}
	}
	for _, tool := range before.Tools {
		same := func(other result.Tool) bool { return other.Tool == tool.Tool && other.Asked == tool.Asked }
		// One entry serves several platforms, and moves for all of them.
		lacking := slices.ContainsFunc(before.Tools, func(other result.Tool) bool {
			return same(other) && other.Status == verify.Missing
		})
		if tool.Status == verify.Found && !lacking && !slices.ContainsFunc(after.Tools, same) {
			return strings.TrimSpace(tool.Tool + " " + tool.Asked)
		}
	}
	return ""
}
