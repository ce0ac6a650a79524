package tools

import (
	"cmp"
	"path"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/base/version"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// setupAction is an action that installs a tool.
type setupAction struct {
	// tool and input are empty for one that installs many tools.
	tool, input string
	// model does to the runner what the action does; observe reads its event.
	model   func(*world.Machine, *world.ActionUsed)
	observe func(*Observer, *world.ActionUsed)
}

var setupActions = map[string]setupAction{
	"actions/setup-go":                       standard(golang, setupGo),
	"actions/setup-python":                   standard(python, setupPython),
	"actions/setup-node":                     standard(node, nil),
	"actions/setup-java":                     standard(java, setupJava),
	"ruby/setup-ruby":                        standard(ruby, nil),
	"astral-sh/setup-uv":                     {python, "python-version", setupUV, (*Observer).setupUV},
	"dtolnay/rust-toolchain":                 {rust, "toolchain", dtolnayOutputs, (*Observer).dtolnay},
	"actions-rs/toolchain":                   {rust, "toolchain", nil, (*Observer).actionsRS},
	"actions-rust-lang/setup-rust-toolchain": {rust, "toolchain", nil, (*Observer).rustLang},
	"volta-cli/action":                       {node, "node-version", nil, (*Observer).setupVolta},
	"jdx/mise-action":                        {"", "", writeManagerFiles, (*Observer).setupMise},
	"asdf-vm/actions/install":                {"", "", writeManagerFiles, (*Observer).setupAsdf},
}

// Actions and Programs are the models that this observer brings, by name. What a
// command such as `rustup default` chooses matters to no other program, so the
// observer keeps it itself.
var (
	Actions  = actionModels()
	Programs = map[string]world.Program{}
)

func actionModels() map[string]world.Action {
	models := map[string]world.Action{}
	for name, action := range setupActions {
		models[name] = func(m *world.Machine, a *world.ActionUsed) world.Status {
			m.MayCreate()
			if m.Outputs = m.Outputs.Blurred(nil); action.model != nil {
				action.model(m, a)
			}
			return world.Presumed
		}
	}
	return models
}

// standard describes an action with the inputs TOOL-version and TOOL-version-file.
func standard(tool string, model func(*world.Machine, *world.ActionUsed)) setupAction {
	return setupAction{tool, tool + "-version", model, func(o *Observer, a *world.ActionUsed) { o.setup(tool, a) }}
}

// majorOf returns an action's major version, or 0 where that is not known.
func majorOf(a *world.ActionUsed) int {
	if v, ok := version.Parse(a.Release()); ok {
		return v.Numbers[0]
	}
	return 0
}

func input(a *world.ActionUsed, name string) value.Text {
	return a.Input(name).Under(a.Guard).TrimSpace()
}

// isOn reads an input that is true or false.
func isOn(a *world.ActionUsed, name string, byDefault bool) value.Truth {
	text := input(a, name)
	if text.Len() == 0 {
		return value.TruthOf(byDefault)
	}
	return value.SameText(strings.ToLower(text.String()), "true")
}

func (o *Observer) setup(tool string, a *world.ActionUsed) {
	given := input(a, tool+"-version")
	if given.Len() == 0 && majorOf(a) < 3 && tool != ruby && input(a, "version").Len() > 0 {
		// The first releases had this input.
		o.relay(&a.Site, input(a, "version"))
		o.lose(tool, &a.Site)
		return
	}
	versions := versionsAskedFor(tool, given, a)
	if len(versions) == 0 {
		// setup-java fails without a version; the others do nothing.
		if given.Key() != "" && tool != java {
			o.ask(tool, given, &a.Site, nil)
		}
		return
	}
	if len(versions) == 1 {
		o.noteAnnounced(tool, versions[0], a)
	}
	for i, asked := range versions {
		var c *claim
		switch {
		case i == len(versions)-1 && isOn(a, "update-environment", true) == value.Yes && isOn(a, "set-default", true) == value.Yes:
			c = o.activate(slot{tool: tool}, Setup, asked, a.Name, &a.Site)
		default:
			c = o.ask(tool, asked, &a.Site, nil)
			c.spare = true
			o.set(slot{tool: tool, kind: installed}, &a.Site, decided(Setup, asked, a.Name, a.At))
		}
		c.Request = o.request(a.Name, a.Release(), asked, a.With, &a.Site)
	}
}

func (o *Observer) request(installer, release string, asked value.Text, with value.Value, at *world.Site) *Request {
	if !asked.Known() {
		return nil
	}
	r := o.job
	r.Installer, r.Release, r.Version, r.With = installer, release, asked, with
	r.Tolerated, r.Doubt, r.At = at.Tolerated || at.Handled, at.Guard.Keyed(), at.At
	return &r
}

// defaultFiles are those that an action reads when it is given no version.
var defaultFiles = map[string][]string{python: {".python-version"}, ruby: {".ruby-version", ".tool-versions", "mise.toml"}}

// versionsAskedFor returns the versions that a setup step installs. It makes the last one active.
func versionsAskedFor(tool string, given value.Text, a *world.ActionUsed) (versions []value.Text) {
	root, names := place{&a.Site, world.Workspace}, defaultFiles[tool]
	if tool == ruby {
		root = root.in(input(a, "working-directory").String())
		if among(given.String(), "default .ruby-version .tool-versions mise.toml") {
			if given.String() != "default" {
				names = []string{given.String()}
			}
			given = value.Text{}
		}
	}
	if given.Len() > 0 {
		if tool != python && tool != java {
			return []value.Text{given}
		}
		for _, line := range given.Lines() {
			if line = line.TrimSpace(); line.Len() > 0 {
				versions = append(versions, line)
			}
		}
		return versions
	}
	named := input(a, tool+"-version-file").String()
	if named != "" {
		names = []string{named}
	}
	if f, found := root.first(names...); found {
		return []value.Text{versionInFile(tool, f, a)}
	}
	if named != "" || tool == ruby {
		return []value.Text{value.UnknownText()}
	}
	return nil
}

func versionInFile(tool string, f file, a *world.ActionUsed) value.Text {
	var found value.Text
	switch name := path.Base(f.path); {
	case !f.text.Known():
	case name == "go.mod" || name == "go.work":
		found = goVersionForSetup(f, a)
	case name == ".tool-versions":
		found, _ = toolVersionsEntry(tool, f)
	case name == "package.json":
		found = nodeVersionForSetup(f)
	case cmp.Or(path.Ext(name), name) != ".toml":
		found = f.onlyWord()
	}
	if found.Len() == 0 {
		return value.UnknownText()
	}
	return found
}
