package writes

import (
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// builtFolders maps the name of a folder of built files to the tool whose version they
// depend on. Caches that find their entries by content, such as Go's, are safe to share.
var builtFolders = map[string]string{
	".venv": "python", "venv": "python", "virtualenvs": "python", "site-packages": "python", ".tox": "python", ".nox": "python",
	"node_modules": "node", "bundle": "ruby", "target": "rust", "_build": "beam", "build": "",
}

func (o *Observer) cacheAction(a *world.ActionUsed) {
	switch {
	case a.Name == "erlef/setup-beam":
		o.beam = "OTP " + a.Input("otp-version").String()
		if elixir := a.Input("elixir-version").String(); elixir != "" {
			o.beam = "Elixir " + elixir + " on " + o.beam
		}
	case knowledge.HasWord(a.Name, "rust", "cargo") || a.Owner == "actions-rs":
		o.usedCargo = true
	case a.Name == "actions/cache" && a.Input("lookup-only").String() != "true", a.Name == "actions/cache/save":
		o.save(a)
	}
}

// save notes the built folders of a cache. GitHub tells caches apart by their key and by their
// paths as they are given (getCacheVersion in the cache package of actions/toolkit).
func (o *Observer) save(a *world.ActionUsed) {
	key, paths := a.Input("key").TrimSpace(), a.Input("path")
	occasion, sure := o.occasion(&a.Site)
	slot, shared := identityOf(o.withHashes(key), paths)
	if !sure || !shared || key.Len() == 0 || o.runner.OS == "" {
		return
	}
	// The action keeps the caches of Windows apart, unless it is told not to. And the runner's
	// own folders, such as the workspace, have another path on each system.
	windowsApart := o.runner.OS == runner.Windows && a.Input("enableCrossOsArchive").String() != "true"
	if windowsApart || strings.Contains(paths.String(), world.Home+"/work") {
		slot += o.runner.OS
	}
	for _, line := range lines(paths) {
		folder := strings.TrimRight(line.String(), "/*")
		name := path.Base(folder)
		if parent := path.Base(path.Dir(folder)); parent == "target" {
			name = parent
		}
		if tool, built := builtFolders[name]; built && !strings.HasPrefix(folder, "!") {
			cache := Cache{
				Key: key, Slot: slot + occasion, Folder: line.Display(), Tool: tool, At: placeIn(a, "key", key),
			}
			o.facts.Caches = append(o.facts.Caches, cache)
		}
	}
}

var hashOfFixedFiles = regex.Lazy(`^\$\{\{\s*(?i:hashFiles)\((\s*'[^']*'\s*,?)+\)\s*\}\}$`)

// withHashes takes the hash of some files to be the same in every job, unless the job may have changed them.
func (o *Observer) withHashes(key value.Text) value.Text {
	return key.Marked(func(origin *value.Origin) {
		if !o.relocked && hashOfFixedFiles().MatchString(origin.Label) {
			origin.Identity = origin.Label
		}
	})
}

// lockingVerbs make a package manager write its lock file anew.
const lockingVerbs world.Names = `lock generate-lockfile update upgrade up add require compile freeze export pkg set
	version deps.unlock deps.update`

func (o *Observer) noteTools(c *world.Command) {
	name := c.Name()
	o.usedCargo = o.usedCargo || world.Names("cargo cross rustup").Has(name)
	o.usedCMake = o.usedCMake || world.Names("cmake meson ninja").Has(name)
	if !o.relocked && !world.Names("sudo apt apt-get brew rustup git go echo").Has(name) {
		o.relocked = name == "pip-compile" || slices.ContainsFunc(c.Args[1:], func(arg value.Text) bool {
			return lockingVerbs.Has(arg.String()) || arg.Key() != "" && world.Names("npm yarn pnpm").Has(name)
		})
	}
}

func (o *Observer) noteChange(e *world.FileChanged) {
	_, inWorkspace := world.Below(world.Workspace, e.Path)
	o.relocked = o.relocked || inWorkspace && e.Change != world.Replaced
}

// builtCaches leaves out the folders that hold built files only for a tool that the job does not run.
func (o *Observer) builtCaches() (caches []Cache) {
	unused := map[string]bool{"rust": !o.usedCargo, "": !o.usedCMake, "beam": o.beam == ""}
	for _, cache := range o.facts.Caches {
		if cache.Tool == "beam" {
			cache.Version = o.beam
		}
		if !unused[cache.Tool] {
			caches = append(caches, cache)
		}
	}
	return caches
}
