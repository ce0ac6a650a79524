package tools

import (
	"encoding/json"
	"path"
	"regexp"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

const nodeChores = "ci i install add remove uninstall update config set get cache ls list view info why audit link prune dedupe store version whoami"

// testWords match the commands that try a project out. Others, such as one that publishes, may want another version.
var testWords = regexp.MustCompile(`test|spec\b|jest|mocha|\b(ava|tap|karma|jasmine|cucumber|e2e|check|cover(age)?|cov|unit|build|ci|verify|t)\b`)

func (o *Observer) node(name string, args arguments, p place) {
	words := args.operands("--prefix", "--cwd", "-C", "--dir", "--filter", "-F", "--workspace", "-w")
	if len(words) == 0 && !args.has("--test") || name != "node" && name != "npx" && among(words.at(0), nodeChores) {
		return
	}
	o.ranIf(testWords.MatchString(args.String()), node, p.Site, o.onPath(node, p))
	o.otherProgram(name, args, p)
}

// packageFile holds what package.json says of Node.js.
type packageFile struct {
	Volta      struct{ Node, Extends string }
	Engines    struct{ Node string }
	DevEngines json.RawMessage
}

func readPackage(f file) (content packageFile, ok bool) {
	ok = f.text.Known() && json.Unmarshal([]byte(f.text.String()), &content) == nil
	return content, ok
}

func voltaPin(f file, content packageFile) value.Text {
	_, f.text, _ = f.text.Cut(`"volta"`)
	return f.locate(`"node"`, content.Volta.Node)
}

func nodeVersionForSetup(f file) value.Text {
	switch content, ok := readPackage(f); {
	case ok && content.Volta.Node != "":
		return voltaPin(f, content)
	case ok && content.DevEngines == nil && content.Engines.Node != "":
		return f.locate(`"node"`, content.Engines.Node)
	}
	return value.Text{}
}

func (o *Observer) setupVolta(a *world.ActionUsed) {
	o.set(slot{tool: node}, &a.Site).choose = o.voltaVersion
	if given := input(a, "node-version"); given.Len() > 0 {
		// The action installs the version, and pins it too.
		dir := world.Resolve(world.Workspace, path.Dir(input(a, "package-json-path").String()))
		o.set(slot{tool: node, kind: installed}, &a.Site, decided(Setup, given, a.Name, a.At))
		o.activate(slot{node, pinned, dir}, VoltaPin, given, a.Name, &a.Site)
	}
}

func (o *Observer) volta(args arguments, p place) {
	if asked, given := args.option("--node"); given {
		o.ran(node, p.Site, written(Argument, asked, "volta run --node"))
		return
	}
	for _, word := range args.from(1) {
		name, asked, _ := word.Cut("@")
		switch {
		case args.at(0) == "run" || !name.Known():
			o.lose(node, p.Site)
		case name.String() != node:
		case args.at(0) == "install":
			o.activate(slot{tool: node, kind: installed}, Setup, asked, "volta install", p.Site)
		case args.at(0) == "pin":
			f, _ := p.nearest("package.json")
			o.activate(slot{node, pinned, path.Dir(f.path)}, VoltaPin, asked, "volta pin", p.Site)
		}
		// Where no action in sight has put Volta on PATH, something else has.
		if name.String() == node && !o.hasManager(node) {
			o.set(slot{tool: node}, p.Site, unseen...)
		}
	}
}

// voltaVersion follows Volta's choice: the nearest package.json's pin, or else its default.
func (o *Observer) voltaVersion(p place) (outcomes []outcome, final bool) {
	if !p.inRepository() || p.variable("VOLTA_BYPASS").Len() > 0 {
		return unseen, true
	}
	if f, found := p.nearest("package.json"); found {
		if outcomes, final = o.lookUp(slot{node, pinned, path.Dir(f.path)}, p); final {
			return outcomes, true
		}
		switch content, ok := readPackage(f); {
		case content.Volta.Node != "":
			return append(outcomes, written(VoltaPin, voltaPin(f, content), f.name())...), true
		case !ok || content.Volta.Extends != "" || strings.Count(f.path, "/") > strings.Count(world.Workspace, "/")+1:
			return unseen, true
		}
	}
	defaults, final := o.lookUp(slot{tool: node, kind: installed}, p)
	return append(outcomes, defaults...), final
}
