// Package repo reads a repository's files, and nothing outside it.
package repo

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"strings"

	"github.com/matrixvet/matrixvet/internal/limit"
	"github.com/matrixvet/matrixvet/internal/memo"
	"github.com/matrixvet/matrixvet/internal/source"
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
	entries   memo.Map[string, entry]
	files     memo.Map[string, opened]
	documents memo.Map[*source.File, parsed]
}

type entry struct {
	path string // with symbolic links resolved
	info fs.FileInfo
	err  error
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
		return entry{path: name}
	case !fs.ValidPath(name) || links > maxLinks || strings.EqualFold(path.Base(name), ".git"):
		return entry{err: errOutside}
	case strings.Count(name, "/") > limit.Nesting.Max:
		return entry{err: fs.ErrNotExist}
	}
	parent := r.resolve(path.Dir(name), links)
	if parent.err != nil {
		return parent
	}
	name = path.Join(parent.path, path.Base(name))
	e := r.entries.Get(name, func() entry {
		info, err := fs.Lstat(r.fsys, name)
		return entry{name, info, err}
	})
	if e.err != nil || e.info.Mode()&fs.ModeSymlink == 0 {
		return e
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

// List returns a folder's entries, sorted by name, and none for any other path.
func (r *Repo) List(dir string) []fs.DirEntry {
	e := r.resolve(dir, 0)
	if e.err != nil || e.info != nil && !e.info.IsDir() {
		return nil
	}
	entries, _ := fs.ReadDir(r.fsys, e.path) // what cannot be listed cannot be followed
	return entries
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
			if saved, err = r.read(e); err != nil {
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
	if e.info == nil || !e.info.Mode().IsRegular() {
		return "", errors.New("it is not a regular file")
	}
	f, err := r.fsys.Open(e.path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, int64(limit.FileSize.Max)+1))
	return string(data), err
}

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
