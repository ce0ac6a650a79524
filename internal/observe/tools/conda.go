package tools

import (
	"cmp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// SetupConda is the action whose Python only a login shell activates.
// Source: conda-incubator/setup-miniconda 6dac52e, README.md and src/outputs.ts.
const SetupConda = "conda-incubator/setup-miniconda"

func setupConda(m *world.Machine, _ *world.ActionUsed) { m.Export("CONDA", value.UnknownText()) }

func (o *Observer) setupConda(a *world.ActionUsed) {
	given, active := input(a, "python-version"), unseen
	if given.Len() > 0 {
		active = []outcome{decided(Setup, given, a.Name, a.At)}
		o.ask(python, given, &a.Site, nil).installer = a.Name
	}
	path := rootOf(a, "").variable("PATH")
	o.set(slot{tool: python}, &a.Site).choose = func(p place) ([]outcome, bool) {
		if o.skipsProfile(p) && p.variable("PATH").Equal(path) {
			return nil, false
		}
		return active, true
	}
}

// readsProfile matches a script that may activate the environment itself.
var readsProfile = regex.Lazy(`(?m)\b(source|activate|eval)\b|(^|[\s;&])\.\s|\b(ba)?sh +(-\w*[li]|--login)`)

// plainShell matches the values of `shell` that read no profile.
var plainShell = regex.Lazy(`^(ba)?sh( +(-[eux]+|-[eux]*o +pipefail|--noprofile|--norc))*( +\{0\})?$`)

// skipsProfile reports whether a command surely runs in a shell that has not read conda's settings.
func (o *Observer) skipsProfile(p place) bool {
	if p.Step == nil || p.Step.Run == nil || p.setsAny("BASH_ENV") || readsProfile().MatchString(p.Step.Run.String()) {
		return false
	}
	// A script may start a shell of its own.
	for frame := p.Stack; frame != nil; frame = frame.Caller {
		if frame.Kind != "action" && frame.Kind != "make" {
			return false
		}
	}
	shell := cmp.Or(p.Step.Node.Get("shell"), o.definition.RunDefault("shell")).String()
	if shell == "" {
		return o.job.Machine.OS == runner.Linux || o.job.Machine.OS == runner.MacOS
	}
	return plainShell().MatchString(shell)
}

// conda reads a command of conda, mamba or micromamba.
func (o *Observer) conda(name string, args arguments, p place) {
	words := args.operands("-n --name -c --channel -p --prefix")
	pins := slices.DeleteFunc(slices.Clone(words), func(word value.Text) bool {
		return !strings.HasPrefix(word.String(), "python=")
	})
	for _, pin := range pins {
		o.ask(python, pin.From(len("python")).Trim("="), p.Site, nil).unjudged = true
	}
	switch verb := words.at(0); {
	case verb == "" || among(verb, "info list config clean search") || verb == "env" && words.at(1) == "list":
	case verb == "install" && len(pins) == 0 && args.known() && !args.has("--file -f"):
		o.relay(p.Site, args...)
	default:
		o.otherProgram(name, args, p)
	}
}
