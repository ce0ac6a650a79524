package requirement

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Trial is how a gate ends when one matrix fails.
type Trial struct {
	Failing *plan.Job
	Ending  Ending
	// Direct means that the gate needs the matrix itself, and not only by way of other jobs.
	Direct bool
	// BehindSkip means that a job between the two is skipped by the failure.
	BehindSkip bool
}

// Ending is how a job ends.
type Ending uint8

// The endings. Unknown is that of a job which leaves it to a program that cannot be followed.
const (
	Unknown Ending = iota
	Skipped
	Passes
	Fails
)

// results spells each ending as the needs context does.
var results = map[Ending]string{Unknown: "", Skipped: "skipped", Passes: "success", Fails: "failure"}

// try lets each matrix fail in turn. It returns the first one that the budget does not cover.
func (r *repository) try(w *plan.Workflow, gates []*Gate) (untried *plan.Job) {
	budget := limit.NewBudget(limit.GateTrials)
	for _, failing := range w.Jobs {
		if !mustPass(failing) || r.partlyRequired[failing] {
			continue
		}
		f := failure{w, budget, map[*plan.Job]Ending{failing: Fails}, map[*plan.Job]bool{failing: true}}
		var trials []Trial
		for _, g := range gates {
			f.follow(g.Job)
			trials = append(trials, f.trial(g.Job, failing))
		}
		if !budget.Spend(len(gates)) {
			return failing
		}
		for i, g := range gates {
			if f.reached[g.Job] {
				g.Trials = append(g.Trials, trials[i])
			}
		}
	}
	return nil
}

// mustPass reports whether a job is a matrix that runs and is not allowed to fail.
func mustPass(job *plan.Job) bool {
	runs := len(job.Legs) > 0 && !job.Legs[0].Skipped
	return runs && hasMatrix(job) && job.Node.Get("continue-on-error").String() != "true"
}

// failure is one run of a workflow in which one job fails.
type failure struct {
	workflow *plan.Workflow
	budget   *limit.Budget
	// endings holds the failing job and those after it.
	endings map[*plan.Job]Ending
	// reached says of each job looked at whether it is one of those. The others are taken to succeed.
	reached map[*plan.Job]bool
}

// follow works out how a job ends, after the jobs that it needs. The failure holds for the
// whole chain of needs, however the jobs in between end.
func (f failure) follow(job *plan.Job) {
	if _, seen := f.reached[job]; seen {
		return
	}
	f.reached[job] = false
	for _, needed := range job.Needed {
		f.follow(needed)
		f.reached[job] = f.reached[job] || f.reached[needed]
	}
	if f.reached[job] {
		f.endings[job] = f.ending(job)
	}
}

func (f failure) ending(job *plan.Job) Ending {
	engine := expr.Engine{Cache: f.workflow.Templates}
	if engine.If(job.Node.Get("if"), afterFailure).Truth() == value.No {
		return Skipped
	}
	if !isSingle(job) || !f.budget.Spend(1) {
		return Unknown
	}
	assumed := plan.Results{}
	for earlier, ending := range f.endings {
		assumed[earlier] = results[ending]
	}
	outcome, works := replay(f.workflow, job, assumed)
	switch {
	case outcome.Skipped:
		return Skipped
	case outcome.Status == world.Failed:
		return Fails
	case !works && (outcome.Status == world.Succeeded || outcome.Status == world.Presumed && !newGate(job).Looks):
		return Passes
	}
	return Unknown
}

// afterFailure is the scope in which nothing is known but that an earlier job has failed.
func afterFailure(context string) value.Value {
	if context == expr.Status {
		return value.OfString("failure")
	}
	return value.Anything()
}

func (f failure) trial(gate, failing *plan.Job) Trial {
	return Trial{
		Failing: failing, Ending: f.endings[gate], Direct: slices.Contains(gate.Needed, failing),
		BehindSkip: slices.ContainsFunc(gate.Needed, func(needed *plan.Job) bool { return f.endings[needed] == Skipped }),
	}
}
