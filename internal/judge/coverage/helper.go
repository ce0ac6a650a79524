package coverage

import (
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/observe/tools"
	"github.com/matrixvet/matrixvet/internal/observe/work"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// isHelper reports whether a script only borrows the runner's own version of a language, as a C
// library's makefile does with Python. Nothing sets the language up, and no project of it is in sight.
func (r Run) isHelper() bool {
	if r.Version.Len() > 0 && !r.isUnexplained() || len(r.Containers) > 0 {
		return false
	}
	setsItUp := func(use tools.Use) bool { return use.Tool == r.Language.ID }
	maySetUp := func(a work.Action) bool { return !knowledge.IsRecordingAction(a.Name) }
	isProjects := func(test work.TestRun) bool {
		inStep := test.At.File != nil && source.IsYAMLName(test.At.File.Path)
		return test.Tool == r.Language.ID && (inStep || r.hasProject(test.Dir))
	}
	return !slices.ContainsFunc(r.Tools.Uses, setsItUp) && !slices.ContainsFunc(r.Work.Actions, maySetUp) &&
		!slices.ContainsFunc(r.Work.TestRuns, isProjects) && !r.hasProject(world.Workspace)
}

// hasProject reports whether a folder on the runner holds a project file or a version file of the language.
func (r Run) hasProject(dir string) bool {
	patterns := slices.Concat(r.Language.ProjectFiles, r.Language.VersionFiles)
	for _, entry := range r.Workflow.Repo.List(path.Clean("./" + strings.TrimPrefix(dir, world.Workspace))) {
		for _, pattern := range patterns {
			if matches, _ := path.Match(pattern, entry.Name()); matches {
				return true
			}
		}
	}
	return false
}
