// Package check is the pipeline: plan, ask, judge, silence.
package check

import (
	"cmp"
	"context"
	"io/fs"
	"time"

	"github.com/matrixvet/matrixvet/internal/ask/github"
	"github.com/matrixvet/matrixvet/internal/ask/remote"
	"github.com/matrixvet/matrixvet/internal/ask/verify"
	"github.com/matrixvet/matrixvet/internal/ask/web"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/judge/config"
	"github.com/matrixvet/matrixvet/internal/judge/result"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/plan"
)

// Checker checks repositories.
type Checker struct {
	// Verifier and Web are nil when offline.
	Verifier *verify.Verifier
	Web      *web.Client
	// Branch is the one whose required checks are asked for, if it names a repository.
	Branch github.Branch
	// OtherServer means that the workflows do not run on github.com, so it is not asked for what they use.
	OtherServer bool
	// Today says how old the table of runners is.
	Today time.Time
	// ConfigFile, if set, takes the place of each repository's own.
	ConfigFile *source.File
	// ignored counts the workflows that the configs leave out.
	ignored int
	// configs is keyed by a repository's Dir, so every revision of it has one config.
	configs map[string]*config.Config
	// remote holds the files of other repositories, and fetching the time that is left for them.
	remote   remote.Files
	fetching *web.Clock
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

// Check asks the outside about some workflows, and judges them. It offers only safe fixes.
func (c *Checker) Check(ctx context.Context, workflows []*plan.Workflow) *result.Result {
	r := c.Survey(ctx, workflows)
	c.Vet(r)
	return r
}

// Survey is Check for a caller that has no use for fixes, which it does not try.
func (c *Checker) Survey(ctx context.Context, workflows []*plan.Workflow) *result.Result {
	return c.Judge(workflows, c.ask(ctx, workflows))
}

// FailOn returns the lowest severity that the configs let fail a run. Of several, the strictest counts.
func (c *Checker) FailOn() (lowest rule.Severity) {
	for _, own := range c.configs {
		level := cmp.Or(own.FailOn, rule.Error)
		lowest = min(cmp.Or(lowest, level), level)
	}
	return cmp.Or(lowest, rule.Error)
}

// Reads reports whether planning has read a file.
func (c *Checker) Reads(info fs.FileInfo) bool {
	for _, own := range c.configs {
		if own.Repo.HasRead(info) {
			return true
		}
	}
	return false
}
