package tools

import (
	"regexp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/models"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// bystanders are programs that are presumed to neither test the project nor choose its tools.
const bystanders = `apt apt-get apt-key gpg apk brew choco dnf yum dpkg add-apt-repository git gh curl wget tar unzip zip gzip 7z jq yq ls cat cp mv rm
	mkdir chmod chown ln find grep sed awk head tail sort tee diff wc df du free nproc uname date sleep ps sysctl ulimit which tree env printenv
	systemctl service psql mysql redis-cli pg_isready openssl sha256sum lscpu id whoami ldconfig
	codecov coveralls goveralls gofmt goimports go-junit-report gocover-cobertura sccache rustfmt protoc
	ruff black isort flake8 twine corepack`

// taskRunners read files of their own, which may choose any version.
const taskRunners = "just task mage tox nox hatch pdm poetry pipenv pixi rye conda mamba micromamba bazel bazelisk nix nix-shell devbox earthly dagger moon proto"

// switchers change the version on PATH.
var switchers = map[string]string{
	"nvm": node, "fnm": node, "n": node, "nvs": node, "pyenv": python, "conda": python, "rbenv": ruby, "rvm": ruby, "sdk": java, "jenv": java,
	"gimme": golang, "gvm": golang, "goenv": golang, "rustup-init": rust,
}

// otherProgram reads a command that has no model. It may start any tool where it stands.
func (o *Observer) otherProgram(name string, args arguments, p place) {
	if among(name, bystanders) {
		return
	}
	if tool := switchers[name]; tool != "" {
		o.lose(tool, p.Site)
	}
	o.relay(p.Site, args...)
	o.mayRunAny(p, among(name, taskRunners))
	// The repository's own program in another language may choose a version for what it starts.
	for _, arg := range args[:min(3, len(args))] {
		if len(o.claims) == 0 || !scriptName.MatchString(arg.String()) {
			continue
		}
		f, _ := p.open(arg.String())
		for _, l := range languages {
			if o.isClaimed(l.name) && slices.Contains(o.steered(f.text.String()), l.name) {
				o.mayRun(l.name, p.Site, unseen)
			}
		}
	}
}

var scriptName = regexp.MustCompile(`\.(py|[cm]?js|ts|rb|pl|ps1|bat|cmd|go)$|^\./[^.]+$`)

// isClaimed reports whether a matrix value stands for a version of the tool.
func (o *Observer) isClaimed(tool string) bool {
	return slices.ContainsFunc(o.claims, func(c *claim) bool { return c.Tool == tool && c.Asked.Key() != "" })
}

func (o *Observer) mayRunAny(p place, anyVersion bool) {
	for _, l := range languages {
		switch {
		case !o.isClaimed(l.name):
		case anyVersion:
			o.mayRun(l.name, p.Site, unseen)
		default:
			o.mayRun(l.name, p.Site, o.resolve(l.name, p))
		}
	}
}

// lose notes that a tool may have been switched to any version.
func (o *Observer) lose(tool string, at *world.Site) {
	o.set(slot{tool: tool}, at, unseen...)
	o.set(slot{tool, pinned, world.Workspace}, at, unseen...)
}

var (
	bystanderAction = regexp.MustCompile(`^actions/(checkout|(up|down)load-)|cache|codecov|coveralls|goveralls|harden-runner|paths-filter|` +
		`^docker/(login|setup)|^gradle/(actions/|wrapper)|^pnpm/action-setup$|^taiki-e/install-action|report|test-results|free-disk`)
	setsUp     = regexp.MustCompile(`setup|install|toolchain|prepare|bootstrap|env`)
	anyTool    = regexp.MustCompile(`nix|devbox|conda|mamba|pixi|hermit|aqua|asdf|mise|rtx|moonrepo|flox|pkgx|sdkman|graalvm`)
	notALetter = regexp.MustCompile(`[^a-z]+`)
)

// IsBystander reports whether an action is presumed to use a matrix value only as a label.
func IsBystander(action string) bool { return bystanderAction.MatchString(action) }

// otherAction reads the use of an action whose steps cannot be seen.
func (o *Observer) otherAction(a *world.ActionUsed) {
	p := place{&a.Site, world.Workspace}
	if dir := a.Input("working-directory"); dir.Len() > 0 {
		p = p.in(dir.String())
	}
	if o.toolAction(a, p) || IsBystander(a.Name) || models.IsPlumbingAction(a.Name) {
		return
	}
	o.pristine = false
	var inputs []value.Text
	a.With.Leaves(func(v value.Value) { inputs = append(inputs, v.Text) })
	steered := o.steered(arguments(inputs).String())
	name := o.actions.Get(a.Name, func() actionName { return readActionName(a.Name) })
	var givenTools []string
	if a.With.Kind == value.Object {
		for _, f := range a.With.Fields {
			givenTools = append(givenTools, toolNamed(f.Key))
		}
	}
	installs := name.installs
	for _, l := range languages {
		named := slices.ContainsFunc(l.words, func(word string) bool { return slices.Contains(name.words, word) })
		if installs && named || slices.Contains(givenTools, l.name) || name.vague && a.Path != "" || name.anyTool || slices.Contains(steered, l.name) {
			o.lose(l.name, &a.Site)
		}
	}
	if installs {
		// A step's own inputs say what to install; the job's variables are for its commands.
		o.note("", inputs...)
		return
	}
	o.relay(&a.Site, inputs...)
	o.mayRunAny(p, false)
}

// toolAction reads an action that only runs a tool's command, and reports whether it is one.
func (o *Observer) toolAction(a *world.ActionUsed, p place) bool {
	switch {
	case a.Name == "actions-rs/cargo":
		args := value.Concat(a.Input("command"), value.Plain(" "), a.Input("args")).Fields()
		if toolchain := a.Input("toolchain"); toolchain.Len() > 0 {
			args = slices.Insert(args, 0, value.Concat(value.Plain("+"), toolchain.Trim("+")))
		}
		o.cargo("cargo", args, p)
	case strings.HasPrefix(a.Name, "gradle/"):
		if args := a.Input("arguments").Fields(); len(args) > 0 {
			o.gradle(args, p.in(a.Input("build-root-directory").String()))
		}
	default:
		return false
	}
	return true
}

var managerWords = regexp.MustCompile(`\b(mise|asdf)\b|MISE_|ASDF_|\.tool-versions|GITHUB_PATH`)

func (o *Observer) notFollowed(gap *world.NotFollowed) {
	switch gap.Reason {
	case world.PastLimit, world.Unreached:
		o.blind = true
		return
	case world.LargeText:
		return
	case world.Remote:
		if gap.Command == nil {
			return // the action's own event tells of it
		}
	}
	if o.pipedInstaller(gap) {
		return
	}
	p := place{&gap.Site, world.Workspace}
	if gap.Command != nil {
		p.dir = gap.Command.Dir
	}
	code := gap.What + " " + arguments(gap.Inputs).String()
	steered, managed := o.steered(code), o.namesManager.Get(code, func() bool { return managerWords.MatchString(code) })
	for _, l := range languages {
		if managed || slices.Contains(steered, l.name) {
			o.lose(l.name, p.Site)
		}
	}
	o.pristine = false
	o.relay(p.Site, gap.Inputs...)
	o.mayRunAny(p, false)
}

var toolFolders = map[string]*regexp.Regexp{
	golang: regexp.MustCompile(`(?i)goroot|local/go/|gotip|sdk/go`), python: regexp.MustCompile(`(?i)python|pypy|conda|env/`),
	node: regexp.MustCompile(`(?i)node([^_]|$)|nvm|volta`), java: regexp.MustCompile(`(?i)java|jdk`), ruby: regexp.MustCompile(`(?i)ruby|rbenv`),
}

func (o *Observer) fileChanged(e *world.FileChanged) {
	if strings.HasSuffix(e.Path, "/go.mod") || e.Change == world.Replaced {
		o.goModWritten = o.clock
	}
	switch {
	// These hold the defaults of GOTOOLCHAIN and its like.
	case strings.HasSuffix(e.Path, "/go/env") || strings.HasSuffix(e.Path, "/go.env"):
		o.set(slot{golang, pinned, world.Workspace}, &e.Site, unseen...)
	case e.Path == world.PathFile && strings.Contains(e.Content.String(), ".venv/"):
		o.enterEnvironment(place{&e.Site, world.Workspace})
	case e.Path == world.PathFile:
		for _, l := range languages {
			if folder := toolFolders[l.name]; folder != nil && folder.MatchString(e.Content.String()) {
				o.set(slot{tool: l.name}, &e.Site, unseen...)
			}
		}
	}
	if e.Change == world.Written && !e.Content.Known() || e.Change == world.Copied && !strings.HasPrefix(e.From, world.Workspace) {
		o.noted = o.clock
	}
}

// removesFound reads a command that removes files whose names are unknown. They may be
// the version files that a search in the same step has listed.
func (o *Observer) removesFound(c *world.Command) {
	if o.search == nil || o.search.Step != c.Step || arguments(c.Args).known() {
		return
	}
	for _, tool := range o.steered(arguments(o.search.Args).String()) {
		o.lose(tool, &c.Site)
	}
}

// actionName is what an action's name says of it.
type actionName struct {
	words             []string
	installs, anyTool bool
	// vague means that it does not say what it sets up, as org/actions/setup does not.
	vague bool
}

func readActionName(name string) actionName {
	words, installs := notALetter.Split(name, -1), setsUp.MatchString(name)
	last := words[len(words)-1]
	return actionName{words, installs, anyTool.MatchString(name), installs && setsUp.FindString(last) == last}
}
