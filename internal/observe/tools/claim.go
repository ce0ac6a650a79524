package tools

import (
	"maps"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// claim is a version that the job asks for, or that its matrix names.
type claim struct {
	Use
	at    source.Span
	step  *world.Step
	order int
	guard *value.Guard
	// setting is the change that makes it active, or nil.
	setting *setting
	named   bool
	// spare means that it is one of several that a step installs, and not the one that it makes active.
	spare bool
	// unjudged means that what becomes of it is not known.
	unjudged bool
	// inImage means that it comes with the job's container, and is not installed.
	inImage bool
	// installer is the action that gets it, where that bears on the cure.
	installer string
	// announced is what a setup step installs instead, while its name shows the claimed version.
	announced *outcome
}

// run is a command that does real work with a tool, or may.
type run struct {
	// at is the text to show, and event the place of the command as other observers see it.
	at, event source.Span
	order     int
	guard     *value.Guard
	outcomes  []outcome
	// direct means that it is one of the tool's own commands, and works that it builds or tests.
	direct, works bool
	// proves means that it works in an ordinary run of the job. lenient means that its failure is expected.
	proves, lenient bool
}

// ask records a version that a step or a command asks for.
func (o *Observer) ask(tool string, version value.Text, at *world.Site, change *setting) *claim {
	o.clock++
	c := &claim{Use: Use{Tool: tool, Asked: version}, at: at.At, step: at.Step, order: o.clock, guard: at.Guard, setting: change}
	o.claims = append(o.claims, c)
	return c
}

// activate records a step or a command that puts a version in a slot.
func (o *Observer) activate(s slot, cause Cause, version value.Text, name string, at *world.Site) *claim {
	return o.ask(s.tool, version, at, o.set(s, at, decided(cause, version, name, at.At)))
}

// noteAnnounced finds the claims that a setup step shows in its name, while it installs another fixed version.
func (o *Observer) noteAnnounced(tool, input string, installs value.Text, a *world.ActionUsed) {
	if a.Step == nil || a.Step.Caller != nil || a.Guard.Keyed() || strings.Contains(a.Step.With.Get(input).String(), "${{") {
		return
	}
	shown := shownKey().FindAllStringSubmatch(a.Step.Node.Get("name").String(), 2)
	if len(shown) != 1 || installs.Key() != "" || installs.Assumed() || !installs.Known() {
		return
	}
	for _, c := range o.claims {
		isShown := c.named && c.Tool == tool && strings.EqualFold(shown[0][1], c.Asked.Key())
		if isShown && differ(tool, asWritten(c.Asked), asWritten(installs)) == value.Yes {
			instead := decided(Setup, installs, a.Name, a.At)
			c.announced = &instead
		}
	}
}

var shownKey = regex.Lazy(`\$\{\{\s*matrix\.([\w.-]+)\s*\}\}`)

// ran records a command that builds or tests with a tool.
func (o *Observer) ran(tool string, at *world.Site, outcomes []outcome) {
	aside := at.Guard.Keyed()
	for step := at.Step; step != nil; step = step.Caller {
		aside = aside || step.Aside || step.AfterFailure
	}
	// A variable or an argument may be the only place that asks for a version.
	for _, out := range outcomes {
		if key := out.Runs.Key(); key != "" && out.Cause != Unseen && !o.asksFor(tool, key) {
			o.ask(tool, out.Runs, at, nil)
		}
	}
	o.record(tool, at, run{outcomes: outcomes, direct: true, works: true, proves: !aside})
}

// mayRun records a command of a tool that may do so.
func (o *Observer) mayRun(tool string, at *world.Site, outcomes []outcome) {
	o.record(tool, at, run{outcomes: outcomes, direct: true})
}

// ranIf is ran where a command is known to test, and else mayRun.
func (o *Observer) ranIf(tests bool, tool string, at *world.Site, outcomes []outcome) {
	if tests {
		o.ran(tool, at, outcomes)
	} else {
		o.mayRun(tool, at, outcomes)
	}
}

func (o *Observer) record(tool string, at *world.Site, r run) {
	o.clock++
	r.at, r.event, r.order, r.guard, r.lenient = at.At, o.event.At, o.clock, at.Guard, at.Tolerated || at.Handled
	o.runs[tool] = append(o.runs[tool], r)
}

func (o *Observer) asksFor(tool, key string) bool {
	return slices.ContainsFunc(o.claims, func(c *claim) bool {
		return !c.named && c.Tool == tool && strings.EqualFold(c.Asked.Key(), key)
	})
}

// Facts returns what the job does, after its last event.
func (o *Observer) Facts() Facts {
	facts := Facts{StrayInputs: o.stray, Ran: o.versionsRun()}
	type subject struct{ tool, key string }
	settled := map[subject]bool{}
	for _, c := range o.claims {
		about := subject{c.Tool, c.Asked.Key()}
		if c.named && o.asksFor(about.tool, about.key) {
			continue
		}
		override, lost := o.verdict(c)
		if !c.named && !c.inImage && c.Asked.Len() > 0 {
			facts.Uses = append(facts.Uses, o.useOf(c, override, lost))
		}
		switch {
		case !lost:
		case about.key == "" && o.isTitled(c, override):
			facts.Titled = append(facts.Titled, override)
		// Of two steps that ask for one matrix value, the first has seen all the work.
		case about.key != "" && !settled[about]:
			facts.Overrides = append(facts.Overrides, override)
		}
		settled[about] = true
	}
	return facts
}

// verdict is judge, with what the name of a setup step and the programs that get the value add to it.
func (o *Observer) verdict(c *claim) (override Override, lost bool) {
	override, lost = o.judge(c)
	if c.announced != nil && !o.blind && (!lost || !override.Sure) {
		override, lost = Override{Tool: c.Tool, Claim: c.Asked, Named: true, Sure: true, Decision: c.announced.Decision}, true
	}
	if !lost {
		return override, false
	}
	override.Announced, override.Relayed = c.announced != nil, slices.Sorted(maps.Keys(o.byKey))
	// No program can build a module with a Go that its go line rules out.
	return override, override.Cause == GoLine || !o.isRelayed(c.Asked)
}

// isTitled reports whether the job's name stands for a fixed version that is surely lost.
func (o *Observer) isTitled(c *claim, override Override) bool {
	if !override.Sure || c.Asked.Assumed() || o.definition == nil {
		return false
	}
	title, version := titleOf(o.definition), asWritten(c.Asked)
	// A version that a later step replaces may have been there to make a lock file.
	oldest := standsForOldest(title, c, asWritten(override.Runs)) && override.Cause != Setup && override.Cause != Argument
	return showsVersion(title, c.Tool, version) || oldest
}

func (o *Observer) useOf(c *claim, override Override, lost bool) Use {
	use := c.Use
	if lost {
		// A fixed version that a later step replaces was set up for something else.
		if override.Sure && (c.Asked.Key() != "" || override.Cause != Setup) {
			use.Runs = override.Runs.String()
		}
		return use
	}
	for _, r := range o.runs[c.Tool] {
		outcomes := c.outcomesOf(r)
		isOther := func(out outcome) bool { return out.Runs.String() != c.Asked.String() }
		if r.proves && len(outcomes) > 0 && !slices.ContainsFunc(outcomes, isOther) && c.Asked.Known() {
			use.Runs = c.Asked.String()
		}
	}
	return use
}

// outcomesOf returns what a run may get in the runs of the job that make the claim.
func (c *claim) outcomesOf(r run) []outcome {
	if r.order < c.order || r.guard.Excludes(c.guard) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.outcomes), func(out outcome) bool {
		if out.from == nil {
			return false
		}
		replaced := c.setting != nil && out.from.slot == c.setting.slot && out.from.order < c.setting.order
		return replaced || out.from.guard.Excludes(c.guard)
	})
}

// judge reports whether some work surely runs without a claimed version, and none may run with it.
func (o *Observer) judge(c *claim) (override Override, lost bool) {
	if o.blind || c.spare || c.unjudged || !c.Asked.Known() || c.guard.Keyed() {
		return override, false
	}
	sure := true
	for _, r := range o.runs[c.Tool] {
		for _, out := range c.outcomesOf(r) {
			differs := o.differs(c, out)
			if differs == value.No || out.Fails != value.No && out.refused != "" && r.proves && r.lenient {
				return Override{}, false
			}
			sure = sure && differs == value.Yes
			if r.proves && !lost {
				lost = true
				override = Override{
					Tool: c.Tool, Claim: c.Asked, ClaimedAt: c.at, Installer: c.installer, Named: c.named,
					RunAt: r.at, Decision: out.Decision,
				}
			}
		}
	}
	override.Sure = sure
	return override, lost
}

// differs is No where an outcome may be the claimed version by design, and Maybe where it may be by chance.
func (o *Observer) differs(c *claim, out outcome) value.Truth {
	claimed := asWritten(c.Asked)
	switch {
	case out.Cause == Unseen:
		return value.No
	case out.refused != "":
		return value.TruthOf(out.refused == claimed)
	case out.Cause == RunnerDefault || out.Cause == OwnPython && out.Runs.Len() == 0:
		// GitHub's runners come with stable Rust.
		channel := rustChannel().FindStringSubmatch(claimed)
		if claimed == "" || channel != nil && c.Tool == rust && channel[1] != "stable" {
			return value.Yes
		}
		return value.Maybe
	// Another matrix value was chosen on purpose, and an input's default holds in some runs only.
	case claimed == "" || out.Runs.Key() != "" || out.Runs.Assumed():
		return value.No
	// The job may have noted where the claimed version is, before it set up another.
	case out.Cause == Setup && c.Tool != rust && !c.named && c.order <= o.noted && out.setAfter(c):
		return value.No
	}
	return differ(c.Tool, claimed, asWritten(out.Runs))
}

func (out outcome) setAfter(c *claim) bool { return out.from != nil && c.order < out.from.order }
