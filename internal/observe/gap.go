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
		i, f.Gaps = len(f.Gaps), append(f.Gaps, Gap{What: e.What, At: e.At, Reason: e.Reason, Limit: e.Limit, Needs: e.Needs, Err: e.Err})
	}
	gap, given := &f.Gaps[i], []string{""}
	take := func(name string, text value.Text) {
		for part := range text.Parts() {
			if part.Key != "" && !slices.Contains(gap.Keys, part.Key) {
				gap.Keys = append(gap.Keys, part.Key)
			}
		}
		if e.Action != nil {
			given = append(given, name+"="+text.String())
		}
	}
	for _, input := range e.Inputs {
		take("", input)
	}
	inputs := len(given)
	e.Env.Changes(world.RunnerEnv, func(name string) {
		if text, set := e.Getenv(name); set && !world.RunnerEnv.Has(name) && !world.IsHidden(name) {
			take(name, text)
		}
	})
	slices.Sort(gap.Keys)
	if slices.Sort(given[inputs:]); e.Action != nil && e.Reason == world.Remote {
		gap.Given += strings.Join(append(given[:inputs], slices.Compact(given[inputs:])...), "\x00") + "\x00"
	}
}
