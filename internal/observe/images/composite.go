package images

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/source"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
	"github.com/matrixvet/matrixvet/internal/simulate/shell"
)

// localAction follows an action in the repository. It fails for one that is
// missing or is a program.
func (r *run) localAction(s *step, with value.Value) (outputs value.Value, ok bool) {
	dir := shell.Resolve(workspace, s.Uses.Text)
	metadata := r.actionMetadata(dir)
	runs := metadata.Get("runs")
	if image := runs.Get("image"); strings.HasPrefix(image.String(), "docker://") {
		r.pull(Pull{Ref: value.OfScalar(image).From(len("docker://")), Route: Declared, At: s.Uses.Span, Mode: s.mode})
	}
	mode, ok := s.mode.Enter("action", s.Uses.Text, s.Uses.Span)
	if !ok || !strings.EqualFold(runs.Get("using").String(), "composite") {
		return value.Value{}, false
	}
	r.Composites = append(r.Composites, metadata)
	inner := &frame{
		env:        &shell.Overlay{Base: s.env, Vars: map[string]value.Text{"GITHUB_ACTION_PATH": value.Plain(dir)}},
		inputs:     value.Open(func(key string) value.Value { return inputText(with, key) }),
		steps:      value.Open(value.UnknownKey),
		actionPath: dir,
		mode:       mode,
	}
	for _, input := range metadata.Get("inputs").Entries() {
		if _, given := with.Lookup(input.Key.Text); !given && with.Kind != value.Unknown && input.Value.Get("default") != nil {
			text := r.eval(input.Value.Get("default"), &s.frame).Text
			inner.inputs.Fields = append(inner.inputs.Fields, value.Field{Key: input.Key.Text, Value: value.OfText(text)})
		}
	}
	r.steps(workflow.Steps(runs.Get("steps")), inner)
	return r.outputs(metadata.Get("outputs"), inner, "action output"), true
}

// inputText returns an input as an action sees it: always a string.
func inputText(with value.Value, key string) value.Value {
	given, ok := with.Lookup(key)
	switch {
	case with.Kind == value.Unknown:
		return with
	case !ok:
		return value.OfText(value.Absent())
	}
	return value.OfText(given.Text)
}

func (r *run) actionMetadata(dir string) *source.Node {
	for _, name := range []string{"/action.yml", "/action.yaml"} {
		if file := r.open(dir + name); file != nil {
			if doc, err := r.Repo.Parse(file); err == nil {
				return doc.Root
			}
		}
	}
	return nil
}
