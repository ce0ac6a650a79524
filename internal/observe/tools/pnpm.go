package tools

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/version"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// runtime is an entry of devEngines.runtime in package.json.
type runtime struct{ Name, Version, OnFail string }

// choosesNode reports whether a command of pnpm may change which Node.js it runs.
func choosesNode(args arguments) bool {
	return args.at(0) == "env" || knowledge.HasWord(args.String(), "runtime") ||
		strings.Contains(args.String(), "use-node-version")
}

// pnpmNode returns the Node.js that pnpm downloads for a project's scripts, or none where it uses the one on PATH.
// Source: pnpm 10.34, and pnpm.io/package_json#devenginesruntime.
func (o *Observer) pnpmNode(p place) []outcome {
	f, found := p.nearest("package.json")
	var content struct {
		PackageManager string
		DevEngines     struct{ Runtime json.RawMessage }
	}
	if !found || !o.decode(f, &content) {
		return nil
	}
	// A bare major version stands for its newest release.
	pnpm, named := version.Parse(cmp.Or(o.pnpmRelease, strings.TrimPrefix(content.PackageManager, "pnpm@")))
	if named && !slices.Equal(pnpm.Numbers, []int{10}) && !pnpm.AtLeast(10, 14) {
		return nil
	}
	for _, r := range runtimesIn(content.DevEngines.Runtime) {
		if r.Name != node || r.OnFail != "download" {
			continue
		}
		changed, _ := o.lookUp(slot{node, pinned, world.Workspace}, p)
		if changed != nil || p.setsAny("pnpm_config_runtime_on_fail PNPM_CONFIG_RUNTIME_ON_FAIL") || turnsRuntimeOff(p) {
			return unseen
		}
		return written(PnpmRuntime, f.after(`"devEngines"`).locate(`"version"`, r.Version), f.name())
	}
	return nil
}

func turnsRuntimeOff(p place) bool {
	settings, found := p.nearest("pnpm-workspace.yaml")
	return found && (!settings.text.Known() || strings.Contains(settings.text.String(), "runtimeOnFail"))
}

// runtimesIn reads one runtime, or a list of them.
func runtimesIn(raw json.RawMessage) []runtime {
	var one runtime
	if json.Unmarshal(raw, &one) == nil {
		return []runtime{one}
	}
	var several []runtime
	if json.Unmarshal(raw, &several) == nil {
		return several
	}
	return nil
}
