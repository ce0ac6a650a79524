package tools

import (
	"path"
	"regexp"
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

// installerOnly matches the words of a pip command that adds nothing to test with.
var installerOnly = regexp.MustCompile(`^(install|list|freeze|show|(uv|pip|setuptools|wheel)([=<>~].*)?)$`)

const pythonTesters = "pytest py.test unittest coverage nose2"

func (o *Observer) python(name string, args arguments, p place) {
	_, rest := args.split("-W", "-X")
	module, _ := args[:min(len(args), len(args)-len(rest)+1)].option("-m")
	interpreter, _ := o.interpreter(p)
	if versionedPython.MatchString(name) && !among(name, "python3 pip3") {
		interpreter = unseen
	}
	switch program := module.String(); {
	case strings.HasPrefix(name, "pip") || among(program, "pip ensurepip"):
		if slices.ContainsFunc(args.operands("-m"), func(word value.Text) bool { return !installerOnly.MatchString(word.String()) }) {
			o.set(slot{tool: python, kind: scripts}, p.Site, interpreter...)
		}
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

// interpreter returns what the command python starts, and whether that is in an environment that uv made.
func (o *Observer) interpreter(p place) (outcomes []outcome, byUV bool) {
	if folder := p.variable("VIRTUAL_ENV"); folder.Len() > 0 {
		if outcomes, byUV = o.lookUp(slot{python, environment, path.Dir(p.in(folder.String()).dir)}, p); byUV && path.Base(folder.String()) == ".venv" {
			return outcomes, true
		}
		return unseen, false
	}
	outcomes = o.onPath(python, p)
	return outcomes, !slices.ContainsFunc(outcomes, func(out outcome) bool { return out.Cause != PythonFile })
}

// scriptVersion returns the Pythons that a command such as pytest may belong to: the
// one on PATH, or an earlier one that it was installed for.
func (o *Observer) scriptVersion(p place) []outcome {
	outcomes, byUV := o.interpreter(p)
	if byUV {
		return outcomes
	}
	return slices.Concat(outcomes, o.everSet(slot{tool: python, kind: scripts}, p))
}

// enterEnvironment puts a folder's virtual environment first on PATH.
func (o *Observer) enterEnvironment(p place) {
	outcomes, final := o.lookUp(slot{python, environment, p.dir}, p)
	if !final {
		outcomes = unseen
	}
	o.set(slot{tool: python}, p.Site, outcomes...)
}

// inEnvironment reads a command such as .venv/bin/pytest, and reports whether it is one.
func (o *Observer) inEnvironment(c *world.Command) bool {
	inside := c.Path(c.Arg(0)) == c.Path(".venv/bin/"+c.Name())
	if inside {
		site := c.Site
		site.Env = site.Env.Set("VIRTUAL_ENV", value.Plain(".venv"))
		o.python(c.Name(), c.Args[1:], place{&site, c.Dir})
	}
	return inside
}
