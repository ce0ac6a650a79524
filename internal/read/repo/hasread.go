package repo

import (
	"io/fs"
	"os"
	"path/filepath"
)

// HasRead reports whether a file on disk is one that has been read from the repository.
func (r *Repo) HasRead(file fs.FileInfo) bool {
	r.files.mutex.Lock()
	defer r.files.mutex.Unlock()
	for name, read := range r.files.slots {
		if read.value.file == nil {
			continue
		}
		if info, err := os.Stat(filepath.Join(r.Dir, name)); err == nil && os.SameFile(info, file) {
			return true
		}
	}
	return false
}
