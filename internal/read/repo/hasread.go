package repo

import (
	"io/fs"
	"os"
	"path/filepath"
)

// HasRead reports whether a file on disk is one that has been read from the repository.
func (r *Repo) HasRead(file fs.FileInfo) bool {
	for _, read := range r.files.Values() {
		if read.file == nil {
			continue
		}
		if info, err := os.Stat(filepath.Join(r.Dir, read.file.Path)); err == nil && os.SameFile(info, file) {
			return true
		}
	}
	return false
}
