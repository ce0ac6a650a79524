package work

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

func (o *Observer) startJob(e *world.JobStarted) {
	o.job, o.target = e, targetOf(e)
	for _, given := range []value.Value{e.Inputs, e.Matrix} {
		given.Leaves(func(v value.Value) {
			if key := v.Text.Key(); key != "" {
				o.values[strings.ToLower(key)] += v.Text.String() + "\n"
			}
		})
	}
	for _, label := range e.Labels {
		o.digest.addText(label, o.valueOf)
	}
	for _, r := range o.library.reads.Get(e.Job.Node, func() []read { return readsOfJob(e.Job.Node) }) {
		o.take(r, nil, true)
	}
	o.noteConditions(e.Job.Steps, nil)
}

func (o *Observer) readsOf(step *workflow.Step) []read {
	return o.library.reads.Get(step.Node, func() []read { return readsOfStep(step.Node) })
}

// noteConditions records what the conditions of some steps read. A step that is skipped has no event.
func (o *Observer) noteConditions(steps []*workflow.Step, caller *world.Step) {
	for _, step := range steps {
		for _, r := range o.readsOf(step) {
			if r.place == condition {
				o.take(r, caller, false)
			}
		}
	}
}

func (o *Observer) startStep(e *world.StepStarted) {
	undecided := e.Step.Condition.Len() > 0
	if key := e.Step.Condition.Key(); key != "" {
		o.digest.add(o.valueOf(key))
	}
	for _, r := range o.readsOf(e.Step.Step) {
		o.take(r, e.Step.Caller, undecided)
	}
	clear(o.traced)
	o.missLeftovers(e)
}

// objectUse is one way of reading a whole object or list.
type objectUse struct {
	object        *value.Collection
	place         place
	tested, mixed bool
}

// take records a read of the job, or of a step of the composite action that caller uses.
// undecided means that a condition which it stands in may have no known answer.
func (o *Observer) take(r read, caller *world.Step, undecided bool) {
	context := o.job.Matrix
	if r.context == "inputs" {
		context = o.job.Inputs
		if caller != nil {
			context = o.inputs[caller]
		}
	}
	taken := r.in(context)
	if taken.Collection != nil {
		// A large object may be read many times, and says the same each time.
		use := objectUse{taken.Collection, r.place, r.tested, r.mixed && (undecided || r.place != condition)}
		if o.objects[use] && r.place != script {
			return
		}
		o.objects[use] = true
	}
	taken.Leaves(func(v value.Value) {
		where := Stop{At: r.at, Slot: r.slot, Flow: Choice}
		switch {
		case r.place == label:
			where.Flow = Label
			o.arrive(v.Text, where)
		case r.place == condition:
			if undecided && r.mixed {
				o.digest.addText(v.Text, o.valueOf)
			}
			o.arrive(v.Text, where)
		case r.tested:
			if r.mixed || r.place == unfollowed {
				o.digest.addText(v.Text, o.valueOf)
			}
			o.arrive(v.Text, where)
		case r.place == unfollowed || r.mixed:
			o.work(v.Text, where)
		case r.place == script && v.Text.Key() != "":
			o.untraced = append(o.untraced, scriptRead{v.Text, r.at})
		}
	})
}

// endStep counts as work what the step's script reads and no event has shown.
func (o *Observer) endStep() {
	for _, r := range o.untraced {
		if !o.traced[r.text.Key()] {
			o.work(r.text, Stop{At: r.at, Slot: "run"})
		}
	}
	o.leftovers = append(o.leftovers, o.unused...)
	o.untraced, o.unused = nil, nil
}
