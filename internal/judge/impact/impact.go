// Package impact tells what else an edit would change, by comparing the jobs of the
// edited workflows with those of the original ones.
package impact

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/judge/compare"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
)

// Purpose is what some edits are for.
type Purpose uint8

const (
	// Move puts one version in another's place. Nothing else may change.
	Move Purpose = iota
	// Repair makes a value what its author meant. The steps that wait for that value may
	// start or stop, but nothing may be lost that rests on the value as it is now.
	Repair
)

// Of returns a clause that says what else the edits change, or "" if nothing.
// The two lists hold the same workflows, before and after the edits.
func Of(purpose Purpose, edits []source.Edit, before, after []*plan.Workflow) string {
	var written []string
	for _, e := range edits {
		written = append(written, e.Span.Text(), e.New)
	}
	for i, w := range before {
		switch edited := after[i]; {
		case w.Err != nil:
		case edited.Err != nil:
			return edited.File.Name + " would no longer parse"
		default:
			t := trial{purpose: purpose, edits: edits, before: w.Afresh(), after: edited.Afresh(), mask: newMask(written)}
			if effect := t.jobs(w.Jobs, edited.Jobs); effect != "" {
				return effect
			}
		}
	}
	return ""
}

// trial compares one workflow with its edited self.
type trial struct {
	purpose       Purpose
	edits         []source.Edit
	before, after *plan.Workflow
	mask          *strings.Replacer
	// faulty and repaired hold the old and new values of the job that is being compared, and of those that call it.
	faulty, repaired []string
	// reachedCaller means that the edits reach the job which calls this one.
	reachedCaller bool
}

func (t trial) jobs(jobs, edited []*plan.Job) string {
	if len(jobs) != len(edited) {
		return "the workflow would have other jobs"
	}
	for i, job := range jobs {
		if n := len(edited[i].Legs); n != len(job.Legs) {
			// A mended value may at last meet its include or exclude entry.
			if t.purpose == Repair {
				continue
			}
			return fmt.Sprintf("the number of %s jobs would change from %d to %d", job.ID, len(job.Legs), n)
		}
		for j, leg := range job.Legs {
			if effect := t.leg(leg, edited[i].Legs[j]); effect != "" {
				return effect
			}
		}
	}
	return ""
}

func (t trial) leg(leg, edited *plan.Leg) string {
	var effect string
	if t.purpose == Move {
		effect = t.move(leg, edited)
	} else {
		effect = t.repair(leg, edited)
	}
	if effect == "" {
		return t.jobs(leg.Called, edited.Called)
	}
	return "the job " + cmp.Or(leg.Name, leg.Job.ID) + " " + effect
}

// move and repair return what follows "the job NAME", or "".
func (t *trial) move(leg, edited *plan.Leg) string {
	values, newValues := compare.Values(leg.Matrix), compare.Values(edited.Matrix)
	for _, v := range slices.Concat(values, newValues) {
		if t.mask.Replace(textOf(values, v.Key)) != t.mask.Replace(textOf(newValues, v.Key)) {
			return "would get another value for matrix." + v.Key
		}
	}
	switch {
	case edited.Skipped && !leg.Skipped:
		return "would no longer run"
	case leg.Skipped && !edited.Skipped:
		return "would start to run"
	case leg.Conditional != edited.Conditional:
		return "would run on other occasions"
	case !t.reaches(leg, edited):
		return ""
	}
	t.reachedCaller = true
	return anyDifference(behaviourOf(t.before, leg, t.mask), behaviourOf(t.after, edited, t.mask))
}

// reaches reports whether anything that a job reads may differ. Other jobs need not be simulated again.
func (t *trial) reaches(leg, edited *plan.Leg) bool {
	job := leg.Job
	if !slices.Equal(compare.Values(leg.Matrix), compare.Values(edited.Matrix)) || t.reachedCaller {
		return true
	}
	return slices.ContainsFunc(t.edits, func(e source.Edit) bool {
		// Other jobs hand on values through their outputs and artifacts.
		text := job.Node.Span.Text()
		if job.Needs != nil && (len(leg.Earlier) > 0 || strings.Contains(text, "needs.") || strings.Contains(text, "(needs")) {
			return true
		}
		if e.Span.File == job.Node.Span.File {
			// An anchor may take the value into any other job.
			inMatrix := slices.ContainsFunc(job.Workflow.Jobs, func(j *workflow.Job) bool {
				return j.Matrix.Value != nil && j.Matrix.Value.Span.Contains(e.Span)
			})
			return !inMatrix || anchor().MatchString(e.Span.File.Text)
		}
		isEdited := func(action *source.Node) bool { return action.Span.File == e.Span.File }
		return slices.Contains(leg.Opened, e.Span.File) || slices.ContainsFunc(leg.Composites, isEdited)
	})
}

var anchor = regex.Lazy(`(?:[:\-,]\s+|\[\s*)&\w`)

func (t *trial) repair(leg, edited *plan.Leg) string {
	newValues := compare.Values(edited.Matrix)
	for _, v := range compare.Values(leg.Matrix) {
		if next := textOf(newValues, v.Key); next != v.Text {
			if testsFor(leg.Job, v) {
				return "tests for " + v.Text
			}
			t.faulty, t.repaired = append(slices.Clip(t.faulty), v.Text), append(slices.Clip(t.repaired), next)
		}
	}
	if t.repaired == nil {
		return ""
	}
	mask := newMask(slices.Concat(t.faulty, t.repaired))
	return anyLoss(behaviourOf(t.before, leg, mask), behaviourOf(t.after, edited, mask), t.repaired)
}

func textOf(values []compare.Value, key string) string {
	if i := slices.IndexFunc(values, func(v compare.Value) bool { return v.Key == key }); i >= 0 {
		return values[i].Text
	}
	return ""
}

// testsFor reports whether an expression compares a key with a value as it is before its repair.
func testsFor(job *plan.Job, v compare.Value) bool {
	return slices.ContainsFunc(job.Reads(), func(r plan.Read) bool {
		return r.Read.Parent != nil && r.Touches(v.Key) && strings.Contains(r.Read.Parent.Source(), "'"+v.Text+"'")
	})
}

// newMask returns what makes an old value and its new one look alike, in the
// spellings that scripts commonly give them.
func newMask(values []string) *strings.Replacer {
	var spellings []string
	for _, text := range values {
		text = strings.TrimPrefix(strings.Trim(text, `'"`), "v")
		for _, dot := range []string{".", "-", "_", ""} {
			if spelt := strings.ReplaceAll(text, ".", dot); spelt != "" {
				spellings = append(spellings, spelt, "v"+spelt)
			}
		}
	}
	slices.SortFunc(spellings, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	var pairs []string
	for _, spelt := range slices.Compact(spellings) {
		pairs = append(pairs, spelt, "\x01")
	}
	return strings.NewReplacer(pairs...)
}
