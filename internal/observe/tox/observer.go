// Package tox observes which environments a job's runs of tox select, under which Python, and with
// which variables. It follows tox 4.50, with the plugins tox-gh-actions and tox-gh.
package tox

import (
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/memo"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/libraries"
	"github.com/matrixvet/matrixvet/internal/observe/work"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Library holds what has been read of one repository. It is safe for concurrent use.
type Library struct {
	configs memo.Table[*source.File, *config]
}

// Observer reads one job's events.
type Observer struct {
	library *Library
	budget  *limit.Budget
	// pythonOf returns the version of the Python behind a command, which may be unknown.
	pythonOf  func(*world.Command) value.Text
	job       source.Span
	installs  []*world.Command
	installed installation

	// Misses lists the runs that get no environment for their matrix values.
	Misses []Miss
	// Unread lists the runs whose environments could not be worked out.
	Unread []*world.NotFollowed

	lost []lostVariable
	// used holds the variables that some run of tox may use, and readers the other code that may.
	used    map[string]bool
	readers work.Readers
}

// Observer returns an observer for one job, whose work is charged to a budget.
func (l *Library) Observer(budget *limit.Budget, pythonOf func(*world.Command) value.Text) *Observer {
	return &Observer{library: l, budget: budget, pythonOf: pythonOf, used: map[string]bool{}}
}

// Observe takes the next event. For a run of tox that could be followed, it returns that run, and else nil.
func (o *Observer) Observe(event world.Event) *Run {
	switch e := event.(type) {
	case *world.JobStarted:
		o.job = e.Job.Node.Span
	case *world.Command:
		if libraries.MayInstall(e) {
			o.installs = append(o.installs, e)
		}
		if args, runs := argumentsOf(e); runs {
			return o.run(e, args)
		}
		if libraries.OnlyInstalls(e) {
			return nil
		}
	}
	if work.IsUnreadable(event) {
		o.readers.Add(event.Where())
	}
	return nil
}

// readInstalls takes in the installs since the last run of tox. Most jobs have no such run, and need not read them.
func (o *Observer) readInstalls() {
	for _, c := range o.installs {
		install := libraries.InstallOf(c, o.budget)
		o.installed.add(install.Requirements)
		if slices.ContainsFunc(install.Requirements, func(r libraries.Requirement) bool { return r.Name == "tox" }) {
			o.installed.isolated = install.IsIsolated() && libraries.OnlyInstalls(c)
		}
	}
	o.installs = nil
}

// argumentsOf returns those of tox, in a command such as `tox`, `python -m tox` or `uvx tox`.
func argumentsOf(c *world.Command) ([]value.Text, bool) {
	if c.Knowledge == world.Followed {
		return nil, false
	}
	program, _, _ := strings.Cut(strings.TrimSuffix(c.Name(), ".exe"), "3")
	switch {
	case program == "tox":
		return c.Args[1:], true
	case world.Names("python py pypy").Has(program):
		return c.Args[min(3, len(c.Args)):], c.Arg(1) == "-m" && c.Arg(2) == "tox"
	}
	launched := libraries.Launched(c)
	return launched[min(1, len(launched)):], len(launched) > 0 && launched[0].String() == "tox"
}

var syntax = world.Syntax{
	Valued: `-e -c,--conf -f -m -x,--override -i,--index-url --workdir --root --runner --result-json --hashseed --discover
		--installpkg --skip-env --colored --stderr-color --exit-and-dump-after --force-dep`,
	Counted: "-p,--parallel", ShortEquals: true,
	Attached: "--skip-missing-interpreters,-s",
}

// parseArguments reads those before "--". It reports whether tox runs no commands, but only prints or prepares.
func parseArguments(args []value.Text) (options world.Options, idle bool) {
	if end := slices.IndexFunc(args, func(arg value.Text) bool { return arg.String() == "--" }); end >= 0 {
		args = args[:end]
	}
	options = syntax.Parse(args)
	options.Operands = slices.DeleteFunc(options.Operands, func(operand value.Text) bool {
		return world.Names("run r run-parallel p legacy le true false config").Has(operand.String())
	})
	const idleVerbs world.Names = "config c list l depends de schema man"
	asks := options.Has("--version -h --help -l -a --listenvs --listenvs-all --showconfig --notest --pkg-only")
	return options, asks || len(args) > 0 && idleVerbs.Has(args[0].String())
}

func (o *Observer) run(command *world.Command, args []value.Text) *Run {
	options, idle := parseArguments(args)
	if idle {
		return &Run{Command: command}
	}
	o.readInstalls()
	c := &call{Command: command, options: options, python: o.pythonOf(command), installation: o.installed}
	if c.isolated {
		c.python = value.UnknownText()
	}
	c.config = o.library.findConfig(command, options.Last("-c"))
	chosen, known := o.choose(c)
	if !known {
		o.giveUp(c, args)
		return nil
	}
	findMiss := c.refusal
	if chosen.environments == nil {
		findMiss = c.emptiness
	}
	miss, missed := findMiss(chosen)
	if missed && work.IsSure(&c.Site) {
		o.Misses = append(o.Misses, miss)
	}
	lost, used := c.sortVariables(chosen)
	o.lost = append(o.lost, lost...)
	for _, name := range used {
		o.used[name] = true
	}
	if chosen.environments == nil {
		chosen.environments = []string{fallback}
	}
	run := &Run{Command: command, Python: c.python}
	for _, name := range chosen.environments {
		run.Environments = append(run.Environments, c.environment(name, chosen.chooser))
	}
	return run
}

// choose returns the environments of a call, unless something out of sight may change them.
func (o *Observer) choose(c *call) (selection, bool) {
	if c.config == nil || c.unreadable {
		return selection{}, false
	}
	affordable := o.budget.Spend(len(c.file.Text)/256 + (1+len(c.known))*(1+c.size)/64)
	c.plugins = slices.Clone(c.plugins)
	c.add(libraries.ParseRequirements(c.sections[coreSection]["requires"].texts()))
	hasOwnPlugin := !c.Stat(path.Join(c.Dir, "toxfile.py")).Lacking()
	overridden := c.options.Has("-x") || c.Given("TOX_OVERRIDE").Len() > 0 || c.Given("TOX_CONFIG_FILE").Len() > 0
	strayWords := len(c.options.Operands) > 0 && !c.options.Has("-f")
	if !affordable || c.hasStrangers() || hasOwnPlugin || overridden || strayWords || c.options.Unclear() {
		return selection{}, false
	}
	return c.choose()
}

func (o *Observer) giveUp(c *call, args []value.Text) {
	o.readers.Add(&c.Site)
	gap := &world.NotFollowed{
		Site: c.Site, What: "the choice of tox environments", Reason: world.Unsupported, Inputs: args,
	}
	switch {
	case o.budget.Left() < 0:
		gap.Reason, gap.Limit = world.PastLimit, o.budget.Limit()
	case c.config != nil && c.past != nil:
		gap.Reason, gap.Limit = world.CutShort, c.past
	}
	o.Unread = append(o.Unread, gap)
}

// Losses returns the matrix values that only go to a variable, which nothing reads.
func (o *Observer) Losses(done *work.Facts) (losses []world.Loss) {
	for _, lost := range o.lost {
		key := lost.Value.Key()
		if o.used[lost.name] || o.readers.MayRead(lost.name, key) || !done.WorksOnlyAs(lost.name, key) {
			continue
		}
		// One look at a variable is enough, however many runs lose it.
		o.used[lost.name] = true
		affordable := o.budget.Spend(o.job.Len() / 16)
		if affordable && !readsByName(o.job.Text(), lost.name) {
			losses = append(losses, lost.Loss)
		}
	}
	return losses
}
