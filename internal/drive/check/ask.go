package check

import (
	"context"
	"slices"
	"sync"

	"github.com/matrixvet/matrixvet/internal/ask"
	"github.com/matrixvet/matrixvet/internal/ask/github"
	"github.com/matrixvet/matrixvet/internal/ask/releases"
	"github.com/matrixvet/matrixvet/internal/ask/verify"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/observe/tools"
	"github.com/matrixvet/matrixvet/internal/plan"
)

// imageRules holds what each rule needs from a registry.
var imageRules = map[string]verify.Want{
	"image-missing": verify.NearestTag, "image-unverified": verify.Existence, "image-platform": verify.Platforms, "digest-mismatch": verify.DigestOwner,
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
		requests := requestsOf(c.needing(workflows, "tool-missing"))
		group.Go(func() { answers.Releases = releases.Ask(ctx, c.Web, requests, c.Today) })
		if c.Branch.Repository != "" && len(c.needing(workflows, "required-check")) > 0 {
			answers.Required = github.AskRequired(ctx, c.Web, c.Branch)
		}
		group.Wait()
	})
	return answers
}

// needing returns the workflows for which a rule is on.
func (c *Checker) needing(workflows []*plan.Workflow, id string) []*plan.Workflow {
	return slices.DeleteFunc(slices.Clone(workflows), func(w *plan.Workflow) bool { return c.configOf(w).IsOff(rule.ByID(id), w.File.Path) })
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
