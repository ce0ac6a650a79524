package tox

import (
	"cmp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Run is a run of tox whose environments are known.
type Run struct {
	*world.Command
	// Python is the version that runs tox. It may be unknown.
	Python       value.Text
	Environments []Environment
}

// Environment is one that a run selects.
type Environment struct {
	Name string
	// Python is the version that it asks for, and At where. It is empty for the one that runs tox, and may be unknown.
	Python value.Text
	At     source.Span
}

func (c *call) environment(name string, chooser value.Text) Environment {
	python := c.pythonOf(name, chooser)
	if python.Len() == 0 && c.isolated {
		python = value.UnknownText()
	}
	return Environment{name, python, cmp.Or(python.At(), chooser.At())}
}

// pythonVariables may choose another interpreter, for tox, virtualenv or tox-uv.
var pythonVariables = strings.Fields("TOX_DISCOVER VIRTUALENV_PYTHON VIRTUALENV_DISCOVERY UV_PYTHON")

var basePython = regex.Lazy(`^(?:python|py|cpython)?([23])(?:\.?(\d+)(t?))?$`)

// pythonOf follows tox/tox_env/python/api.py. A factor of the name decides; base_python, which may
// not contradict it, comes next; and the Python that runs tox comes last.
func (c *call) pythonOf(environment string, chooser value.Text) value.Text {
	factors := factorsOf(environment)
	written, at := c.lookUp(environment, "basepython")
	switch {
	case slices.ContainsFunc(factors, otherPython().MatchString), c.own[environment]["base"] != nil:
		return value.UnknownText()
	// tox 3 only warns of a contradiction, and obeys base_python.
	case written != nil && c.isBefore4():
		factors = nil
	}
	for _, factor := range factors {
		if version := pythonOfFactor(factor); version != "" && chooser.Key() != "" {
			return value.Derived(version, chooser)
		} else if version != "" {
			return value.Written(version, chooser.At())
		}
	}
	fallback, _ := c.lookUp(environment, "defaultbasepython")
	isSet := func(name string) bool { return c.Given(name).Len() > 0 }
	switch {
	case len(written) > 1, fallback != nil, c.options.Has("--discover"), slices.ContainsFunc(pythonVariables, isSet):
		return value.UnknownText()
	case written == nil:
		return value.Text{}
	}
	parts := basePython().FindStringSubmatch(written[0])
	switch {
	case parts == nil:
		return value.UnknownText()
	case parts[2] == "" && parts[1] == "3":
		return value.Text{}
	}
	return value.Written(strings.TrimSuffix(parts[1]+"."+parts[2]+parts[3], "."), at)
}
