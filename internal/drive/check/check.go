// Package check is the pipeline: plan, ask, judge, silence.
package check

import (
	"context"
	"slices"

	"github.com/matrixvet/matrixvet/internal/ask"
	"github.com/matrixvet/matrixvet/internal/ask/github"
	"github.com/matrixvet/matrixvet/internal/ask/verify"
	"github.com/matrixvet/matrixvet/internal/ask/web"
	"github.com/matrixvet/matrixvet/internal/expand/plan"
	"github.com/matrixvet/matrixvet/internal/judge/config"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/judge/silence"
	"github.com/matrixvet/matrixvet/internal/read/source"
)

// Checker checks repositories.
type Checker struct {
	// Verifier and Web are nil when offline.
	Verifier *verify.Verifier
	Web      *web.Client
	// Branch is the one whose required checks are asked for, if it names a repository.
	Branch github.Branch
	// configs is keyed by a repository's Dir, so every revision of it has one config.
	configs map[string]*config.Config
}

func (c *Checker) configOf(w *plan.Workflow) *config.Config {
	if w.Repo == nil {
		return &config.Config{}
	}
	return c.configs[w.Repo.Dir]
}

// IgnoresPath reports whether the config keeps a file that a workflow leads to out of reach.
func (c *Checker) IgnoresPath(w *plan.Workflow, file *source.File) bool {
	return c.configOf(w).IgnoresPath(file.Path)
}

// Check asks the outside about some workflows, and judges them.
func (c *Checker) Check(ctx context.Context, workflows []*plan.Workflow) *Result {
	return c.Judge(workflows, c.ask(ctx, workflows))
}

// Judge applies the rules, the comments and the configs, with the answers given.
func (c *Checker) Judge(workflows []*plan.Workflow, answers ask.Answers) *Result {
	r := &Result{Workflows: workflows, Answers: answers, Images: imagesOf(workflows, answers.Verdicts)}
	var comments silence.Comments
	byFile := make(map[*source.File]*plan.Workflow, len(workflows))
	for _, w := range workflows {
		byFile[w.File] = w
	}
	r.Findings = rule.Run(workflows, answers, comments.Silences)
	answered := r.CountImages(verify.Unverified, verify.Skipped) == 0
	for _, w := range workflows {
		r.Findings = append(r.Findings, comments.Problems(w, answered)...)
	}
	r.Findings = slices.DeleteFunc(r.Findings, func(f *rule.Finding) bool {
		w := byFile[f.Workflow]
		if severity, set := c.configOf(w).Severities[f.Rule]; set {
			f.Severity = severity
		}
		return f.Severity == config.Off || c.IgnoresPath(w, f.Span.File)
	})
	rule.Sort(r.Findings)
	return r
}
