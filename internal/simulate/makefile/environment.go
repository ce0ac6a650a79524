package makefile

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// environment keeps what recipes get, for as long as no variable is assigned.
type environment struct {
	ready bool
	// fixed has the variables that need no expansion, and changing names the others.
	fixed    world.Env
	changing []string
	// last is the whole environment of the last recipe, and lastState what it was worked out in.
	last      world.Env
	lastState *expansionState
	// sawAutomatic is set when an expansion reads $@ or its like.
	sawAutomatic bool
}

type expansionState struct {
	disk  world.Disk
	guard *value.Guard
}

// exports reports whether recipes get a variable.
func (m *run) exports(name string, v *variable) bool {
	switch {
	case v.export != byDefault:
		return v.export == exported
	case name == "SHELL" || !syntax.ValidName(name) || v.origin <= fromDefault || v.origin == automatic:
		return false
	}
	if _, inherited := m.command.Env.Get(name, m.base); inherited == value.Yes || v.origin == fromCommandLine {
		return true
	}
	return m.exportAll && !isMakesOwn(name)
}

// exported returns the environment with a variable as a recipe gets it.
func (m *run) exported(env world.Env, name string, s *scope) world.Env {
	v, _ := m.find(name, s)
	missing := m.eachArm(v, func(v *variable) value.Text {
		switch inherited := m.command.Env.Variable(name); {
		case m.exports(name, v):
			return value.Text{}
		case m.vagueExports && v.export == byDefault, v.export == byDefault && inherited != nil && inherited.Missing.Empty() == value.Maybe:
			return value.UnknownText()
		}
		return world.Unset.Missing
	})
	switch {
	case missing.Empty() == value.No && env.Has(name) && name != "SHELL":
		return env.With(name, world.Unset)
	case missing.Empty() == value.No || v.origin == fromEnvironment && v.condition == nil:
		return env
	case missing.Empty() == value.Maybe:
		return env.With(name, &world.Variable{Text: value.UnknownText(v.text), Missing: missing})
	}
	return env.Set(name, m.lookUp(name, s))
}

func (m *run) prepareEnvironment() {
	env := m.command.Env
	if flags := strings.ReplaceAll(m.flags, "w", ""); flags != "" || !env.Has(flagsName) {
		env = env.Set(flagsName, value.Plain(flags))
	}
	for i, arg := range m.assignments {
		env = env.Set(assignmentName+strconv.Itoa(i), arg)
	}
	env.Open = env.Open || m.hasUnknownText
	var changing []string
	m.spend(len(m.names) / 4)
	for _, name := range m.names {
		switch v := m.variables[name]; {
		case v == nil, name == "MAKEFLAGS":
		case v.condition == nil && !m.vagueExports && !m.exports(name, v) && m.command.Env.Variable(name) == nil:
		case v.condition != nil || v.recursive && strings.Contains(v.text.String(), "$"):
			changing = append(changing, name)
		default:
			env = m.exported(env, name, nil)
		}
	}
	m.environment = environment{ready: true, fixed: env, changing: changing}
}

// recipeEnv returns the environment of a recipe. own is the scope of its target's own variables.
func (m *run) recipeEnv(s, own *scope) world.Env {
	if !m.ready {
		m.prepareEnvironment()
	}
	now := expansionState{m.Disk, m.Guard}
	if own == nil && m.lastState != nil && *m.lastState == now {
		return m.last
	}
	env, names := m.fixed, m.changing
	for ; own != nil; own = own.parent {
		names = append(slices.Clip(names), own.name)
	}
	m.sawAutomatic = false
	for _, name := range names {
		env = m.exported(env, name, s)
	}
	if m.spend(2*len(names)) && m.ready && len(names) == len(m.changing) && !m.sawAutomatic {
		m.last, m.lastState = env, &expansionState{m.Disk, m.Guard}
	}
	return env
}
