package models

import (
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

func (t *Table) actions() map[string]world.Action {
	return map[string]world.Action{
		"actions/checkout":          checkout,
		"actions/cache":             restoreCache,
		"actions/cache/restore":     restoreCache,
		"actions/cache/save":        Inert,
		"actions/upload-artifact":   uploadArtifact,
		"actions/download-artifact": downloadArtifact,
		"codecov/codecov-action":    Inert,

		"nick-fields/retry":      t.retry,
		"nick-invision/retry":    t.retry,
		"step-security/retry":    t.retry,
		"wandalen/wretry.action": t.wretry,
		"coactions/setup-xvfb":   t.xvfb,
		"gabrielbb/xvfb-action":  t.xvfb,
		"absaoss/k3d-action":     t.k3d,
	}
}

// Action returns an action's model. It reports false if that is only what any action may do.
func (t *Table) Action(name string) (world.Action, bool) {
	if model := t.Actions[name]; model != nil {
		return model, true
	}
	return opaqueAction, false
}

// Inert is the model of an action that may create files, and changes none that is there.
func Inert(m *world.Machine, _ *world.ActionUsed) world.Status {
	m.MayCreate()
	return world.Presumed
}

func checkout(m *world.Machine, a *world.ActionUsed) world.Status {
	repository, ref := a.Input("repository"), a.Input("ref")
	// An unknown, such as github.repository, nearly always means this one.
	own := (repository.Len() == 0 || repository.String() == value.Hole && repository.Key() == "") &&
		(!ref.Known() && ref.Key() == "" || ref.Assumed() || slices.Contains([]string{"", "main", "master"}, ref.String()))
	var tree world.Tree
	if own {
		tree = m.Repository
	}
	dir := world.Resolve(world.Workspace, a.Input("path").String())
	m.Mount(dir, tree, a.Input("sparse-checkout").Len() > 0 || ref.Len() > 0 && ref.Known(), &a.Site)
	if a.Input("clean").String() == "false" {
		m.MayCreate()
	}
	return world.Presumed
}

// pathsIn returns the partly unknown paths that a list of globs stands for.
func pathsIn(list value.Text) (paths []string) {
	for _, line := range list.Lines() {
		name := line.TrimSpace().String()
		if name == "" || name[0] == '!' || name[0] == '#' {
			continue
		}
		if rest, atHome := strings.CutPrefix(name, "~"); atHome {
			name = world.Home + rest
		}
		paths = append(paths, world.Resolve(world.Workspace, asPattern(name)))
	}
	return paths
}

func restoreCache(m *world.Machine, a *world.ActionUsed) world.Status {
	if a.Input("lookup-only").String() != "true" {
		for _, name := range pathsIn(a.Input("path")) {
			m.ReplaceData(name, &a.Site)
		}
	}
	return world.Presumed
}

func uploadArtifact(m *world.Machine, a *world.ActionUsed) world.Status {
	artifact := world.Artifact{Name: a.Input("name").String()}
	if artifact.Name == "" {
		artifact.Name = "artifact"
	}
	for _, name := range pathsIn(a.Input("path")) {
		base := path.Base(name)
		// A name with no extension may be a folder's, which holds anything.
		if kind := m.Stat(name, &a.Site).Kind; kind == world.Folder || kind != world.Regular && path.Ext(base) == "" {
			base = value.Hole
		}
		artifact.Files = append(artifact.Files, base)
	}
	m.Uploaded = append(m.Uploaded, artifact)
	return world.Presumed
}

// downloadArtifact may replace the files that the artifacts of its name hold.
func downloadArtifact(m *world.Machine, a *world.ActionUsed) world.Status {
	dir := world.Workspace
	if given := pathsIn(a.Input("path")); len(given) > 0 {
		dir = given[0]
	}
	wanted := a.Input("name").String()
	if wanted == "" {
		if a.Input("merge-multiple").String() != "true" && dir == world.Workspace && len(m.Earlier)+len(m.Uploaded) != 1 {
			// Of several artifacts, each gets a new folder.
			return Inert(m, a)
		}
		wanted = asPattern(a.Input("pattern").String() + "*")
	}
	var files []string
	for _, artifact := range slices.Concat(m.Earlier, m.Uploaded) {
		if m.Spend(1, &a.Site) && value.SameText(artifact.Name, wanted) != value.No {
			files = append(files, artifact.Files...)
		}
	}
	slices.Sort(files)
	files = slices.Compact(files)
	if len(files) == 0 || files[0] == value.Hole || a.Input("run-id").Len() > 0 {
		m.ReplaceData(dir, &a.Site)
		return world.Presumed
	}
	for _, name := range files {
		m.Replace(dir+"/"+value.Hole+name, &a.Site)
	}
	return Inert(m, a)
}
