package tools

import (
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/memo"
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
	"github.com/matrixvet/matrixvet/internal/simulate/models"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Observer reads one job's events.
type Observer struct {
	// job holds what every request has in common.
	job        Request
	definition *workflow.Job
	// event is the one that is being read.
	event *world.Site
	// pristine means that the runner is GitHub's, and that nothing unseen may have set a tool up.
	pristine bool
	// lenient means that the job may be allowed to fail.
	lenient bool
	// blind means that a part of the job has no events.
	blind bool
	// cut is set once a limit has ended the observer's own work.
	cut *world.NotFollowed

	clock   int
	history map[slot][]*setting
	claims  []*claim
	runs    map[string][]run
	// handedDown holds the versions that a command such as pnpm gives to the scripts that it starts.
	handedDown map[launch][]outcome
	relays
	invalidFiles []*world.NotFollowed
	hiddenStarts []hiddenStart
	// noted is the last time at which the job stored something unknown, such as a tool's path.
	noted int
	stray []StrayInput
	// goModWritten is the last time at which a step wrote a go.mod or checked one out.
	goModWritten int
	// sudo is the last command that ran another as root.
	sudo source.Span
	// download is the last run of curl or wget.
	download *world.Command
	// search is the last command that listed files.
	search *world.Command

	// envtestRelease is that of the setup-envtest that the job has installed.
	envtestRelease string
	// pnpmRelease is the version that pnpm/action-setup was given.
	pnpmRelease string
	// pipxReplaced means that the job has installed a pipx of its own.
	pipxReplaced bool

	*Library
}

// Library holds what has been worked out for one repository. It is safe for concurrent use, and its zero value is ready.
type Library struct {
	steering     memo.Table[string, []string]
	namesManager memo.Table[string, bool]
	patterns     memo.Table[string, func(string) bool]
	goFiles      memo.Table[string, goLines]
}

// steered returns the tools whose version some code, which is not followed, may choose.
func (l *Library) steered(code string) []string {
	if code == "" {
		return nil
	}
	return l.steering.Get(code, func() (tools []string) {
		for _, language := range languages {
			// A name as short as n or sdk says nothing in the middle of some code.
			switches := slices.ContainsFunc(language.Switchers, func(name string) bool {
				return !among(name, "n sdk") && strings.Contains(code, name) && l.matches(`\b`+name+`\b`, code)
			})
			if switches || language.ChosenBy != "" && l.matches(language.ChosenBy, code) {
				tools = append(tools, language.ID)
			}
		}
		return tools
	})
}

// mayHold reports whether a folder that is put on PATH may hold a version of a language.
func (l *Library) mayHold(folder string, language *knowledge.Language) bool {
	if language.InstalledIn == "" {
		return knowledge.HasWord(folder, language.Words...)
	}
	return l.matches(language.InstalledIn, folder)
}

func (l *Library) matches(expression, text string) bool {
	return l.patterns.Get(expression, func() func(string) bool { return regex.Rare(expression) })(text)
}

// Observer returns an observer for one job.
func (l *Library) Observer() *Observer {
	return &Observer{
		history: map[slot][]*setting{}, runs: map[string][]run{}, handedDown: map[launch][]outcome{},
		relays: relays{byKey: map[string][]string{}}, Library: l,
	}
}

// Observe takes the next event.
func (o *Observer) Observe(event world.Event) {
	if o.clock > limit.ToolCommands.Max {
		o.giveUp(limit.ToolCommands, event.Where())
	}
	if o.cut != nil {
		return
	}
	o.event = event.Where()
	switch e := event.(type) {
	case *world.JobStarted:
		o.start(e)
	case *world.ActionUsed:
		o.action(e)
		o.noteLargeFiles(e)
	case *world.Command:
		o.command(e)
	case *world.FileChanged:
		o.fileChanged(e)
	case *world.NotFollowed:
		o.notFollowed(e)
	}
}

func (o *Observer) giveUp(l *limit.Limit, at *world.Site) {
	if o.cut == nil {
		o.blind = true
		o.cut = &world.NotFollowed{Site: *at, What: "the choice of tool versions from here on", Reason: world.CutShort, Limit: l}
	}
}

func (o *Observer) start(e *world.JobStarted) {
	o.definition, o.job.Machine = e.Job, e.Runner
	o.lenient = e.Tolerated || e.Job != nil && e.Job.Node.Get("continue-on-error") != nil
	for _, label := range e.Labels {
		o.job.Labels = append(o.job.Labels, label.String())
	}
	e.Matrix.Leaves(func(v value.Value) {
		if tool := toolOfKey(v.Text.Key()); tool != "" && isVersion(tool, v.Text.String()) {
			o.claims = append(o.claims, &claim{Use: Use{Tool: tool, Asked: v.Text}, named: true})
		}
	})
	for _, container := range e.Containers {
		// With an empty image, the job runs on the runner itself.
		if !container.Service && container.Image.Len() > 0 {
			o.job.InContainer = true
			o.enterImage(container, e.Site)
		}
	}
	o.pristine = !o.job.InContainer && len(e.Labels) == 1 && runner.IsHosted(o.job.Labels[0])
}

func (o *Observer) action(a *world.ActionUsed) {
	o.checkInputs(a)
	switch a.Name {
	case "snok/install-poetry":
		o.installPoetry(a)
	case "pnpm/action-setup":
		o.pnpmRelease = input(a, "version").String()
	}
	switch observe := setupActions[a.Name].observe; {
	case observe != nil:
		observe(o, a)
	case knowledge.IsSetupAction(a.Name):
		o.setup(a)
	case a.Knowledge != world.Followed:
		o.otherAction(a)
	}
}

// programName returns a program's name without its folder and the endings that Windows adds.
func programName(c *world.Command) string {
	name := c.Name()
	name = name[strings.LastIndexByte(name, '\\')+1:]
	if ending := path.Ext(name); among(ending, ".exe .cmd .bat") {
		return strings.TrimSuffix(name, ending)
	}
	return name
}

func (o *Observer) command(c *world.Command) {
	name, args := programName(c), arguments(c.Args[1:])
	switch {
	case among(name, "curl wget"):
		o.download = c
	case among(name, "find ls") || name == "git" && args.at(0) == "ls-files":
		o.search = c
	case among(name, "rm mv unlink"):
		o.removesFound(c)
	}
	if o.envtest(c) {
		return
	}
	if l := knowledge.OfProgram(name); l != nil && mayBeAnyVersion(l, name, c) {
		if !o.inEnvironment(c) {
			o.mayRun(l.ID, &c.Site, unseen)
		}
		return
	}
	switch {
	case name == "sudo" && !strings.Contains(args.String(), "PATH"):
		o.sudo = c.At
	case o.toolCommand(name, args, placeOf(c)), c.Knowledge == world.Followed, models.IsPlumbing(name):
	case c.At == o.sudo:
		// sudo has a PATH of its own, which lacks the versions that the job has set up.
		o.note("", c.Args...)
	default:
		o.otherProgram(name, c.Args, placeOf(c))
		if c.Knowledge == world.Opaque && knowledge.MayChooseVersions(name) {
			o.mayHideTests("what "+name+" runs", world.Unsupported, "", &c.Site)
		}
	}
}

// mayBeAnyVersion reports whether a program is named by a path that may lead to another version than PATH does.
// The project's own launchers, such as ./gradlew and vendor/bin/phpunit, look in PATH.
func mayBeAnyVersion(l *knowledge.Language, name string, c *world.Command) bool {
	if c.OnPath() {
		return false
	}
	_, inProject := world.Below(world.Workspace, c.Path(c.Arg(0)))
	return !inProject || !c.Args[0].Known() || slices.Contains(l.Words, name) || l.ID == python || l.ID == rust
}

var versionedPython = regex.Lazy(`^(python|pypy|pip)[\d.]+$`)

// toolCommand reads a command of a tool or of a version manager, and reports whether it is one.
func (o *Observer) toolCommand(name string, args arguments, p place) bool {
	switch l := knowledge.OfProgram(name); {
	case name == "go":
		o.goCommand(args, p)
	case l == knowledge.Go:
		o.ran(golang, p.Site, o.goVersion(p))
	case l == knowledge.Rust:
		o.cargo(name, args, p)
	case name == "rustup":
		o.rustup(args, p)
	case l == knowledge.Python || strings.HasPrefix(name, "p") && versionedPython().MatchString(name):
		o.python(name, args, p)
	case o.pythonManager(name, args, p):
	case l == knowledge.Node:
		o.node(name, args, p)
	case name == "volta":
		o.volta(args, p)
	case among(name, "gradle gradlew"):
		o.gradle(args, p)
	case l == knowledge.Java:
		o.maven(name, args, p)
	case l == knowledge.DotNet:
		o.dotnet(args, p)
	case l != nil:
		o.plainCommand(l, name, args, p)
	case name == "mise":
		o.managerCommand(mise, args, p)
	case name == "asdf":
		o.managerCommand(asdf, args, p)
	default:
		return false
	}
	return true
}

// resolve returns the versions that a tool's plain command may run at a place.
func (o *Observer) resolve(tool string, p place) []outcome {
	switch tool {
	case golang:
		return o.goVersion(p)
	case rust:
		return o.rustVersion(p)
	case java:
		return o.javaVersion(p)
	case dotnet:
		return o.dotnetVersion(p)
	case python:
		return o.scriptVersion(p)
	}
	return o.onPath(tool, p)
}
