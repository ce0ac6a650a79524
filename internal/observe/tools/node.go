package tools

import (
	"path"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

func (o *Observer) node(name string, args arguments, p place) {
	const folderOptions = "--prefix --cwd -C --dir"
	words := args.operands(folderOptions + " --filter -F --workspace -w")
	command := append([]string{name}, words.strings()...)
	if name == "pnpm" && choosesNode(args) {
		o.lose(node, p.Site)
	}
	tests := isTest(knowledge.Node, command) || args.has("--test")
	if len(words) == 0 && !tests || knowledge.Node.IsChore(command...) {
		return
	}
	outcomes := o.onPath(node, p)
	if name == "pnpm" {
		dir, _ := args.option(folderOptions)
		if own := o.pnpmNode(p.in(dir.String())); own != nil {
			outcomes, o.handedDown[launch{node, o.event.At}] = own, own
			o.ranIf(tests, node, p.Site, outcomes)
			o.relay(p.Site, args...)
			return
		}
	}
	o.ranIf(tests, node, p.Site, outcomes)
	o.otherProgram(name, args, p)
}

// setupVolta follows src/index.ts of volta-cli/action.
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
// Source: crates/volta-core/src/project/mod.rs of volta-cli/volta.
func (o *Observer) voltaVersion(p place) (outcomes []outcome, final bool) {
	if !p.inRepository() || p.variable("VOLTA_BYPASS").Len() > 0 {
		return unseen, true
	}
	if f, found := p.nearest("package.json"); found {
		outcomes, final = o.lookUp(slot{node, pinned, path.Dir(f.path)}, p)
		if final {
			return outcomes, true
		}
		var content struct {
			Volta struct{ Node, Extends string }
		}
		valid := o.decode(f, &content)
		switch {
		case content.Volta.Node != "":
			pin := f.after(`"volta"`).locate(`"node"`, content.Volta.Node)
			return append(outcomes, written(VoltaPin, pin, f.name())...), true
		case !valid || content.Volta.Extends != "" || path.Dir(f.path) != world.Workspace:
			return unseen, true
		}
	}
	defaults, final := o.lookUp(slot{tool: node, kind: installed}, p)
	return append(outcomes, defaults...), final
}
