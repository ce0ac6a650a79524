package tools

import (
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// manager is mise or asdf, which choose every tool's version by files.
// Source: docs/configuration.md of jdx/mise, and docs/manage/versions.md of asdf-vm/asdf.
type manager struct {
	name  string
	cause Cause
	// files are in the order of their rank within a folder.
	files []string
}

var (
	mise = manager{"mise", MiseFile, strings.Fields(`.mise.local.toml mise.local.toml .mise.toml mise.toml .mise/config.toml
		mise/config.toml .config/mise.toml .config/mise/config.toml .tool-versions`)}
	asdf = manager{"asdf", AsdfFile, []string{".tool-versions"}}
)

// ManagerVariable returns the variable that outranks the files of mise or asdf.
func ManagerVariable(cause Cause, tool string) string {
	names := knowledge.ByID(tool).PluginNames()
	if cause == AsdfFile {
		return "ASDF_" + strings.ToUpper(names[len(names)-1]) + "_VERSION"
	}
	return "MISE_" + strings.ToUpper(names[0]) + "_VERSION"
}

var managerInputs = [][2]string{{"tool_versions", ".tool-versions"}, {"mise_toml", "mise.toml"}}

func writeManagerFiles(m *world.Machine, a *world.ActionUsed) {
	for _, pair := range managerInputs {
		if text := a.Input(pair[0]); text.Len() > 0 {
			m.Write(world.Workspace+"/"+pair[1], text, &a.Site)
		}
	}
}

// setupMise follows src/index.ts of jdx/mise-action 4.2.5. It puts its shims on PATH, and ahead of
// them the tools that it finds at that moment.
func (o *Observer) setupMise(a *world.ActionUsed) {
	shims, exports := isOn(a, "add_shims_to_path", true), isOn(a, "env", true)
	switch {
	case shims == value.Yes:
		o.setupManager(mise, a)
	case shims == value.No && exports == value.No:
		// Its tools are only there for `mise exec` and `mise run`.
		for _, l := range languages {
			for _, version := range o.askedOfManager(mise, l.ID, a).versions {
				o.ask(l.ID, version, &a.Site, nil).unjudged = true
			}
		}
	case shims == value.No && exports == value.Yes && isOn(a, "export_path", true) == value.Yes:
		for _, l := range languages {
			if asked := o.askedOfManager(mise, l.ID, a); asked.installs {
				o.set(slot{tool: l.ID}, &a.Site, o.managed(mise, l.ID, rootOf(a, "working_directory"))...)
				o.askAll(l.ID, asked.versions, &a.Site)
			}
		}
	default:
		for _, l := range languages {
			o.lose(l.ID, &a.Site)
		}
	}
}

// setupAsdf follows install/action.yml of asdf-vm/actions.
func (o *Observer) setupAsdf(a *world.ActionUsed) { o.setupManager(asdf, a) }

// managerRequest is what a manager's action is told of one tool.
type managerRequest struct {
	versions []value.Text
	// found is what the project's files choose, unless an input replaces them.
	found []outcome
	// installs means that the version which the files choose is surely installed.
	installs bool
}

func (o *Observer) askedOfManager(m manager, tool string, a *world.ActionUsed) (r managerRequest) {
	r.found = o.managed(m, tool, rootOf(a, "working_directory"))
	for _, pair := range managerInputs {
		if version, found := o.managerEntry(tool, file{pair[1], a.Input(pair[0])}); found {
			r.versions, r.found = append(r.versions, version), nil
		}
	}
	configured := r.found != nil || r.versions != nil
	only := arguments(input(a, "install_args").Fields()).operands("")
	r.installs = isOn(a, "install", true) == value.Yes && len(only) == 0 && configured
	for _, word := range only {
		name, version, _ := word.Cut("@")
		if !slices.Contains(knowledge.ByID(tool).PluginNames(), name.String()) {
			continue
		}
		r.installs = configured
		if version.Len() > 0 {
			r.versions = append(r.versions, version)
		}
	}
	if len(r.versions) == 0 && r.installs && r.found[0].Cause != Unseen {
		r.versions = append(r.versions, r.found[0].Runs)
	}
	return r
}

func (o *Observer) setupManager(m manager, a *world.ActionUsed) {
	for _, l := range languages {
		asked := o.askedOfManager(m, l.ID, a)
		o.set(slot{tool: l.ID}, &a.Site).choose = func(p place) ([]outcome, bool) {
			now := o.managed(m, l.ID, p)
			if m.cause == AsdfFile {
				return now, asked.installs && now != nil
			}
			return slices.Concat(now, asked.found), asked.installs && now != nil
		}
		o.askAll(l.ID, asked.versions, &a.Site)
	}
}

func (o *Observer) askAll(tool string, versions []value.Text, at *world.Site) {
	for _, version := range versions {
		o.ask(tool, version, at, nil)
	}
}

func (o *Observer) hasManager(tool string) bool {
	return slices.ContainsFunc(o.history[slot{tool: tool}], func(s *setting) bool { return s.choose != nil })
}

// miseSettings are the variables that change which files or tools mise reads.
const miseSettings = `MISE_ENV MISE_PROFILE MISE_CONFIG_FILE MISE_DISABLE_TOOLS MISE_ENABLE_TOOLS MISE_NODEJS_VERSION
	MISE_GOLANG_VERSION`

// managed returns the versions that a manager may choose, or none where it does not have the tool.
func (o *Observer) managed(m manager, tool string, p place) []outcome {
	variable := ManagerVariable(m.cause, tool)
	if forced := p.variable(variable); forced.Len() > 0 {
		return written(Variable, forced, variable)
	}
	if !p.inRepository() {
		return unseen
	}
	for name := range p.Env.All() {
		renamesFiles := strings.HasPrefix(name, strings.ToUpper(m.name)) && strings.Contains(name, "_FILENAME")
		if renamesFiles || among(name, miseSettings) {
			return unseen
		}
	}
	for dir := range p.upwards() {
		for _, name := range m.files {
			if f, exists := dir.open(name); exists {
				if version, found := o.managerEntry(tool, f); found {
					return written(m.cause, version, f.name())
				}
			}
		}
	}
	return nil
}

// managerEntry returns a tool's version in a manager's file. It is unknown where the file is not plain.
func (o *Observer) managerEntry(tool string, f file) (value.Text, bool) {
	if path.Ext(f.path) != ".toml" {
		return toolVersionsEntry(tool, f)
	}
	// An entry is a version, a table or a list of either.
	var content struct{ Tools map[string]any }
	ok := o.decode(f, &content)
	for _, name := range knowledge.ByID(tool).PluginNames() {
		entry, found := content.Tools[name]
		if table, isTable := entry.(map[string]any); isTable {
			entry = table["version"]
		}
		if text, isText := entry.(string); isText && isVersion(tool, text) {
			return f.locate(name, text), true
		} else if found {
			return value.UnknownText(f.text), true
		}
	}
	return value.UnknownText(f.text), !ok
}

func toolVersionsEntry(tool string, f file) (value.Text, bool) {
	if !f.text.Known() {
		return value.UnknownText(f.text), true
	}
	for _, words := range f.entries() {
		if slices.Contains(knowledge.ByID(tool).PluginNames(), words[0].String()) {
			if len(words) != 2 || !isVersion(tool, words[1].String()) {
				return value.UnknownText(words...), true
			}
			return words[1], true
		}
	}
	return value.Text{}, false
}

func (o *Observer) managerCommand(m manager, args arguments, p place) {
	words := args.operands("")
	switch verb := words.at(0); {
	case verb == "" || among(verb, "ls list current version doctor trust reshim plugin plugins which where"):
	case among(verb, "install i"):
		for _, word := range words[1:] {
			if name, version, _ := word.Cut("@"); version.Key() != "" && toolNamed(name.String()) != "" {
				o.ask(toolNamed(name.String()), version, p.Site, nil)
			}
		}
	case among(verb, "exec x") && m.cause == MiseFile && args.at(1) == "--" && len(args) > 2 && o.hasManager(node):
		if !o.toolCommand(args.at(2), args[3:], p) {
			o.otherProgram(args.at(2), args[2:], p)
		}
	case among(verb, "use u") && m.cause == MiseFile && args.has("-g --global") &&
		len(words) == 2 && o.outranksGlobal(words[1], p):
		name, version, _ := words[1].Cut("@")
		o.ask(toolNamed(name.String()), version, p.Site, nil)
	case among(verb, "use u local global set shell"):
		for _, l := range languages {
			names := func(word string) bool {
				name, _, _ := strings.Cut(word, "@")
				return toolNamed(name) == l.ID
			}
			if !words.known() || slices.ContainsFunc(words.strings(), names) {
				o.lose(l.ID, p.Site)
			}
		}
	default:
		// A task may name its own tools.
		o.relay(p.Site, args...)
		o.mayRunAny(p, true)
	}
}

// outranksGlobal reports whether the project chooses the tool that a word such as node@22 names.
func (o *Observer) outranksGlobal(word value.Text, p place) bool {
	name, version, _ := word.Cut("@")
	tool := toolNamed(name.String())
	return tool != "" && version.Len() > 0 && o.hasManager(tool) && o.managed(mise, tool, p) != nil
}
