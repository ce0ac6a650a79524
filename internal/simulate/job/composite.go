package job

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// composite follows the steps of a composite action that lies in dir.
func (r *run) composite(a *world.ActionUsed, dir string, caller *frame, mode world.Mode) world.Status {
	defer r.Ascend()
	if !r.Descend(&a.Site) {
		r.ExportUnknown()
		return world.Undecided
	}
	if !slices.Contains(r.outcome.Composites, a.Metadata) {
		r.outcome.Composites = append(r.outcome.Composites, a.Metadata)
	}
	f := newFrame(r.inputsOf(a, caller))
	f.actionPath, f.mode = dir, mode
	f.variables = caller.variables.with(variables{{"GITHUB_ACTION_PATH", &world.Variable{Text: value.Plain(dir)}}})
	r.steps(workflow.Steps(a.Metadata.Get("runs").Get("steps")), f)
	r.BeginStep()
	for _, output := range r.outputs(a.Metadata.Get("outputs"), f, "action output") {
		r.SetOutput(output.Key, output.Value.Text)
	}
	return f.status
}

// inputsOf returns the inputs as an action sees them: always strings.
func (r *run) inputsOf(a *world.ActionUsed, caller *frame) value.Value {
	if a.With.Kind == value.Unknown {
		return value.Open(func(string) value.Value { return a.With })
	}
	defaults := value.OfFields()
	for _, input := range a.Metadata.Get("inputs").Entries() {
		if _, given := a.With.Lookup(input.Key.Text); !given && input.Value.Get("default") != nil {
			fallback := r.eval(input.Value.Get("default"), caller)
			defaults.Fields = append(defaults.Fields, value.Field{Key: input.Key.Text, Value: fallback})
		}
	}
	return value.Open(func(key string) value.Value {
		for _, from := range []value.Value{a.With, defaults} {
			if v, ok := from.Lookup(key); ok {
				return value.OfText(v.Text.Under(r.Guard))
			}
		}
		return value.OfText(value.Absent())
	})
}
