package models

import (
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Find picks what a command runs: a file that is in sight, or else the model of its name.
func (t *Table) Find(m *world.Machine, c *world.Command) (world.Program, world.Knowledge) {
	name, model := fileOf(m, c), t.Programs[c.Name()]
	if name == "" {
		return t.findByName(m, c, model)
	}
	code, file := m.Read(name, &c.Site)
	interpreter, options := shebang(name, code)
	switch readable := code.TrimSpace().Empty() != value.Maybe; {
	case readable && knowledge.IsWrapper(c.Name()):
		return Opaque, world.Opaque
	case readable && interpreter != "":
		return func(m *world.Machine, c *world.Command) world.Status {
			return t.scriptFile(m, c, name, code, interpreter, options)
		}, world.Followed
	case readable:
		return func(m *world.Machine, c *world.Command) world.Status { return runCode(m, c, c.Args[1:], code) }, world.Opaque
	case model != nil:
		return model, world.Modelled
	case file.Kind == world.Regular && !isScriptName(name):
		return Opaque, world.Opaque
	}
	return func(m *world.Machine, c *world.Command) world.Status { return missingScript(m, c, c.Args[0]) }, world.Opaque
}

// findByName is Find for a program that is no file in sight. model is nil if it has none.
func (t *Table) findByName(m *world.Machine, c *world.Command, model world.Program) (world.Program, world.Knowledge) {
	if model != nil {
		return model, world.Modelled
	}
	if scripts := t.tasks.Find(m, c); scripts != nil {
		return scripts, world.Followed
	}
	return Opaque, world.Opaque
}

// fileOf returns the file that a command names, or that the known folders of PATH give it, or "".
func fileOf(m *world.Machine, c *world.Command) string {
	if !c.OnPath() {
		return c.Path(c.Arg(0))
	}
	search, _ := c.Env.Get("PATH", m.Guard)
	for dir := range strings.SplitSeq(search.String(), ":") {
		if dir == "" || strings.Contains(dir, value.Hole) {
			continue
		}
		if name := c.Path(dir + "/" + c.Arg(0)); m.Stat(name, &c.Site).Kind == world.Regular {
			return name
		}
	}
	return ""
}

func isScriptName(name string) bool { return path.Ext(name) == ".sh" || path.Ext(name) == ".bash" }

// shebang returns the shell that runs a file, with its options, or "" for any other program.
func shebang(name string, code value.Text) (interpreter string, options []value.Text) {
	first, _, _ := code.Cut("\n")
	if !strings.HasPrefix(first.String(), "#!") {
		if path.Ext(name) == "" || isScriptName(name) {
			// Bash runs such a file itself.
			return "bash", nil
		}
		return "", nil
	}
	return shellIn(first.From(2).Fields())
}

// shellIn finds sh or bash in a command line, and returns the words after it.
func shellIn(words []value.Text) (name string, rest []value.Text) {
	for i, word := range words {
		name = strings.TrimSuffix(path.Base(strings.ReplaceAll(strings.Trim(word.String(), `"'`), `\`, "/")), ".exe")
		if slices.Contains([]string{"bash", "sh", "dash", "ash"}, name) {
			return name, words[i+1:]
		}
	}
	return "", nil
}

// missingScript runs a file of which nothing can be read.
func missingScript(m *world.Machine, c *world.Command, name value.Text) world.Status {
	if f := m.Expect("script", c.Dir, name, &c.Site); isScriptName(name.String()) {
		return skipScript(m, c, name, f)
	}
	return Opaque(m, c)
}

func skipScript(m *world.Machine, c *world.Command, name value.Text, f world.File) world.Status {
	why := world.UnknownCode
	if f.Lacking() {
		why = world.Lacking
	}
	m.SkipCode("the script "+world.Shown(c.Path(name.String())), why, value.UnknownText(name), c)
	return world.Presumed
}
