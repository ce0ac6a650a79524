package rule

import (
	"fmt"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
)

var sharedConcurrency = &Rule{
	ID: "shared-concurrency", Severity: Warning,
	Summary: "jobs of one matrix that share a concurrency group and cancel each other",
	Doc: "A concurrency group holds one running job and one waiting job. A third job cancels the one that waits. With `cancel-in-progress`, a second job already cancels the first.\n\n" +
		"The rule says nothing where `max-parallel` keeps the jobs from meeting, or where `queue: max` lets them all wait.",
	Wrong: `
deploy:
  concurrency: rollout
  strategy:
    matrix:
      region: [north, south, west]
  steps:
    - run: ./deploy ${{ matrix.region }}`,
	Right: `
deploy:
  concurrency: rollout-${{ matrix.region }}
  strategy:
    matrix:
      region: [north, south, west]
  steps:
    - run: ./deploy ${{ matrix.region }}`,
	run: func(p *pass) {
		for _, job := range p.matrices() {
			written := job.Node.Get("concurrency")
			if written == nil || job.Matrix.Assumed || written.Weight() > 100 {
				continue
			}
			groups := map[string][]*plan.Leg{}
			for _, leg := range job.Legs {
				engine := expr.Engine{Cache: p.Templates}
				name, room := concurrencyOf(engine.Node(written, leg.Scope).Value)
				parallel := engine.Node(job.Node.Get("strategy").Get("max-parallel"), leg.Scope)
				identity, shared := name.Identity()
				mayMeet := room > 0 && (parallel.Kind == value.Null || parallel.AsNumber() > float64(room))
				if !shared || identity == "" || !mayMeet || leg.Combination.Uncertain || leg.Skipped {
					continue
				}
				identity = strings.ToLower(identity)
				groups[identity] = append(groups[identity], leg)
				if len(groups[identity]) > room {
					p.report(job, sharedGroup(job, written, name), groups[identity][max(0, len(groups[identity])-room-1):]...)
				}
			}
		}
	},
}

// concurrencyOf returns a group's name, and how many jobs it holds; 0 for no limit.
func concurrencyOf(v value.Value) (name value.Text, room int) {
	switch {
	case v.Kind != value.Object:
		return v.Text, 2
	case v.Get("queue").Kind != value.Null && v.Get("queue").Text.String() != "single":
		return value.Text{}, 0
	case v.Get("cancel-in-progress").Text.String() == "true":
		return v.Get("group").Text, 1
	}
	return v.Get("group").Text, 2
}

func sharedGroup(job *plan.Job, written *source.Node, name value.Text) Finding {
	if group := written.Get("group"); group != nil {
		written = group
	}
	apart := "${{ strategy.job-index }}"
	if axes := job.Matrix.Axes; len(axes) == 1 && len(job.Matrix.Include) == 0 && axes[0].Values[0].IsScalar() {
		apart = "${{ matrix." + axes[0].Key + " }}"
	}
	return Finding{
		Span: written.Inner().FirstLine(), causes: []source.Span{written.Span},
		Message: fmt.Sprintf("jobs of this matrix share the concurrency group %s", quote(name.Display())),
		Effect:  "they cancel one another, so some never finish",
		Advice:  "add " + apart + " to the group's name, or set max-parallel: 1",
	}
}
