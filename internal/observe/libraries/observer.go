// Package libraries observes the versions of libraries that a job takes from its matrix, and
// whether they are still installed when the tests run.
package libraries

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/work"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Request is a range that holds a matrix value, and for which the installer takes the newest version.
type Request struct {
	Requirement
	At source.Span
}

// Observer reads one job's events.
type Observer struct {
	library *Library
	budget  *limit.Budget
	// Requests has the last request for each library.
	Requests []Request
	// Unread lists the commands that may replace a version from the matrix, in a way that cannot be seen.
	Unread []*world.NotFollowed
	wanted []*wanted
	// relocked means that a command has changed uv.lock.
	relocked bool
}

// wanted is a version from the matrix that the job has installed.
type wanted struct {
	Requirement
	at          *world.Site
	environment environment
	// unsaved means that npm has left it out of its lock.
	unsaved bool
	// used means that some code may have run with it.
	used bool
	// replaced is set once another version has taken its place, and tested once tests have run after that.
	replaced *world.Loss
	tested   bool
}

// environment tells apart the places that a job installs libraries in.
type environment struct {
	installer installer
	// folder is that of the program, if it is started by a path. virtual is VIRTUAL_ENV.
	folder, virtual string
}

// Observer returns an observer for one job, whose work is charged to a budget.
func (l *Library) Observer(budget *limit.Budget) *Observer {
	return &Observer{library: l, budget: budget}
}

// Observe takes the next event.
func (o *Observer) Observe(event world.Event) {
	switch e := event.(type) {
	case *world.Command:
		o.command(e)
	case *world.ActionUsed:
		// After a setup step, pip may belong to another Python.
		if len(o.wanted) > 0 && (knowledge.IsSetupAction(e.Name) || work.IsTestAction(e).Tests != value.No) {
			o.ran(value.Maybe)
		}
	case *world.NotFollowed:
		if work.IsUnreadable(e) {
			o.ran(value.Maybe)
		}
	}
}

func (o *Observer) command(c *world.Command) {
	o.relocked = o.relocked || changesLock(c)
	// Most jobs never name a library's version, and their files need not be read.
	if len(o.wanted)+len(o.Requests) == 0 && !slices.ContainsFunc(c.Args, hasKey) {
		return
	}
	install := InstallOf(c, o.budget)
	o.noteSync(c)
	o.noteCleanInstall(c)
	o.noteRequests(install, c)
	switch {
	case install.installer == pip || install.installer == uvPip:
		o.install(install, c)
	case install.installer == npm && install.Requirements != nil && install.options.Only(npmSaveOptions):
		o.take(install, install.Requirements, environment{installer: npm, folder: c.Dir}, c)
	case slices.ContainsFunc(install.Requirements, func(r Requirement) bool { return hasKey(r.Range) }):
		// The value has another way to the tests.
		o.wanted = nil
	case len(o.wanted) > 0 && !OnlyInstalls(c) && c.Knowledge != world.Followed:
		o.ran(work.IsTest(c).Tests)
	}
}

// npmSaveOptions change only what is recorded, and not where a package goes (npm-install(1)).
const npmSaveOptions world.Names = "--no-save --save --save-dev --save-exact --dev -D -E --legacy-peer-deps --force --no-audit"

func hasKey(text value.Text) bool { return text.Key() != "" }

// boundingVariables may keep an installer from the newest version in a range.
var boundingVariables = strings.Fields("PIP_CONSTRAINT UV_CONSTRAINT UV_OVERRIDE UV_RESOLUTION UV_EXCLUDE_NEWER")

func isBounded(c *world.Command, options world.Options) bool {
	return options.Has("-c --resolution --override --exclude-newer --before") ||
		slices.ContainsFunc(boundingVariables, func(name string) bool { return c.Given(name).String() != "" })
}

func (o *Observer) noteRequests(install Install, c *world.Command) {
	counts := map[string]int{}
	for _, r := range install.Requirements {
		if r.Range.Len() > 0 {
			counts[r.Name]++
		}
	}
	o.Requests = slices.DeleteFunc(o.Requests, func(earlier Request) bool { return counts[earlier.Name] > 0 })
	if install.open || isBounded(c, install.options) || !work.IsSure(&c.Site) {
		return
	}
	for _, r := range install.Requirements {
		if hasKey(r.Range) && r.Range.Known() && counts[r.Name] == 1 && !r.Conditional {
			o.Requests = append(o.Requests, Request{r, work.LineOf(&c.Site)})
		}
	}
}

func (o *Observer) install(install Install, c *world.Command) {
	if install.options.Has("-t -p --prefix --root --dry-run") {
		return
	}
	if install.open {
		o.giveUp(c)
	}
	here := environment{installer: install.installer, virtual: c.Given("VIRTUAL_ENV").String()}
	if !c.OnPath() || strings.Contains(c.Name(), "3.") {
		here.folder = path.Dir(c.Arg(0)) + strings.TrimLeft(c.Name(), "python")
	}
	if install.options.Has("--system") || c.Given("UV_SYSTEM_PYTHON").String() != "" {
		here.installer = pip
	}
	o.take(install, append(install.Requirements, o.library.ownRequirements(c, install.options)...), here, c)
}

// take notes the versions from the matrix among some requirements, and those that replace an earlier one.
func (o *Observer) take(install Install, requirements []Requirement, here environment, c *world.Command) {
	for _, r := range requirements {
		affordable := o.budget.Spend(1 + len(o.wanted))
		switch {
		case !affordable:
			o.giveUp(c)
			o.wanted = nil
			return
		case hasKey(r.Written):
			o.wanted = slices.DeleteFunc(o.wanted, func(w *wanted) bool { return w.Name == r.Name && !w.tested })
			if hasKey(r.Range) && r.Range.Known() && !r.Conditional {
				unsaved := install.options.Has("--no-save")
				o.wanted = append(o.wanted, &wanted{Requirement: r, at: &c.Site, environment: here, unsaved: unsaved})
			}
		case !r.Conditional:
			for _, w := range o.replaceable(c) {
				if w.Name == r.Name && w.environment == here {
					w.replaceBy(r, install.options.Has("-U") && !install.open && !isBounded(c, install.options), c)
				}
			}
		}
	}
}

func (o *Observer) giveUp(c *world.Command) {
	if slices.ContainsFunc(o.wanted, func(w *wanted) bool { return !w.used }) {
		o.Unread = append(o.Unread, &world.NotFollowed{
			Site: c.Site, What: "the list of libraries to install", Reason: world.UnknownCode, Inputs: c.Args,
		})
	}
}

// replaceable lists the versions that a command surely comes after, and that are still there.
func (o *Observer) replaceable(c *world.Command) []*wanted {
	return slices.DeleteFunc(slices.Clone(o.wanted), func(w *wanted) bool {
		return w.replaced != nil || !w.at.Guard.Implies(c.Guard) || !work.IsSure(&c.Site) || c.Tolerated
	})
}

// replaceBy notes what a later requirement does. pip keeps an installed version that meets it, unless told to upgrade.
func (w *wanted) replaceBy(later Requirement, upgrades bool, c *world.Command) {
	const beyondAll = "99999"
	loss := &world.Loss{
		Value: w.Range, At: work.LineOf(&c.Site), By: later.Written.At(), ByLabel: "the other version is asked for",
		Cure: fmt.Sprintf("install the matrix's version of %s after this command", w.Name),
	}
	switch {
	case later.ofProject && later.Excludes(w.Range.String()):
		loss.Why = fmt.Sprintf("pyproject.toml asks for %s, so this command replaces %s", later.Written, w.Name)
		loss.Effect, loss.Proved = fmt.Sprintf("%s is not tested", w.Written), true
		loss.Cure = "widen the project's range, or take that version out of the matrix"
	case later.Excludes(w.Range.String()):
		loss.Why = fmt.Sprintf("this command replaces the installed %s by %s", w.Name, later.Written)
		loss.Effect, loss.Proved = "the tests run with that version, whatever the matrix says", true
	case upgrades && !later.ofProject && later.Admits(beyondAll) && !w.Admits(beyondAll):
		loss.Why = fmt.Sprintf("this command upgrades the installed %s", w.Name)
		loss.Effect = "the tests run with the newest version, whatever the matrix says"
	default:
		return
	}
	w.replaced = loss
}

// ran notes a command that tests, or may, with the libraries that are installed.
func (o *Observer) ran(tests value.Truth) {
	for _, w := range o.wanted {
		if w.replaced == nil {
			w.used = w.used || tests != value.No
		} else {
			w.tested = w.tested || tests == value.Yes
		}
	}
}

// Losses returns the versions that were replaced before anything ran with them.
func (o *Observer) Losses() (losses []world.Loss) {
	for _, w := range o.wanted {
		if w.tested && !w.used {
			losses = append(losses, *w.replaced)
		}
	}
	return losses
}
