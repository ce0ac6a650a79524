package tools

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/models"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// otherAction reads the use of an action whose steps cannot be seen.
func (o *Observer) otherAction(a *world.ActionUsed) {
	p := rootOf(a, "working-directory")
	if o.toolAction(a, p) || knowledge.IsBystanderAction(a.Name) || models.IsPlumbingAction(a.Name) {
		return
	}
	o.pristine = false
	var inputs arguments
	a.With.Leaves(func(v value.Value) { inputs = append(inputs, v.Text) })
	words := knowledge.Words(a.Name)
	installs := knowledge.HasWord(a.Name, knowledge.InstallWords...)
	// A name such as org/actions/setup does not say what is set up.
	vague := a.Path != "" && len(words) > 0 && slices.Contains(knowledge.InstallWords, words[len(words)-1])
	anyTool := vague || knowledge.HasWord(a.Name, knowledge.ManagerWords...)
	steered := o.steered(inputs.String())
	for _, l := range languages {
		given := o.noteVersionInputs(l.ID, a)
		if anyTool || given || installs && knowledge.HasWord(a.Name, l.Words...) || slices.Contains(steered, l.ID) {
			o.lose(l.ID, &a.Site)
		}
	}
	if installs {
		// A step's own inputs say what to install; the job's variables are for its commands.
		o.note("", inputs...)
	} else {
		o.relay(&a.Site, inputs...)
	}
	o.mayRunAny(p, false)
}

// noteVersionInputs records the versions in inputs that are named for a tool, and reports whether there is such an input.
func (o *Observer) noteVersionInputs(tool string, a *world.ActionUsed) (given bool) {
	if a.With.Kind != value.Object {
		return false
	}
	for _, field := range a.With.Fields {
		if toolNamed(field.Key) != tool {
			continue
		}
		given = true
		if version := input(a, field.Key); isVersion(tool, version.String()) {
			o.ask(tool, version, &a.Site, nil).unjudged = true
		}
	}
	return given
}

// toolAction reads an action that only runs a tool's command, and reports whether it is one.
func (o *Observer) toolAction(a *world.ActionUsed, p place) bool {
	switch {
	case a.Name == "actions-rs/cargo":
		args := value.Concat(a.Input("command"), value.Plain(" "), a.Input("args")).Fields()
		if toolchain := a.Input("toolchain"); toolchain.Len() > 0 {
			args = slices.Insert(args, 0, value.Concat(value.Plain("+"), toolchain.Trim("+")))
		}
		o.cargo("cargo", args, p)
	case strings.HasPrefix(a.Name, "gradle/"):
		if args := a.Input("arguments").Fields(); len(args) > 0 {
			o.gradle(args, p.in(a.Input("build-root-directory").String()))
		}
	default:
		return false
	}
	return true
}
