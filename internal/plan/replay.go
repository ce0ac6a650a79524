package plan

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
	simulation "github.com/matrixvet/matrixvet/internal/simulate/job"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Results assume how earlier jobs end: "success", "failure", "cancelled" or "skipped", or ""
// for any of these. A job that is left out succeeds.
type Results map[*Job]string

// Replay simulates a leg again, and tells observe, which may be nil, of its events. With nil
// results nothing is assumed. It is not safe for concurrent use on one workflow.
func (w *Workflow) Replay(leg *Leg, results Results, observe func(world.Event)) (outcome simulation.Outcome) {
	contexts := leg.Contexts
	if results != nil {
		contexts.Needs, contexts.Status = results.needsOf(leg.Job), results.status()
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

// status returns the gravest result. failure() is true after the failure of any job on the
// chain of needs, and not only of one that is needed by name.
func (results Results) status() string {
	byWeight := []string{"success", "skipped", "cancelled", "failure"}
	gravest := 0
	for _, result := range results {
		gravest = max(gravest, slices.Index(byWeight, result))
	}
	return byWeight[gravest]
}

// needsOf returns a job's needs context.
func (results Results) needsOf(job *Job) value.Value {
	needs := value.OfFields()
	for _, needed := range job.Needed {
		result, outputs := value.OfString("success"), value.OfFields()
		if assumed, given := results[needed]; given && assumed == "" {
			result = value.OfText(value.UnknownText())
		} else if given {
			result = value.OfString(assumed)
		}
		if needed.Node.Get("outputs") != nil || needed.Node.Get("uses") != nil {
			outputs = value.Open(value.UnknownKey)
		}
		entry := value.OfFields(value.Field{Key: "result", Value: result}, value.Field{Key: "outputs", Value: outputs})
		needs.Fields = append(needs.Fields, value.Field{Key: needed.ID, Value: entry})
	}
	return needs
}
