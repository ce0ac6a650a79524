package repo

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/source"
)

// WorkflowDir is where GitHub looks for workflows.
const WorkflowDir = ".github/workflows"

// Set gathers the repositories that a command's paths name.
type Set struct {
	Repos []*Repo
	// byRoot is keyed by absolute path.
	byRoot map[string]int
	cwd    string
}

// NewSet returns an empty set.
func NewSet() (*Set, error) {
	cwd, err := os.Getwd()
	return &Set{byRoot: map[string]int{}, cwd: cwd}, err
}

// NoWorkflowError says that a folder holds no workflow.
type NoWorkflowError struct{ Path string }

func (e *NoWorkflowError) Error() string {
	return fmt.Sprintf("no workflow found in %s; name a repository with %s, a folder of workflows, or a file", e.Path, WorkflowDir)
}

// Add adds a repository, a folder of workflows or a file.
func (s *Set) Add(name string) error {
	full := s.absolute(name)
	info, err := os.Stat(full)
	if err != nil && source.IsYAMLName(name) {
		// A broken link is for the check to report.
		info, err = os.Lstat(full)
	}
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", name, cause(err))
	}
	if !info.IsDir() {
		s.addFile(full)
		return nil
	}
	if filepath.Base(full) == ".github" {
		full = filepath.Dir(full)
	}
	folder := filepath.Join(full, WorkflowDir)
	if !isDir(folder) {
		folder = full
	}
	found := s.addFolder(folder)
	if !found && folder == s.cwd {
		if root := enclosingRoot(full); root != "" {
			found = s.addFolder(filepath.Join(root, WorkflowDir))
		}
	}
	if !found {
		return &NoWorkflowError{name}
	}
	return nil
}

// AddContent adds a workflow whose content is given, as if it were saved under name.
func (s *Set) AddContent(name, content string) {
	i, relative := s.addFile(s.absolute(name))
	s.Repos[i] = s.Repos[i].With(map[string]string{relative: content})
}

func (s *Set) absolute(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(s.cwd, name)
}

func (s *Set) addFile(full string) (index int, relative string) {
	index, relative = s.open(filepath.Dir(full))
	relative = path.Join(relative, filepath.Base(full))
	s.Repos[index].addWorkflow(relative)
	return index, relative
}

func (s *Set) addFolder(full string) (found bool) {
	index, relative := s.open(full)
	r := s.Repos[index]
	names := r.WorkflowsIn(relative)
	r.Whole = r.Whole || relative == WorkflowDir
	for _, name := range names {
		r.addWorkflow(name)
	}
	return len(names) > 0
}

func (r *Repo) addWorkflow(name string) {
	if at, present := slices.BinarySearch(r.Workflows, name); !present {
		r.Workflows = slices.Insert(r.Workflows, at, name)
	}
}

var (
	jobsKey = regex.Lazy(`(?m)^["']?jobs["']? *:`)
	// Travis, CircleCI and Azure Pipelines have jobs too, but no events.
	eventsKey = regex.Lazy(`(?m)^["']?on["']? *:`)
)

// WorkflowsIn lists a folder's workflows. Outside a folder named workflows, only
// YAML files that have jobs and events count.
func (r *Repo) WorkflowsIn(dir string) []string {
	var names []string
	for _, e := range r.List(dir) {
		name := path.Join(dir, e.Name())
		if e.IsDir() || !source.IsYAMLName(name) {
			continue
		}
		if dir != WorkflowDir && path.Base(r.Dir) != "workflows" {
			file, err := r.File(name)
			if err != nil || !jobsKey().MatchString(file.Text) || !eventsKey().MatchString(file.Text) {
				continue
			}
		}
		names = append(names, name)
	}
	return names
}

// rootOf splits a folder's absolute path at its repository's root: the folder
// above .github, or else the folder itself.
func rootOf(folder string) (root, relative string) {
	slashed := filepath.ToSlash(folder) + "/"
	if at := strings.LastIndex(slashed, "/.github/"); at >= 0 {
		return filepath.Clean(folder[:at+1]), path.Clean(slashed[at+1:])
	}
	return folder, "."
}

// open returns the repository that holds a folder, and the folder's path in it.
func (s *Set) open(folder string) (index int, relative string) {
	root, relative := rootOf(folder)
	index, known := s.byRoot[root]
	if known {
		return index, relative
	}
	shown, err := filepath.Rel(s.cwd, root)
	if err != nil {
		shown = root // on another drive
	}
	r := New(os.DirFS(root), shown)
	if below, err := filepath.Rel(root, s.cwd); err == nil && below != "." && filepath.IsLocal(below) {
		r.below = below
	}
	s.byRoot[root] = len(s.Repos)
	s.Repos = append(s.Repos, r)
	return len(s.Repos) - 1, relative
}

// enclosingRoot returns the nearest folder above that has workflows, or "". It
// does not look past the top of a git checkout.
func enclosingRoot(folder string) string {
	for !isDir(filepath.Join(folder, WorkflowDir)) {
		if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil || filepath.Dir(folder) == folder {
			return ""
		}
		folder = filepath.Dir(folder)
	}
	return folder
}

func isDir(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode()&fs.ModeDir != 0
}
