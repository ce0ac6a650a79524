package images

import (
	"cmp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/source"
	"github.com/matrixvet/matrixvet/internal/simulate/shell"
)

// disk is the runner's files, as far as they are known: the checkouts, and what
// the job has written since.
type disk struct {
	written   map[string]value.Text
	opened    map[*source.File]bool
	recording *recording
}

// get returns what the job has written to a file.
func (d *disk) get(name string) (value.Text, bool) {
	content, ok := d.written[name]
	if rec := d.recording; rec != nil && !rec.written[name].ok {
		rec.files[name] = lookup{content, ok}
	}
	return content, ok
}

func (d *disk) put(name string, content value.Text) {
	if d.written == nil {
		d.written = map[string]value.Text{}
	}
	if d.written[name] = content; d.recording != nil {
		d.recording.written[name] = lookup{content, true}
	}
}

// checkout is one run of actions/checkout, linked to the one before.
type checkout struct {
	dir string
	// own is false for another repository or revision, whose files are unknown.
	own      bool
	previous *checkout
}

// checkOut handles actions/checkout.
func checkOut(r *run, _ *step, with value.Value) {
	repository, ref := with.Get("repository").Text, with.Get("ref").Text
	// An unknown, such as github.repository, nearly always means this one.
	own := (repository.Len() == 0 || repository.String() == value.Hole) &&
		(!ref.Known() || ref.Assumed() || slices.Contains([]string{"", "main", "master"}, ref.String()))
	c := checkout{shell.Resolve(workspace, with.Get("path").Text.String()), own, r.checkouts}
	// Legs with the same checkouts get the same pointer, so that their flags compare equal.
	if r.checkouts = r.knownCheckouts[c]; r.checkouts == nil {
		r.checkouts, r.knownCheckouts[c] = &c, &c
	}
}

// checkoutOf returns the innermost checkout that holds a path. Without one of its
// own, the job gets its files some other way, and we take them to be in the workspace.
func (r *run) checkoutOf(name string) (found checkout) {
	holds := func(dir string) bool {
		rest, ok := strings.CutPrefix(name, dir)
		return ok && (rest == "" || rest[0] == '/')
	}
	anyOwn := false
	for c := r.checkouts; c != nil && r.Budget.Spend(1); c = c.previous {
		if anyOwn = anyOwn || c.own; holds(c.dir) && len(c.dir) > len(found.dir) {
			found = *c
		}
	}
	if found.dir == "" && !anyOwn && holds(workspace) {
		return checkout{dir: workspace, own: true}
	}
	return found
}

// inRepo converts a path on the runner to one in the repository.
func (r *run) inRepo(name string) (string, bool) {
	c := r.checkoutOf(name)
	r.Budget.Spend(2)
	if !c.own || strings.Contains(name, value.Hole) || len(name) > 1024 {
		return "", false
	}
	return cmp.Or(strings.TrimPrefix(name[len(c.dir):], "/"), "."), true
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
	if content, ok := r.disk.get(name); ok {
		return content, true
	}
	switch file := r.open(name); {
	case file == nil:
		return value.Text{}, false
	case strings.IndexByte(file.Text, 0) >= 0:
		return value.UnknownText(), true
	case len(file.Saved) > limit.FileSize.Max:
		// Large data files are often copied or searched, and hide no image.
		if mayNameScript(name, "") {
			r.Exceeded(limit.FileSize, source.Span{})
		}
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
	var old value.Text
	existed, toRunner := false, name == envFile || name == outputFile
	if appending || toRunner || mode.Maybe {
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
	r.disk.put(name, r.machine.Keep(content, r.def.Key.Span))
}

// Exists implements shell.Host. What we cannot find may be made by a program.
func (r *run) Exists(name string) value.Truth {
	if content, ok := r.disk.get(name); ok && content.Known() {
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
