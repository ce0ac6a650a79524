package requirement

import (
	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/simulate/job"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// allsGreen is the action that is made for summary jobs.
const allsGreen = "re-actors/alls-green"

// inspectors are the programs with which a summary job takes results apart.
const inspectors world.Names = "echo printf test [ jq grep tr cut sort wc head tail sed awk"

// replay says how a job of one leg ends after some results, and whether it then does work of its own.
func replay(w *plan.Workflow, j *plan.Job, results plan.Results) (outcome job.Outcome, works bool) {
	outcome = w.Replay(j.Legs[0], results, func(event world.Event) { works = works || isWork(event) })
	return outcome, works
}

func isWork(event world.Event) bool {
	switch e := event.(type) {
	case *world.Command:
		return !knowledge.IsIdleProgram(e.Name()) && !inspectors.Has(e.Name())
	case *world.ActionUsed:
		return !knowledge.IsPreludeAction(e.Name) && e.Name != allsGreen && e.Knowledge != world.Followed
	case *world.NotFollowed:
		return e.Reason != world.Unreached && e.Reason != world.Remote
	}
	return false
}
