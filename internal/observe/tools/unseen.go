package tools

import (
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// otherProgram reads a command that has no model. It may start any tool where it stands.
func (o *Observer) otherProgram(name string, args arguments, p place) {
	if knowledge.IsBystander(name) {
		return
	}
	for _, l := range languages {
		if slices.Contains(l.Switchers, name) {
			o.lose(l.ID, p.Site)
		}
	}
	o.relay(p.Site, args...)
	o.mayRunAny(p, knowledge.MayChooseVersions(name))
	for _, arg := range args[:min(3, len(args))] {
		if len(o.claims) > 0 && isScriptName(arg.String()) {
			o.otherScript(arg.String(), p)
		}
	}
}

func isScriptName(name string) bool {
	ending := path.Ext(name)
	if ending == "" {
		return strings.HasPrefix(name, "./")
	}
	return knowledge.OfSourceFile(name) != nil || among(ending, ".pl .ps1 .bat .cmd")
}

// otherScript reads a run of the repository's own program in another language, which may
// choose a version for what it starts.
func (o *Observer) otherScript(name string, p place) {
	f, exists := p.open(name)
	if !exists {
		return
	}
	for _, tool := range o.steered(f.text.String()) {
		if o.isAsked(tool) {
			o.record(tool, p.Site, run{outcomes: unseen})
		}
	}
	if l := knowledge.OfSourceFile(name); l != nil && f.text.Known() {
		o.mayHideTests("the script "+f.name(), world.OtherLanguage, l.ID, p.Site)
	}
}

func (o *Observer) mayHideTests(what string, why world.Reason, language string, at *world.Site) {
	gap := &world.NotFollowed{Site: *at, What: what, Reason: why}
	o.hiddenStarts = append(o.hiddenStarts, hiddenStart{gap, language})
}

// isClaimed reports whether a matrix value stands for a version of the tool.
func (o *Observer) isClaimed(tool string) bool {
	return slices.ContainsFunc(o.claims, func(c *claim) bool { return c.Tool == tool && c.Asked.Key() != "" })
}

// isAsked reports whether the job names any version of the tool.
func (o *Observer) isAsked(tool string) bool {
	return slices.ContainsFunc(o.claims, func(c *claim) bool { return c.Tool == tool })
}

// mayRunAny records code that may start each tool that the job names.
func (o *Observer) mayRunAny(p place, anyVersion bool) {
	for _, l := range languages {
		switch {
		case !o.isAsked(l.ID):
		case anyVersion:
			o.record(l.ID, p.Site, run{outcomes: unseen})
		default:
			o.record(l.ID, p.Site, run{outcomes: o.resolve(l.ID, p)})
		}
	}
}

// lose notes that a tool may have been switched to any version.
func (o *Observer) lose(tool string, at *world.Site) {
	o.set(slot{tool: tool}, at, unseen...)
	o.set(slot{tool, pinned, world.Workspace}, at, unseen...)
}

var managerWords = regex.Rare(`\b(mise|asdf)\b|MISE_|ASDF_|\.tool-versions|GITHUB_PATH`)

func (o *Observer) notFollowed(gap *world.NotFollowed) {
	switch gap.Reason {
	case world.PastLimit, world.Unreached:
		o.blind = true
		return
	case world.LargeText:
		return
	case world.Remote:
		if gap.Command == nil {
			return // the action's own event tells of it
		}
	}
	if o.pipedInstaller(gap) {
		return
	}
	p := place{&gap.Site, world.Workspace}
	if gap.Command != nil {
		p.dir = gap.Command.Dir
	}
	code := gap.What + " " + arguments(gap.Inputs).String()
	steered := o.steered(code)
	managed := o.namesManager.Get(code, func() bool { return managerWords(code) })
	for _, l := range languages {
		if managed || slices.Contains(steered, l.ID) {
			o.lose(l.ID, p.Site)
		}
	}
	o.pristine = false
	o.relay(p.Site, gap.Inputs...)
	o.mayRunAny(p, false)
}

func (o *Observer) fileChanged(e *world.FileChanged) {
	if strings.HasSuffix(e.Path, "/go.mod") || e.Change == world.Replaced {
		o.goModWritten = o.clock
	}
	switch {
	// These hold the defaults of GOTOOLCHAIN and its like.
	case strings.HasSuffix(e.Path, "/go/env") || strings.HasSuffix(e.Path, "/go.env"):
		o.set(slot{golang, pinned, world.Workspace}, &e.Site, unseen...)
	case e.Path == world.PathFile && strings.Contains(e.Content.String(), ".venv/"):
		o.enterEnvironment(place{&e.Site, world.Workspace})
	case e.Path == world.PathFile:
		for _, l := range languages {
			if o.mayHold(e.Content.String(), l) {
				o.set(slot{tool: l.ID}, &e.Site, unseen...)
			}
		}
	}
	copiedIn := e.Change == world.Copied && !strings.HasPrefix(e.From, world.Workspace)
	if copiedIn || e.Change == world.Written && !e.Content.Known() {
		o.noted = o.clock
	}
}

// removesFound reads a command that removes files whose names are unknown. They may be
// the version files that a search in the same step has listed.
func (o *Observer) removesFound(c *world.Command) {
	if o.search == nil || o.search.Step != c.Step || arguments(c.Args).known() {
		return
	}
	for _, tool := range o.steered(arguments(o.search.Args).String()) {
		o.lose(tool, &c.Site)
	}
}
