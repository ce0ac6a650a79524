package repo

import (
	"io/fs"
	"sync"
)

// Watch notes the files and folders that a repository reads from disk.
type Watch struct {
	fs.ReadLinkFS
	mutex sync.Mutex
	seen  map[string]stamp
}

// stamp is zero for what is not there.
type stamp struct{ modified, size int64 }

// Watch starts to note what r reads. It must be called before r reads anything.
func (r *Repo) Watch() *Watch {
	w := &Watch{ReadLinkFS: r.fsys.(fs.ReadLinkFS), seen: map[string]stamp{}}
	r.fsys = w
	return w
}

// Open implements fs.FS.
func (w *Watch) Open(name string) (fs.File, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if _, seen := w.seen[name]; !seen {
		w.seen[name] = w.stampOf(name)
	}
	return w.ReadLinkFS.Open(name)
}

func (w *Watch) stampOf(name string) stamp {
	info, err := w.Lstat(name)
	if err != nil {
		return stamp{}
	}
	return stamp{info.ModTime().UnixNano(), info.Size()}
}

// Changed reports whether anything that was read is no longer as it was. A new file changes its folder.
func (w *Watch) Changed() bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for name, then := range w.seen {
		if w.stampOf(name) != then {
			return true
		}
	}
	return false
}
