package trace

import (
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/limit"
	"github.com/matrixvet/matrixvet/internal/shell"
	"github.com/matrixvet/matrixvet/internal/source"
	"github.com/matrixvet/matrixvet/internal/value"
)

// disk is the runner's files, as far as they are known: the checkouts, and what
// the job has written since.
type disk struct {
	checkouts   []checkout
	written     map[string]value.Text
	opened      map[*source.File]bool
	temporaries int
}

type checkout struct {
	dir string
	// own is false for another repository or revision, whose files are unknown.
	own bool
}

// checkOut handles actions/checkout.
func checkOut(r *run, _ *step, with value.Value) {
	repository, ref := with.Get("repository").Text, with.Get("ref").Text
	// An unknown, such as github.repository, nearly always means this one.
	own := (repository.Len() == 0 || repository.String() == value.Hole) &&
		(!ref.Known() || ref.Assumed() || slices.Contains([]string{"", "main", "master"}, ref.String()))
	r.disk.checkouts = append(r.disk.checkouts, checkout{shell.Resolve(workspace, with.Get("path").Text.String()), own})
}

// checkoutOf returns the innermost checkout that holds a path. Without any, the
// job gets its files some other way, and we take them to be in the workspace.
func (r *run) checkoutOf(name string) (found checkout) {
	checkouts := r.disk.checkouts
	if !slices.ContainsFunc(checkouts, func(c checkout) bool { return c.own }) {
		checkouts = append([]checkout{{workspace, true}}, checkouts...)
	}
	for _, c := range checkouts {
		if rest, ok := strings.CutPrefix(name, c.dir); ok && (rest == "" || rest[0] == '/') && len(c.dir) >= len(found.dir) {
			found = c
		}
	}
	return found
}

// inRepo converts a path on the runner to one in the repository.
func (r *run) inRepo(name string) (string, bool) {
	c := r.checkoutOf(name)
	r.Budget.Spend(2 + len(r.disk.checkouts))
	if !c.own || strings.Contains(name, value.Hole) || len(name) > 1024 {
		return "", false
	}
	return path.Clean("./" + name[len(c.dir):]), true
}

func (r *run) open(name string) *source.File {
	relative, ok := r.inRepo(name)
	if !ok || !r.Repo.Exists(relative) {
		return nil
	}
	if len(r.disk.opened) >= limit.FilesFollowed.Max {
		r.Exceeded(limit.FilesFollowed, source.Span{})
		return nil
	}
	file, err := r.Repo.File(relative)
	if err != nil {
		return nil
	}
	if r.disk.opened == nil {
		r.disk.opened = map[*source.File]bool{}
	}
	if !r.disk.opened[file] && !r.Budget.Again(relative) {
		r.Budget.Spend(len(file.Saved) / 16)
	}
	r.disk.opened[file] = true
	return file
}

// Read implements shell.Host.
func (r *run) Read(name string) (value.Text, bool) {
	if content, ok := r.disk.written[name]; ok {
		return content, true
	}
	switch file := r.open(name); {
	case file == nil:
		return value.Text{}, false
	case strings.IndexByte(file.Text, 0) >= 0:
		return value.UnknownText(), true
	case len(file.Saved) > limit.FileSize.Max:
		r.Exceeded(limit.FileSize, source.Span{})
		return value.UnknownText(), true
	default:
		return value.OfFile(file), true
	}
}

// Write implements shell.Host.
func (r *run) Write(name string, content value.Text, appending bool, mode shell.Mode) {
	if name == value.Hole || strings.HasPrefix(name, "/dev/") {
		return
	}
	old, existed := r.disk.written[name]
	toRunner := name == envFile || name == outputFile
	if !toRunner && (appending || mode.Maybe) {
		old, existed = r.Read(name)
	}
	if mode.Maybe && toRunner {
		content = value.OfText(content).Assume().Text
	}
	switch {
	case appending || toRunner:
		content = value.Concat(old, content)
	case mode.Maybe && existed && old.String() != content.String() && content.Key() == "":
		// A matrix value is written so that it is used; anything else may not be.
		content = value.UnknownText()
	}
	if r.disk.written == nil {
		r.disk.written = map[string]value.Text{}
	}
	r.disk.written[name] = r.machine.Keep(content, r.def.Key.Span)
}

// Exists implements shell.Host. What we cannot find may be made by a program.
func (r *run) Exists(name string) value.Truth {
	if content, ok := r.disk.written[name]; ok && content.Known() {
		return value.Yes
	}
	if relative, ok := r.inRepo(name); ok && r.Repo.Exists(relative) {
		return value.Yes
	}
	return value.Maybe
}

// List implements shell.Host.
func (r *run) List(dir string) []string {
	var names []string
	if relative, ok := r.inRepo(dir); ok && r.Budget.Spend(50) {
		for _, entry := range r.Repo.List(relative) {
			names = append(names, entry.Name())
		}
	}
	return names
}
