package libraries

import (
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Install is what one command asks an installer for.
type Install struct {
	// Requirements has those of the command line, and then those of its files.
	Requirements []Requirement
	installer    installer
	options      world.Options
	// files lists the requirements files that were read.
	files []string
	// open means that it may ask for more than is listed.
	open bool
}

// IsIsolated reports whether it makes an environment of its own, whose Python the job's PATH does not show.
func (in Install) IsIsolated() bool { return in.installer == isolated }

type installer uint8

const (
	pip installer = iota + 1
	uvPip
	// uvAdd also changes the lock.
	uvAdd
	// isolated installs for one program or one run only, as pipx and `uv run --with` do.
	isolated
	npm
)

var (
	pipSyntax = world.Syntax{Valued: `-r,--requirement,--requirements -c,--constraint,--constraints -e,--editable
		-i,--index-url -f,--find-links -t,--target -p,--python -C,--config-settings -P,--upgrade-package --extra-index-url
		--prefix --root --only-binary --no-binary --upgrade-strategy --progress-bar --group --extra --index --resolution
		--override,--overrides --exclude-newer --prerelease --with --from --spec --cache-dir --timeout --retries
		--trusted-host --index-strategy --optional --package --reinstall-package --python-version`,
		Switches: "-U,--upgrade", ShortEquals: true}
	runSyntax = world.Syntax{Valued: `--with,-w --with-editable --with-requirements -p,--python --from --spec --group
		--only-group --no-group --extra --no-extra --package --project --directory --env-file --resolution --index
		--prerelease --exclude-newer -P,--upgrade-package --color --config-file --cache-dir --python-preference`,
		Leading: true, ShortEquals: true}
)

// wordsOf returns a command's first words, without the python -m before a module or a version after pip.
func wordsOf(c *world.Command) (program string, args []value.Text) {
	program, args = knowledge.WithoutVersion(strings.TrimSuffix(c.Name(), ".exe")), c.Args[1:]
	isModule := len(args) > 1 && world.Names("-m -Im -um").Has(c.Arg(1))
	if isModule && world.Names("python py pypy").Has(program) {
		return c.Arg(2), args[2:]
	}
	return program, args
}

// after returns the arguments that follow some verbs, and whether they start with those.
func after(args []value.Text, verbs ...string) ([]value.Text, bool) {
	isVerb := func(arg value.Text, verb string) bool { return arg.String() == verb }
	if len(args) < len(verbs) || !slices.EqualFunc(args[:len(verbs)], verbs, isVerb) {
		return nil, false
	}
	return args[len(verbs):], true
}

type form struct {
	programs  world.Names
	verbs     string
	installer installer
}

var (
	installForms = []form{
		{"pip", "install", pip}, {"uv", "pip install", uvPip}, {"uv", "add", uvAdd},
		{"uv", "tool install", isolated}, {"pipx", "install", isolated}, {"pipx", "inject", isolated},
		{"npm pnpm bun", "install", npm}, {"npm pnpm bun", "i", npm}, {"npm pnpm yarn bun", "add", npm},
	}
	launchForms = []form{{"uvx", "", isolated}, {"uv", "tool run", isolated}, {"uv pipx poetry pdm pipenv", "run", isolated}}
)

// installers holds each program of the forms, so that other commands are soon passed over.
var installers = func() map[string]bool {
	programs := map[string]bool{}
	for _, f := range slices.Concat(installForms, launchForms) {
		for program := range strings.FieldsSeq(string(f.programs)) {
			programs[program] = true
		}
	}
	return programs
}()

func match(c *world.Command, forms []form) (installer, []value.Text, bool) {
	program, args := wordsOf(c)
	if !installers[program] {
		return 0, nil, false
	}
	for _, f := range forms {
		if !f.programs.Has(program) {
			continue
		}
		if rest, found := after(args, strings.Fields(f.verbs)...); found {
			return f.installer, rest, true
		}
	}
	return 0, nil, false
}

// Launched returns the command that one such as `uv run` or `uvx` starts, or nil.
func Launched(c *world.Command) []value.Text {
	if _, args, launches := match(c, launchForms); launches {
		return runSyntax.Parse(args).Operands
	}
	return nil
}

// OnlyInstalls reports whether a command is one such as `pip install`.
func OnlyInstalls(c *world.Command) bool {
	_, _, installs := match(c, installForms)
	return installs
}

// MayInstall is also true for a launcher, which may install what it starts.
func MayInstall(c *world.Command) bool {
	_, _, launches := match(c, launchForms)
	return launches || OnlyInstalls(c)
}

// InstallOf returns what a command installs. Reading files is charged to a budget.
func InstallOf(c *world.Command, budget *limit.Budget) Install {
	if _, args, launches := match(c, launchForms); launches {
		in := Install{installer: isolated, options: runSyntax.Parse(args)}
		in.addPython(in.options.All("--with --from --spec"))
		// uvx and pipx fetch the program that they run.
		if c.Arg(1) != "run" || c.Name() == "pipx" {
			in.addPython(in.options.Operands[:min(1, len(in.options.Operands))])
		}
		return in
	}
	kind, args, installs := match(c, installForms)
	if !installs {
		return Install{}
	}
	in := Install{installer: kind, options: pipSyntax.Parse(args)}
	if kind == npm {
		for _, operand := range world.ParseOptions(args, "").Operands {
			if r, ok := parseNPM(operand); ok {
				in.Requirements = append(in.Requirements, r)
			}
		}
		return in
	}
	in.addPython(slices.Concat(in.options.Operands, in.options.All("--with")))
	for _, name := range in.options.All("-r") {
		in.addFile(c, c.Path(name.String()), budget)
	}
	return in
}

func (in *Install) addPython(texts []value.Text) {
	for _, text := range texts {
		if r, ok := parsePython(text); ok {
			in.Requirements = append(in.Requirements, r)
		} else if !text.Known() {
			in.open = true
		}
	}
}

// addFile reads a requirements file, as pip's "Requirements File Format" describes it.
func (in *Install) addFile(c *world.Command, name string, budget *limit.Budget) {
	if slices.Contains(in.files, name) {
		return
	}
	in.files = append(in.files, name)
	text := c.Stat(name).Content()
	affordable := budget.Spend(len(in.files) + text.Len()/16)
	if !affordable || len(in.files) > limit.FilesFollowed.Max || path.Ext(name) == ".toml" {
		in.open = true
		return
	}
	for line := range text.EachLine() {
		for _, tail := range []string{"#", " --hash", `\`} {
			line, _, _ = line.Cut(tail)
		}
		if !strings.HasPrefix(line.TrimSpace().String(), "-") {
			in.addPython([]value.Text{line})
			continue
		}
		options := pipSyntax.Parse(line.Fields())
		in.open = in.open || options.Has("-c")
		for _, other := range options.All("-r") {
			in.addFile(c, world.Resolve(path.Dir(name), other.String()), budget)
		}
	}
}
