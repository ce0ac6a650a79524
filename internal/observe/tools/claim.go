package tools

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// claim is a version that the job asks for, or that its matrix names.
type claim struct {
	Use
	at    source.Span
	order int
	guard *value.Guard
	// setting is the change that makes it active, or nil.
	setting *setting
	named   bool
	// spare means that it is one of several that a step installs, and not the one that it makes active.
	spare bool
	// announced is what a setup step installs instead, while its name shows the claimed version.
	announced *outcome
}

// run is a command that does real work with a tool, or may.
type run struct {
	at       source.Span
	order    int
	guard    *value.Guard
	outcomes []outcome
	// proves means that it surely uses the tool. lenient means that its failure is expected.
	proves, lenient bool
}

// ask records a version that a step or a command asks for.
func (o *Observer) ask(tool string, version value.Text, at *world.Site, change *setting) *claim {
	o.clock++
	c := &claim{Use: Use{Tool: tool, Asked: version}, at: at.At, order: o.clock, guard: at.Guard, setting: change}
	o.claims = append(o.claims, c)
	return c
}

// activate records a step or a command that puts a version in a slot.
func (o *Observer) activate(s slot, cause Cause, version value.Text, name string, at *world.Site) *claim {
	return o.ask(s.tool, version, at, o.set(s, at, decided(cause, version, name, at.At)))
}

// noteAnnounced finds the claims that a setup step shows in its name, while it installs another fixed version.
func (o *Observer) noteAnnounced(tool string, installs value.Text, a *world.ActionUsed) {
	if a.Step == nil || a.Step.Caller != nil || a.Guard.Keyed() || installs.Key() != "" || installs.Assumed() || strings.Contains(a.Step.With.Get(tool+"-version").String(), "${{") {
		return
	}
	shown := shownKey.FindAllStringSubmatch(a.Step.Node.Get("name").String(), 2)
	for _, c := range o.claims {
		if c.named && c.Tool == tool && len(shown) == 1 && strings.EqualFold(shown[0][1], c.Asked.Key()) && installs.Known() && differ(tool, asWritten(c.Asked), asWritten(installs)) == value.Yes {
			instead := decided(Setup, installs, a.Name, a.At)
			c.announced = &instead
		}
	}
}

var shownKey = regexp.MustCompile(`\$\{\{\s*matrix\.([\w.-]+)\s*\}\}`)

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
	o.record(tool, at, outcomes, !aside)
}

// mayRun records a command that may do so.
func (o *Observer) mayRun(tool string, at *world.Site, outcomes []outcome) {
	o.record(tool, at, outcomes, false)
}

// ranIf is ran where a command is known to test, and else mayRun.
func (o *Observer) ranIf(tests bool, tool string, at *world.Site, outcomes []outcome) {
	if tests {
		o.ran(tool, at, outcomes)
	} else {
		o.mayRun(tool, at, outcomes)
	}
}

func (o *Observer) record(tool string, at *world.Site, outcomes []outcome, proves bool) {
	o.clock++
	o.runs[tool] = append(o.runs[tool], run{at.At, o.clock, at.Guard, outcomes, proves, at.Tolerated || at.Handled})
}

func (o *Observer) asksFor(tool, key string) bool {
	return slices.ContainsFunc(o.claims, func(c *claim) bool { return !c.named && c.Tool == tool && strings.EqualFold(c.Asked.Key(), key) })
}

// Facts returns what the job does, after its last event.
func (o *Observer) Facts() Facts {
	facts := Facts{StrayInputs: o.stray}
	type subject struct{ tool, key string }
	settled := map[subject]bool{}
	for _, c := range o.claims {
		key := c.Asked.Key()
		if c.named && o.asksFor(c.Tool, key) {
			continue
		}
		override, lost := o.judge(c)
		if c.announced != nil && !o.blind && (!lost || !override.Sure) {
			override, lost = Override{Tool: c.Tool, Claim: c.Asked, Named: true, Sure: true, Relayed: slices.Sorted(maps.Keys(o.byKey)), Decision: c.announced.Decision}, true
		}
		override.Announced = c.announced != nil
		// No program can build a module with a Go that its go line rules out.
		lost = lost && (override.Cause == GoLine || !o.isRelayed(c.Asked))
		if !c.named && c.Asked.Len() > 0 {
			facts.Uses = append(facts.Uses, o.useOf(c, override, lost))
		}
		// Of two steps that ask for one matrix value, the first has seen all the work.
		if about := (subject{c.Tool, key}); key != "" && !settled[about] {
			if settled[about] = true; lost {
				facts.Overrides = append(facts.Overrides, override)
			}
		}
	}
	return facts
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
		if r.proves && len(outcomes) > 0 && !slices.ContainsFunc(outcomes, func(out outcome) bool { return out.Runs.String() != c.Asked.String() }) && c.Asked.Known() {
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
		return out.from != nil && (out.from.guard.Excludes(c.guard) || c.setting != nil && out.from.slot == c.setting.slot && out.from.order < c.setting.order)
	})
}

// judge reports whether some work surely runs without a claimed version, and none may run with it.
func (o *Observer) judge(c *claim) (override Override, lost bool) {
	if o.blind || c.spare || c.Tool == envtest || !c.Asked.Known() || c.guard.Keyed() {
		return override, false
	}
	sure := true
	for _, r := range o.runs[c.Tool] {
		for _, out := range c.outcomesOf(r) {
			differs := o.differs(c, out)
			if differs == value.No || out.Fails != value.No && out.refused != "" && r.proves && r.lenient {
				return Override{}, false
			}
			if sure = sure && differs == value.Yes; r.proves && !lost {
				lost, override = true, Override{Tool: c.Tool, Claim: c.Asked, ClaimedAt: c.at, Named: c.named, RunAt: r.at, Decision: out.Decision}
			}
		}
	}
	if override.Sure = sure; lost {
		override.Relayed = slices.Sorted(maps.Keys(o.byKey))
	}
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
	case out.Cause == RunnerDefault:
		// GitHub's runners come with stable Rust.
		if channel := rustChannel.FindStringSubmatch(claimed); claimed == "" || channel != nil && c.Tool == rust && channel[1] != "stable" {
			return value.Yes
		}
		return value.Maybe
	// Another matrix value was chosen on purpose, and an input's default holds in some runs only.
	case claimed == "" || out.Runs.Key() != "" || out.Runs.Assumed():
		return value.No
	// The job may have noted where the claimed version is, before it set up another.
	case out.from != nil && !c.named && c.order <= o.noted && c.order < out.from.order && out.Cause == Setup && c.Tool != rust:
		return value.No
	}
	return differ(c.Tool, claimed, asWritten(out.Runs))
}
