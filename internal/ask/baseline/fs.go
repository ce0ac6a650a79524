package baseline

import (
	"bytes"
	"io"
	"io/fs"
)

// Open opens a file or folder. A link is not followed, and holds its target.
func (c *Commit) Open(name string) (fs.File, error) {
	n, err := c.find(name)
	opened := &file{info: n}
	switch {
	case err != nil:
	case n.IsDir():
		opened.unread, err = c.children(n)
	default:
		var content []byte
		content, err = c.content(name, n)
		opened.Reset(content)
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return opened, nil
}

// Lstat describes a path, and fetches no file.
func (c *Commit) Lstat(name string) (fs.FileInfo, error) {
	n, err := c.find(name)
	if err != nil {
		return nil, &fs.PathError{Op: "lstat", Path: name, Err: err}
	}
	return n, nil
}

// ReadLink returns a link's target.
func (c *Commit) ReadLink(name string) (string, error) {
	if n, err := c.find(name); err == nil && n.mode != fs.ModeSymlink {
		return "", &fs.PathError{Op: "readlink", Path: name, Err: fs.ErrInvalid}
	}
	target, err := fs.ReadFile(c, name)
	return string(target), err
}

type file struct {
	bytes.Reader
	info   *node
	unread []*node
}

func (f *file) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f *file) Close() error               { return nil }

func (f *file) ReadDir(most int) ([]fs.DirEntry, error) {
	switch {
	case !f.info.IsDir():
		return nil, &fs.PathError{Op: "readdir", Path: f.info.name, Err: fs.ErrInvalid}
	case most <= 0:
		most = len(f.unread)
	case len(f.unread) == 0:
		return nil, io.EOF
	}
	entries := make([]fs.DirEntry, min(most, len(f.unread)))
	for i := range entries {
		entries[i] = fs.FileInfoToDirEntry(f.unread[i])
	}
	f.unread = f.unread[len(entries):]
	return entries, nil
}
