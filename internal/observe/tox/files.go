package tox

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// configNames are in the order in which tox tries them (tox/config/source/discover.py).
var configNames = []string{"tox.ini", "setup.cfg", "pyproject.toml", "tox.toml"}

// findConfig returns the settings that a command uses, or nil where they cannot be known.
func (l *Library) findConfig(c *world.Command, given value.Text) *config {
	dir := c.Dir
	if given.Len() > 0 {
		dir = c.Path(given.String())
		if c.Stat(dir).Kind != world.Folder {
			found, _ := l.open(c, dir)
			return found
		}
	}
	for ; strings.HasPrefix(dir+"/", world.Workspace+"/"); dir = path.Dir(dir) {
		for _, name := range configNames {
			if found, decides := l.open(c, path.Join(dir, name)); decides {
				return found
			}
		}
	}
	return nil
}

// open reads one file, and reports whether the search ends with it.
func (l *Library) open(c *world.Command, name string) (found *config, decides bool) {
	stat := c.Stat(name)
	if stat.Lacking() {
		return nil, false
	}
	text := stat.Content()
	file := text.UnchangedFile()
	if file == nil {
		return nil, true
	}
	found = l.configs.Get(file, func() *config { return parse(file) })
	return found, found != nil
}

// parse returns nil for a file that has no settings for tox.
func parse(file *source.File) *config {
	c := &config{file: file, sections: map[string]section{}}
	if path.Ext(file.Path) == ".toml" {
		c.readTOML()
	} else {
		c.readINI(file.Text, 0)
	}
	if path.Base(file.Path) == "setup.cfg" {
		c.sections[coreSection] = c.sections["tox:tox"]
	}
	shared := world.Names("setup.cfg pyproject.toml").Has(path.Base(file.Path))
	if shared && c.sections[coreSection] == nil && !c.unreadable {
		return nil
	}
	c.index()
	return c
}

var trailingComment = regex.Lazy(`(^|[^\\])#.*`)

// readINI reads text as Python's configparser does. The text starts at an offset in the file.
func (c *config) readINI(text string, offset int) {
	if len(text) > limit.TextSize.Max {
		c.unreadable, c.past = true, limit.TextSize
		return
	}
	var current *setting
	sectionName, depth := "", 0
	for raw := range strings.Lines(text) {
		content := strings.TrimSpace(raw)
		indent := strings.Index(raw, content)
		at := c.span(offset+indent, len(content))
		offset += len(raw)
		switch {
		case content == "" || content[0] == '#' || content[0] == ';':
			continue
		case current != nil && indent > depth:
		case content[0] == '[':
			sectionName, _, _ = strings.Cut(content[1:], "]")
			c.sections[sectionName], current = section{}, nil
			continue
		default:
			end := strings.IndexAny(content, "=:")
			if end < 0 || c.sections[sectionName] == nil {
				c.unreadable = true
				return
			}
			current, depth = &setting{at: at}, indent
			c.sections[sectionName][settingName(sectionName, strings.TrimSpace(content[:end]))] = current
			content = content[end+1:]
		}
		content = strings.TrimSpace(trailingComment().ReplaceAllString(content, "$1"))
		if content != "" {
			current.lines = append(current.lines, line{text: content})
		}
	}
}

func (c *config) span(start, length int) source.Span {
	size := len(c.file.Text)
	return source.Span{File: c.file, Start: min(start, size), End: min(start+length, size)}
}

// nativeSettings is tox.toml, or the table tool.tox of pyproject.toml. A setting's value may have any shape.
type nativeSettings struct {
	Legacy   string                    `toml:"legacy_tox_ini"`
	EnvList  any                       `toml:"env_list"`
	OldList  any                       `toml:"envlist"`
	Requires []string                  `toml:"requires"`
	RunBase  map[string]any            `toml:"env_run_base"`
	Bases    map[string]any            `toml:"env_base"`
	Env      map[string]map[string]any `toml:"env"`
	GH       struct{ Python map[string][]string }
}

func (c *config) readTOML() {
	var project struct {
		Tool struct{ Tox *nativeSettings }
	}
	var err error
	if path.Base(c.file.Path) == "pyproject.toml" {
		err = toml.Unmarshal([]byte(c.file.Text), &project)
	} else {
		err = toml.Unmarshal([]byte(c.file.Text), &project.Tool.Tox)
	}
	switch native := project.Tool.Tox; {
	case err != nil:
		c.unreadable = true
	case native == nil:
	case native.Legacy != "":
		c.readINI(native.Legacy, max(0, strings.Index(c.file.Text, native.Legacy)))
	default:
		c.readNative(native)
	}
}

func (c *config) readNative(native *nativeSettings) {
	// Templates make environments out of factors, which is not followed.
	c.native, c.unreadable = true, native.Bases != nil
	core := map[string]any{"env_list": native.EnvList, "requires": native.Requires}
	if native.EnvList == nil {
		core["env_list"] = native.OldList
	}
	c.addNative(coreSection, core)
	c.addNative(baseSection, native.RunBase)
	for name, settings := range native.Env {
		c.addNative(baseSection+":"+name, settings)
	}
	var mapped []string
	for _, version := range slices.Sorted(maps.Keys(native.GH.Python)) {
		mapped = append(mapped, version+" = "+strings.Join(native.GH.Python[version], ","))
	}
	if mapped != nil {
		c.addNative(ghSection, map[string]any{"python": mapped})
	}
}

func (c *config) addNative(sectionName string, settings map[string]any) {
	c.sections[sectionName] = section{}
	for name, given := range settings {
		s := &setting{at: c.span(max(0, strings.Index(c.file.Text, name)), len(name))}
		for _, text := range nativeLines(given) {
			s.lines = append(s.lines, line{text: text})
		}
		c.sections[sectionName][settingName(sectionName, name)] = s
	}
}

// nativeLines flattens a value. A table stands for a substitution, and so is unknown.
func nativeLines(given any) (lines []string) {
	switch given := given.(type) {
	case nil:
		return nil
	case string:
		return []string{given}
	case []string:
		return given
	case []any:
		for _, item := range given {
			lines = append(lines, nativeLines(item)...)
		}
		return lines
	}
	return []string{value.Hole}
}
