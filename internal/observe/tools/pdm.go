package tools

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

// pdm reads a command of PDM, which makes a project's environment from the Python on PATH unless it is
// told another. Source: docs/usage/project.md and src/pdm/project/core.py of pdm-project/pdm.
func (o *Observer) pdm(args arguments, p place) {
	words := args.afterOptions("-c --config")
	switch verb := words.at(0); {
	case among(verb, "use venv python py") || strings.Contains(verb, value.Hole):
		o.set(slot{tool: python, kind: pdmChoice}, p.Site, unseen...)
	case among(verb, "install sync add update"):
		o.set(slot{tool: python, kind: pdmChoice}, p.Site, o.pdmVersion(args, p)...)
	case verb == "run":
		o.runInEnvironment(words.from(1).afterOptions("-p --project --venv"), p, o.pdmVersion(args, p))
	case verb != "" && !among(verb, "info list config lock export self cache show"):
		// Any other word is a script of the project.
		o.runInEnvironment(words, p, o.pdmVersion(args, p))
	}
}

func (o *Observer) pdmVersion(args arguments, p place) []outcome {
	_, chosen := p.nearest(".python-version", ".pdm-python", ".venv")
	chosen = chosen || args.has("-p --project --venv") || p.setsAny("PDM_PYTHON PDM_PYTHON_VERSION PDM_IN_VENV VIRTUAL_ENV")
	if chosen || !p.inRepository() {
		return unseen
	}
	made, final := o.lookUp(slot{tool: python, kind: pdmChoice}, p)
	if final {
		return made
	}
	// PDM passes over a Python that the project rules out.
	project, _ := p.nearest("pyproject.toml")
	requires, outcomes := o.pythonRequirement(project, "project.requires-python"), o.onPath(python, p)
	for i, out := range outcomes {
		outcomes[i] = requires.judge(out, RequiresPython, value.Maybe)
	}
	return slices.Concat(made, outcomes)
}
