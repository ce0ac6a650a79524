package compilers

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/work"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Cargo builds for the host unless --target, CARGO_BUILD_TARGET or build.target in its configuration
// names another target (the Cargo book, "cargo build"). Installing a target changes none of those.

var hostTargets = map[runner.Machine]string{
	{OS: runner.Linux, Arch: runner.X64}:     "x86_64-unknown-linux-gnu",
	{OS: runner.Linux, Arch: runner.ARM64}:   "aarch64-unknown-linux-gnu",
	{OS: runner.MacOS, Arch: runner.X64}:     "x86_64-apple-darwin",
	{OS: runner.MacOS, Arch: runner.ARM64}:   "aarch64-apple-darwin",
	{OS: runner.Windows, Arch: runner.X64}:   "x86_64-pc-windows-msvc",
	{OS: runner.Windows, Arch: runner.ARM64}: "aarch64-pc-windows-msvc",
}

const (
	// buildingVerbs compile the project, and plainVerbs neither compile it nor start what may.
	buildingVerbs world.Names = "build b check c test t clippy bench doc rustc nextest"
	plainVerbs    world.Names = "fmt install binstall fetch update generate-lockfile metadata tree clean version audit deny"
)

type rustObserver struct {
	// host is the runner's own target, or "" where that is not known.
	host      string
	installed []installedTarget
	builds    []*world.Command
	// named holds the targets that builds name.
	named []value.Text
	// others holds the commands that cannot be read, whose arguments may name a target too.
	others []*world.Command
	// unclear means that something may build for any target, or change the host.
	unclear bool
}

type installedTarget struct {
	name value.Text
	at   *world.Site
}

func (o *rustObserver) observe(event world.Event) {
	switch e := event.(type) {
	case *world.ActionUsed:
		o.action(e)
	case *world.Command:
		o.command(e)
	case *world.NotFollowed:
		o.unclear = o.unclear || work.IsUnreadable(e)
	}
}

func (o *rustObserver) action(a *world.ActionUsed) {
	_, setsUp := knowledge.Rust.SetupBy(a.Name)
	switch {
	case setsUp:
		o.noteToolchain(a.Input("toolchain"))
		o.install(&a.Site, a.Input("target"), a.Input("targets"))
	case a.Name == "actions-rs/cargo" && a.Input("use-cross").Len() == 0:
		words := value.Concat(value.Plain("cargo "), a.Input("command"), value.Plain(" "), a.Input("args"))
		o.cargo(&world.Command{Site: a.Site, Args: words.Fields(), Dir: world.Workspace})
	case work.IsUnreadable(a):
		a.With.Leaves(func(input value.Value) { o.named = append(o.named, input.Text) })
		o.unclear = o.unclear || work.IsTestAction(a).Tests != value.No
	}
}

// noteToolchain looks for a name such as stable-x86_64-pc-windows-gnu, which has a host of its own.
func (o *rustObserver) noteToolchain(name value.Text) {
	namesHost := knowledge.HasWord(name.String(), "gnu", "msvc", "musl", "darwin", "gnullvm")
	o.unclear = o.unclear || namesHost || !name.Known()
}

func (o *rustObserver) install(at *world.Site, lists ...value.Text) {
	for _, list := range lists {
		for _, name := range list.Replace(",", value.Plain(" "), -1).Fields() {
			if hasKey(name) && name.Known() && work.IsSure(at) {
				o.installed = append(o.installed, installedTarget{name, at})
			}
		}
	}
}

func (o *rustObserver) command(c *world.Command) {
	switch program := programOf(c); {
	case program == "rustup":
		options := world.ParseOptions(c.Args[1:], "-t,--target --toolchain -c,--component --profile")
		o.install(&c.Site, options.All("-t")...)
		if c.Arg(1) == "target" && (c.Arg(2) == "add" || c.Arg(2) == "install") {
			o.install(&c.Site, options.Operands[2:]...)
			return
		}
		o.unclear = o.unclear || c.Arg(1) == "run"
		for _, operand := range options.Operands {
			o.noteToolchain(operand)
		}
	case program == "cargo":
		o.cargo(c)
	case program == "rustc" && len(c.Args) <= 3 && world.Names("-V -vV -Vv --version").Has(c.Arg(1)):
	case work.IsUnreadable(c):
		o.others = append(o.others, c)
		o.unclear = o.unclear || work.IsTest(c).Tests != value.No
	}
}

func (o *rustObserver) cargo(c *world.Command) {
	args := c.Args[1:]
	if len(args) > 0 && strings.HasPrefix(c.Arg(1), "+") {
		o.noteToolchain(args[0])
		args = args[1:]
	}
	o.noteToolchain(c.Given("RUSTUP_TOOLCHAIN"))
	options := world.Syntax{Valued: "--target --config --manifest-path", WholeWords: true}.Parse(args)
	if len(options.Operands) == 0 || plainVerbs.Has(options.Operands[0].String()) {
		return
	}
	unknown := slices.ContainsFunc(args, func(arg value.Text) bool { return !arg.Known() })
	if unknown || !buildingVerbs.Has(options.Operands[0].String()) || options.Has("--config") || mayConfigureTarget(c) {
		o.unclear, o.named = true, append(o.named, args...)
		return
	}
	o.named = append(append(o.named, options.All("--target")...), c.Given("CARGO_BUILD_TARGET"))
	if work.IsSure(&c.Site) {
		o.builds = append(o.builds, c)
	}
}

// mayConfigureTarget reports whether one of Cargo's configuration files may name a target to build for.
func mayConfigureTarget(c *world.Command) bool {
	folders := []string{c.Given("HOME").String()}
	for dir := c.Dir; strings.HasPrefix(dir+"/", world.Workspace+"/"); dir = path.Dir(dir) {
		folders = append(folders, dir)
	}
	for _, folder := range folders {
		for _, name := range []string{"config", "config.toml"} {
			file := c.Stat(path.Join(folder, ".cargo", name))
			isThere := file.Kind == world.Regular || file.Kind == world.Unknown && folder != folders[0]
			if isThere && (!file.Content().Known() || targetSetting().MatchString(file.Content().String())) {
				return true
			}
		}
	}
	return strings.Contains(c.Dir, value.Hole)
}

var targetSetting = regex.Lazy(`(?m)^\s*(build\.)?target\s*=`)

// unnamed returns the installed targets that are not the host, and that no command names.
func (o *rustObserver) unnamed() []installedTarget {
	return slices.DeleteFunc(slices.Clone(o.installed), func(target installedTarget) bool {
		mayName := func(text value.Text) bool {
			return hasKey(text) && !text.Known() || strings.Contains(text.String(), target.name.String())
		}
		mayBeGiven := func(c *world.Command) bool { return slices.ContainsFunc(c.Args, mayName) }
		isNamed := slices.ContainsFunc(o.named, mayName) || slices.ContainsFunc(o.others, mayBeGiven)
		return target.name.String() == o.host || isNamed
	})
}

func (o *rustObserver) unread() (gaps []*world.NotFollowed) {
	if !o.unclear && o.host != "" {
		return nil
	}
	for _, target := range o.unnamed() {
		gaps = append(gaps, &world.NotFollowed{
			Site: *target.at, What: "the use of a Rust target", Reason: world.Unsupported, Inputs: []value.Text{target.name},
		})
	}
	return gaps
}

func (o *rustObserver) losses() (losses []world.Loss) {
	if o.unclear || o.host == "" || o.builds == nil {
		return nil
	}
	for _, target := range o.unnamed() {
		losses = append(losses, world.Loss{
			Value: target.name, At: work.LineOf(&o.builds[0].Site),
			By: work.LineOf(target.at), ByLabel: "the target is installed",
			Why:    "the target is installed, but no cargo command builds for it",
			Effect: fmt.Sprintf("nothing is compiled for %s", target.name),
			Cure:   fmt.Sprintf("give cargo --target ${{ matrix.%s }}", target.name.Key()),
		})
	}
	return losses
}
