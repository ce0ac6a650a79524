package check

import (
	"context"
	"slices"

	"github.com/matrixvet/matrixvet/internal/ask/web"
	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/plan"
)

// Follow fetches the other repositories' files that the workflows lead to, and
// returns the workflows as they are with those in hand. Offline, it fetches nothing.
func (c *Checker) Follow(ctx context.Context, workflows []*plan.Workflow) []*plan.Workflow {
	if c.Verifier == nil || c.Web == nil || c.OtherServer {
		return workflows
	}
	if c.fetching == nil {
		// A host that hangs must leave time for the questions that come after.
		c.fetching = &web.Clock{Timeout: c.Verifier.Timeout / 3}
	}
	return c.follow(workflows, func(addresses []string) {
		c.Verifier.Within(ctx, func(ctx context.Context) {
			c.fetching.Within(ctx, func(ctx context.Context) { c.remote.Fetch(ctx, c.Web, addresses) })
		})
	})
}

// follow plans each workflow again for as long as it needs files that have answers.
// A workflow gets only those that it asks for, so its plan depends on no other's.
func (c *Checker) follow(workflows []*plan.Workflow, fetch func(addresses []string)) []*plan.Workflow {
	needs := func(w *plan.Workflow) []string {
		if !c.configOf(w).FetchesRemote() {
			return nil
		}
		return w.Needs()
	}
	for range limit.RemoteRounds.Max {
		var all []string
		for _, w := range workflows {
			all = append(all, needs(w)...)
		}
		if len(all) > 0 {
			fetch(all)
		}
		before := workflows
		workflows = plan.InParallel(before, func(w *plan.Workflow) *plan.Workflow {
			if files := c.remote.Of(needs(w)); len(files) > 0 {
				return c.ignoring(w.With(files))
			}
			return w
		})
		if slices.Equal(before, workflows) {
			break
		}
	}
	return workflows
}
