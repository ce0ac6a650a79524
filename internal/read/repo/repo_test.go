package repo

import (
	"errors"
	"io/fs"
	"testing"
	"testing/fstest"
)

func TestNothingOutsideIsRead(t *testing.T) {
	link := func(target string) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
	}
	r := New(fstest.MapFS{
		"d/a": {Data: []byte("own")}, ".git/config": {Data: []byte("token")},
		"d/near": link("a"), "folder": link("d"), "up": link("../x"), "absolute": link("/etc/passwd"), "git": link(".git/config"), "loop": link("loop"),
	}, ".")
	for _, name := range []string{"d/a", "d/near", "folder/near"} {
		if file, err := r.File(name); err != nil || file.Text != "own" || file.Path != "d/a" {
			t.Errorf("%s: %v, %v", name, file, err)
		}
	}
	for _, name := range []string{"up", "absolute", "git", "loop", ".git/config", ".GIT/config", "../x"} {
		// What may not be read is not thereby missing.
		if _, err := r.File(name); err == nil || errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s gives %v", name, err)
		}
	}
	if _, err := r.Mode("d/none"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
}

func TestWithLeavesTheOriginalAlone(t *testing.T) {
	r := New(fstest.MapFS{"a": {Data: []byte("old")}}, "dir")
	edited, _ := r.With(map[string]string{"a": "new"}).File("a")
	if saved, _ := r.File("a"); saved.Text != "old" || edited.Text != "new" || edited.Name != "dir/a" {
		t.Errorf("got %q, and %q named %q", saved.Text, edited.Text, edited.Name)
	}
}
