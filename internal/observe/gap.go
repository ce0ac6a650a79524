package observe

import (
	"maps"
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
	gap, variables := &f.Gaps[i], jobVariables(e)
	for _, text := range slices.AppendSeq(slices.Clip(e.Inputs), maps.Values(variables)) {
		for part := range text.Parts() {
			if part.Key != "" && !slices.Contains(gap.Keys, part.Key) {
				gap.Keys = append(gap.Keys, part.Key)
			}
		}
	}
	slices.Sort(gap.Keys)
	if e.Action != nil && e.Reason == world.Remote {
		gap.Given += given(e.Inputs, variables)
	}
}

// jobVariables returns the variables that the job has added to the runner's.
func jobVariables(e *world.NotFollowed) map[string]value.Text {
	variables := map[string]value.Text{}
	e.Env.Changes(world.RunnerEnv, func(name string) {
		if text, set := e.Getenv(name); set && !world.RunnerEnv.Has(name) && !world.IsHidden(name) {
			variables[name] = text
		}
	})
	return variables
}

// given writes down what an action gets. The result is never empty.
func given(inputs []value.Text, variables map[string]value.Text) string {
	var lines []string
	for _, input := range inputs {
		lines = append(lines, input.String())
	}
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		lines = append(lines, name+"="+variables[name].String())
	}
	return strings.Join(lines, "\x00") + "\x00"
}
