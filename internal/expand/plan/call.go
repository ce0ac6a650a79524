package plan

import (
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/images"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
)

// GitHub allows this many levels of reusable workflows.
const maxCallDepth = 10

// call plans the local workflow that a leg calls.
func (p *planner) call(leg *Leg) {
	file, err := p.Repo.File(leg.Job.Calls())
	if err != nil {
		return
	}
	for outer, depth := leg, 0; outer != nil; outer, depth = outer.Job.Caller, depth+1 {
		if outer.Job.Workflow.File == file || depth == maxCallDepth {
			return
		}
	}
	doc, broken := p.Repo.Parse(file)
	if broken != nil || doc.Root == nil || !p.spend(doc.Root.Weight()/4, leg.Job.Key.Span) {
		return
	}
	def := workflow.New(doc)
	leg.Called = p.jobs(def, p.givenInputs(leg, def), leg)
	results := images.Contexts{Jobs: resultsOf("jobs", leg.Called), Inputs: value.Anything()}
	leg.Outputs = value.Open(value.UnknownKey)
	for _, output := range def.Root.Get("on").Get("workflow_call").Get("outputs").Entries() {
		if v, _ := p.eval(output.Value.Get("value"), results); v.Text.Known() {
			leg.Outputs.Fields = append(leg.Outputs.Fields, value.Field{Key: output.Key.Text, Value: value.OfText(v.Text)})
		}
	}
}

func (p *planner) givenInputs(leg *Leg, def *workflow.Workflow) value.Value {
	written := leg.Job.Node.Get("with")
	with, _ := p.eval(written, leg.Contexts)
	inputs := value.Open(value.UnknownKey)
	if with.Kind == value.Unknown {
		return inputs
	}
	for _, input := range def.Inputs("workflow_call").Entries() {
		v, given := with.Lookup(input.Key.Text)
		if key := written.Pair(input.Key.Text).Key; given && key != nil {
			v.Text = v.Text.Through("input", key.Text, key.Span)
		} else if fallback := input.Value.Get("default"); fallback != nil {
			v, _ = p.eval(fallback, images.Contexts{Inputs: inputs})
		} else {
			v = defaultOf(input.Value)
		}
		inputs.Fields = append(inputs.Fields, value.Field{Key: input.Key.Text, Value: typed(v, input.Value.Get("type").String())})
	}
	return inputs
}
