package job

import (
	"cmp"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// frame is a list of steps that is running: a job's own, or a composite action's.
// A step works on a copy, to which it adds its own variables and mode.
type frame struct {
	inputs value.Value
	// variables are those of the steps that lead here. They outrank GITHUB_ENV.
	variables variables
	finished  *finished
	// actionPath is set inside a composite action.
	actionPath string
	mode       world.Mode
	status     world.Status
}

func newFrame(inputs value.Value) *frame {
	return &frame{inputs: inputs, finished: &finished{}, status: world.Succeeded}
}

// finished is the steps context: what the steps that have an id have left.
type finished struct{ byID world.Table[value.Value] }

func (f *finished) get(id string) value.Value {
	if result := f.byID.Get(strings.ToLower(id)); result != nil {
		return *result
	}
	return value.Anything()
}

// ending is what a step leaves for the expressions of later ones.
type ending struct {
	output func(name string) value.Text
	// outcome is "" where it is not known.
	outcome string
}

func (e ending) context() value.Value {
	outputs := value.Open(func(name string) value.Value {
		switch text := e.output(strings.ToLower(name)); {
		case text.String() == value.Hole:
			return value.Value{Kind: value.Unknown, Text: text}
		default:
			return value.OfText(text)
		}
	})
	result := value.Open(value.UnknownKey, value.Field{Key: "outputs", Value: outputs})
	if e.outcome != "" {
		result.Fields = append(result.Fields, value.Field{Key: "outcome", Value: value.OfString(e.outcome)})
	}
	return result
}

func noOutput(string) value.Text { return value.Absent() }

func (r *run) steps(steps []*workflow.Step, f *frame) {
	caller := r.Step
	defer func() { r.Step = caller }()
	for i, def := range steps {
		if !r.Engine.Spend(4+len(f.variables), def.Node.Span) {
			f.status = f.status.Then(world.Undecided)
			return
		}
		r.Step = &world.Step{Step: def, Caller: caller, Aside: caller != nil && caller.Aside}
		failed := f.status == world.Failed
		ended := r.step(f)
		if id := def.Node.Get("id"); id != nil {
			f.finished.byID = f.finished.byID.With(strings.ToLower(id.Text), new(ended.context()))
		}
		if !failed && f.status == world.Failed && i+1 < len(steps) && r.Guard == nil && !f.mode.Tolerated {
			r.Skip(&world.NotFollowed{
				Site: r.site(f), What: "what comes after this step, which always fails", Reason: world.Unreached,
			})
		}
	}
}

func (r *run) site(f *frame) world.Site {
	return world.Site{At: r.Step.Node.Span.FirstLine(), Mode: f.mode, Env: f.variables.over(r.Env)}
}

// step decides whether the running step runs, and follows it where it may.
func (r *run) step(list *frame) ending {
	f, step := *list, r.Step
	f.variables = f.variables.with(r.variables(step.Env, list))
	status := "success"
	if list.status == world.Failed {
		status = "failure"
	}
	runs := r.Engine.If(step.If, r.scope(&f, status))
	switch truth := runs.Truth(); {
	case truth == value.Yes:
		if runs.Assumed {
			step.Condition = value.UnknownText()
		}
		ended, status := r.perform(&f)
		list.status = list.status.Then(status)
		return ended
	case truth == value.Maybe:
		step.Condition = value.UnknownText(runs.Text)
		if runs.Kind == value.Unknown {
			step.Condition = runs.Text
		}
		return r.followUndecided(list, &f, r.scope(&f, status))
	case status == "success":
		if afterFailure := r.Engine.If(step.If, r.scope(&f, "failure")).Truth(); afterFailure != value.No {
			step.AfterFailure, f.mode.Tolerated = afterFailure == value.Yes && r.Guard == nil, true
			r.followSkipped(&f)
			return ending{output: func(string) value.Text { return value.UnknownText() }}
		}
	}
	if runs.Assumed {
		step.Aside = true
		r.followSkipped(&f)
		return ending{output: func(string) value.Text { return value.OfText(value.Absent()).Assume().Text }}
	}
	return ending{output: noOutput, outcome: "skipped"}
}

// followUndecided follows a step whose `if` is undecided, and the way around it.
func (r *run) followUndecided(list, f *frame, scope expr.Scope) ending {
	site, base, before := r.site(f), r.Guard, r.State
	taken, passed := r.arms(f, scope)
	if taken == nil {
		return ending{output: noOutput, outcome: "skipped"}
	}
	r.Guard = taken
	ended, status := r.perform(f)
	switch {
	case passed == nil:
		list.status = list.status.Then(status)
		return ended
	case status == world.Failed:
		// A way that fails the job is presumed not to be taken.
		r.State, r.Guard = before, base
	default:
		r.Join(base, []*value.Guard{taken, passed}, []world.State{r.State, before}, &site)
	}
	list.status = list.status.Then(status.Either(world.Succeeded))
	return ending{output: func(name string) value.Text {
		ways := []value.Alternative{{Guard: taken, Text: ended.output(name)}, {Guard: passed, Text: value.Absent()}}
		return value.Either(base, ways).Under(r.Guard)
	}}
}

// followSkipped follows a step that an ordinary run skips. It has events, but changes
// nothing for the later steps.
func (r *run) followSkipped(f *frame) {
	base, before, risks := r.Guard, r.State, r.Risks
	r.Step.Condition = value.UnknownText()
	r.Guard = base.With(&value.Condition{At: r.Step.If.Span}, 0)
	r.perform(f)
	r.Guard, r.State, r.Risks = base, before, risks
}

// perform runs the running step, and returns its status as the job sees it.
func (r *run) perform(f *frame) (ending, world.Status) {
	lenient, risks := r.eval(r.Step.Node.Get("continue-on-error"), f).Truth(), r.Risks
	f.mode.Tolerated = f.mode.Tolerated || lenient != value.No
	site := r.site(f)
	r.Step.Guard = r.Guard
	r.BeginStep()
	r.Emit(&world.StepStarted{Site: site})
	status := world.Presumed
	if r.Step.Uses.IsScalar() {
		status = r.action(f, site)
	} else if r.Step.Run.IsScalar() {
		status = r.script(f, site)
	}
	outputs := r.EndStep(&site)
	ended := ending{output: func(name string) value.Text {
		if v := outputs.Variable(name); v != nil {
			return v.Text.Under(r.Guard)
		}
		// A program that cannot be read may have set it.
		return value.UnknownText()
	}}
	if status == world.Failed {
		ended.outcome = "failure"
	}
	switch lenient {
	case value.Yes:
		status, r.Risks = world.Succeeded, risks
	case value.Maybe:
		status = status.Either(world.Succeeded)
	}
	return ended, status
}

// script follows a `run` step.
func (r *run) script(f *frame, site world.Site) world.Status {
	dir, shell := r.Step.Node.Get("working-directory"), r.Step.Node.Get("shell")
	if f.actionPath == "" {
		dir, shell = cmp.Or(dir, r.def.RunDefault("working-directory")), cmp.Or(shell, r.def.RunDefault("shell"))
	}
	folder, script := r.eval(dir, f).Text, r.eval(r.Step.Run, f).Text
	if folder.Len() > 0 {
		at := site
		at.At = dir.Span.FirstLine()
		r.Expect("folder", world.Workspace, folder, &at)
	}
	c := &world.Command{Site: site, Dir: world.Resolve(world.Workspace, folder.String()), Stdin: value.UnknownText()}
	status := r.Models.Script(r.Machine, c, cmp.Or(r.eval(shell, f).Text.String(), r.defaultShell()), script)
	if strings.Contains(script.String(), "::set-env ") {
		r.ExportUnknown()
	}
	if !r.Spend(0, &site) {
		// The part that was not followed may do anything.
		r.ExportUnknown()
		r.Outputs = r.Outputs.MadeUnknown()
		return world.Undecided
	}
	return status
}

// defaultShell follows the runner's ScriptHandler.
func (r *run) defaultShell() string {
	switch {
	case r.contained:
		return "sh"
	case r.Runner.OS == runner.Windows:
		return "pwsh"
	}
	return "bash -e {0}"
}
