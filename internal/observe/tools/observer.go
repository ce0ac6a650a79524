package tools

import (
	"regexp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/memo"
	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/models"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Observer reads one job's events.
type Observer struct {
	// job holds what every request has in common.
	job Request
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
	relays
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

	*Library
	goFiles map[[2]string]goFile
}

// Library holds what has been worked out for one repository. It is safe for concurrent use, and its zero value is ready.
type Library struct {
	steering     memo.Table[string, []string]
	namesManager memo.Table[string, bool]
	actions      memo.Table[string, actionName]
}

// steered returns the tools whose version some code, which is not followed, may choose.
func (l *Library) steered(code string) []string {
	return l.steering.Get(code, func() (names []string) {
		for _, language := range languages {
			if language.steering.MatchString(code) {
				names = append(names, language.name)
			}
		}
		return names
	})
}

// Observer returns an observer for one job.
func (l *Library) Observer() *Observer {
	return &Observer{history: map[slot][]*setting{}, runs: map[string][]run{}, relays: relays{byKey: map[string][]string{}}, Library: l, goFiles: map[[2]string]goFile{}}
}

// Observe takes the next event.
func (o *Observer) Observe(event world.Event) {
	if o.clock > limit.ToolCommands.Max {
		o.giveUp(limit.ToolCommands, event.Where())
	}
	if o.cut != nil || inBuildWrapper(event.Where()) {
		return
	}
	switch e := event.(type) {
	case *world.JobStarted:
		o.start(e)
	case *world.ActionUsed:
		o.checkInputs(e)
		if action, known := setupActions[e.Name]; known {
			action.observe(o, e)
		} else if e.Knowledge != world.Followed {
			o.otherAction(e)
		}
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
		o.blind, o.cut = true, &world.NotFollowed{Site: *at, What: "the choice of tool versions from here on", Reason: world.CutShort, Limit: l}
	}
}

// Cut tells of the limit that ended the observer's work, or is nil.
func (o *Observer) Cut() *world.NotFollowed { return o.cut }

func (o *Observer) start(e *world.JobStarted) {
	o.job.Machine, o.lenient = e.Runner, e.Tolerated || e.Job != nil && e.Job.Node.Get("continue-on-error") != nil
	for _, label := range e.Labels {
		o.job.Labels = append(o.job.Labels, label.String())
	}
	o.job.InContainer = slices.ContainsFunc(e.Containers, func(c world.Container) bool { return !c.Service })
	o.pristine = !o.job.InContainer && len(e.Labels) == 1 && runner.IsHosted(o.job.Labels[0])
	e.Matrix.Leaves(func(v value.Value) {
		key := v.Text.Key()
		tool := toolNamed(key)
		if tool == "" {
			tool = toolNamed(key[strings.LastIndexByte(key, '.')+1:])
		}
		if tool != "" && isVersion(tool, v.Text.String()) {
			o.claims = append(o.claims, &claim{Use: Use{Tool: tool, Asked: v.Text}, named: true})
		}
	})
}

var versionedPython = regexp.MustCompile(`^(python|pypy|pip)[\d.]+$`)

func (o *Observer) command(c *world.Command) {
	name, args := strings.TrimSuffix(c.Name(), ".exe"), arguments(c.Args[1:])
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
	// A path may lead to any version.
	if tool := toolOfProgram[name]; tool != "" && !c.OnPath() {
		if !o.inEnvironment(c) {
			o.mayRun(tool, &c.Site, unseen)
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
	}
}

var toolOfProgram = map[string]string{
	"go": golang, "cargo": rust, "rustc": rust, "python": python, "python3": python, "pytest": python, "node": node, "npm": node, "java": java, "ruby": ruby,
}

// toolCommand reads a command of a tool or of a version manager, and reports whether it is one.
func (o *Observer) toolCommand(name string, args arguments, p place) bool {
	switch {
	case name == "go":
		o.goCommand(args, p)
	case among(name, "gotestsum ginkgo"):
		o.ran(golang, p.Site, o.goVersion(p))
	case among(name, "cargo rustc"):
		o.cargo(name, args, p)
	case name == "rustup":
		o.rustup(args, p)
	case among(name, "uv uvx"):
		o.uv(name, args, p)
	case among(name, "python pip pytest py.test coverage") || strings.HasPrefix(name, "p") && versionedPython.MatchString(name):
		o.python(name, args, p)
	case among(name, "node npm npx yarn pnpm"):
		o.node(name, args, p)
	case name == "volta":
		o.volta(args, p)
	case among(name, "ruby bundle rake rspec gem"):
		o.ruby(name, args, p)
	case among(name, "gradle gradlew gradlew.bat"):
		o.gradle(args, p)
	case among(name, "mvn mvnw mvnw.cmd java"):
		o.maven(name, args, p)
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
	case python:
		return o.scriptVersion(p)
	}
	return o.onPath(tool, p)
}
