package tools

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// place is where a tool runs: the state of the runner, and a folder.
type place struct {
	*world.Site
	dir string
}

func placeOf(c *world.Command) place {
	// A line such as `$(GO) test` is better shown than the variable that names its program.
	if len(c.Args) > 1 && c.At.Text() == c.Arg(0) && c.Args[1].Key() == "" && c.Args[1].At().File != nil {
		site := c.Site
		site.At = c.Args[1].At()
		return place{&site, c.Dir}
	}
	return place{&c.Site, c.Dir}
}

func (p place) in(dir string) place { return place{p.Site, world.Resolve(p.dir, dir)} }

// variable returns what a variable may be. It is empty where it is not set.
func (p place) variable(name string) value.Text {
	if v := p.Env.Variable(name); v != nil {
		return v.Or(p.Guard, value.Text{}).Under(p.Guard).TrimSpace()
	}
	return value.Text{}
}

// setsAny reports whether one of some variables may have a value.
func (p place) setsAny(names world.Names) bool {
	return slices.ContainsFunc(strings.Fields(string(names)), func(name string) bool { return p.variable(name).Len() > 0 })
}

// slot is one thing that a job can set, such as the Go on PATH or a folder's Rust toolchain.
type slot struct {
	tool string
	kind slotKind
	dir  string
}

// slotKind is zero for the version on PATH, or rustup's default.
type slotKind uint8

const (
	// pinned is what a command has chosen for a folder.
	pinned slotKind = iota + 1
	// installed is a version that is there without being active.
	installed
	// environment is the Python of a virtual environment that uv made.
	environment
	// scripts is a Python that has had packages installed, and so may own a command.
	scripts
	// goLine is what `go mod edit -go` has written to a folder's go.mod.
	goLine
	// ownPython is the Python that a program runs under. The program's name takes the folder's place.
	ownPython
	// poetryChoice and pdmChoice are the Pythons of those programs' environments.
	poetryChoice
	pdmChoice
)

// setting is one change of a slot.
type setting struct {
	slot  slot
	order int
	guard *value.Guard
	// outcomes are what it sets. A version manager has choose in their place.
	outcomes []outcome
	choose   func(place) (chosen []outcome, final bool)
}

// outcome is one version that a command may get.
type outcome struct {
	Decision
	// refused is the version that does not meet Needs.
	refused string
	// from is the setting that it rests on, if any.
	from *setting
	// fallback means that the command may get it, but is expected to get another.
	fallback bool
}

func asFallbacks(outcomes []outcome) []outcome {
	marked := slices.Clone(outcomes)
	for i := range marked {
		marked[i].fallback = true
	}
	return marked
}

var unseen = []outcome{{}}

// decided returns the outcome of a version that is written somewhere.
func decided(cause Cause, version value.Text, name string, at source.Span) outcome {
	if !version.Known() || version.Len() == 0 {
		return outcome{Decision: Decision{Runs: value.UnknownText(version)}}
	}
	if at.File == nil {
		at = version.At()
	}
	return outcome{Decision: Decision{Cause: cause, Runs: version, Source: name, At: at}}
}

// written returns the outcome of a version that stands in a file, a variable or an argument.
func written(cause Cause, version value.Text, name string) []outcome {
	return []outcome{decided(cause, version, name, source.Span{})}
}

func (o *Observer) set(s slot, at *world.Site, outcomes ...outcome) *setting {
	o.clock++
	change := &setting{slot: s, order: o.clock, guard: at.Guard, outcomes: outcomes}
	o.history[s] = append(o.history[s], change)
	return change
}

// lookUp returns what a slot may hold at a place, and whether it surely holds something.
func (o *Observer) lookUp(s slot, p place) (outcomes []outcome, final bool) {
	for i, change := range slices.Backward(o.history[s]) {
		if max(len(outcomes), len(o.history[s])-i) > limit.ToolChoices.Max {
			o.giveUp(limit.ToolChoices, p.Site)
			return unseen, true
		}
		if p.Guard.Excludes(change.guard) {
			continue
		}
		own, final := change.outcomes, true
		if change.choose != nil {
			own, final = change.choose(p)
		}
		for _, out := range own {
			if out.from == nil {
				out.from = change
			}
			outcomes = append(outcomes, out)
		}
		if final && p.Guard.Implies(change.guard) {
			return outcomes, true
		}
	}
	return outcomes, false
}

// everSet returns each version that has been put in a slot, for one that keeps them all.
func (o *Observer) everSet(s slot, p place) (outcomes []outcome) {
	for _, change := range o.history[s] {
		for _, out := range change.outcomes {
			repeats := func(other outcome) bool {
				return other.from == out.from && other.Cause == out.Cause && other.At == out.At && other.Runs.Equal(out.Runs)
			}
			if !slices.ContainsFunc(outcomes, repeats) {
				outcomes = append(outcomes, out)
			}
		}
		if len(outcomes) > limit.ToolChoices.Max {
			o.giveUp(limit.ToolChoices, p.Site)
			return unseen
		}
	}
	return outcomes
}

// launch is a command that puts its own version of a tool on PATH for what it starts.
type launch struct {
	tool string
	at   source.Span
}

// onPath returns the versions that a tool's plain command may start.
func (o *Observer) onPath(tool string, p place) []outcome {
	if path, _ := p.Getenv("PATH"); path.Key() != "" {
		return unseen
	}
	for frame := p.Stack; frame != nil; frame = frame.Caller {
		if outcomes, found := o.handedDown[launch{tool, frame.At}]; found {
			return slices.Clone(outcomes)
		}
	}
	outcomes, final := o.lookUp(slot{tool: tool}, p)
	if final {
		return outcomes
	}
	own := outcome{from: &setting{slot: slot{tool: tool}}}
	if o.pristine {
		own.Cause = RunnerDefault
	}
	return append(outcomes, own)
}
