package tools

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// dotnet reads a command of the .NET SDK. Every version that is set up stays there: the newest SDK
// builds unless global.json names one, and tests run on the runtime of their target framework.
// Source: learn.microsoft.com/dotnet/core/tools/global-json, and the README of actions/setup-dotnet.
func (o *Observer) dotnet(args arguments, p place) {
	words := args.operands("-f --framework -c --configuration")
	if words.at(0) == "new" && strings.HasPrefix(words.at(1), "global") {
		o.set(slot{dotnet, pinned, world.Workspace}, p.Site, unseen...)
	}
	if len(words) == 0 || knowledge.DotNet.IsChore("dotnet", words.at(0)) {
		return
	}
	o.relay(p.Site, args...)
	outcomes := o.dotnetVersion(p)
	// With this, a program runs on the newest runtime, whichever SDK global.json names.
	if _, rollsForward := args.option("--roll-forward"); rollsForward || p.setsAny("DOTNET_ROLL_FORWARD") {
		outcomes = append(outcomes, o.everSet(slot{tool: dotnet}, p)...)
		outcomes = append(outcomes, o.everSet(slot{tool: dotnet, kind: installed}, p)...)
	}
	if framework, given := args.option("-f --framework"); given {
		outcomes = append(asFallbacks(outcomes), written(Argument, framework, "--framework")...)
	}
	o.ranIf(among(words.at(0), "test vstest build"), dotnet, p.Site, outcomes)
}

func (o *Observer) dotnetVersion(p place) []outcome {
	all := slices.Concat(o.everSet(slot{tool: dotnet}, p), o.everSet(slot{tool: dotnet, kind: installed}, p))
	rewritten, _ := o.lookUp(slot{dotnet, pinned, world.Workspace}, p)
	if rewritten != nil || !p.inRepository() {
		return append(all, unseen...)
	}
	sdk, isPinned := o.pinnedSDK(p)
	switch {
	case !isPinned && len(all) == 0:
		return o.onPath(dotnet, p)
	case !isPinned:
		return all
	case sdk.Cause == Unseen:
		return append(all, sdk)
	}
	// An SDK cannot build for a newer runtime, but older ones may run its tests.
	newest := seriesOf(dotnet, sdk.Runs.String())
	usable := slices.DeleteFunc(all, func(out outcome) bool {
		series := seriesOf(dotnet, out.Runs.String())
		return len(series) > 0 && series[0] > newest[0]
	})
	if len(usable) > 0 {
		sdk.fallback = true
	}
	return append([]outcome{sdk}, usable...)
}

// pinnedSDK returns the SDK whose major version the nearest global.json insists on.
func (o *Observer) pinnedSDK(p place) (sdk outcome, isPinned bool) {
	f, found := p.nearest("global.json")
	if !found {
		return sdk, false
	}
	var content struct {
		SDK struct{ Version, RollForward string }
	}
	if !o.decode(f, &content) {
		return sdk, true
	}
	switch rule := strings.ToLower(content.SDK.RollForward); {
	case content.SDK.Version == "" || rule == "latestmajor":
		return sdk, false
	case rule == "major" || len(seriesOf(dotnet, content.SDK.Version)) == 0:
		return sdk, true
	}
	return written(GlobalJSON, f.locate(`"version"`, content.SDK.Version), f.name())[0], true
}
