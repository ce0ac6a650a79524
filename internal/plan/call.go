package plan

import (
	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
	simulation "github.com/matrixvet/matrixvet/internal/simulate/job"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// call plans the workflow that a leg calls.
func (p *planner) call(leg *Leg) {
	doc, uses := leg.Callee, leg.Job.Node.Get("uses")
	for outer, depth := leg, 0; outer != nil; outer, depth = outer.Job.Caller, depth+1 {
		if outer.Job.Workflow.File == doc.File || depth == limit.CallDepth.Max {
			leg.Gaps = append(leg.Gaps, observe.Gap{
				What: "a further call of the workflow " + uses.Text, At: uses.Span, Reason: world.CutShort,
				Limit: limit.CallDepth,
			})
			return
		}
	}
	if !p.Engine.Spend(doc.Root.Weight()/4, leg.Job.Key.Span) {
		return
	}
	def := workflow.New(doc)
	leg.Called = p.jobs(def, p.givenInputs(leg, def), leg)
	results := simulation.Contexts{Jobs: resultsOf("jobs", leg.Called), Inputs: value.Anything()}
	leg.Outputs = value.Open(value.UnknownKey)
	for _, output := range def.Root.Get("on").Get("workflow_call").Get("outputs").Entries() {
		if v := p.eval(output.Value.Get("value"), results); v.Text.Known() {
			leg.Outputs.Fields = append(leg.Outputs.Fields, value.Field{
				Key: output.Key.Text, Value: value.OfText(v.Text),
			})
		}
	}
}

func (p *planner) givenInputs(leg *Leg, def *workflow.Workflow) value.Value {
	written := leg.Job.Node.Get("with")
	with := p.eval(written, leg.Contexts)
	inputs := value.Open(value.UnknownKey)
	if with.Kind == value.Unknown {
		return inputs
	}
	for _, input := range def.Inputs("workflow_call").Entries() {
		v, given := with.Lookup(input.Key.Text)
		if key := written.Pair(input.Key.Text).Key; given && key != nil {
			v.Text = v.Text.Through("input", key.Text, key.Span)
		} else if fallback := input.Value.Get("default"); fallback != nil {
			v = p.eval(fallback, simulation.Contexts{Inputs: inputs}).Value
		} else {
			v = defaultOf(input.Value)
		}
		inputs.Fields = append(inputs.Fields, value.Field{
			Key: input.Key.Text, Value: typed(v, input.Value.Get("type").String()),
		})
	}
	return inputs
}
