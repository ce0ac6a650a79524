package check

import (
	"context"
	"slices"

	"github.com/matrixvet/matrixvet/internal/ask"
	"github.com/matrixvet/matrixvet/internal/ask/verify"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/judge/compare"
	"github.com/matrixvet/matrixvet/internal/judge/config"
	"github.com/matrixvet/matrixvet/internal/judge/coverage"
	"github.com/matrixvet/matrixvet/internal/judge/result"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/judge/silence"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/plan/requirement"
)

// Judge applies the rules, the comments and the configs, with the answers given.
// Any more findings go through the comments and configs with the rules' own.
func (c *Checker) Judge(workflows []*plan.Workflow, answers ask.Answers, more ...*rule.Finding) *result.Result {
	r := result.Of(workflows, answers)
	r.Ignored = c.ignored
	var comments silence.Comments
	configs, byConfig := map[*source.File]*config.Config{}, map[*config.Config][]*plan.Workflow{}
	for _, w := range workflows {
		own := c.configOf(w)
		configs[w.File], byConfig[own] = own, append(byConfig[own], w)
	}
	silencedBy := func(own *config.Config, f *rule.Finding) bool {
		if f.Silenced == nil {
			own.Apply(f)
		}
		if f.Silenced != nil {
			r.Silenced = append(r.Silenced, f)
		}
		return f.Silenced != nil
	}
	// Comments in other files matter where there is a finding to silence.
	reached := map[*source.File][]*source.File{}
	silenced := func(f *rule.Finding) bool {
		if configs[f.Span.File] == nil && !slices.Contains(reached[f.Workflow], f.Span.File) {
			reached[f.Workflow] = append(reached[f.Workflow], f.Span.File)
		}
		comments.Apply(f)
		return silencedBy(configs[f.Workflow], f)
	}
	facts := rule.Facts{Workflows: workflows, Answers: answers, Floors: coverage.Of(workflows).UntestedFloors()}
	facts.Required = requirement.Of(workflows, answers.Required.Branch, answers.Required.Checks)
	findings := rule.Run(facts, silenced, more...)
	for _, w := range workflows {
		own := configs[w.File]
		problems := comments.Problems(w, reached[w.File], func(asked *rule.Rule) bool {
			return answered(r, asked) && (!asked.Online || !own.IsOff(asked, w.File.Path))
		})
		if w.Repo != nil && byConfig[own][0] == w {
			problems = append(problems, own.Unused(byConfig[own])...)
		}
		findings = append(findings, slices.DeleteFunc(problems, func(f *rule.Finding) bool {
			return silencedBy(own, f)
		})...)
	}
	r.Findings, r.Silenced = rule.Merge(findings), rule.Merge(r.Silenced)
	return r
}

// answered reports whether a rule had every answer that it needs from outside.
func answered(r *result.Result, asked *rule.Rule) bool {
	switch {
	case !asked.Online:
		return true
	case imageRules[asked.ID] != 0:
		return r.CountImages(verify.Unverified, verify.Skipped) == 0
	case asked.ID == "tool-missing" || asked.ID == "tool-unverified":
		return r.CountTools(verify.Unverified, verify.Skipped) == 0
	}
	return false
}

// Compare adds what has changed since an earlier revision, and marks the findings that are not new.
func (c *Checker) Compare(r *result.Result, earlier []*plan.Workflow) {
	if stranded := rule.Stranded(r.Workflows, earlier); len(stranded) > 0 {
		again := c.Judge(r.Workflows, r.Answers, stranded...)
		r.Findings, r.Silenced = again.Findings, again.Silenced
		c.Vet(r)
	}
	c.MarkOld(r, earlier)
	r.Comparison, r.Compared = compare.Workflows(r.Workflows, earlier), true
	r.Require(r.Required.Checks)
}

// MarkOld marks the findings that an earlier revision has too. It asks nothing: only
// images and versions that are still in use can matter, and those are answered.
func (c *Checker) MarkOld(r *result.Result, earlier []*plan.Workflow) {
	answers := r.Answers
	if c.Web != nil {
		answers.Releases = c.askLists(context.Background(), c.Web.Recalling(), earlier)
	}
	compare.MarkOld(r.Findings, c.Judge(earlier, answers).Findings)
}
