package tools

import (
	"path"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/base/version"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

var numberedBranch = regex.Lazy(`^1\.\d+(\.\d+)?$`)

// dtolnayToolchain returns what dtolnay/rust-toolchain installs. Its branches are named
// for toolchains, and those with a number take no input.
// Source: its action.yml and scripts/update-revs.sh.
func dtolnayToolchain(a *world.ActionUsed) value.Text {
	given := input(a, "toolchain")
	switch {
	case numberedBranch().MatchString(a.Ref), given.Len() == 0 && rustChannel().MatchString(a.Ref):
		return value.Written(a.Ref, a.At)
	case given.Len() == 0 && numberedBranch().MatchString(a.Comment):
		return value.Written(a.Comment, a.At)
	case given.Len() == 0:
		return value.UnknownText()
	case asWritten(given) != given.String():
		// The action puts back the zero that YAML drops from 1.80.
		return value.Written(asWritten(given), given.At()).Marked(func(o *value.Origin) { o.Key = given.Key() })
	}
	return given
}

func dtolnayOutputs(m *world.Machine, a *world.ActionUsed) {
	name := dtolnayToolchain(a)
	if strings.Contains(name.String(), " ") {
		name = value.UnknownText(name)
	}
	m.SetOutput("name", name)
}

func (o *Observer) dtolnay(a *world.ActionUsed) {
	if given := input(a, "toolchain"); numberedBranch().MatchString(a.Ref) && given.Key() != "" {
		o.ask(rust, given, &a.Site, nil)
	}
	o.activate(slot{tool: rust}, Setup, dtolnayToolchain(a), a.Name, &a.Site)
}

// actionsRS follows src/main.ts of actions-rs/toolchain.
func (o *Observer) actionsRS(a *world.ActionUsed) {
	given := input(a, "toolchain")
	switch overrides, becomesDefault := isOn(a, "override", false), isOn(a, "default", false); {
	case given.Len() == 0 || overrides == value.Maybe || becomesDefault == value.Maybe:
		o.lose(rust, &a.Site)
	case overrides == value.Yes:
		o.activate(slot{rust, pinned, world.Workspace}, RustOverride, given, a.Name, &a.Site)
		if becomesDefault == value.Yes {
			o.set(slot{tool: rust}, &a.Site, decided(Setup, given, a.Name, a.At))
		}
	case becomesDefault == value.Yes:
		o.activate(slot{tool: rust}, Setup, given, a.Name, &a.Site)
	default:
		o.ask(rust, given, &a.Site, nil)
	}
}

// rustLang follows the action.yml and the changelog of actions-rust-lang/setup-rust-toolchain.
func (o *Observer) rustLang(a *world.ActionUsed) {
	p := rootOf(a, "rust-src-dir")
	given := input(a, "toolchain")
	if given.Len() == 0 {
		if _, found := p.first(knowledge.Rust.VersionFiles...); found {
			return
		}
		given = value.Written("stable", a.At)
	}
	// Before 1.8 it did not always set an override.
	release, _ := version.Parse(a.Release())
	if len(release.Numbers) > 1 && !release.AtLeast(1, 8) || isOn(a, "override", true) == value.Maybe {
		o.lose(rust, &a.Site)
		return
	}
	toolchains := given.Split(",")
	for i, toolchain := range toolchains {
		if last := i == len(toolchains)-1; last && isOn(a, "override", true) == value.Yes {
			o.activate(slot{rust, pinned, p.dir}, RustOverride, toolchain.TrimSpace(), a.Name, &a.Site)
		} else {
			o.ask(rust, toolchain.TrimSpace(), &a.Site, nil).spare = !last
		}
	}
}

func (o *Observer) rustup(args arguments, p place) {
	if dir, given := args.option("--path"); given {
		p = p.in(dir.String())
	}
	words := args.operands("--path --profile --component -c --target -t")
	if strings.HasPrefix(words.at(0), "+") {
		words = words[1:]
	}
	if words.at(0) == "toolchain" {
		words = words[1:]
	}
	switch verb := words.at(0); {
	case verb == "default" && len(words) > 1:
		o.activate(slot{tool: rust}, Setup, words[1], "rustup default", p.Site)
	case verb == "override" && among(words.at(1), "set add") && len(words) > 2 && !strings.Contains(p.dir, value.Hole):
		o.activate(slot{rust, pinned, p.dir}, RustOverride, words[2], "rustup override", p.Site)
	case verb == "override" && words.at(1) != "list", verb == "link",
		strings.Contains(verb, value.Hole), args.has("--default --override"):
		o.lose(rust, p.Site)
	case among(verb, "install update add"):
		for _, toolchain := range words[1:] {
			if !toolchain.Known() || isVersion(rust, toolchain.String()) {
				o.ask(rust, toolchain, p.Site, nil)
			}
		}
	case verb == "run" && len(words) > 2:
		o.relay(p.Site, words[2:]...)
		works := words.at(2) == "cargo" && among(words.at(3), cargoWork)
		o.ranIf(works, rust, p.Site, written(Argument, words[1], "rustup run"))
	}
}

const (
	// cargoAsides look at the project, but are seldom what a job is for.
	cargoAsides = "fmt audit deny install"
	cargoWork   = "test t build b check c clippy bench doc d nextest llvm-cov tarpaulin miri rustc"
)

func (o *Observer) cargo(name string, args arguments, p place) {
	var outcomes []outcome
	if strings.HasPrefix(args.at(0), "+") {
		outcomes, args = written(Argument, args[0].From(1), name+" +"), args[1:]
	}
	words := args.afterOptions("--color --config -Z --print")
	verb := words.at(0)
	switch {
	case verb == "" || knowledge.Rust.IsChore("cargo", verb) && !args.has("--path"):
		return
	// These start other toolchains themselves, and an unknown first word may name one.
	case verb == "msrv", args.has("--rust-version --version-range --toolchain"),
		strings.HasPrefix(verb, value.Hole), p.setsAny("RUSTC"):
		outcomes = unseen
	case !among(verb, cargoWork):
		o.relay(p.Site, args...)
	}
	if outcomes == nil {
		outcomes = o.rustVersion(p)
	}
	o.ranIf(!among(verb, cargoAsides), rust, p.Site, outcomes)
}

// rustVersion follows rustup's choice of a toolchain.
// Source: doc/user-guide/src/overrides.md of rust-lang/rustup.
func (o *Observer) rustVersion(p place) (outcomes []outcome) {
	if forced := p.variable("RUSTUP_TOOLCHAIN"); forced.Len() > 0 {
		return written(Variable, forced, "RUSTUP_TOOLCHAIN")
	}
	defaults := o.onPath(rust, p)
	for _, out := range defaults {
		// Version managers choose by that variable, or put a toolchain itself on PATH.
		if out.from == nil || out.Cause != Setup && out.Cause != Image && out.from.order > 0 {
			return defaults
		}
	}
	if !p.inRepository() {
		return unseen
	}
	for dir := range p.upwards() {
		overrides, final := o.lookUp(slot{rust, pinned, dir.dir}, p)
		outcomes = append(outcomes, overrides...)
		if final {
			return outcomes
		}
		if f, found := dir.first(knowledge.Rust.VersionFiles...); found {
			return append(outcomes, written(RustFile, o.rustChannelOf(f), f.name())...)
		}
	}
	return append(outcomes, defaults...)
}

// rustChannelOf returns nothing for a file that names no channel.
func (o *Observer) rustChannelOf(f file) value.Text {
	if path.Ext(f.path) == "" {
		// The older name holds a bare channel, or the same TOML.
		if !strings.Contains(f.text.String(), "=") {
			return f.onlyWord()
		}
		f.path += ".toml"
	}
	channel, _ := o.firstKey(f, []string{"toolchain.channel"})
	return channel
}
