package fix

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/base/source"
)

func TestCollidingFixesWaitForTheNextRound(t *testing.T) {
	file := source.NewFile("f", "f", "\ufeffab\r\ncd")
	edit := func(start, end int, text string) []source.Edit {
		return []source.Edit{{Span: source.Span{File: file, Start: start, End: end}, New: text}}
	}
	changes, applied := Apply([][]source.Edit{edit(3, 5, "x\ny"), edit(4, 5, "z"), edit(0, 1, "A")})
	if want := "\ufeffAb\r\nx\r\ny"; changes[0].Saved != want || !slices.Equal(applied, []bool{true, false, true}) {
		t.Errorf("got %q and %v", changes[0].Saved, applied)
	}
}

func TestAFailedWriteLeavesTheFileWhole(t *testing.T) {
	dir := t.TempDir()
	name := filepath.Join(dir, "ci.yml")
	if err := os.WriteFile(name, []byte("edited meanwhile"), 0o644); err != nil {
		t.Fatal(err)
	}
	err := Write(source.Change{File: source.NewFile("ci.yml", name, "as it was read"), Saved: "fixed"})
	content, _ := os.ReadFile(name)
	entries, _ := os.ReadDir(dir)
	if err == nil || !strings.Contains(err.Error(), "is unchanged") || string(content) != "edited meanwhile" || len(entries) != 1 {
		t.Errorf("got %v, %q and %v", err, content, entries)
	}
}
