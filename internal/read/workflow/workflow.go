// Package workflow names the parts of a workflow or action file.
package workflow

import (
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
)

// Workflow is a workflow file. Nodes are nil where a key is absent.
type Workflow struct {
	*source.Document
	Jobs       []*Job
	Directives []Directive
}

// Job is one entry of jobs.
type Job struct {
	Workflow  *Workflow
	ID        string
	Key, Node *source.Node
	Needs     []string
	// Matrix is strategy.matrix, or strategy itself where that is an expression.
	Matrix source.Pair
	// Misplaced lists the parts of a strategy that are indented too little, which GitHub rejects.
	Misplaced []source.Pair
	Steps     []*Step
}

// Step is one step of a job or a composite action.
type Step struct {
	Node, If, Uses, Run, With, Env *source.Node
}

// New reads a workflow. What has the wrong shape is left out.
func New(doc *source.Document) *Workflow {
	w := &Workflow{Document: doc, Directives: Directives(doc.Comments)}
	for _, pair := range doc.Root.Get("jobs").Entries() {
		job := &Job{Workflow: w, ID: pair.Key.Text, Key: pair.Key, Node: pair.Value, Steps: Steps(pair.Value.Get("steps"))}
		job.Node.Get("needs").Scalars(func(n *source.Node) { job.Needs = append(job.Needs, n.Text) })
		job.findMatrix()
		w.Jobs = append(w.Jobs, job)
	}
	return w
}

// IsEmpty reports whether the file has nothing but comments, which is how people switch a workflow off.
func (w *Workflow) IsEmpty() bool { return w.Root == nil || w.Root.Kind == source.Null }

func (j *Job) findMatrix() {
	strategy := j.Node.Pair("strategy")
	j.Matrix = strategy.Value.Pair("matrix")
	if strategy.Value.Is(source.String) {
		j.Matrix = strategy
	}
	for _, pair := range strategy.Value.Entries() {
		if !IsStrategyKey(pair.Key.Text) && !strings.Contains(pair.Key.Text, "${{") {
			j.Misplaced = append(j.Misplaced, pair)
		}
	}
	for _, pair := range j.Node.Entries() {
		if key := pair.Key.Text; IsStrategyKey(key) || key == "include" || key == "exclude" {
			j.Misplaced = append(j.Misplaced, pair)
		}
	}
	if j.Matrix.Key == nil && len(j.Misplaced) > 0 {
		j.Matrix = j.Misplaced[0]
	}
}

// StrategyKeys are all that a strategy may hold.
var StrategyKeys = []string{"matrix", "fail-fast", "max-parallel"}

// IsStrategyKey reports whether a key is one of StrategyKeys.
func IsStrategyKey(key string) bool { return slices.Contains(StrategyKeys, strings.ToLower(key)) }

// Steps reads a list of steps, with those under `parallel` in their place.
func Steps(list *source.Node) []*Step {
	steps := make([]*Step, 0, len(list.List()))
	for _, n := range list.List() {
		if parallel := n.Get("parallel"); parallel.Is(source.Sequence) {
			steps = append(steps, Steps(parallel)...)
		} else if n.Is(source.Mapping) {
			steps = append(steps, &Step{n, n.Get("if"), n.Get("uses"), n.Get("run"), n.Get("with"), n.Get("env")})
		}
	}
	return steps
}

// Action returns the step's action in lower case, and its version.
func (s *Step) Action() (name, ref string) { return ActionOf(s.Node) }

// ActionOf is Step.Action for a step's node, which may be nil.
func ActionOf(step *source.Node) (name, ref string) {
	name, ref, _ = strings.Cut(step.Get("uses").String(), "@")
	return strings.ToLower(name), ref
}

// Inputs returns the inputs that a trigger declares, such as workflow_call.
func (w *Workflow) Inputs(trigger string) *source.Node {
	return w.Root.Get("on").Get(trigger).Get("inputs")
}

// RunDefault returns a key of defaults.run, from the job or else the workflow.
func (j *Job) RunDefault(key string) *source.Node {
	if own := j.Node.Get("defaults").Get("run").Get(key); own != nil {
		return own
	}
	return j.Workflow.Root.Get("defaults").Get("run").Get(key)
}

// Calls returns the path of the local workflow that the job calls, or "".
func (j *Job) Calls() string {
	if uses := j.Node.Get("uses").String(); strings.HasPrefix(uses, "./") || strings.HasPrefix(uses, "$/") {
		return path.Join(".", uses[1:])
	}
	return ""
}

// Container is a job's container or one of its services.
type Container struct {
	// Key is `container`, or the service's name. Node is a mapping or just the image.
	Key, Node *source.Node
}

// Containers lists the job's container and services.
func (j *Job) Containers() []Container {
	var containers []Container
	if own := j.Node.Pair("container"); own.Key != nil {
		containers = append(containers, Container{own.Key, own.Value})
	}
	for _, service := range j.Node.Get("services").Entries() {
		containers = append(containers, Container{service.Key, service.Value})
	}
	return containers
}

// Image returns the node that names the container's image.
func (c Container) Image() *source.Node {
	if image := c.Node.Get("image"); image != nil {
		return image
	}
	return c.Node
}

// Triggers lists the events that start the workflow.
func (w *Workflow) Triggers() (events []string) {
	on := w.Root.Get("on")
	if !on.Is(source.Mapping) {
		on.Scalars(func(n *source.Node) { events = append(events, n.Text) })
	}
	for _, pair := range on.Entries() {
		events = append(events, pair.Key.Text)
	}
	return events
}
