package images

import (
	"maps"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
	"github.com/matrixvet/matrixvet/internal/simulate/shell"
)

// step is a step that runs, or may.
type step struct {
	*workflow.Step
	frame
	runs         verdict
	afterFailure bool
}

func (r *run) steps(steps []*workflow.Step, f *frame) {
	for _, def := range steps {
		if !r.spend(4+len(f.steps.Fields)/8, def.Node.Span) {
			return
		}
		outputs := r.step(def, f)
		if id := def.Node.Get("id"); id != nil {
			result := value.Open(value.UnknownKey, value.Field{Key: "outputs", Value: outputs})
			f.steps.Fields = append(f.steps.Fields, value.Field{Key: id.Text, Value: result})
		}
	}
}

func (r *run) step(def *workflow.Step, f *frame) (outputs value.Value) {
	s := &step{Step: def, frame: *f}
	if def.Env != nil {
		own := &shell.Overlay{Base: f.env, Vars: make(map[string]value.Text, len(def.Env.Pairs))}
		r.setEnv(own.Vars, def.Env, f)
		s.env = own
	}
	s.runs = r.condition(def.If, &s.frame, "success")
	if s.runs.truth == value.No {
		afterFailure := r.condition(def.If, &s.frame, "failure")
		switch {
		case afterFailure.truth != value.No:
			s.runs, s.mode.Tolerated = verdict{text: value.UnknownText()}, true
			s.afterFailure = afterFailure.truth == value.Yes && !s.mode.Maybe
		case s.runs.assumed:
			r.aside(s)
			return value.Open(func(string) value.Value { return emptyKey("").Assume() })
		default:
			return value.Open(emptyKey)
		}
	}
	s.mode.Maybe = s.mode.Maybe || s.runs.truth == value.Maybe
	s.mode.Tolerated = s.mode.Tolerated || r.eval(def.Node.Get("continue-on-error"), &s.frame).Truth() != value.No
	return r.perform(s)
}

// aside follows a step that runs only with other inputs than the defaults. Its
// images count, but it must not change what later steps see.
func (r *run) aside(s *step) {
	env, open, written, pulls := r.env, r.openEnv, r.disk.written, len(r.Pulls)
	r.machine.Spend(len(env.vars)+len(written), s.Node.Span)
	r.env.vars, r.disk.written = maps.Clone(env.vars), maps.Clone(written)
	s.mode.Maybe, s.runs = true, verdict{text: value.UnknownText()}
	r.perform(s)
	r.env, r.openEnv, r.disk.written = env, open, written
	r.dropAssumed(pulls)
}

func (r *run) perform(s *step) (outputs value.Value) {
	switch {
	case s.Uses != nil:
		return r.action(s)
	case s.Run.IsScalar():
		if r.Budget.Left() >= 0 {
			r.script(s)
		}
		if r.Budget.Left() < 0 {
			// The part that was not followed may do anything.
			r.Exceeded(limit.Work, s.Run.Span)
			r.openEnv, r.lost, r.mayBuild, r.mayBuildNode = true, true, s.Run.Span, s.Run.Span
			return value.Anything()
		}
		return r.collect(s.Node.Pair("run").Key.Span)
	}
	return value.Anything()
}

// script follows a `run` step.
func (r *run) script(s *step) {
	dir, interpreter := s.Node.Get("working-directory"), s.Node.Get("shell")
	if s.actionPath == "" && dir == nil {
		dir = r.def.RunDefault("working-directory")
	}
	if s.actionPath == "" && interpreter == nil {
		interpreter = r.def.RunDefault("shell")
	}
	text := r.eval(s.Run, &s.frame).Text
	c := s.command(shell.Resolve(workspace, r.eval(dir, &s.frame).Text.String()))
	name := r.eval(interpreter, &s.frame).Text.String()
	if name == "" && r.Machine.OS != runner.Windows || isShell(name) {
		r.stepScript(s.Node, text, c)
	} else {
		r.Unreadable(text, c)
	}
}

// isShell reports whether a step's `shell` hands the script to sh or bash.
func isShell(template string) bool {
	for word := range strings.FieldsSeq(template) {
		if shells[word[strings.LastIndexByte(word, '/')+1:]] {
			return true
		}
	}
	return false
}

// command returns the shell that the runner starts for the step.
func (s *step) command(dir string) *shell.Command {
	return &shell.Command{Args: []value.Text{value.Plain("bash")}, Env: s.env, Dir: dir, Stdin: value.UnknownText(), At: s.Node.Span.FirstLine(), Mode: s.mode}
}

func (r *run) runScript(text value.Text, c *shell.Command) shell.Status {
	if c.Stack == nil {
		r.watch("", value.Plain(text.String()))
	}
	skipped := r.skipped
	status := r.machine.Run(text, c)
	// What a script that was left out might have set is unknown.
	r.openEnv = r.openEnv || (r.skipped&^skipped)&setsVariables != 0
	return status
}
