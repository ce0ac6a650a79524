package tools

import (
	"cmp"
	"strings"
)

// hatchEnvironment holds the settings of an environment that bear on its Python.
type hatchEnvironment struct {
	Python, Type      string
	Template          *string
	Detached          bool
	Matrix, Overrides any
}

// hatch reads a command of Hatch. An environment's `python` wins over HATCH_PYTHON and over the Python
// that runs Hatch, and is inherited from the default environment. Tried with 1.18.1.
func (o *Observer) hatch(args arguments, p place) {
	words := args.afterOptions("-e --env -p --project --data-dir --cache-dir --config")
	options := args[:len(args)-len(words)]
	command := words.from(1)
	if words.at(0) != "run" || len(command) == 0 || !words.known() || options.has("-p --project") {
		o.otherProgram("hatch", args, p)
		return
	}
	given, _ := options.option("-e --env")
	name := cmp.Or(given.String(), p.variable("HATCH_ENV").String(), "default")
	if prefix, rest, named := command[0].Cut(":"); named {
		name, command = cmp.Or(prefix.String(), "default"), append(arguments{rest}, command[1:]...)
	}
	o.relay(p.Site, args...)
	o.runInEnvironment(command, p, o.hatchVersion(name, p))
}

// hatchVersion returns the Python that an environment's settings name.
func (o *Observer) hatchVersion(name string, p place) []outcome {
	var settings struct {
		Envs map[string]hatchEnvironment
		Tool struct {
			Hatch struct{ Envs map[string]hatchEnvironment }
		}
	}
	f, found := p.nearest("hatch.toml", "pyproject.toml")
	if !found || !p.inRepository() || !o.decode(f, &settings) {
		return unseen
	}
	environments := settings.Tool.Hatch.Envs
	if strings.HasSuffix(f.path, "/hatch.toml") {
		environments = settings.Envs
	}
	own, declared := environments[name]
	if declared && own.isPlain() && own.Python == "" && own.Template == nil && !own.Detached {
		name, own = "default", environments["default"]
	}
	if !own.isPlain() || len(seriesOf(python, own.Python)) < 2 {
		return unseen
	}
	return written(HatchEnvironment, f.after("envs."+name).locate("python", own.Python), f.name())
}

func (e hatchEnvironment) isPlain() bool {
	return e.Matrix == nil && e.Overrides == nil && cmp.Or(e.Type, "virtual") == "virtual"
}
