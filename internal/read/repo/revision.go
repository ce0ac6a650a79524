package repo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing/fstest"

	"github.com/matrixvet/matrixvet/internal/base/limit"
)

// Earlier returns the same workflows as they are in a folder, or else where HEAD branched from a git
// revision. Its files have the same names as r's. Where git knows no such point, as in a
// shallow clone, they are those of the revision itself and atFork is false.
func (r *Repo) Earlier(ctx context.Context, against string) (earlier *Repo, atFork bool, err error) {
	if root, found := CheckoutAt(against); found {
		return r.In(os.DirFS(root)), true, nil
	}
	revision := against
	fork, forkErr := git(ctx, r.Dir, []string{"merge-base", "--end-of-options", against, "HEAD"})
	if forkErr == nil {
		revision = string(bytes.TrimSpace(fork))
	}
	fsys, err := readTree(ctx, r.Dir, revision)
	if err != nil {
		return nil, false, fmt.Errorf("%q is neither a folder with a .github nor a revision that git can read: %w", against, err)
	}
	return r.In(fsys), forkErr == nil, nil
}

// CheckoutAt returns the root of the repository that a folder holds. A revision such as
// "release" may also be the name of an ordinary folder, which holds none. A folder with
// only .git is a checkout from before the first workflow.
func CheckoutAt(folder string) (root string, found bool) {
	full, err := filepath.Abs(folder)
	root, _ = rootOf(full)
	return root, err == nil && isDir(full) && (isDir(filepath.Join(root, ".github")) || isDir(filepath.Join(root, ".git")))
}

// Blob returns what git would store for a path: a file's bytes, or a link's target.
func (r *Repo) Blob(name string) ([]byte, error) {
	folder := r.resolve(path.Dir(name), 0)
	if folder.err != nil {
		return nil, folder.err
	}
	if target, err := fs.ReadLink(r.fsys, path.Join(folder.path, path.Base(name))); err == nil {
		return []byte(filepath.ToSlash(target)), nil
	}
	saved, err := r.read(r.resolve(name, 0))
	return []byte(saved), err
}

// In returns the same workflows as they are in another revision's files.
func (r *Repo) In(fsys fs.FS) *Repo {
	earlier := New(fsys, r.Dir)
	earlier.below, earlier.Whole = r.below, r.Whole
	earlier.Workflows = slices.DeleteFunc(slices.Clone(r.Workflows), func(name string) bool {
		return !earlier.Exists(name)
	})
	if r.Whole {
		for _, name := range earlier.WorkflowsIn(WorkflowDir) {
			earlier.addWorkflow(name)
		}
	}
	return earlier
}

// tree is a git tree. Its listing is read at once, and each file when it is opened.
type tree struct {
	listing fstest.MapFS
	blobs   map[string]blob
	git     func(args ...string) ([]byte, error)
}

type blob struct {
	id   string
	size int
}

func readTree(ctx context.Context, dir, revision string) (*tree, error) {
	t := &tree{listing: fstest.MapFS{}, blobs: map[string]blob{}}
	t.git = func(args ...string) ([]byte, error) { return git(ctx, dir, args) }
	out, err := t.git("ls-tree", "-r", "-t", "-l", "-z", "--end-of-options", revision)
	if err != nil {
		return nil, err
	}
	for line := range strings.SplitSeq(string(out), "\x00") {
		about, name, _ := strings.Cut(line, "\t")
		fields := strings.Fields(about)
		if len(fields) != 4 || !fs.ValidPath(name) {
			continue
		}
		mode := fs.ModeDir
		if size, err := strconv.Atoi(fields[3]); err == nil {
			t.blobs[name], mode = blob{fields[2], size}, 0
		}
		if fields[0] == "120000" {
			mode = fs.ModeSymlink
		}
		t.listing[name] = &fstest.MapFile{Mode: mode}
	}
	return t, nil
}

func (t *tree) Open(name string) (fs.File, error) {
	if _, isFile := t.blobs[name]; !isFile {
		return t.listing.Open(name)
	}
	data, err := t.content(name)
	if err != nil {
		return nil, err
	}
	return fstest.MapFS{name: {Data: data}}.Open(name)
}

func (t *tree) content(name string) ([]byte, error) {
	if t.blobs[name].size > limit.FileSize.Max {
		// Only the length matters: the file will be refused for it.
		return make([]byte, limit.FileSize.Max+1), nil
	}
	return t.git("cat-file", "blob", t.blobs[name].id)
}

func (t *tree) Lstat(name string) (fs.FileInfo, error) {
	if t.listing[name] == nil {
		return nil, fs.ErrNotExist
	}
	return t.listing.Lstat(name)
}

func (t *tree) ReadLink(name string) (string, error) {
	target, err := t.content(name)
	return string(target), err
}

// git runs plumbing only, which starts no hook or filter and fetches nothing.
func git(ctx context.Context, dir string, args []string) ([]byte, error) {
	inert := []string{"-c", "core.fsmonitor=false", "-c", "protocol.allow=never", "-c", "safe.bareRepository=explicit"}
	command := exec.CommandContext(ctx, "git", slices.Concat([]string{"-C", dir}, inert, args)...)
	command.Env = append(os.Environ(), "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none")
	out, err := command.Output()
	var failed *exec.ExitError
	switch {
	case errors.As(err, &failed):
		return nil, errors.New(string(bytes.TrimSpace(failed.Stderr)))
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("git is not installed; check out the other revision into a folder, and name that")
	}
	return out, err
}
