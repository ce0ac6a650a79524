package tools

import (
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/base/version"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// setupAction is what an action does beyond, or instead of, what its knowledge.Setup says.
type setupAction struct {
	// model changes the runner, as the action does.
	model func(*world.Machine, *world.ActionUsed)
	// observe reads the action's event, in place of Observer.setup.
	observe func(*Observer, *world.ActionUsed)
}

var setupActions = map[string]setupAction{
	"actions/setup-go":                       {model: setupGo},
	"actions/setup-java":                     {model: setupJava},
	"actions/setup-python":                   {setupPython, (*Observer).setupPython},
	"astral-sh/setup-uv":                     {setupUV, (*Observer).setupUV},
	"conda-incubator/setup-miniconda":        {setupConda, (*Observer).setupConda},
	"dtolnay/rust-toolchain":                 {dtolnayOutputs, (*Observer).dtolnay},
	"actions-rs/toolchain":                   {observe: (*Observer).actionsRS},
	"actions-rust-lang/setup-rust-toolchain": {observe: (*Observer).rustLang},
	"volta-cli/action":                       {observe: (*Observer).setupVolta},
	"jdx/mise-action":                        {writeManagerFiles, (*Observer).setupMise},
	"asdf-vm/actions/install":                {writeManagerFiles, (*Observer).setupAsdf},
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
	for name := range setupActions {
		models[name] = runSetup
	}
	for _, l := range knowledge.Languages {
		for _, setup := range l.Setups {
			models[setup.Action] = runSetup
		}
	}
	return models
}

func runSetup(m *world.Machine, a *world.ActionUsed) world.Status {
	m.MayCreate()
	m.Outputs = m.Outputs.MadeUnknown()
	// By custom, an output of the input's name holds the exact version.
	for _, l := range knowledge.Languages {
		if setup, installs := l.SetupBy(a.Name); installs {
			m.SetOutput(setup.Input, value.UnknownText(a.Input(setup.Input)))
		}
	}
	if model := setupActions[a.Name].model; model != nil {
		model(m, a)
	}
	return world.Presumed
}

// majorOf returns an action's major version, or 0 where that is not known.
func majorOf(a *world.ActionUsed) int {
	if v, ok := version.Parse(a.Release()); ok {
		return v.Numbers[0]
	}
	return 0
}

func input(a *world.ActionUsed, name string) value.Text {
	if name == "" {
		return value.Text{}
	}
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

// rootOf returns the folder that an action works in, which one of its inputs may name.
func rootOf(a *world.ActionUsed, folderInput string) place {
	return place{&a.Site, world.Workspace}.in(input(a, folderInput).String())
}

// setup reads an action by what the languages' files say of it.
func (o *Observer) setup(a *world.ActionUsed) {
	for _, l := range languages {
		if setup, installs := l.SetupBy(a.Name); installs {
			o.install(l, setup, a)
		}
	}
}

func (o *Observer) install(l *knowledge.Language, setup knowledge.Setup, a *world.ActionUsed) {
	tool, given := l.ID, input(a, setup.Input)
	if old := input(a, "version"); given.Len() == 0 && old.Len() > 0 && majorOf(a) < 3 && isGitHubs(a) {
		// The first releases had this input.
		o.relay(&a.Site, old)
		o.lose(tool, &a.Site)
		return
	}
	versions := o.versionsAskedFor(l, setup, a)
	if len(versions) == 0 && given.Key() != "" {
		o.ask(tool, given, &a.Site, nil)
	}
	if len(versions) == 1 {
		o.noteAnnounced(tool, setup.Input, versions[0], a)
	}
	for i, asked := range versions {
		var c *claim
		if i == len(versions)-1 && isOn(a, setup.Switch, true) == value.Yes {
			c = o.activate(slot{tool: tool}, Setup, asked, a.Name, &a.Site)
		} else {
			c = o.ask(tool, asked, &a.Site, nil)
			c.spare = true
			o.set(slot{tool: tool, kind: installed}, &a.Site, decided(Setup, asked, a.Name, a.At))
		}
		c.Request = o.request(a.Name, a.Release(), asked, a.With, &a.Site)
	}
}

func isGitHubs(a *world.ActionUsed) bool { return strings.HasPrefix(a.Name, "actions/") }

func (o *Observer) request(installer, release string, asked value.Text, with value.Value, at *world.Site) *Request {
	if !asked.Known() {
		return nil
	}
	r := o.job
	r.Installer, r.Release, r.Version, r.With = installer, release, asked, with
	r.Tolerated, r.Doubt, r.At = at.Tolerated || at.Handled, at.Guard.Keyed(), at.At
	return &r
}

// versionsAskedFor returns the versions that a setup step installs. It makes the last one active.
func (o *Observer) versionsAskedFor(l *knowledge.Language, setup knowledge.Setup, a *world.ActionUsed) []value.Text {
	root, given := rootOf(a, setup.FolderInput), input(a, setup.Input)
	named := input(a, setup.FileInput).String()
	for _, name := range setup.Variables {
		if given.Len() == 0 {
			given = root.variable(name)
		}
	}
	if slices.Contains(setup.DefaultFiles, given.String()) {
		named, given = given.String(), value.Text{}
	} else if given.String() == "default" {
		given = value.Text{}
	}
	switch {
	case given.String() == "false":
		return nil
	case given.Len() > 0 && setup.Lines:
		return nonEmptyLines(given)
	case given.Len() > 0:
		return []value.Text{given}
	case named != "":
		f, _ := root.open(named)
		found, has := o.versionInFile(l, f, a)
		if !has && l.RunsOn != "" {
			return nil // the file may name only the language that this one runs on
		}
		return []value.Text{found}
	}
	for _, name := range setup.DefaultFiles {
		f, exists := root.open(name)
		if !exists {
			continue
		}
		if found, has := o.versionInFile(l, f, a); has {
			return []value.Text{found}
		}
	}
	if setup.Default != "" {
		return []value.Text{value.Written(setup.Default, a.At)}
	}
	if setup.Required {
		return []value.Text{value.UnknownText()}
	}
	return nil
}

func nonEmptyLines(text value.Text) (lines []value.Text) {
	for _, line := range text.Lines() {
		if trimmed := line.TrimSpace(); trimmed.Len() > 0 {
			lines = append(lines, trimmed)
		}
	}
	return lines
}

// versionInFile returns what a setup action reads in a file. It is unknown where the file surely has none.
func (o *Observer) versionInFile(l *knowledge.Language, f file, a *world.ActionUsed) (found value.Text, has bool) {
	has = true
	switch name := path.Base(f.path); {
	case !f.text.Known():
	case name == "go.mod" || name == "go.work":
		found = o.goVersionForSetup(f, a)
	case l.VersionKeys[name] != nil:
		found, has = o.firstKey(f, l.VersionKeys[name])
	case name == ".tool-versions" || path.Ext(name) == ".toml":
		found, has = o.managerEntry(l.ID, f)
	default:
		found = f.onlyWord()
	}
	if found.Len() == 0 {
		return value.UnknownText(), has
	}
	return found, has
}
