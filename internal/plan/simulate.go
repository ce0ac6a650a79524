package plan

import (
	"iter"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
	simulation "github.com/matrixvet/matrixvet/internal/simulate/job"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// ration is what a leg may spend once its job, or the workflow, has used up its work.
const ration = 10_000

// simulate follows one leg, and keeps its outcome and facts.
func (p *planner) simulate(leg *Leg) {
	most := limit.JobWork.Max
	if p.heavy[leg.Job.Node] {
		most = ration
	} else {
		p.work.TopUp(ration)
	}
	p.work.Portion(limit.JobWork, most, func(budget *limit.Budget) {
		leg.Facts = p.observers.Job(p.observation, func(observe func(world.Event)) {
			leg.Outcome = p.Run(leg.Job.Job, leg.Contexts, budget, observe)
		})
		p.heavy[leg.Job.Node] = p.heavy[leg.Job.Node] || budget.Left() < 0
	})
	for _, gap := range leg.Gaps {
		if gap.Reason == world.PastLimit {
			p.exceeded(gap.Limit, gap.At)
		}
	}
}

// Replay simulates a leg again, and tells observe, which may be nil, of its events.
// results assumes how the jobs that it needs end, by their ids: "success", "failure",
// "cancelled" or "skipped". A needed job that it leaves out succeeds, and with nil
// nothing is assumed. It is not safe for concurrent use on one workflow.
func (w *Workflow) Replay(leg *Leg, results map[string]string, observe func(world.Event)) (outcome simulation.Outcome) {
	contexts := leg.Contexts
	if results != nil {
		contexts.Needs, contexts.Status = assume(leg, results)
	}
	simulator := *w.simulator
	engine := *simulator.Engine
	engine.Budget, engine.Exceeded, simulator.Engine = limit.NewBudget(limit.Evaluation), nil, &engine
	w.replays.Portion(limit.JobWork, limit.JobWork.Max, func(budget *limit.Budget) {
		outcome = simulator.Run(leg.Job.Job, contexts, budget, observe)
	})
	return outcome
}

// Afresh returns the same plan with a full budget of its own for Replay.
func (w *Workflow) Afresh() *Workflow {
	fresh := *w
	fresh.replays = limit.NewBudget(limit.Work)
	return &fresh
}

// assume returns the needs context and the job's status for some results.
func assume(leg *Leg, results map[string]string) (needs value.Value, status string) {
	needs, status = value.OfFields(), "success"
	byWeight := []string{"success", "skipped", "cancelled", "failure"}
	// failure() is true after the failure of any earlier job, not only of one that is needed by name.
	for _, result := range results {
		if slices.Index(byWeight, result) > slices.Index(byWeight, status) {
			status = result
		}
	}
	for _, needed := range leg.Job.needs {
		result, outputs := "success", value.OfFields()
		for id, assumed := range results {
			if strings.EqualFold(id, needed.ID) {
				result = assumed
			}
		}
		if needed.Node.Get("outputs") != nil || needed.Node.Get("uses") != nil {
			outputs = value.Open(value.UnknownKey)
		}
		needs.Fields = append(needs.Fields, value.Field{Key: needed.ID, Value: value.OfFields(
			value.Field{Key: "result", Value: value.OfString(result)}, value.Field{Key: "outputs", Value: outputs},
		)})
	}
	return needs, status
}

// before yields the legs that end before a job starts.
func (p *planner) before(job *Job) iter.Seq[*Leg] {
	return func(yield func(*Leg) bool) {
		var queue []*Job
		for own := job; ; own = own.Caller.Job {
			if queue = append(queue, own.needs...); own.Caller == nil {
				break
			}
		}
		for seen := map[*Job]bool{}; len(queue) > 0; queue = queue[1:] {
			needed := queue[0]
			if seen[needed] || !p.Engine.Spend(1+len(needed.Legs), job.Key.Span) {
				continue
			}
			seen[needed], queue = true, append(queue, needed.needs...)
			for _, root := range needed.Legs {
				if !root.walk(yield) {
					return
				}
			}
		}
	}
}

// artifactsBefore lists what the jobs before a job upload.
func (p *planner) artifactsBefore(job *Job) (artifacts []world.Artifact) {
	for leg := range p.before(job) {
		if artifacts = append(artifacts, leg.Artifacts...); leg.Job.Node.Get("uses") != nil && leg.Called == nil && !leg.Skipped {
			artifacts = append(artifacts, world.Artifact{Name: value.Hole, Files: []string{value.Hole}})
		}
	}
	return artifacts
}
