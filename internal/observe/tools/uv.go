package tools

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"deps.dev/util/semver"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

func setupUV(m *world.Machine, a *world.ActionUsed) {
	if given := input(a, "python-version"); given.Len() > 0 {
		m.Export("UV_PYTHON", given)
	}
}

func (o *Observer) setupUV(a *world.ActionUsed) {
	p := place{&a.Site, world.Workspace}.in(input(a, "working-directory").String())
	given := input(a, "python-version")
	var options arguments
	if given.Len() > 0 {
		options = arguments{value.Plain("--python"), given}
		o.ask(python, given, &a.Site, nil)
	}
	// Release 5 made and entered an environment whenever it was given a version.
	switch enters := isOn(a, "activate-environment", false); {
	case enters == value.Yes:
		o.set(slot{python, environment, p.dir}, p.Site, o.uvVersion(options, p)...)
		o.enterEnvironment(p)
	case enters == value.Maybe || given.Len() > 0 && majorOf(a) < 6:
		o.set(slot{tool: python}, p.Site, unseen...)
	}
}

// uvValued are uv's options that take a value.
var uvValued = strings.Fields(`--python -p --directory --project --package --extra --no-extra --group --no-group --only-group --with -w --with-editable
	--with-requirements --env-file --index --default-index --index-url -i --extra-index-url --find-links -f --index-strategy --resolution --prerelease
	--exclude-newer --link-mode --python-preference --python-platform --cache-dir --config-file --color --from --upgrade-package -P --reinstall-package
	--refresh-package --config-setting -C --no-binary-package --no-build-package --no-build-isolation-package --install-dir --prompt`)

func (o *Observer) uv(name string, args arguments, p place) {
	args = args.spread("-p")
	global, words := args.split(uvValued...)
	verb := words.at(0)
	if name == "uvx" || verb == "tool" && words.at(1) == "run" {
		if name == "uv" {
			_, words = words.from(2).split(uvValued...)
		}
		program, _, _ := strings.Cut(words.at(0), "@")
		if !among(program, bystanders) {
			o.mayRun(python, p.Site, unseen)
		}
		o.otherProgram(program, args, p)
		return
	}
	options, command := args, words.from(1)
	if verb == "run" {
		options, command = command.split(uvValued...)
		options = slices.Concat(global, options)
	}
	for _, option := range []string{"--directory", "--project"} {
		if dir, given := options.option(option); given {
			p = p.in(dir.String())
		}
	}
	asked, _ := options.option("--python", "-p")
	if asked.Key() != "" && among(verb, "run sync venv") {
		o.ask(python, asked, p.Site, nil)
	}
	switch operands := command.operands(uvValued...); {
	case verb == "run":
		o.uvRun(options, command, p)
	case among(verb, "sync venv"):
		outcomes := o.uvVersion(options, p)
		if verb == "venv" && len(operands) > 0 && operands.at(0) != ".venv" {
			o.mayRun(python, p.Site, outcomes)
			outcomes = unseen
		}
		o.set(slot{python, environment, p.dir}, p.Site, outcomes...)
	case verb == "python" && operands.at(0) == "pin" && len(operands) > 1 && !options.has("--global"):
		o.activate(slot{python, pinned, p.dir}, PythonFile, operands[1], "uv python pin", p.Site)
	case verb == "python" && among(operands.at(0), "install pin"):
		for _, version := range operands[1:] {
			o.activate(slot{tool: python, kind: installed}, Setup, version, "uv python install", p.Site).spare = len(operands) > 2
		}
		if options.has("--default") {
			o.set(slot{tool: python}, p.Site, unseen...)
		}
	case among(verb, "pip tool"):
		o.note("", asked)
		if verb == "tool" && !among(operands.at(1), bystanders) || options.has("--system") || p.variable("UV_SYSTEM_PYTHON").Len() > 0 {
			o.set(slot{tool: python, kind: scripts}, p.Site, unseen...)
		}
	case verb == "build":
		o.mayRun(python, p.Site, o.uvVersion(options, p))
	case strings.Contains(verb, value.Hole):
		o.lose(python, p.Site)
	}
}

func (o *Observer) uvRun(options, command arguments, p place) {
	program := path.Base(command.at(0))
	if strings.HasPrefix(program, "python") && command.at(1) == "-m" {
		program = command.at(2)
	}
	outcomes := o.uvVersion(options, p)
	switch {
	case options.has("--no-sync") || p.variable("UV_NO_SYNC").Len() > 0:
		// The environment is then used as it is.
		made, final := o.lookUp(slot{python, environment, p.dir}, p)
		if outcomes = made; !final {
			outcomes = unseen
		}
	case !options.has("--isolated"):
		o.set(slot{python, environment, p.dir}, p.Site, outcomes...)
	}
	switch {
	case among(program, bystanders):
	case among(program, taskRunners+" uv make cibuildwheel") || strings.Contains(program, value.Hole):
		o.otherProgram(program, command, p)
		o.mayRun(python, p.Site, unseen)
	default:
		if !among(program, pythonTesters) {
			o.relay(p.Site, command...)
		}
		// A command that the project lacks is taken from PATH, where pip may have put it.
		if program == path.Base(command.at(0)) && !strings.HasPrefix(program, "python") {
			outcomes = slices.Concat(outcomes, o.everSet(slot{tool: python, kind: scripts}, p))
		}
		// A script may state its own requirements.
		o.ranIf(!strings.HasSuffix(program, ".py"), python, p.Site, outcomes)
	}
}

// uvVersion follows uv's choice of a Python for a project.
func (o *Observer) uvVersion(options arguments, p place) []outcome {
	asked, given := options.option("--python", "-p")
	var outcomes []outcome
	switch forced := p.variable("UV_PYTHON"); {
	case given:
		outcomes = written(Argument, asked, "--python")
	case !options.known():
		return unseen
	case forced.Len() > 0:
		outcomes = written(Variable, forced, "UV_PYTHON")
	}
	unusual := !p.inRepository() || options.has("--no-project", "--no-config", "--active", "--script", "--config-file", "--package") ||
		slices.ContainsFunc([]string{"UV_NO_CONFIG", "UV_PROJECT", "UV_WORKING_DIR", "UV_WORKING_DIRECTORY", "UV_PROJECT_ENVIRONMENT", "UV_NO_PROJECT"}, func(name string) bool { return p.variable(name).Len() > 0 })
	project, inProject := p.nearest("pyproject.toml")
	requested := true
	if outcomes == nil && unusual {
		return unseen
	} else if outcomes == nil {
		outcomes, requested = o.uvDefault(p, project)
	}
	for i, out := range outcomes {
		switch {
		// A range, a path or a name is met by whichever Python comes first.
		case out.Cause != RunnerDefault && out.refused == "" && len(seriesOf(python, asWritten(out.Runs))) < 2:
			outcomes[i] = outcome{Decision: Decision{Runs: value.UnknownText(out.Runs)}, from: out.from}
		case inProject && !unusual:
			outcomes[i] = meetRequirement(out, project, requested)
		}
	}
	return outcomes
}

// uvDefault returns the Python that uv takes where the command names none, and whether a file asks for it.
func (o *Observer) uvDefault(p place, project file) (outcomes []outcome, requested bool) {
	for dir := range p.upwards() {
		pins, final := o.lookUp(slot{python, pinned, dir.dir}, p)
		if outcomes = append(outcomes, pins...); final {
			return outcomes, true
		}
		if f, found := dir.first(".python-version", ".python-versions"); found {
			// uv looks no further than the project's root, or its workspace's.
			if len(dir.dir) < len(path.Dir(project.path)) {
				return slices.Clone(unseen), true
			}
			return append(outcomes, written(PythonFile, f.onlyWord(), f.name())...), true
		}
	}
	if made, final := o.lookUp(slot{python, environment, p.dir}, p); final {
		return append(outcomes, made...), false
	} else if outcomes = append(outcomes, made...); p.variable("UV_MANAGED_PYTHON").Len() > 0 {
		return slices.Clone(unseen), false
	}
	outcomes = append(outcomes, o.everSet(slot{tool: python, kind: installed}, p)...)
	// uv prefers a Python that it has installed to the runner's own.
	for _, out := range o.onPath(python, p) {
		if out.Cause != RunnerDefault || len(outcomes) == 0 {
			outcomes = append(outcomes, out)
		}
	}
	return outcomes, false
}

var patchInRequirement = regexp.MustCompile(`\d+\.\d+\.(\d+)`)

// meetRequirement refuses a Python that the project's requires-python rules out.
func meetRequirement(out outcome, project file, requested bool) outcome {
	content, ok := readTOML[struct {
		Project struct {
			Requires string `toml:"requires-python"`
		}
	}](project)
	requires, series := content.Project.Requires, seriesOf(python, asWritten(out.Runs))
	constraint, err := semver.PyPI.ParseConstraint(requires)
	if !ok || requires == "" || err != nil || len(series) < 2 {
		return out
	}
	patches := []string{"0", "999"}
	for _, match := range patchInRequirement.FindAllStringSubmatch(requires, -1) {
		patches = append(patches, match[1], match[1]+".1")
	}
	if len(series) > 2 {
		patches = []string{fmt.Sprint(series[2])}
	}
	if slices.ContainsFunc(patches, func(patch string) bool { return constraint.Match(fmt.Sprintf("%d.%d.%s", series[0], series[1], patch)) }) {
		return out
	}
	refusal := Decision{Cause: RequiresPython, Needs: requires, Fails: value.TruthOf(requested), Source: project.name(), At: project.locate("requires-python", requires).At()}
	return outcome{Decision: refusal, refused: asWritten(out.Runs), from: out.from}
}
