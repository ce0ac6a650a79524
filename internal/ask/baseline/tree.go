package baseline

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/matrixvet/matrixvet/internal/ask/web"
)

// node is a file, link or folder. It is its own fs.FileInfo.
type node struct {
	name, id string
	mode     fs.FileMode
	size     int64

	// listed is spent once entries are known, whether by this folder's request or by that of one above.
	listed  sync.Once
	entries []*node
	err     error
}

func (n *node) Name() string       { return n.name }
func (n *node) Size() int64        { return n.size }
func (n *node) Mode() fs.FileMode  { return n.mode }
func (n *node) ModTime() time.Time { return time.Time{} }
func (n *node) IsDir() bool        { return n.mode.IsDir() }
func (n *node) Sys() any           { return nil }

type listing struct {
	Tree []struct {
		Path, Mode, SHA string
		Size            int64
	}
	Truncated bool
}

const submodule = "160000"

// modes is keyed by Git's. A submodule is an empty folder, as a plain checkout leaves it.
var modes = map[string]fs.FileMode{
	"100644":  0o644,
	"100755":  0o755,
	"120000":  fs.ModeSymlink,
	"040000":  fs.ModeDir,
	submodule: fs.ModeDir,
}

// children returns a folder's entries, sorted by name.
func (c *Commit) children(folder *node) ([]*node, error) {
	folder.listed.Do(func() { folder.err = c.fail(c.list(folder)) })
	return folder.entries, folder.err
}

// list asks for all that is below a folder. GitHub cuts a long answer short. Then only
// the folder itself is listed, and each folder in it when that is first looked into.
func (c *Commit) list(folder *node) error {
	l, err := fetch[listing](c, "trees", folder.id, "?recursive=1")
	whole := !l.Truncated
	if err == nil && !whole {
		l, err = fetch[listing](c, "trees", folder.id, "")
	}
	switch {
	case err != nil:
		return err
	case l.Truncated:
		return errors.New("one of its folders is too large for " + web.API + " to list")
	case l.Tree == nil:
		return errMalformed
	}
	nodes := map[string]*node{".": folder}
	for _, e := range l.Tree {
		mode, known := modes[e.Mode]
		if !known || !fs.ValidPath(e.Path) || nodes[e.Path] != nil || e.Size < 0 {
			return errMalformed
		}
		n := &node{name: path.Base(e.Path), id: e.SHA, mode: mode, size: e.Size}
		nodes[e.Path] = n
		if whole || e.Mode == submodule {
			n.listed.Do(func() {})
		}
	}
	for _, e := range l.Tree {
		parent := nodes[path.Dir(e.Path)]
		if parent == nil || !parent.IsDir() {
			return errMalformed
		}
		parent.entries = append(parent.entries, nodes[e.Path])
	}
	for _, n := range nodes {
		slices.SortFunc(n.entries, func(a, b *node) int { return strings.Compare(a.name, b.name) })
	}
	return nil
}

// find follows no link: repo.Repo does that itself, within its own bounds.
func (c *Commit) find(name string) (*node, error) {
	if !fs.ValidPath(name) {
		return nil, fs.ErrInvalid
	}
	n := c.root
	if name == "." {
		return n, nil
	}
	for part := range strings.SplitSeq(name, "/") {
		if !n.IsDir() {
			return nil, fs.ErrNotExist
		}
		entries, err := c.children(n)
		if err != nil {
			return nil, err
		}
		i, found := slices.BinarySearchFunc(entries, part, func(e *node, part string) int {
			return strings.Compare(e.name, part)
		})
		if !found {
			return nil, fs.ErrNotExist
		}
		n = entries[i]
	}
	return n, nil
}
