// Package job simulates one job: it follows the steps on a world.Machine, tells an
// observer of each event, and says how the job ends. It knows no program or action;
// those are the models that it is handed. It never waits for anything.
package job

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Models say what programs and actions do.
type Models interface {
	// Find is a world.Finder.
	Find(m *world.Machine, c *world.Command) (world.Program, world.Knowledge)
	// Action returns an action's model. It reports false if that is only what any action may do.
	Action(name string) (world.Action, bool)
	// Script runs a step's script with a step's `shell`, such as "bash" or "python {0}".
	Script(m *world.Machine, c *world.Command, shell string, script value.Text) world.Status
}

// Simulator simulates the jobs of one workflow.
type Simulator struct {
	Files  *Files
	Remote Remote
	Models Models
	Engine *expr.Engine

	// fetched holds the files of Remote that have been opened, and homes the repository of each.
	fetched map[string]*source.File
	homes   map[*source.File]remoteFiles
}

// Outcome is how one job ends.
type Outcome struct {
	Labels  []value.Text
	Machine runner.Machine
	// Skipped means that the job's `if` is false in every run, or that it is skipped with an earlier job.
	Skipped bool
	// Conditional means that the job's `if` is false in some runs, or may be.
	Conditional bool
	// ContinueOnError is the value of the job's own key of that name.
	ContinueOnError value.Value
	// Status is Presumed where the job passes if its ordinary programs do, and
	// Undecided where it asks a question whose answer may fail it.
	Status  world.Status
	Outputs value.Value
	// Composites holds the metadata of the composite actions that the job runs.
	Composites []*source.Node
	Artifacts  []world.Artifact
	// Opened holds the scripts, makefiles and data files that the steps read, in no order.
	Opened []*source.File
	// Borrowed lists the other repositories whose files the job runs.
	Borrowed []Borrowed
	// Callee is the reusable workflow that the job calls, where that can be read.
	Callee *source.Document
}

// run is the state of one job while its steps go by.
type run struct {
	*Simulator
	*world.Machine
	outcome  Outcome
	def      *workflow.Job
	contexts Contexts
	// contained means that the steps run in a container.
	contained bool
	questions map[question]*value.Condition
}

// Run simulates a job within a budget. observe may be nil.
func (s *Simulator) Run(def *workflow.Job, contexts Contexts, budget *limit.Budget, observe func(world.Event)) Outcome {
	r := &run{Simulator: s, def: def, contexts: contexts, Machine: &world.Machine{
		State:      world.State{Disk: world.NewDisk(s.Files), Env: world.RunnerEnv},
		Repository: s.Files, Earlier: contexts.Earlier, Find: s.Models.Find, Budget: budget, Observe: observe,
	}}
	f := newFrame(contexts.Inputs)
	r.findRunner(f)
	aside := r.decide(f)
	if r.outcome.Skipped {
		r.outcome.Outputs = value.Open(emptyKey)
		return r.outcome
	}
	r.outcome.ContinueOnError = r.eval(def.Node.Get("continue-on-error"), f)
	f.mode.Tolerated = r.outcome.ContinueOnError.Truth() != value.No
	r.start(f, aside)
	if uses := def.Node.Get("uses"); uses.IsScalar() {
		r.call(uses, f)
	}
	r.steps(def.Steps, f)
	r.outcome.Outputs = value.Open(value.UnknownKey, r.outputs(def.Node.Get("outputs"), f, "job output")...)
	r.outcome.Artifacts, r.outcome.Opened, r.outcome.Status = r.Uploaded, r.Opened(), f.status
	if r.Risks > 0 {
		r.outcome.Status = f.status.Then(world.Undecided)
	}
	return r.outcome
}

func (r *run) findRunner(f *frame) {
	runsOn := r.eval(r.def.Node.Get("runs-on"), f)
	if runsOn.Kind == value.Object {
		runsOn = runsOn.Get("labels")
	}
	var labels []string
	runsOn.Leaves(func(label value.Value) {
		r.outcome.Labels, labels = append(r.outcome.Labels, label.Text), append(labels, label.Text.String())
	})
	r.Runner = runner.Describe(labels)
	r.outcome.Machine = r.Runner
}

// decide applies the job's `if`. It reports whether the job runs only with other
// inputs than the workflow's defaults.
func (r *run) decide(f *frame) (aside bool) {
	written, status := r.def.Node.Get("if"), r.contexts.Status
	switch {
	case status == "" && r.contexts.AfterSkip:
		status = "skipped"
	case status == "":
		status = "success"
	}
	runs := r.Engine.If(written, r.scope(f, status))
	never := runs.Truth() == value.No
	r.outcome.Conditional = runs.Truth() != value.Yes || runs.Assumed
	r.outcome.Skipped = never && !runs.Assumed &&
		(r.contexts.Status != "" || r.Engine.If(written, r.scope(f, "failure")).Truth() == value.No)
	return never && runs.Assumed
}

// start does what the runner does before the first step.
func (r *run) start(f *frame, aside bool) {
	ofRunner := [][2]string{{"RUNNER_OS", r.Runner.OS}, {"RUNNER_ARCH", r.Runner.Arch}, {"GITHUB_JOB", r.contexts.ID}}
	for _, known := range ofRunner {
		if known[1] != "" {
			r.Export(known[0], value.Plain(known[1]))
		}
	}
	r.Env = r.variables(r.def.Workflow.Root.Get("env"), f).over(r.Env)
	r.Env = r.variables(r.def.Node.Get("env"), f).over(r.Env)
	started := &world.JobStarted{
		Job: r.def, Matrix: r.contexts.Matrix, Inputs: r.contexts.Inputs,
		Labels: r.outcome.Labels, Runner: r.Runner, Aside: aside,
	}
	for _, def := range r.def.Containers() {
		if container, ok := r.container(def, f); ok {
			started.Containers = append(started.Containers, container)
		}
	}
	for _, at := range r.def.ImageComments() {
		started.Notes = append(started.Notes, world.Note{At: at, Text: r.Engine.Text(at, r.scope(f, "success")).Text})
	}
	started.Site = world.Site{At: r.def.Key.Span, Mode: f.mode, Env: r.Env}
	r.Emit(started)
}

func (r *run) container(def workflow.Container, f *frame) (world.Container, bool) {
	c := world.Container{
		Key: def.Key.Span, At: def.Image().Span.FirstLine(),
		Service: def.Key != r.def.Node.Pair("container").Key,
	}
	image := r.eval(def.Node, f)
	whole := image
	if whole.Kind == value.Object {
		image = whole.Get("image")
		c.Options, c.Credentials = whole.Get("options").Text, whole.Get("credentials").Kind != value.Null
	}
	c.Image = image.Text.TrimSpace()
	if strings.HasPrefix(c.Image.String(), "docker://") {
		c.Image = c.Image.From(len("docker://"))
	}
	if !c.Service && c.Image.Empty() == value.Yes {
		// The steps run on the runner itself.
		return c, false
	}
	if !c.Service {
		r.contained = true
		if env := whole.Get("env"); env.Kind == value.Object {
			for _, field := range env.Fields {
				// The runner passes the job's own variables to each step, over the container's.
				if !r.Env.Has(field.Key) || world.RunnerEnv.Has(field.Key) {
					r.Export(field.Key, field.Value.Text)
				}
			}
		}
	}
	return c, image.Collection == nil
}

// outputs evaluates the outputs of a job, or of a composite action.
func (r *run) outputs(n *source.Node, f *frame, kind string) []value.Field {
	var fields []value.Field
	for _, pair := range n.Entries() {
		written := pair.Value
		if written.Is(source.Mapping) {
			written = written.Get("value")
		}
		text := r.eval(written, f).Text.Through(kind, pair.Key.Text, pair.Key.Span)
		fields = append(fields, value.Field{Key: pair.Key.Text, Value: value.OfText(text)})
	}
	return fields
}
