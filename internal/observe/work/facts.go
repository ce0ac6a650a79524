// Package work observes what a job does: its work, whether it tests, and where each matrix value goes.
//
// Work is the runner, images, actions with their inputs, commands with their arguments, folders
// and variables, and files written. Labels, such as names, cache keys and printed text, are left
// out. Whatever cannot be read counts as work, with all that it is given.
package work

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Facts are what one job does. They leave out the jobs of a workflow that it calls.
type Facts struct {
	// Digest is equal for two jobs that do the same work. It holds within one process only.
	Digest uint64
	// Incomplete means that a part of the job has no events, so that nothing follows from what is absent.
	Incomplete bool
	// Busy means that the job does more than check out its repository and print.
	Busy bool

	// Tests is whether the job runs the project's tests. It is Maybe where it runs code that cannot be judged.
	Tests value.Truth
	// Tested lists the tools whose tests it is known to run. A test may belong to no tool.
	Tested []string
	// TestRuns lists the runs behind Tests, each once.
	TestRuns []TestRun

	// Stops lists the places that matrix values get to, with at least one for each key and flow.
	Stops []Stop
	// Losses lists the matrix values that were handed on and then lost or overruled.
	Losses []world.Loss
	// Actions lists the actions that the job uses, in order.
	Actions []Action
	// Folders lists the folders of the repository that matrix values name.
	Folders []Folder
}

// TestRun is a command or an action that runs the project's tests, or may.
type TestRun struct {
	Verdict
	At source.Span
	// Dir is a command's folder, and "" for an action.
	Dir string
	// Tolerated means that its failure is let pass.
	Tolerated bool
}

// Action is one use of an action.
type Action struct {
	// Name is in lower case, without a ref.
	Name string
	Step *workflow.Step
	// Metadata is the root of its action.yml, or nil where that was not read.
	Metadata *source.Node
	// Versions holds the inputs that ask for a version, by their names.
	Versions map[string]string
}

// Flow is a set of the kinds of place that a matrix value gets to.
type Flow uint8

// The kinds of place.
const (
	// Label only names something, or is printed.
	Label Flow = 1 << iota
	// Choice is a condition or a shell test, which picks between things that do not hold the value.
	Choice
	// Work is any place that changes what the job does.
	Work
	// Overruled is where a Loss stops.
	Overruled
)

// Has reports whether the set holds any of some kinds.
func (f Flow) Has(kinds Flow) bool { return f&kinds != 0 }

// Stop is one place that a matrix value gets to.
type Stop struct {
	// Key is the value's path, such as "os" or "setup.python".
	Key  string
	Flow Flow
	At   source.Span
	// Receiver is the program, action or shell builtin that gets the value, or "" for a key of the workflow.
	// Slot is the input, variable or key that holds it. For an argument it is "", or -o after that option.
	Receiver, Slot string
	// Variable means that the receiver has it in its environment, and may never read it.
	Variable bool
	// Number is the whole word that holds the value. It is kept only for an unquoted YAML number.
	Number value.Text
}

// Concerns reports whether the stop is of the value at a path, or of a part of it.
func (s Stop) Concerns(path string) bool {
	own, other := strings.ToLower(s.Key)+".", strings.ToLower(path)+"."
	return strings.HasPrefix(own, other)
}

// FlowOf returns where the value at a path, or any part of it, goes.
func (f *Facts) FlowOf(path string) (flow Flow) {
	for _, stop := range f.Stops {
		if stop.Concerns(path) {
			flow |= stop.Flow
		}
	}
	return flow
}

// TestsWith reports whether the job runs the project's tests under a tool, such as "python".
// A test that belongs to no tool, or code that cannot be judged, may use any.
func (f *Facts) TestsWith(tool string) value.Truth {
	switch {
	case slices.Contains(f.Tested, tool):
		return value.Yes
	case f.Tests == value.No:
		return value.No
	}
	return value.Maybe
}

// Lose adds the losses that another observer has found.
func (f *Facts) Lose(losses ...world.Loss) {
	for _, loss := range losses {
		key := loss.Value.Key()
		repeats := func(known world.Loss) bool { return known.At == loss.At && known.Value.Key() == key }
		if key == "" || len(f.Losses) >= maxLosses || slices.ContainsFunc(f.Losses, repeats) {
			continue
		}
		f.Losses = append(f.Losses, loss)
		f.Stops = append(f.Stops, Stop{Key: key, Flow: Overruled, At: loss.At})
	}
}

// Beyond these counts, a job's facts say nothing new.
const (
	maxStops    = 32
	maxLosses   = 100
	maxActions  = 200
	maxTestRuns = 64
)
