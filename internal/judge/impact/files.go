package impact

import (
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// namedFile is a path that a job names, and that holds an edited value.
type namedFile struct {
	path string
	// committed means that it comes from a repository, and was not made by the job.
	committed, exists bool
	// content is a file's text, or the names in a folder.
	content string
}

const wordBreaks = " \t\r\n=,:;'\"`()<>|@"

func (b *behaviour) noteFiles(at *world.Site, dir, text string) {
	if b.mask.Replace(text) == text {
		return
	}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(wordBreaks, r) }) {
		if b.mask.Replace(word) == word {
			continue
		}
		// An unknown folder is often the repository's root, as `git rev-parse` gives it.
		if i := strings.LastIndex(word, value.Hole+"/"); i >= 0 {
			word = world.Workspace + word[i+len(value.Hole):]
		}
		path := world.Resolve(dir, strings.ReplaceAll(word, `\`, "/"))
		// What comes after the value may be a pattern, or a file that the job makes.
		for end := range len(path) + 1 {
			if (end == len(path) || path[end] == '/') && b.mask.Replace(path[:end]) != path[:end] {
				b.noteFile(at, path[:end])
			}
		}
	}
}

func (b *behaviour) noteFile(at *world.Site, path string) {
	if b.noted[path] {
		return
	}
	b.noted[path] = true
	f := at.Stat(path)
	named := namedFile{path: path, committed: f.Tree != nil, exists: f.Exists() == value.Yes, content: f.Content().String()}
	if f.Kind == world.Folder {
		named.content = strings.Join(at.Disk.List(path, at.Guard), "\n")
	}
	b.files = append(b.files, named)
}

// lostFile returns a clause about a committed file that the edited job would do without, or "".
func lostFile(before, after *behaviour, purpose Purpose) string {
	for _, old := range before.files {
		if !old.committed || !old.exists || after.noted[old.path] {
			continue
		}
		masked := before.mask.Replace
		switch i := slices.IndexFunc(after.files, func(f namedFile) bool { return masked(f.path) == masked(old.path) }); {
		case i < 0:
		case !after.files[i].exists:
			return fmt.Sprintf("uses %s, and there is no %s", shown(old.path), shown(after.files[i].path))
		case purpose == Move && masked(old.content) != masked(after.files[i].content):
			return fmt.Sprintf("would use %s in place of %s, and the two differ", shown(after.files[i].path), shown(old.path))
		}
	}
	return ""
}
