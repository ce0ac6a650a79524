package workflow

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/source"
)

// Place is a value of a workflow that may hold expressions, with the contexts that they can read.
// The contexts follow workflow-v1.0.json in actions/runner.
type Place struct {
	// Name is how a message calls it, such as "a job's own `if`".
	Name string
	Node *source.Node
	// Job is nil for a place outside the jobs.
	Job *Job
	// Condition marks an `if`, which is an expression even without ${{ }}.
	Condition bool
	// Contexts is nil where the matrix can be read. Those places are not told apart.
	Contexts []string
}

// Reads reports whether an expression in the place can read a context.
func (p Place) Reads(context string) bool {
	return p.Contexts == nil || slices.Contains(p.Contexts, context)
}

var (
	noContexts       = []string{}
	workflowContexts = []string{"github", "inputs", "vars"}
	// earlyContexts are those that exist before a matrix is expanded.
	earlyContexts = []string{"github", "inputs", "vars", "needs"}
)

// Places divides a workflow by what its expressions can read.
func (w *Workflow) Places() []Place {
	places := []Place{
		{Name: "`run-name`", Node: w.Root.Get("run-name"), Contexts: workflowContexts},
		{Name: "the workflow's `env`", Node: w.Root.Get("env"), Contexts: append([]string{"secrets"}, workflowContexts...)},
		{Name: "the workflow's `concurrency`", Node: w.Root.Get("concurrency"), Contexts: workflowContexts},
		{Name: "the workflow's `defaults`", Node: w.Root.Get("defaults"), Contexts: noContexts},
	}
	for _, output := range w.Root.Get("on").Get("workflow_call").Get("outputs").Entries() {
		contexts := append([]string{"jobs"}, workflowContexts...)
		places = append(places, Place{Name: "a workflow's output", Node: output.Value.Get("value"), Contexts: contexts})
	}
	for _, job := range w.Jobs {
		places = append(places, job.places()...)
	}
	return places
}

func (j *Job) places() (places []Place) {
	for _, pair := range j.Node.Entries() {
		place := Place{Node: pair.Value, Job: j}
		switch key := pair.Key.Text; key {
		case "steps":
			continue
		case "if":
			place.Name, place.Condition, place.Contexts = "a job's own `if`", true, earlyContexts
		case "strategy":
			place.Name, place.Contexts = "`strategy`", earlyContexts
		case "uses", "needs", "permissions":
			place.Name, place.Contexts = "a job's `"+key+"`", noContexts
		}
		places = append(places, place)
	}
	for _, step := range j.Steps {
		for _, pair := range step.Node.Pairs {
			key := pair.Key.Text
			place := Place{Node: pair.Value, Job: j, Condition: key == "if"}
			if key == "uses" || key == "id" || key == "shell" {
				place.Name, place.Contexts = "a step's `"+key+"`", noContexts
			}
			places = append(places, place)
		}
	}
	return places
}
