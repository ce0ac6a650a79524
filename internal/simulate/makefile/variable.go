package makefile

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// origin is where a variable was set. A later one overrides an earlier one.
type origin uint8

const (
	undefined origin = iota
	fromDefault
	fromEnvironment
	fromFile
	fromEnvironmentOverride
	fromCommandLine
	fromOverride
	automatic
)

var originNames = [...]string{"undefined", "default", "environment", "file", "environment override", "command line", "override", "automatic"}

// exporting says whether recipes get a variable.
type exporting uint8

const (
	byDefault exporting = iota
	exported
	unexported
)

// variable is immutable.
type variable struct {
	text      value.Text
	recursive bool
	origin    origin
	export    exporting
	private   bool
	// appends means that this is a target's own +=, which follows the value outside.
	appends bool
	// inherited is set where the environment may or may not have the variable.
	inherited *world.Variable
	// An undecided conditional leaves a variable that is one of two arms. ways counts their leaves.
	condition *value.Condition
	arms      [2]*variable
	ways      int
}

var (
	notDefined = &variable{text: value.Absent()}
	anything   = &variable{text: value.UnknownText(), origin: fromFile, inherited: &world.Variable{Text: value.UnknownText(), Missing: value.UnknownText()}}
)

// scope holds the variables that hide the makefile's: a target's own, $@, or a function's.
type scope struct {
	name   string
	local  *variable
	parent *scope
}

func (s *scope) with(name string, text value.Text) *scope {
	return &scope{name, &variable{text: text, origin: automatic}, s}
}

// defaults are the variables that make itself sets.
var defaults = func() map[string]*variable {
	all := map[string]*variable{}
	for name, text := range map[string]string{"MAKE": "make", "RM": "rm -f", "CC": "cc", "CXX": "g++", "AR": "ar", "SHELL": "/bin/sh", ".SHELLFLAGS": "-c"} {
		all[name] = &variable{text: value.Plain(text), origin: fromDefault}
	}
	// The values of these are not worked out.
	for name := range strings.FieldsSeq("MAKEFLAGS MFLAGS MAKELEVEL MAKE_VERSION MAKE_HOST MAKEOVERRIDES .FEATURES .VARIABLES .SHELLSTATUS .INCLUDE_DIRS CPP LD AS FC PC LEX YACC LINT ARFLAGS") {
		all[name] = &variable{text: value.UnknownText(), origin: fromDefault}
	}
	return all
}()

// global returns a variable outside any scope.
func (m *run) global(name string) *variable {
	if v := m.variables[name]; v != nil {
		return v
	}
	inherited := m.command.Env.Variable(name)
	if inherited != nil && name != "SHELL" && (m.command.Env.Has(name) || !isMakesOwn(name)) {
		text, set := inherited.Under(m.base)
		v := &variable{text: text, recursive: true, origin: fromEnvironment}
		if m.has("e") && set == value.Yes {
			v.origin = fromEnvironmentOverride
		}
		if m.hasUnknownText && v.origin == fromEnvironment && text.Key() == "" && !world.RunnerEnv.Has(name) {
			v.text = value.UnknownText()
		}
		switch set {
		case value.Yes:
			return v
		case value.Maybe:
			v.inherited = inherited
			return v
		}
	}
	switch v := defaults[name]; {
	case v != nil:
		return v
	case m.hasUnknownText && !isMakesOwn(name):
		return anything
	}
	return notDefined
}

// find returns the variable in force, and the scope outside it.
func (m *run) find(name string, s *scope) (*variable, *scope) {
	for ; s != nil; s = s.parent {
		if s.name == name {
			m.sawAutomatic = m.sawAutomatic || s.local.origin == automatic && strings.IndexByte("@<^+?*|", name[0]) >= 0
			return s.local, s.parent
		}
	}
	return m.global(name), nil
}

// eachArm returns a text for the variable, or for each variable that it may be.
func (m *run) eachArm(v *variable, of func(*variable) value.Text) value.Text {
	if v.condition == nil {
		return of(v)
	}
	if arm, decided := m.Guard.Takes(v.condition); decided {
		return m.eachArm(v.arms[arm], of)
	}
	return m.either(v.condition, func(arm int) value.Text {
		// Since another way sets it, it is empty on purpose.
		if text := m.eachArm(v.arms[arm], of); text.Len() > 0 {
			return text
		}
		return value.Text{}
	})
}

// either expands both arms of a condition.
func (m *run) either(c *value.Condition, expand func(arm int) value.Text) value.Text {
	guards, alternatives := m.Arms(c, 2), make([]value.Alternative, 2)
	m.Fork(guards, &m.site, func(arm int) world.Status {
		alternatives[arm] = value.Alternative{Guard: guards[arm], Text: expand(arm)}
		return world.Succeeded
	})
	return value.Either(m.Guard, alternatives)
}

func (m *run) lookUp(name string, s *scope) value.Text {
	if name == "" {
		return value.Text{}
	}
	if strings.Contains(name, value.Hole) {
		return value.UnknownText()
	}
	if len(name) == 2 && (name[1] == 'D' || name[1] == 'F') && strings.IndexByte("@<^*", name[0]) >= 0 {
		return m.pathPart(name[1], m.lookUp(name[:1], s))
	}
	v, outer := m.find(name, s)
	if v.condition == nil && !v.appends {
		return m.valueOf(name, v, s)
	}
	return m.eachArm(v, func(v *variable) value.Text {
		if !v.appends {
			return m.valueOf(name, v, s)
		}
		return withSpace(m.outerValue(name, outer, s), m.valueOf(name, v, s))
	})
}

// outerValue returns what a target's += is added to, expanded in the scope s.
func (m *run) outerValue(name string, from, s *scope) value.Text {
	v, outer := m.find(name, from)
	return m.eachArm(v, func(v *variable) value.Text {
		if v.appends {
			return withSpace(m.outerValue(name, outer, s), m.valueOf(name, v, s))
		}
		return m.valueOf(name, v, s)
	})
}

// withSpace is +=, which adds no space to an empty value.
func withSpace(before, after value.Text) value.Text {
	switch before.Empty() {
	case value.Yes:
		return after
	case value.Maybe:
		// The space is a word break either way, and is presumed to be no more than that.
	}
	return value.Concat(before, value.Plain(" "), after)
}

func (m *run) valueOf(name string, v *variable, s *scope) value.Text {
	if !v.recursive {
		return v.text.Under(m.Guard)
	}
	text := v.text
	if strings.IndexByte(text.String(), '$') >= 0 {
		// make fails on a variable that refers to itself.
		if slices.Contains(m.expanding, v) {
			return value.UnknownText()
		}
		m.expanding = append(m.expanding, v)
		text = m.expand(text, s)
		m.expanding = m.expanding[:len(m.expanding)-1]
	}
	if v.origin == fromFile {
		return text.Through("make variable", name, v.text.At()).Under(m.Guard)
	}
	return text.Under(m.Guard)
}

// written returns a variable's text without expanding it.
func (m *run) written(name string, s *scope) value.Text {
	if strings.Contains(name, value.Hole) {
		return value.UnknownText()
	}
	v, _ := m.find(name, s)
	return m.eachArm(v, func(v *variable) value.Text { return v.text.Under(m.Guard) })
}

// replaced is what a variable was before an assignment; nil where it was not in the table.
type replaced struct {
	name string
	was  *variable
}

func (m *run) define(name string, v *variable) {
	was, listed := m.variables[name]
	if !listed {
		m.names = append(m.names, name)
	}
	if m.undecided > 0 {
		m.journal = append(m.journal, replaced{name, was})
	}
	m.variables[name], m.environment = v, environment{}
}

// forkVariables reads both arms of an undecided conditional, and joins what they assign.
func (m *run) forkVariables(c *value.Condition, read func(arm int)) {
	var names []string
	var left [2]map[string]*variable
	m.undecided++
	m.Fork(m.Arms(c, 2), &m.site, func(arm int) world.Status {
		mark := len(m.journal)
		read(arm)
		left[arm] = map[string]*variable{}
		for _, r := range m.journal[mark:] {
			if left[0][r.name] == nil && left[arm][r.name] == nil {
				names = append(names, r.name)
			}
			left[arm][r.name] = m.variables[r.name]
		}
		for _, r := range slices.Backward(m.journal[mark:]) {
			m.variables[r.name] = r.was
		}
		m.journal = m.journal[:mark]
		return world.Succeeded
	})
	m.undecided--
	m.spend(2 * len(names))
	for _, name := range names {
		arms := [2]*variable{left[0][name], left[1][name]}
		for i, v := range arms {
			if v == nil {
				arms[i] = m.global(name)
			}
		}
		m.define(name, eitherVariable(c, arms))
	}
}

func eitherVariable(c *value.Condition, arms [2]*variable) *variable {
	a, b := arms[0], arms[1]
	if a == b {
		return a
	}
	v := &variable{text: value.UnknownText(a.text, b.text), origin: max(a.origin, b.origin), export: max(a.export, b.export), ways: max(1, a.ways) + max(1, b.ways)}
	if v.ways > limit.Alternatives.Max {
		v.ways, v.inherited = 0, anything.inherited
	} else {
		v.condition, v.arms = c, arms
	}
	return v
}

// update returns a variable with a change made to it, or to each variable that it may be.
func (m *run) update(v *variable, change func(*variable) *variable) *variable {
	if v.condition == nil {
		return change(v)
	}
	if arm, decided := m.Guard.Takes(v.condition); decided {
		return m.update(v.arms[arm], change)
	}
	return eitherVariable(v.condition, [2]*variable{m.update(v.arms[0], change), m.update(v.arms[1], change)})
}
