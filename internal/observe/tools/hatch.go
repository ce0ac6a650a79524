package tools

import (
	"cmp"
	"path"
	"strings"
)

// hatchEnvironment holds the settings of an environment that bear on its Python.
type hatchEnvironment struct {
	Python, Type      string
	Template          *string
	Detached          bool
	Matrix, Overrides any
}

// hatch reads a command of Hatch. Source: env/virtual.py and cli/test of Hatch 1.18.1.
func (o *Observer) hatch(args arguments, p place) {
	words := args.afterOptions("-e --env -p --project --data-dir --cache-dir --config")
	options, command := args[:len(args)-len(words)], words.from(1)
	switch verb := words.at(0); {
	case !words.known() || !p.inRepository() || options.has("-p --project"):
		o.otherProgram("hatch", args, p)
	case verb == "test" && !command.has("-a --all -py --python -i --include -x --exclude"):
		o.relay(p.Site, args...)
		o.ran(python, p.Site, o.hatchsOwn(p))
	// A first word such as +py=3.12 picks from the environment's own matrix.
	case verb == "run" && len(command) > 0 && !strings.HasPrefix(command.at(0), "+") && !strings.HasPrefix(command.at(0), "-"):
		given, _ := options.option("-e --env")
		name := cmp.Or(given.String(), p.variable("HATCH_ENV").String(), "default")
		if prefix, rest, named := command[0].Cut(":"); named {
			name, command = cmp.Or(prefix.String(), "default"), append(arguments{rest}, command[1:]...)
		}
		if asked := p.variable("HATCH_PYTHON"); asked.Key() != "" && !o.asksFor(python, asked.Key()) {
			o.ask(python, asked, p.Site, nil)
		}
		o.runInEnvironment(command, p, o.hatchVersion(name, p))
	case !among(verb, "fmt version dep project status config clean"):
		o.otherProgram("hatch", args, p)
	}
}

// hatchVersion returns an environment's Python: the one that it names or inherits from the
// default environment, or else HATCH_PYTHON, or else Hatch's own.
func (o *Observer) hatchVersion(name string, p place) []outcome {
	var settings struct {
		Envs map[string]hatchEnvironment
		Tool struct {
			Hatch struct{ Envs map[string]hatchEnvironment }
		}
	}
	f, found := p.nearest("hatch.toml", "pyproject.toml")
	if !found || !o.decode(f, &settings) {
		return unseen
	}
	environments := settings.Tool.Hatch.Envs
	if strings.HasSuffix(f.path, "/hatch.toml") {
		environments = settings.Envs
	}
	own, declared := environments[name]
	if declared && own.isPlain() && own.Python == "" && !own.Detached {
		name, own = "default", environments["default"]
	}
	switch forced := p.variable("HATCH_PYTHON"); {
	// Where hatch.toml has no environments, those of pyproject.toml count.
	case !own.isPlain(), !declared && name != "default", environments == nil && path.Base(f.path) == "hatch.toml":
	case len(seriesOf(python, own.Python)) > 1:
		return written(HatchEnvironment, f.after("envs."+name).locate("python", own.Python), f.name())
	case own.Python != "":
	case len(seriesOf(python, forced.String())) > 1:
		return written(Variable, forced, "HATCH_PYTHON")
	case forced.Len() == 0:
		return o.hatchsOwn(p)
	}
	return unseen
}

func (o *Observer) hatchsOwn(p place) []outcome {
	project, _ := p.nearest("pyproject.toml")
	if own, uses := o.ownPythonOf(hatchTitle, o.pythonRequirement(project, "project.requires-python"), p); uses {
		return own
	}
	return unseen
}

func (e hatchEnvironment) isPlain() bool {
	return e.Template == nil && e.Matrix == nil && e.Overrides == nil && cmp.Or(e.Type, "virtual") == "virtual"
}
