package tools

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

func setupPython(m *world.Machine, a *world.ActionUsed) {
	for _, name := range []string{"python-version", "python-path"} {
		m.SetOutput(name, value.UnknownText(a.Input("python-version")))
	}
	if isOn(a, "update-environment", true) != value.No {
		m.Export("pythonLocation", value.UnknownText())
	}
}

const pythonTesters = "pytest py.test unittest coverage nose2"

func (o *Observer) python(name string, args arguments, p place) {
	_, rest := args.split("-W", "-X")
	module, _ := args[:min(len(args), len(args)-len(rest)+1)].option("-m")
	interpreter := o.onPath(python, p)
	if versionedPython.MatchString(name) && !among(name, "python3 pip3") {
		interpreter = unseen
	}
	switch program := module.String(); {
	case strings.HasPrefix(name, "pip") || among(program, "pip ensurepip"):
		o.set(slot{tool: python, kind: scripts}, p.Site, interpreter...)
	case program == "uv":
		o.uv(program, rest.from(1), p)
	case among(name, pythonTesters):
		o.ranIf(name != "coverage" || args.at(0) == "run", python, p.Site, o.scriptVersion(p))
	case among(program, pythonTesters) || strings.HasSuffix(rest.at(0), ".py") && rest.at(1) == "test":
		o.ran(python, p.Site, interpreter)
	case len(rest) > 0 || len(args) == 0 || args.at(0) == "-":
		o.mayRun(python, p.Site, interpreter)
		o.otherProgram(program, args, p)
	}
}

// scriptVersion returns the Pythons that a command such as pytest may belong to: the
// one on PATH, or an earlier one that it was installed for.
func (o *Observer) scriptVersion(p place) []outcome {
	outcomes := o.onPath(python, p)
	if !slices.ContainsFunc(outcomes, func(out outcome) bool { return out.Cause != PythonFile }) {
		return outcomes // a virtual environment is first on PATH
	}
	owners := o.history[slot{tool: python, kind: scripts}]
	if len(owners) > mostOutcomes {
		return unseen
	}
	for _, owner := range owners {
		outcomes = append(outcomes, owner.outcomes...)
	}
	return outcomes
}

// enterEnvironment puts the virtual environment first on PATH.
func (o *Observer) enterEnvironment(p place) *setting {
	outcomes, final := o.lookUp(slot{python, environment, p.dir}, p)
	if !final {
		outcomes = unseen
	}
	return o.set(slot{tool: python}, p.Site, outcomes...)
}

// inEnvironment reads a command such as .venv/bin/pytest, and reports whether it is one.
func (o *Observer) inEnvironment(c *world.Command) bool {
	inside := c.Path(c.Arg(0)) == c.Path(".venv/bin/"+c.Name())
	if inside {
		defer func(before []*setting) { o.history[slot{tool: python}] = before }(o.history[slot{tool: python}])
		o.enterEnvironment(placeOf(c))
		o.python(c.Name(), c.Args[1:], placeOf(c))
	}
	return inside
}
