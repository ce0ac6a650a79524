package job

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"sync"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/read/repo"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Files is a repository as a checkout brings it. It is safe for concurrent use.
type Files struct {
	Repo       *repo.Repo
	submodules func() []string
}

var submodulePath = regex.Lazy(`(?m)^\s*path\s*=\s*"?([^"\n]*[^"\s])`)

// FilesOf returns a repository's files.
func FilesOf(r *repo.Repo) *Files {
	return &Files{r, sync.OnceValue(func() (dirs []string) {
		if file, err := r.File(".gitmodules"); err == nil {
			for _, match := range submodulePath().FindAllStringSubmatch(file.Text, -1) {
				dirs = append(dirs, path.Clean(match[1]))
			}
		}
		return dirs
	})}
}

// Kind implements world.Tree. What a submodule lacks here, the job may have fetched.
func (f *Files) Kind(name string) world.Kind {
	switch mode, err := f.Repo.Mode(name); {
	case err == nil && mode.IsDir():
		return world.Folder
	case err == nil && mode.IsRegular():
		return world.Regular
	case errors.Is(err, fs.ErrNotExist) && !f.inSubmodule(name):
		return world.Absent
	}
	return world.Unknown
}

func (f *Files) inSubmodule(name string) bool {
	return slices.ContainsFunc(f.submodules(), func(dir string) bool {
		_, inside := world.Below(dir, name)
		return inside
	})
}

// Open implements world.Tree.
func (f *Files) Open(name string) (*source.File, error) { return f.Repo.File(name) }

// List implements world.Tree.
func (f *Files) List(dir string) []string {
	entries := f.Repo.List(dir)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}
