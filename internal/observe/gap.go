package observe

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Gap is something that a job does, or may do, and that was not followed.
type Gap struct {
	// What names it as a noun phrase, such as "the script hack/up.sh".
	What   string
	At     source.Span
	Reason world.Reason
	// Limit is set where one ended the work.
	Limit *limit.Limit
	// Keys lists the matrix keys whose values go in, as inputs or in the environment.
	Keys []string
	// Needs is the address of a file with which it could be followed, or "".
	Needs string
	// Err is why such a file could not be fetched.
	Err error
	// Given is set for an action or a workflow of another repository. It is equal for
	// two jobs that give it the same inputs and environment.
	Given string
}

// Beyond this many, a job's gaps say nothing new.
const maxGaps = 1000

func (f *Facts) noteGap(e *world.NotFollowed) {
	i := slices.IndexFunc(f.Gaps, func(g Gap) bool { return g.At == e.At && g.What == e.What && g.Limit == e.Limit })
	if i < 0 && len(f.Gaps) >= maxGaps && e.Reason != world.PastLimit {
		return
	}
	if i < 0 {
		i = len(f.Gaps)
		f.Gaps = append(f.Gaps, Gap{What: e.What, At: e.At, Reason: e.Reason, Limit: e.Limit, Needs: e.Needs, Err: e.Err})
	}
	gap := &f.Gaps[i]
	for _, text := range e.Inputs {
		gap.addKeys(text)
	}
	for name := range e.Env.AllKeyed() {
		if text, isOwn := jobVariable(e, name); isOwn {
			gap.addKeys(text)
		}
	}
	slices.Sort(gap.Keys)
	if e.Action != nil && e.Reason == world.Remote {
		gap.Given += given(e)
	}
}

func (g *Gap) addKeys(text value.Text) {
	for key := range text.Keys() {
		if !slices.Contains(g.Keys, key) {
			g.Keys = append(g.Keys, key)
		}
	}
}

// jobVariable returns a variable, and whether it is one that the job has added to the runner's.
func jobVariable(e *world.NotFollowed, name string) (value.Text, bool) {
	text, set := e.Getenv(name)
	return text, set && !world.RunnerEnv.Has(name) && !world.IsHidden(name)
}

// given writes down what an action gets. The result is never empty.
func given(e *world.NotFollowed) string {
	var inputs, variables []string
	for _, input := range e.Inputs {
		inputs = append(inputs, input.String())
	}
	e.Env.Changes(world.RunnerEnv, func(name string) {
		if text, isOwn := jobVariable(e, name); isOwn {
			variables = append(variables, name+"="+text.String())
		}
	})
	slices.Sort(variables)
	return strings.Join(append(inputs, slices.Compact(variables)...), "\x00") + "\x00"
}
