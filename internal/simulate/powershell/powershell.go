// Package powershell works out what PowerShell would do with the plain forms of a step's
// script, and emits the same events as the package shell. A statement of any other form
// is reported as not followed, and makes unknown what it could affect.
package powershell

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Script is a step's script. The runner makes an error of a cmdlet end it, and exits with the status of
// the last program. Source: actions/runner 258d6c857, ScriptHandlerHelpers.cs.
type Script struct {
	Text value.Text
	// Legacy means Windows PowerShell 5.1.
	Legacy bool
}

// Run follows a script.
func Run(m *world.Machine, c *world.Command, s Script) world.Status {
	// An alternative may hold any syntax, so the choice is made before the parsing.
	s.Text = s.Text.Under(m.Guard)
	if ways := value.Ways(m.Guard, s.Text); ways != nil {
		return m.Fork(ways, &c.Site, func(int) world.Status { return Run(m, c, s) })
	}
	if s.Text.Len() > limit.ScriptSize.Max {
		m.Exceeded(limit.ScriptSize, &c.Site)
		m.SkipCode("a step's script", world.UnknownCode, s.Text, c)
		return world.Presumed
	}
	if !m.Spend(2+s.Text.Len()/8, &c.Site) {
		return world.Presumed
	}
	statements, ok := parse(s.Text)
	if !ok {
		m.SkipCode("a step's script", world.Unparsed, s.Text, c)
		return world.Presumed
	}
	sh := &shell{Machine: m, Script: s, name: c.Args[0], site: c.Site, stdout: c.Stdout}
	sh.state = state{env: c.Env, dir: c.Dir, status: world.Succeeded}
	base := m.Guard
	sh.statements(statements)
	sh.reportLastSettings(statements)
	status := sh.finish(base)
	if status == world.Failed && sh.misses > 0 {
		// It is likelier that we missed who sets a variable than that the script always fails.
		return world.Undecided
	}
	return status
}

type shell struct {
	*world.Machine
	Script
	state
	name   value.Text
	site   world.Site
	stdout world.Stream
	// exits holds the ways that have ended the script in a branch, without failing.
	exits []way
	// misses counts the reads of variables that nothing sets, and statusReads those of a program's status.
	misses, statusReads int
	misreads            []world.Loss
}

// state is the part of the shell that a branch forks. It is immutable.
type state struct {
	variables world.Table[value.Value]
	functions world.Table[value.Text]
	env       world.Env
	dir       string
	pushed    []string
	// open means that code out of sight may have set any variable.
	open bool
	// status is what the step would end with now, and ended means that it has.
	status world.Status
	ended  bool
	// lastStage is how the latest command of any kind ended.
	lastStage world.Status
	// unchecked holds the programs whose failure only $LASTEXITCODE remembers.
	unchecked []source.Span
}

func (sh *shell) here() *world.Site {
	sh.site.Env = sh.env
	return &sh.site
}

// placeOf returns where a part of the script is written.
func (sh *shell) placeOf(t value.Text) source.Span {
	if at := t.SpanAt(0, t.Len()); at.File != nil {
		return at.FirstLine()
	}
	return sh.site.At
}

// tell reports what the shell does by itself with a matrix value.
func (sh *shell) tell(name string, operands ...value.Text) {
	if slices.ContainsFunc(operands, func(t value.Text) bool { return t.Key() != "" }) {
		sh.Emit(&world.Builtin{Site: *sh.here(), Name: name, Operands: operands})
	}
}

func (sh *shell) statements(list []statement) {
	outer := sh.site.At
	for _, s := range list {
		if sh.ended {
			break
		}
		sh.site.At = sh.placeOf(s.text)
		sh.statement(s)
	}
	sh.site.At = outer
}

func (sh *shell) statement(s statement) {
	defer sh.Ascend()
	switch {
	case !sh.Descend(&sh.site):
		sh.ended, sh.status = true, world.Presumed
	case s.form == nil:
		sh.skip("a statement for PowerShell", s.text)
	default:
		s.form.run(sh)
	}
}

func (d *definition) run(sh *shell) { sh.functions = sh.functions.With(d.name, &d.text) }

func (l *leave) run(sh *shell) {
	operand := sh.evaluate(l.operand)
	switch {
	case l.keyword == "throw":
		sh.status = world.Failed
	case l.keyword == "return" || operand.Kind == value.Null:
		sh.status = world.Succeeded
	case operand.Kind == value.Number:
		sh.status = world.StatusOf(value.TruthOf(operand.Number == 0))
	case strings.EqualFold(spellingOf(l.operand), "LASTEXITCODE"):
	default:
		sh.status = world.Undecided
	}
	sh.ended = true
}

func spellingOf(e expression) string {
	v, _ := e.(variable)
	return v.spelling
}
