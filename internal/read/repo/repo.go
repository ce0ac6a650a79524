// Package repo reads a repository's files, and nothing outside it.
package repo

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/memo"
	"github.com/matrixvet/matrixvet/internal/base/source"
)

// Repo is a repository at one revision. It is safe for concurrent use, and reads
// and parses each file once.
type Repo struct {
	// Dir is the root on disk, relative to the working directory.
	Dir string
	// Workflows are the paths to check, relative to the root.
	Workflows []string
	// Whole is true where Workflows are all that the repository has.
	Whole bool

	// below is the working directory, where that is a folder inside the repository.
	below     string
	fsys      fs.FS
	overrides map[string]string
	listings  memo.Table[string, listing]
	files     memo.Table[string, opened]
	documents memo.Table[*source.File, parsed]
}

type entry struct {
	path string // with symbolic links resolved
	mode fs.FileMode
	err  error
}

type listing struct {
	entries []fs.DirEntry
	err     error
}

type opened struct {
	file *source.File
	err  error
}

type parsed struct {
	doc *source.Document
	err *source.Error
}

// New returns the repository whose root is fsys.
func New(fsys fs.FS, dir string) *Repo { return &Repo{Dir: dir, fsys: fsys} }

// With returns the repository as it would be with other contents for some paths.
func (r *Repo) With(contents map[string]string) *Repo {
	overrides := map[string]string{}
	maps.Copy(overrides, r.overrides)
	maps.Copy(overrides, contents)
	return &Repo{Dir: r.Dir, Workflows: r.Workflows, Whole: r.Whole, below: r.below, fsys: r.fsys, overrides: overrides}
}

// Name returns a path as it is shown: relative to the working directory.
func (r *Repo) Name(name string) string {
	if r.below != "" {
		if relative, err := filepath.Rel(r.below, name); err == nil {
			return filepath.ToSlash(relative)
		}
	}
	return path.Join(filepath.ToSlash(r.Dir), name)
}

var errOutside = errors.New("it leads outside the repository")

const maxLinks = 16

// resolve follows symbolic links itself, so that they behave alike on disk and
// in a revision, and so that none leads into .git, where a token may be stored.
func (r *Repo) resolve(name string, links int) entry {
	switch {
	case name == ".":
		return entry{path: name, mode: fs.ModeDir}
	case !fs.ValidPath(name) || links > maxLinks || strings.Count(name, "/") > limit.Nesting.Max:
		return entry{err: errOutside}
	}
	return r.resolveValid(name, links)
}

func (r *Repo) resolveValid(name string, links int) entry {
	dir, base := ".", name
	parent := entry{path: dir, mode: fs.ModeDir}
	if slash := strings.LastIndexByte(name, '/'); slash >= 0 {
		dir, base = name[:slash], name[slash+1:]
		parent = r.resolveValid(dir, links)
	}
	if strings.EqualFold(base, ".git") || strings.Contains(base, `\`) {
		return entry{err: errOutside}
	}
	if parent.err != nil {
		return parent
	}
	if parent.mode&fs.ModeDir == 0 {
		return entry{err: fs.ErrNotExist}
	}
	// One listing answers for all of a folder's names, most of which are guesses.
	listed := r.listing(parent.path)
	i, found := slices.BinarySearchFunc(listed.entries, base, func(e fs.DirEntry, name string) int {
		return strings.Compare(e.Name(), name)
	})
	if !found {
		return entry{err: cmp.Or(listed.err, fs.ErrNotExist)}
	}
	if parent.path != dir {
		name = path.Join(parent.path, base)
	}
	if mode := listed.entries[i].Type(); mode&fs.ModeSymlink == 0 {
		return entry{path: name, mode: mode}
	}
	target, err := fs.ReadLink(r.fsys, name)
	if err != nil || path.IsAbs(target) || filepath.IsAbs(target) {
		return entry{err: errOutside}
	}
	// Each link halves what is left, so nested links cannot multiply the work.
	return r.resolve(path.Join(parent.path, filepath.ToSlash(target)), (links+maxLinks)/2+1)
}

// Exists reports whether the path names a file or folder.
func (r *Repo) Exists(name string) bool { return r.resolve(name, 0).err == nil }

// IsLink reports whether the path's last name is a symbolic link.
func (r *Repo) IsLink(name string) bool {
	return slices.ContainsFunc(r.List(path.Dir(name)), func(e fs.DirEntry) bool {
		return e.Name() == path.Base(name) && e.Type()&fs.ModeSymlink != 0
	})
}

// Mode returns the type of what a path names. Only fs.ErrNotExist means that nothing is there.
func (r *Repo) Mode(name string) (fs.FileMode, error) {
	e := r.resolve(name, 0)
	return e.mode, e.err
}

// List returns a folder's entries, sorted by name, and none for any other path.
func (r *Repo) List(dir string) []fs.DirEntry {
	e := r.resolve(dir, 0)
	if e.err != nil || !e.mode.IsDir() {
		return nil
	}
	return r.listing(e.path).entries
}

func (r *Repo) listing(dir string) listing {
	return r.listings.Get(dir, func() listing {
		entries, err := fs.ReadDir(r.fsys, dir)
		return listing{entries, err}
	})
}

// File reads a file. One past limit.FileSize is cut just after the limit.
func (r *Repo) File(name string) (*source.File, error) {
	e := r.resolve(name, 0)
	if e.err == nil {
		name = e.path
	}
	result := r.files.Get(name, func() opened {
		saved, overridden := r.overrides[name]
		var err error
		if !overridden {
			saved, err = r.read(e)
			if err != nil {
				return opened{err: &fs.PathError{Op: "read", Path: r.Name(name), Err: cause(err)}}
			}
		}
		return opened{file: source.NewFile(name, r.Name(name), saved)}
	})
	return result.file, result.err
}

func (r *Repo) read(e entry) (string, error) {
	if e.err != nil {
		return "", e.err
	}
	if !e.mode.IsRegular() {
		return "", errors.New("it is not a regular file")
	}
	f, err := r.fsys.Open(e.path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	buffer := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buffer)
	buffer.Reset()
	_, err = buffer.ReadFrom(io.LimitReader(f, int64(limit.FileSize.Max)+1))
	return buffer.String(), err
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func cause(err error) error {
	var located *fs.PathError
	if errors.As(err, &located) {
		return located.Err
	}
	return err
}

// Parse returns a file as YAML.
func (r *Repo) Parse(file *source.File) (*source.Document, *source.Error) {
	result := r.documents.Get(file, func() parsed {
		doc, err := source.Parse(file)
		return parsed{doc, err}
	})
	return result.doc, result.err
}

// Peek reads a file without keeping it, for a search through many.
func (r *Repo) Peek(name string) (*source.File, error) {
	saved, err := r.read(r.resolve(name, 0))
	return source.NewFile(name, r.Name(name), saved), err
}
