package tools

import (
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// manager is mise or asdf, which choose every tool's version by files.
type manager struct {
	name  string
	cause Cause
	// files are in the order of their rank within a folder.
	files []string
}

var (
	mise = manager{"mise", MiseFile, strings.Fields(`.mise.local.toml mise.local.toml .mise.toml mise.toml .mise/config.toml mise/config.toml
		.config/mise.toml .config/mise/config.toml .tool-versions`)}
	asdf = manager{"asdf", AsdfFile, []string{".tool-versions"}}
)

// pluginNames are what the managers call a tool; asdf knows only the last name.
func pluginNames(tool string) []string {
	if long := map[string]string{golang: "golang", node: "nodejs"}[tool]; long != "" {
		return []string{tool, long}
	}
	return []string{tool}
}

// ManagerVariable returns the variable that outranks the files of mise or asdf.
func ManagerVariable(cause Cause, tool string) string {
	if names := pluginNames(tool); cause == AsdfFile {
		return "ASDF_" + strings.ToUpper(names[len(names)-1]) + "_VERSION"
	}
	return "MISE_" + strings.ToUpper(tool) + "_VERSION"
}

var managerInputs = [][2]string{{"tool_versions", ".tool-versions"}, {"mise_toml", "mise.toml"}}

func writeManagerFiles(m *world.Machine, a *world.ActionUsed) {
	for _, pair := range managerInputs {
		if text := a.Input(pair[0]); text.Len() > 0 {
			m.Write(world.Workspace+"/"+pair[1], text, &a.Site)
		}
	}
}

func (o *Observer) setupMise(a *world.ActionUsed) { o.setupManager(mise, a) }

func (o *Observer) setupAsdf(a *world.ActionUsed) { o.setupManager(asdf, a) }

func (o *Observer) setupManager(m manager, a *world.ActionUsed) {
	root := place{&a.Site, world.Workspace}.in(input(a, "working_directory").String())
	only := arguments(input(a, "install_args").Fields()).operands()
	for _, l := range languages {
		tool := l.name
		// The action may put the versions that it finds now on PATH, ahead of the shims.
		atSetup := o.managed(m, tool, root)
		var asked []value.Text
		for _, pair := range managerInputs {
			if version, found := entryIn(tool, file{pair[1], a.Input(pair[0])}); found {
				asked, atSetup = append(asked, version), nil
			}
		}
		installs := isOn(a, "install", true) == value.Yes && len(only) == 0 && (atSetup != nil || asked != nil)
		for _, word := range only {
			if name, version, _ := word.Cut("@"); slices.Contains(pluginNames(tool), name.String()) {
				if installs = atSetup != nil || asked != nil; version.Len() > 0 {
					asked = append(asked, version)
				}
			}
		}
		change := o.set(slot{tool: tool}, &a.Site)
		change.choose = func(p place) ([]outcome, bool) {
			now := o.managed(m, tool, p)
			if m.cause == AsdfFile {
				return now, installs && now != nil
			}
			return slices.Concat(now, atSetup), installs && now != nil
		}
		if len(asked) == 0 && installs && atSetup[0].Cause != Unseen {
			asked = append(asked, atSetup[0].Runs)
		}
		for _, version := range asked {
			o.ask(tool, version, &a.Site, nil)
		}
	}
}

func (o *Observer) hasManager(tool string) bool {
	return slices.ContainsFunc(o.history[slot{tool: tool}], func(s *setting) bool { return s.choose != nil })
}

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
		if among(name, "MISE_ENV MISE_PROFILE MISE_CONFIG_FILE MISE_DISABLE_TOOLS MISE_ENABLE_TOOLS MISE_NODEJS_VERSION MISE_GOLANG_VERSION") || strings.Contains(name, "_FILENAME") && strings.HasPrefix(name, strings.ToUpper(m.name)) {
			return unseen
		}
	}
	for dir := range p.upwards() {
		for _, name := range m.files {
			if f, exists := dir.open(name); exists {
				if version, found := entryIn(tool, f); found {
					return written(m.cause, version, f.name())
				}
			}
		}
	}
	return nil
}

// entryIn returns a tool's version in a manager's file. It is unknown where the file is not plain.
func entryIn(tool string, f file) (value.Text, bool) {
	if !f.text.Known() {
		return value.UnknownText(f.text), true
	}
	if path.Ext(f.path) != ".toml" {
		return toolVersionsEntry(tool, f)
	}
	// An entry is a version, a table or a list of either.
	content, ok := readTOML[struct{ Tools map[string]any }](f)
	for _, name := range pluginNames(tool) {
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
	for _, words := range f.entries() {
		if slices.Contains(pluginNames(tool), words[0].String()) {
			if len(words) != 2 || !isVersion(tool, words[1].String()) {
				return value.UnknownText(words...), true
			}
			return words[1], true
		}
	}
	return value.Text{}, false
}

func (o *Observer) managerCommand(m manager, args arguments, p place) {
	words := args.operands()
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
	case among(verb, "use u") && m.cause == MiseFile && args.has("-g", "--global") && len(words) == 2 && o.outranksGlobal(words[1], p):
		name, version, _ := words[1].Cut("@")
		o.ask(toolNamed(name.String()), version, p.Site, nil)
	case among(verb, "use u local global set shell"):
		for _, l := range languages {
			if !words.known() || slices.ContainsFunc(words, func(word value.Text) bool { name, _, _ := word.Cut("@"); return toolNamed(name.String()) == l.name }) {
				o.lose(l.name, p.Site)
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
