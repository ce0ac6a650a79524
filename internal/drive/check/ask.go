package check

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/matrixvet/matrixvet/internal/ask"
	"github.com/matrixvet/matrixvet/internal/ask/github"
	"github.com/matrixvet/matrixvet/internal/ask/releases"
	"github.com/matrixvet/matrixvet/internal/ask/verify"
	"github.com/matrixvet/matrixvet/internal/ask/web"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/observe/tools"
	"github.com/matrixvet/matrixvet/internal/plan"
)

// imageRules holds what each rule needs from a registry.
var imageRules = map[string]verify.Want{
	"image-missing":    verify.NearestTag,
	"image-unverified": verify.Existence,
	"image-platform":   verify.Platforms,
	"digest-mismatch":  verify.DigestOwner,
}

// ask puts the workflows' questions to the outside, side by side under one deadline.
func (c *Checker) ask(ctx context.Context, workflows []*plan.Workflow) (answers ask.Answers) {
	answers.Required.Branch.Name = c.Branch.Name
	if c.Verifier == nil {
		return answers
	}
	var group sync.WaitGroup
	group.Go(func() {
		questions := verify.Questions{}
		for id, wanted := range imageRules {
			for _, w := range c.needing(workflows, id) {
				questions.Add(w, wanted)
			}
		}
		answers.Verdicts = c.Verifier.Ask(ctx, questions)
	})
	c.Verifier.Within(ctx, func(ctx context.Context) {
		group.Go(func() { answers.Releases = c.askLists(ctx, c.Web, workflows) })
		if c.Branch.Repository != "" && len(c.needing(workflows, "required-check")) > 0 {
			answers.Required = github.AskRequired(ctx, c.Web, c.Branch)
		}
		group.Wait()
	})
	return answers
}

// askLists asks about the workflows' tool versions. One whose list the client only could have recalled counts as skipped.
func (c *Checker) askLists(ctx context.Context, client *web.Client, workflows []*plan.Workflow) releases.Answers {
	requests := requestsOf(c.needing(workflows, "tool-missing"))
	answers := releases.Ask(ctx, client, requests, c.Today)
	notAsked := func(r *tools.Request) bool { return errors.Is(answers.Of(r).Err, web.ErrNotAsked) }
	if slices.ContainsFunc(requests, notAsked) {
		return releases.Ask(ctx, client, slices.DeleteFunc(requests, notAsked), c.Today)
	}
	return answers
}

// Inherit takes over the clear answers that an earlier checker got, so that they are not asked for again.
func (c *Checker) Inherit(earlier *Checker) {
	if c.Verifier != nil && earlier.Verifier != nil {
		c.Web.Inherit(earlier.Web)
		c.Verifier.Inherit(earlier.Verifier)
	}
}

// OnlyRecall makes the checker ask nothing, and use the answers that an earlier one got.
func (c *Checker) OnlyRecall(earlier *Checker) {
	c.Web, c.Verifier = nil, nil
	if earlier.Verifier != nil {
		c.Web, c.Verifier = earlier.Web.Recalling(), earlier.Verifier.Recalling()
	}
}

// needing returns the workflows for which a rule is on.
func (c *Checker) needing(workflows []*plan.Workflow, id string) []*plan.Workflow {
	isOff := func(w *plan.Workflow) bool { return c.configOf(w).IsOff(rule.ByID(id), w.File.Path) }
	return slices.DeleteFunc(slices.Clone(workflows), isOff)
}

func requestsOf(workflows []*plan.Workflow) (requests []*tools.Request) {
	for _, w := range workflows {
		for leg := range w.Legs() {
			for _, use := range leg.Tools.Uses {
				if use.Request != nil {
					requests = append(requests, use.Request)
				}
			}
		}
	}
	return requests
}
