package makefile

import (
	"math"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

// The origins of a variable, as $(origin) prints them.
const (
	fromFile        = "file"
	fromEnvironment = "environment"
	fromCommandLine = "command line"
	fromOverride    = "override"
)

// variable is one assignment, and never changes. What it comes to is worked out
// when it is read, against the variables of its own time: most are never needed,
// many call a shell, and so one database can serve many runs.
type variable struct {
	text   value.Text
	origin string
	// op is =, :=, ?= or +=; or "" for text that is expanded already.
	op       string
	time     int
	previous *variable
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

func constant(t value.Text, origin string) *variable { return &variable{text: t, origin: origin} }

// find returns the assignment in force.
func (m *run) find(name string, s *scope) *variable {
	for local := s; local != nil; local = local.parent {
		if local.local != nil && local.name == name {
			return local.local
		}
	}
	v := m.variables[name]
	for v != nil && v.time >= s.time && m.Spend(1, m.at) {
		v = v.previous
	}
	return m.inForce(name, v)
}

// inForce weighs an assignment against the command line and the environment.
func (m *run) inForce(name string, v *variable) *variable {
	if v != nil && v.origin == fromOverride {
		return v
	}
	outside := m.outside(name)
	if outside != nil && outside.origin == fromCommandLine {
		return outside
	}
	// A ?= holds only if nothing came before it.
	for v != nil && v.op == "?=" && v.previous != nil && m.Spend(1, m.at) {
		v = v.previous
	}
	if v == nil || v.op == "?=" && outside != nil && outside.origin == fromEnvironment {
		return outside
	}
	return v
}

var defaults = map[string]string{"MAKE": "make", "RM": "rm -f", "CC": "cc", "CXX": "g++", "SHELL": "/bin/sh"}

// outside returns what this run is given under a name, or nil.
func (m *run) outside(name string) *variable {
	v, known := m.given[name]
	if !known {
		v, known = m.outsiders[name]
	}
	if !known {
		if t, ok := m.command.Env.Lookup(name); ok {
			v = constant(t, fromEnvironment)
		} else if t, ok := defaults[name]; ok {
			v = constant(value.Plain(t), "default")
		}
		m.outsiders[name] = v
	}
	if m.consulted != nil {
		m.consulted[name] = v
	}
	return v
}

func (m *run) lookUp(name string, s *scope) value.Text {
	if strings.Contains(name, value.Hole) {
		return value.UnknownText()
	}
	return m.valueOf(name, m.find(name, s), s)
}

func (m *run) valueOf(name string, v *variable, s *scope) value.Text {
	switch {
	case v == nil:
		return value.Absent()
	case v.op == "":
		return v.text
	case v.op == "+=":
		return m.appended(name, v, s)
	}
	// While it is being expanded, a variable is unknown to itself.
	if known, ok := m.values[v]; ok {
		return known
	}
	if m.values[v] = value.UnknownText(); v.op == ":=" {
		s = &scope{time: v.time}
	}
	text := m.expand(v.text, s)
	if v.origin != fromCommandLine {
		text = text.Through("make variable", name, v.text.At())
	}
	if v.op == ":=" {
		m.values[v] = text
	} else {
		delete(m.values, v)
	}
	return text
}

// appended joins a row of += to the assignment that it extends.
func (m *run) appended(name string, last *variable, s *scope) value.Text {
	var row []*variable
	base := last
	for ; base != nil && base.op == "+=" && m.Spend(1, m.at); base = m.inForce(name, base.previous) {
		row = append(row, base)
	}
	var b value.Builder
	if base != nil && base.op != "+=" {
		b.Add(m.valueOf(name, base, s))
	}
	for i := len(row) - 1; i >= 0; i-- {
		piece := &variable{text: row[i].text, op: "=", time: row[i].time}
		if base != nil && base.op == ":=" {
			piece.op = ":="
		}
		if _, busy := m.values[row[i]]; busy {
			return value.UnknownText()
		}
		if base != nil || i < len(row)-1 {
			b.AddString(" ")
		}
		m.values[row[i]] = value.Text{}
		b.Add(m.valueOf(name, piece, s))
		delete(m.values, row[i])
	}
	return m.Keep(b.Text(), m.at)
}

func assigned(a *statement) *variable {
	v := &variable{text: a.right, origin: fromFile, op: a.op}
	switch {
	case a.op == "!=":
		v.text, v.op = value.Concat(value.Plain("$(shell "), a.right, value.Plain(")")), ":="
	case a.op[0] == ':':
		v.op = ":="
	}
	if a.override {
		v.origin = fromOverride
	}
	return v
}

func (m *run) assign(a *statement, maybe bool) {
	name, v := m.expand(a.left, latest).String(), assigned(a)
	if a.export {
		m.own().exported[name] = true
	}
	if maybe {
		v.text = value.UnknownText()
	}
	m.define(name, v)
	// These cannot wait: they have effects, or would form a long chain.
	if text := v.text.String(); v.op == ":=" && (strings.Contains(text, "eval") || v.previous != nil && v.previous.previous != nil && strings.Contains(text, name)) {
		m.values[v] = m.valueOf(name, v, latest)
	}
}

func (m *run) define(name string, v *variable) {
	db := m.own()
	db.clock++
	v.time, v.previous = db.clock, db.variables[name]
	db.variables[name] = v
}

// ownVariable applies a target-specific assignment.
func (m *run) ownVariable(a *statement, s *scope) *scope {
	name, v := a.left.String(), assigned(a)
	switch old := m.find(name, s); {
	case old != nil && (v.op == "?=" || old.origin == fromCommandLine && !a.override):
		v = old
	case v.op == "+=":
		v = constant(value.Concat(m.valueOf(name, old, s), value.Plain(" "), m.expand(v.text, s)), v.origin)
	case v.op == ":=":
		v = constant(m.expand(v.text, s), v.origin)
	}
	if s = s.with(name, v); a.export {
		s = s.with(exportPrefix+name, v)
	}
	return s
}
