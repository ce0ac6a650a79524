package tools

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// poetry reads a command of Poetry. Poetry 1 gives a project the Python that runs Poetry, and Poetry 2 the one
// on PATH. Both look for another where the project rules that one out. Tried with 1.8.5 and 2.5.1.
func (o *Observer) poetry(args arguments, p place) {
	if dir, given := args.option("-C --directory -P --project"); given && args.at(0) != "run" {
		p = p.in(dir.String())
	}
	words := args.afterOptions("-C --directory -P --project")
	switch verb := words.at(0); {
	case verb == "env" && words.at(1) == "use":
		o.set(slot{python, poetryChoice, ""}, p.Site, o.pythonNamed(words.from(2), p)...)
	case verb == "config" && movesEnvironment(words.from(1).operands("")), verb == "self" && words.at(1) == "update",
		verb == "python", strings.Contains(verb, value.Hole):
		o.set(ownPythonSlot(poetryTitle), p.Site, unseen...)
	case verb == "run":
		o.runInEnvironment(words.from(1).afterOptions(""), p, o.poetryVersion(p))
	}
}

// movesEnvironment reports whether a setting, with its value, may change where Poetry gets its Python.
func movesEnvironment(setting arguments) bool {
	return !setting.known() || setting.at(0) == "virtualenvs.prefer-active-python" ||
		setting.at(0) == "virtualenvs.create" && setting.at(1) != "true"
}

// pythonNamed returns the Python that a command's argument stands for: a version, or a program.
func (o *Observer) pythonNamed(words arguments, p place) []outcome {
	switch name := words.at(0); {
	case among(name, "python python3"):
		return o.onPath(python, p)
	case len(seriesOf(python, name)) > 1:
		number := words[0].From(strings.IndexAny(name, "0123456789"))
		return written(Argument, number, "poetry env use")
	}
	return unseen
}

func (o *Observer) poetryVersion(p place) []outcome {
	chosen, final := o.lookUp(slot{python, poetryChoice, ""}, p)
	if final {
		return chosen
	}
	project, inProject := p.nearest("pyproject.toml")
	if !inProject || !p.inRepository() || chosen != nil || p.setsAny("VIRTUAL_ENV CONDA_PREFIX") {
		return unseen
	}
	requires := o.pythonRequirement(project, "tool.poetry.dependencies.python", "project.requires-python")
	_, configured := p.nearest("poetry.toml", ".venv")
	configured = configured || p.setsAny("POETRY_VIRTUALENVS_PREFER_ACTIVE_PYTHON POETRY_VIRTUALENVS_CREATE")
	if own, uses := o.ownPythonOf(poetryTitle, requires, p); uses && !configured {
		return own
	}
	// Which Poetry it is may not be known, and Poetry 1 may run under any Python that was set up.
	outcomes := slices.Concat(o.onPath(python, p), asFallbacks(o.everSet(slot{tool: python}, p)))
	for i, out := range outcomes {
		outcomes[i] = requires.judge(out, PoetryRequires, value.Maybe)
	}
	return outcomes
}

// setupPython reads actions/setup-python, whose cache runs `poetry env use`.
// Source: actions/setup-python 7.0.0, src/cache-distributions/poetry-cache.ts.
func (o *Observer) setupPython(a *world.ActionUsed) {
	o.setup(a)
	if value.SameText(input(a, "cache").String(), "poetry") != value.No {
		o.set(ownPythonSlot(poetryTitle), &a.Site, unseen...)
	}
}
