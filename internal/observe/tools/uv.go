package tools

import (
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// firstUVReadingToolVersions is the release of setup-uv from which version-file may name a Python too.
const firstUVReadingToolVersions = 10

// setupUV follows src/setup-uv.ts and src/utils/inputs.ts of astral-sh/setup-uv 10.0.1.
func setupUV(m *world.Machine, a *world.ActionUsed) {
	if version := pythonOfSetupUV(a); version.Len() > 0 {
		m.Export("UV_PYTHON", version)
	}
}

// pythonOfSetupUV returns what the action puts in UV_PYTHON, or nothing.
func pythonOfSetupUV(a *world.ActionUsed) value.Text {
	given, root := input(a, "python-version"), rootOf(a, "working-directory")
	name := input(a, "version-file").String()
	if given.Len() > 0 || root.setsAny("UV_PYTHON") || a.Before(firstUVReadingToolVersions) {
		return given
	}
	f, exists := root.open(name)
	if !exists || !strings.HasSuffix(name, ".tool-versions") {
		return given
	}
	version, found := toolVersionsEntry(python, f)
	if found && majorOf(a) == 0 {
		return value.UnknownText(version)
	}
	return version
}

func (o *Observer) setupUV(a *world.ActionUsed) {
	p, given := rootOf(a, "working-directory"), pythonOfSetupUV(a)
	var options world.Options
	if given.Len() > 0 {
		options.Given = []world.Option{{Name: "--python", Value: given}}
		o.ask(python, given, &a.Site, nil)
	}
	if isOn(a, "no-project", false) != value.No {
		options.Given = append(options.Given, world.Option{Name: "--no-project"})
	}
	switch enters := isOn(a, "activate-environment", false); {
	case enters == value.Yes && input(a, "venv-path").Len() == 0:
		o.set(slot{python, environment, p.dir}, p.Site, o.uvVersion("venv", options, p)...)
		o.enterEnvironment(p)
	// Release 5 made and entered an environment whenever it was given a version.
	case enters != value.No || given.Len() > 0 && majorOf(a) < 6:
		o.set(slot{tool: python}, p.Site, unseen...)
	}
}

// uvValued are uv's options that take a value.
const uvValued = `--python,-p --directory --project --package --extra --no-extra --group --no-group --only-group
	--with -w --with-editable --with-requirements --env-file --index --default-index --index-url -i --extra-index-url
	--find-links -f --index-strategy --resolution --prerelease --exclude-newer --link-mode --python-preference
	--python-platform --cache-dir --config-file --color --from --upgrade-package -P --reinstall-package
	--refresh-package --config-setting -C --no-binary-package --no-build-package --no-build-isolation-package
	--install-dir --prompt`

// parseUV returns uv's verb, its own options, and the operands after the verb. What `uv run` starts keeps its options.
func parseUV(name string, args arguments) (verb string, options world.Options, rest arguments) {
	syntax := world.Syntax{Valued: uvValued, ShortEquals: true, Leading: true}
	global := syntax.Parse(args)
	words := arguments(global.Operands)
	switch {
	case name == "uvx":
		return name, global, words
	case words.at(0) == "tool" && words.at(1) == "run":
		verb, words = "uvx", words[2:]
	default:
		verb, words = words.at(0), words.from(1)
	}
	syntax.Leading = among(verb, "run uvx")
	options = syntax.Parse(words)
	options.Given = slices.Concat(global.Given, options.Given)
	return verb, options, options.Operands
}

func (o *Observer) uv(name string, args arguments, p place) {
	verb, options, operands := parseUV(name, args)
	p = p.in(options.Last("--directory").String()).in(options.Last("--project").String())
	asked := options.Last("--python")
	if asked.Key() != "" && among(verb, "run sync venv") {
		o.ask(python, asked, p.Site, nil)
	}
	switch {
	case verb == "uvx":
		program, _, _ := strings.Cut(operands.at(0), "@")
		if !knowledge.IsBystander(program) {
			o.mayRun(python, p.Site, unseen)
		}
		o.otherProgram(program, args, p)
	case verb == "run":
		o.runInEnvironment(operands, p, o.uvRunVersion(options, p))
	case among(verb, "sync venv"):
		outcomes := o.uvVersion(verb, options, p)
		if verb == "venv" && len(operands) > 0 && operands.at(0) != ".venv" {
			o.mayRun(python, p.Site, outcomes)
			outcomes = unseen
		}
		o.set(slot{python, environment, p.dir}, p.Site, outcomes...)
	case verb == "python" && operands.at(0) == "pin" && len(operands) > 1 && !options.Has("--global"):
		o.activate(slot{python, pinned, p.dir}, PythonFile, operands[1], "uv python pin", p.Site)
	case verb == "python" && among(operands.at(0), "install pin"):
		for _, version := range operands[1:] {
			c := o.activate(slot{tool: python, kind: installed}, Setup, version, "uv python install", p.Site)
			c.spare = len(operands) > 2
		}
		if options.Has("--default") {
			o.set(slot{tool: python}, p.Site, unseen...)
		}
	case among(verb, "pip tool"):
		o.note("", asked)
		o.noteInstalled(operands.strings(), unseen, p.Site)
		addsTool := verb == "tool" && !knowledge.IsBystander(operands.at(1))
		if addsTool || options.Has("--system") || p.setsAny("UV_SYSTEM_PYTHON") {
			o.set(slot{tool: python, kind: scripts}, p.Site, unseen...)
		}
	case verb == "build":
		o.mayRun(python, p.Site, o.uvVersion(verb, options, p))
	case strings.Contains(verb, value.Hole):
		o.lose(python, p.Site)
	}
}

// uvRunVersion returns the Python of `uv run`, and notes the environment that it leaves behind.
func (o *Observer) uvRunVersion(options world.Options, p place) []outcome {
	if options.Has("--no-sync") || p.setsAny("UV_NO_SYNC") {
		// The environment is then used as it is.
		if made, final := o.lookUp(slot{python, environment, p.dir}, p); final {
			return made
		}
		return unseen
	}
	outcomes := o.uvVersion("run", options, p)
	if !options.Has("--isolated") {
		o.set(slot{python, environment, p.dir}, p.Site, outcomes...)
	}
	return outcomes
}

// uvVersion follows uv's choice of a Python for a project.
// Source: docs/concepts/python-versions.md of astral-sh/uv.
func (o *Observer) uvVersion(verb string, options world.Options, p place) []outcome {
	asked, given := options.Get("--python")
	isUnknown := func(option world.Option) bool { return !option.Value.Known() }
	var outcomes []outcome
	switch forced := p.variable("UV_PYTHON"); {
	case given:
		outcomes = written(Argument, asked, "--python")
	case options.Unclear() || slices.ContainsFunc(options.Given, isUnknown):
		return unseen
	case verb != "run" && !arguments(options.Operands).known():
		return unseen
	case forced.Len() > 0:
		outcomes = written(Variable, forced, "UV_PYTHON")
	}
	unusual := !p.inRepository() || options.Has("--no-project --no-config --active --script --config-file --package") ||
		p.setsAny("UV_NO_CONFIG UV_PROJECT UV_WORKING_DIR UV_WORKING_DIRECTORY UV_PROJECT_ENVIRONMENT UV_NO_PROJECT")
	project, inProject := p.nearest("pyproject.toml")
	requested := true
	if outcomes == nil && unusual {
		return unseen
	} else if outcomes == nil {
		outcomes, requested = o.uvDefault(p, project)
	}
	var requires requirement
	// `uv venv` only warns of a Python that it is asked for and that the project rules out.
	if inProject && !unusual && (verb != "venv" || !requested) {
		requires = o.pythonRequirement(project, "project.requires-python")
	}
	for i, out := range outcomes {
		// A range, a path or a name is met by whichever Python comes first.
		if out.Cause != RunnerDefault && out.refused == "" && len(seriesOf(python, asWritten(out.Runs))) < 2 {
			outcomes[i] = outcome{Decision: Decision{Runs: value.UnknownText(out.Runs)}, from: out.from}
		} else {
			outcomes[i] = requires.judge(out, RequiresPython, value.TruthOf(requested))
		}
	}
	return outcomes
}

// uvDefault returns the Python that uv takes where the command names none, and whether a file asks for it.
func (o *Observer) uvDefault(p place, project file) (outcomes []outcome, requested bool) {
	for dir := range p.upwards() {
		pins, final := o.lookUp(slot{python, pinned, dir.dir}, p)
		outcomes = append(outcomes, pins...)
		if final {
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
	made, final := o.lookUp(slot{python, environment, p.dir}, p)
	outcomes = append(outcomes, made...)
	if final {
		return outcomes, false
	}
	if p.setsAny("UV_MANAGED_PYTHON") {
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
