package plan

import (
	"iter"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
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

// before yields the legs that end before a job starts.
func (p *planner) before(job *Job) iter.Seq[*Leg] {
	return func(yield func(*Leg) bool) {
		var queue []*Job
		for own := job; ; own = own.Caller.Job {
			queue = append(queue, own.Needed...)
			if own.Caller == nil {
				break
			}
		}
		for seen := map[*Job]bool{}; len(queue) > 0; queue = queue[1:] {
			needed := queue[0]
			if seen[needed] || !p.Engine.Spend(1+len(needed.Legs), job.Key.Span) {
				continue
			}
			seen[needed], queue = true, append(queue, needed.Needed...)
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
		artifacts = append(artifacts, leg.Artifacts...)
		if leg.Job.Node.Get("uses") != nil && leg.Called == nil && !leg.Skipped {
			artifacts = append(artifacts, world.Artifact{Name: value.Hole, Files: []string{value.Hole}})
		}
	}
	return artifacts
}
