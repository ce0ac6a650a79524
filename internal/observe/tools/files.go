package tools

import (
	"iter"
	"path"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// file is a file that may decide a version.
type file struct {
	path string
	// text is unknown unless the file is surely there.
	text value.Text
}

func (f file) name() string { return world.Shown(f.path) }

// open returns a file unless it is lacking. A program with no model is presumed not
// to have made one.
func (p place) open(name string) (file, bool) {
	f := file{world.Resolve(p.dir, name), value.UnknownText()}
	stat := p.Stat(f.path)
	if stat.Kind == world.Regular && !stat.Presumed {
		f.text = stat.Content().Under(p.Guard)
	}
	return f, !stat.Lacking() || stat.Presumed
}

// first returns the first of some files that the folder has.
func (p place) first(names ...string) (file, bool) {
	for _, name := range names {
		if f, found := p.open(name); found {
			return f, true
		}
	}
	return file{}, false
}

// inRepository reports whether the folder came with a checkout. An empty one may be a submodule.
func (p place) inRepository() bool {
	f := p.Stat(p.dir)
	_, inside := world.Below(world.Workspace, p.dir)
	return inside && f.Kind == world.Folder && f.Tree != nil && !f.Presumed && (f.Name == "." || len(f.Tree.List(f.Name)) > 0)
}

// upwards yields the folder and those above it, as far as the root of its checkout.
func (p place) upwards() iter.Seq[place] {
	return func(yield func(place) bool) {
		for yield(p) && strings.HasPrefix(p.dir, world.Workspace+"/") && (p.Stat(p.dir).Name != "." || p.in("..").inRepository()) {
			p.dir = path.Dir(p.dir)
		}
	}
}

// nearest returns the first of some files in the folder, or else in the nearest one above.
func (p place) nearest(names ...string) (file, bool) {
	for dir := range p.upwards() {
		if f, found := dir.first(names...); found {
			return f, true
		}
	}
	return file{}, false
}

// locate returns a value that a parser has read from the file, with its place: the
// first one after the given key.
func (f file) locate(key, text string) value.Text {
	start := 0
	for line := range strings.Lines(f.text.String()) {
		if _, rest, found := strings.Cut(line, key); found && !strings.HasPrefix(strings.TrimSpace(line), "#") && strings.Contains(rest, text) {
			start += len(line) - len(rest) + strings.Index(rest, text)
			return f.text.Slice(start, start+len(text))
		}
		start += len(line)
	}
	return value.Written(text, f.text.At().FirstLine())
}

func readTOML[T any](f file) (content T, ok bool) {
	ok = f.text.Known() && toml.Unmarshal([]byte(f.text.String()), &content) == nil
	return content, ok
}

// entries returns the words of each line, without comments.
func (f file) entries() (lines [][]value.Text) {
	for _, line := range f.text.Lines() {
		line, _, _ = line.Cut("#")
		if words := line.Fields(); len(words) > 0 {
			lines = append(lines, words)
		}
	}
	return lines
}

// onlyWord returns the version in a file such as .nvmrc. It is unknown if there is more.
func (f file) onlyWord() value.Text {
	if lines := f.entries(); len(lines) == 1 && len(lines[0]) == 1 {
		return lines[0][0]
	}
	return value.UnknownText(f.text)
}
