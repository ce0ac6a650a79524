package makefile

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

// These start names that no shell can set. A sub-make inherits command-line
// variables under the first; the second marks a target's own export.
const (
	overridePrefix = "make override "
	exportPrefix   = "make export "
)

// environment is that of a recipe.
type environment struct {
	*run
	scope *scope
}

func (e environment) exports(name string) bool {
	if given := e.given[name]; e.exported[name] || given != nil && given.origin == fromCommandLine || e.exportAll && e.variables[name] != nil {
		return true
	}
	for s := e.scope; s != nil; s = s.parent {
		if own, ok := strings.CutPrefix(s.name, exportPrefix); ok && own == name {
			return true
		}
	}
	_, inherited := e.command.Env.Lookup(name)
	return inherited
}

func (e environment) Lookup(name string) (value.Text, bool) {
	name = strings.TrimPrefix(name, overridePrefix)
	if !e.exports(name) {
		return value.Text{}, false
	}
	v := e.find(name, e.scope)
	return e.valueOf(name, v, e.scope), v != nil
}

func (e environment) Names() []string {
	names := e.command.Env.Names()
	for name, v := range e.given {
		if v.origin == fromCommandLine {
			names = append(names, overridePrefix+name, name)
		}
	}
	for name := range e.exported {
		names = append(names, name)
	}
	for s := e.scope; s != nil; s = s.parent {
		if own, ok := strings.CutPrefix(s.name, exportPrefix); ok {
			names = append(names, own)
		}
	}
	if e.exportAll {
		for name := range e.variables {
			names = append(names, name)
		}
	}
	return names
}

// shellEnvironment is that of $(shell), which gets make's own.
type shellEnvironment struct{ *run }

func (e shellEnvironment) Lookup(name string) (value.Text, bool) {
	e.outside(name) // a database that is being read depends on it
	return e.command.Env.Lookup(name)
}

func (e shellEnvironment) Names() []string { return e.command.Env.Names() }
