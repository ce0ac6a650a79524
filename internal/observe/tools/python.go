package tools

import (
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

func setupPython(m *world.Machine, a *world.ActionUsed) {
	m.SetOutput("python-path", value.UnknownText(a.Input("python-version")))
	if isOn(a, "update-environment", true) != value.No {
		m.Export("pythonLocation", value.UnknownText())
	}
}

// installerOnly matches the words of a pip command that adds nothing to test with.
var installerOnly = regex.Lazy(`^(install|list|freeze|show|(uv|pipx?|setuptools|wheel|poetry|hatch|pdm)([=<>~].*)?)$`)

func (o *Observer) python(name string, args arguments, p place) {
	module, rest := moduleOf(args)
	interpreter, _ := o.interpreter(p)
	if versionedPython().MatchString(name) && !among(name, "python3 pip3") {
		interpreter = unseen
	}
	switch {
	case strings.HasPrefix(name, "pip") || among(module, "pip ensurepip"):
		packages := rest.operands("").strings()
		o.noteInstalled(packages, interpreter, p.Site)
		if slices.ContainsFunc(packages, func(word string) bool { return !installerOnly().MatchString(word) }) {
			o.set(slot{tool: python, kind: scripts}, p.Site, interpreter...)
		}
	case name != "python" && !versionedPython().MatchString(name):
		o.ranIf(knowledge.Python.IsTest(name, args.at(0)), python, p.Site, o.scriptVersion(p))
	case o.pythonManager(module, rest, p):
	case module == "coverage" || knowledge.Python.IsTest(module), strings.HasSuffix(rest.at(0), ".py") && rest.at(1) == "test":
		o.ran(python, p.Site, interpreter)
	case len(rest) > 0 || module != "" || len(args) == 0:
		o.mayRun(python, p.Site, interpreter)
		o.otherProgram(module, args, p)
	}
}

// moduleOf returns the module that `python -m` runs, or "", and the words that follow Python's own options.
func moduleOf(args arguments) (module string, rest arguments) {
	rest = args.afterOptions("-W -X")
	if options := args[:len(args)-len(rest)]; len(rest) > 0 && slices.Contains(options.strings(), "-m") {
		return rest.at(0), rest[1:]
	}
	return "", rest
}

// pythonManager reads a command of a program that makes environments, and reports whether it is one.
func (o *Observer) pythonManager(name string, args arguments, p place) bool {
	switch name {
	case "uv", "uvx":
		o.uv(name, args, p)
	case "pipx":
		o.pipx(args, p)
	case "poetry":
		o.poetry(args, p)
	case "hatch":
		o.hatch(args, p)
	case "pdm":
		o.pdm(args, p)
	case "conda", "mamba", "micromamba":
		o.conda(name, args, p)
	default:
		return false
	}
	return true
}

// runInEnvironment reads what `uv run` or its like starts, in an environment with one of the given Pythons.
func (o *Observer) runInEnvironment(command arguments, p place, outcomes []outcome) {
	program := path.Base(command.at(0))
	fromPath := !strings.HasPrefix(program, "python")
	if !fromPath && command.at(1) == "-m" {
		program = command.at(2)
	}
	switch {
	case knowledge.IsBystander(program):
	case knowledge.MayChooseVersions(program), among(program, "uv make cibuildwheel"), strings.Contains(program, value.Hole):
		o.otherProgram(program, command, p)
		o.mayRun(python, p.Site, unseen)
	default:
		// A test runner does not start another Python, whichever values it gets.
		if program != "coverage" && !knowledge.Python.IsTest(program) {
			o.relay(p.Site, command...)
		}
		// A command that the project lacks is taken from PATH, where pip may have put it.
		if fromPath {
			outcomes = slices.Concat(outcomes, asFallbacks(o.everSet(slot{tool: python, kind: scripts}, p)))
		}
		o.handedDown[launch{python, o.event.At}] = outcomes
		// A script may state its own requirements.
		o.ranIf(!strings.HasSuffix(program, ".py"), python, p.Site, outcomes)
	}
}

// interpreter returns what the command python starts, and whether that is in an environment that uv made.
func (o *Observer) interpreter(p place) (outcomes []outcome, byUV bool) {
	if folder := p.variable("VIRTUAL_ENV"); folder.Len() > 0 {
		outcomes, byUV = o.lookUp(slot{python, environment, path.Dir(p.in(folder.String()).dir)}, p)
		if byUV && path.Base(folder.String()) == ".venv" {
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
	return slices.Concat(outcomes, asFallbacks(o.everSet(slot{tool: python, kind: scripts}, p)))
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
