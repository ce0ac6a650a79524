package makefile

import (
	"math"
	"strings"

	"github.com/matrixvet/matrixvet/internal/value"
)

// The origins of a variable, as $(origin) prints them.
const (
	fromFile        = "file"
	fromEnvironment = "environment"
	fromCommandLine = "command line"
	fromOverride    = "override"
)

// variable is one assignment. A simple one (:=) is expanded only when it is read,
// against the variables of its own time: most are never needed, and many call a shell.
type variable struct {
	text     value.Text
	origin   string
	simple   bool
	expanded bool
	time     int
	previous *variable
	// busy guards against a variable that refers to itself.
	busy bool
}

// scope is where an expansion happens: at what time, and with which temporary
// variables, such as $@ or a target's own.
type scope struct {
	time   int
	name   string
	local  *variable
	parent *scope
}

var latest = &scope{time: math.MaxInt}

func (s *scope) with(name string, v *variable) *scope { return &scope{s.time, name, v, s} }

func constant(t value.Text, origin string) *variable {
	return &variable{text: t, origin: origin, simple: true, expanded: true}
}

func (m *run) find(name string, s *scope) *variable {
	for local := s; local != nil; local = local.parent {
		if local.local != nil && local.name == name {
			return local.local
		}
	}
	for v := m.variables[name]; v != nil; v = v.previous {
		if v.time < s.time {
			return v
		}
		m.Spend(1, m.at)
	}
	if t, ok := m.command.Env.Lookup(name); ok {
		return constant(t, fromEnvironment)
	}
	if t, ok := defaults[name]; ok {
		return constant(value.Plain(t), "default")
	}
	return nil
}

var defaults = map[string]string{"MAKE": "make", "RM": "rm -f", "CC": "cc", "CXX": "g++", "SHELL": "/bin/sh"}

func (m *run) lookUp(name string, s *scope) value.Text {
	v := m.find(name, s)
	switch {
	case strings.Contains(name, value.Hole):
		return value.UnknownText()
	case v == nil:
		return value.Absent()
	case v.expanded:
		return v.text
	case v.busy:
		return value.UnknownText()
	}
	if v.simple {
		s = &scope{time: v.time}
	}
	v.busy = true
	text := m.expand(v.text, s).Through("make variable", name, v.text.At())
	v.busy = false
	if v.simple {
		v.text, v.expanded = text, true
	}
	return text
}

// assigned returns what an assignment makes of a variable, or nil for no change.
func (m *run) assigned(name string, a *statement, s *scope) *variable {
	old := m.find(name, s)
	v := &variable{text: a.right, origin: fromFile}
	switch {
	case a.override:
		v.origin = fromOverride
	case old != nil && (old.origin == fromCommandLine || old.origin == fromOverride):
		return nil
	}
	switch {
	case a.op == "?=" && old != nil && old.origin != "default":
		return nil
	case a.op == "!=":
		v.text, v.simple = value.Concat(value.Plain("$(shell "), a.right, value.Plain(")")), true
	case a.op == "+=" && old != nil && old.simple:
		v = constant(value.Concat(m.lookUp(name, s), value.Plain(" "), m.expand(a.right, s)), v.origin)
	case a.op == "+=" && old != nil:
		v.text = value.Concat(old.text, value.Plain(" "), a.right)
	case a.op[0] == ':':
		v.simple = true
	}
	// These cannot wait: they have effects, or would form a long chain.
	if text := v.text.String(); v.simple && !v.expanded && (s != latest || strings.Contains(text, "eval") || old != nil && strings.Contains(text, name)) {
		v = constant(m.expand(v.text, s), v.origin)
	}
	v.text = m.Keep(v.text, m.at)
	return v
}

func (m *run) assign(a *statement, maybe bool) {
	name := m.expand(a.left, latest).String()
	m.exported[name] = m.exported[name] || a.export
	if v := m.assigned(name, a, latest); v != nil && maybe {
		m.define(name, constant(value.UnknownText(), fromFile))
	} else if v != nil {
		m.define(name, v)
	}
}

func (m *run) define(name string, v *variable) {
	m.clock++
	v.time, v.previous = m.clock, m.variables[name]
	m.variables[name] = v
}

// A sub-make inherits command-line variables under names that no shell can set.
const overridePrefix = "make override "

// environment is that of a recipe.
type environment struct {
	*run
	scope *scope
}

func (e environment) exports(name string) bool {
	v := e.variables[name]
	if e.exported[name] || v != nil && (e.exportAll || v.origin == fromCommandLine) {
		return true
	}
	_, inherited := e.command.Env.Lookup(name)
	return inherited
}

func (e environment) Lookup(name string) (value.Text, bool) {
	name = strings.TrimPrefix(name, overridePrefix)
	if !e.exports(name) || e.find(name, e.scope) == nil {
		return value.Text{}, false
	}
	return e.lookUp(name, e.scope), true
}

func (e environment) Names() []string {
	names := e.command.Env.Names()
	for name, v := range e.variables {
		if v.origin == fromCommandLine {
			names = append(names, overridePrefix+name)
		}
		if e.exported[name] || e.exportAll || v.origin == fromCommandLine {
			names = append(names, name)
		}
	}
	return names
}
