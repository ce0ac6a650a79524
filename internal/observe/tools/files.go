package tools

import (
	"encoding/json"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/regex"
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
	if !inside || f.Kind != world.Folder || f.Tree == nil || f.Presumed {
		return false
	}
	return f.Name == "." || len(f.Tree.List(f.Name)) > 0
}

// upwards yields the folder and those above it, as far as the root of its checkout.
func (p place) upwards() iter.Seq[place] {
	return func(yield func(place) bool) {
		for yield(p) && strings.HasPrefix(p.dir, world.Workspace+"/") {
			if p.Stat(p.dir).Name == "." && !p.in("..").inRepository() {
				return
			}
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
		_, rest, found := strings.Cut(line, key)
		if found && !strings.HasPrefix(strings.TrimSpace(line), "#") && strings.Contains(rest, text) {
			start += len(line) - len(rest) + strings.Index(rest, text)
			return f.text.Slice(start, start+len(text))
		}
		start += len(line)
	}
	return value.Written(text, f.text.At().FirstLine())
}

// after returns the rest of the file from a marker on, or all of it if it lacks the marker.
func (f file) after(marker string) file {
	if _, rest, found := f.text.Cut(marker); found {
		f.text = rest
	}
	return f
}

// jsonComment matches a string too, so that a comment's marks inside one are passed over.
var jsonComment = regex.Lazy(`("(?:[^"\\]|\\.)*")|//.*|/\*(?s:.*?)\*/`)

// decode reads a TOML or JSON file, and reports whether it is known and valid.
func (o *Observer) decode(f file, content any) bool {
	if !f.text.Known() {
		return false
	}
	text, unmarshal := strings.TrimPrefix(f.text.String(), "\uFEFF"), json.Unmarshal
	switch {
	case path.Ext(f.path) == ".toml":
		unmarshal = toml.Unmarshal
	case path.Base(f.path) == "global.json":
		text = jsonComment().ReplaceAllString(text, "$1")
	}
	if unmarshal([]byte(text), content) == nil {
		return true
	}
	// A field of a type that we do not expect is no fault of the file.
	if unmarshal([]byte(text), new(map[string]any)) != nil {
		o.noteInvalid(f)
	}
	return false
}

// noteInvalid counts a version file that cannot be parsed as not followed.
func (o *Observer) noteInvalid(f file) {
	what := "the file " + f.name()
	if slices.ContainsFunc(o.invalidFiles, func(gap *world.NotFollowed) bool { return gap.What == what }) {
		return
	}
	gap := &world.NotFollowed{Site: *o.event, What: what, Reason: world.Unparsed}
	if at := f.text.At(); at.File != nil {
		gap.At = at.FirstLine()
	}
	o.invalidFiles = append(o.invalidFiles, gap)
}

// noteLargeFiles counts as not followed each file of a language that is set up, if it is too large to read.
func (o *Observer) noteLargeFiles(a *world.ActionUsed) {
	for _, language := range knowledge.Languages {
		if _, installs := language.SetupBy(a.Name); !installs {
			continue
		}
		for _, name := range slices.Concat(language.VersionFiles, language.ProjectFiles) {
			if a.Stat(world.Resolve(world.Workspace, name)).IsTooLarge() {
				gap := &world.NotFollowed{Site: a.Site, What: "the file " + name, Reason: world.CutShort, Limit: limit.FileSize}
				o.invalidFiles = append(o.invalidFiles, gap)
			}
		}
	}
}

// firstKey returns the text under the first of some dotted keys that a file has, or may have.
func (o *Observer) firstKey(f file, keys []string) (text value.Text, has bool) {
	var root map[string]any
	if !o.decode(f, &root) {
		return value.UnknownText(f.text), true
	}
	for _, key := range keys {
		names := strings.Split(key, ".")
		table, last := root, len(names)-1
		for _, name := range names[:last] {
			table, _ = table[name].(map[string]any)
		}
		switch entry := table[names[last]].(type) {
		case nil:
		case string:
			return f.after(names[max(0, last-1)]).locate(names[last], entry), true
		default:
			return value.UnknownText(f.text), true
		}
	}
	return value.Text{}, false
}

// entries returns the words of each line, without comments.
func (f file) entries() (lines [][]value.Text) {
	for _, line := range f.text.Trim("\uFEFF").Lines() {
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
