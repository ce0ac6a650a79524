package world

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/value"
)

// PathMissed is a use of a path, or of a make target, that nothing in sight provides.
type PathMissed struct {
	Site
	// Kind is "folder", "script", "makefile" or "target".
	Kind string
	// Path is as it is written, and Dir is the folder that it is relative to.
	Path value.Text
	Dir  string
	// Sure means that no program without a model can have made it.
	Sure bool
}

// Expect returns what is at a path that the job needs, and says so if that is nothing.
func (m *Machine) Expect(kind, dir string, name value.Text, at *Site) File {
	f := m.Stat(Resolve(dir, name.String()), at)
	if f.Lacking() && !f.Presumed {
		m.Emit(&PathMissed{*at, kind, name, dir, f.Kind == Absent})
	}
	return f
}

var assignedName = regex.Lazy(`["'\x60](\w+)=|exportVariable\(\s*["'\x60](\w+)`)

// RanCode does what code that cannot be followed may do, judged from the names in it.
func (m *Machine) RanCode(dir string, args []value.Text, code string, at *Site) {
	m.RanOpaque(dir, args, code, at)
	if !m.Spend(len(code)/256, at) || !SetsVariables(code) {
		return
	}
	for _, match := range assignedName().FindAllStringSubmatch(code, -1) {
		if name := match[1] + match[2]; m.Env.Has(name) && !RunnerEnv.Has(name) {
			m.Export(name, value.UnknownText())
		}
	}
	m.ExportUnknown()
}

// SetsVariables reports whether code in any language may set variables for later steps.
func SetsVariables(code string) bool {
	return strings.Contains(code, "GITHUB_ENV") || strings.Contains(code, "env:github_env") || strings.Contains(code, "exportVariable")
}

// SkipCode reports code that cannot be followed, and does what it may do.
func (m *Machine) SkipCode(what string, why Reason, code value.Text, c *Command) {
	m.Skip(&NotFollowed{Site: c.Site, What: what, Reason: why, Command: c, Inputs: append([]value.Text{code}, c.Args[1:]...), SetsVariables: SetsVariables(code.String())})
	m.RanCode(c.Dir, c.Args[1:], code.String(), &c.Site)
	m.PrintUnknown(c)
}
