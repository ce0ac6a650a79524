package config

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/plan"
)

// Unused reports the patterns that match nothing, given the repository's workflows.
func (c *Config) Unused(workflows []*plan.Workflow) (findings []*rule.Finding) {
	report := func(p pattern, what, advice string) {
		findings = append(findings, &rule.Finding{
			Rule: rule.UnusedIgnore, Severity: rule.Notice, Span: p.at, Workflow: p.at.File, Value: p.text,
			Message: fmt.Sprintf("the pattern %q matches no %s", p.text, what), Advice: advice,
		})
	}
	budget := limit.NewBudget(limit.PatternSearch)
	paths := slices.Clone(c.paths)
	for _, o := range c.overrides {
		paths = append(paths, o.paths...)
	}
	for _, p := range paths {
		if base, _ := doublestar.SplitPattern(p.text); !c.mayMatchBelow(base, p, budget) {
			report(p, "file in the repository",
				"remove it, or write the whole path from the repository's root, such as .github/workflows/ci.yml")
		}
	}
	// A workflow that is not being checked may pull the image.
	unparsed := func(w *plan.Workflow) bool { return w.Err != nil }
	if len(c.images) == 0 || !c.Repo.Whole || slices.ContainsFunc(workflows, unparsed) {
		return findings
	}
	var pulled []*plan.Image
	for _, w := range workflows {
		for leg := range w.Legs() {
			pulled = append(pulled, leg.Images...)
		}
	}
	for _, p := range c.images {
		mayFit := func(image *plan.Image) bool { return !budget.Spend(1) || image.Ignored && p.fitsImage(image) }
		if !slices.ContainsFunc(pulled, mayFit) {
			report(p, "image that was found in the jobs",
				"remove it, or compare it with the images that `matrixvet jobs` lists")
		}
	}
	return findings
}

// mayMatchBelow reports whether a pattern matches a path in a folder, or the search was cut short.
func (c *Config) mayMatchBelow(dir string, p pattern, budget *limit.Budget) bool {
	entries := c.Repo.List(dir)
	if len(entries) > 0 && p.holdsPath(dir+"/") {
		return true
	}
	deeper := strings.Contains(p.text, "**") || strings.Count(path.Join(dir, "entry"), "/") < strings.Count(p.text, "/")
	for _, e := range entries {
		name := path.Join(dir, e.Name())
		if !budget.Spend(1) || p.fits(name) || deeper && e.IsDir() && c.mayMatchBelow(name, p, budget) {
			return true
		}
	}
	return false
}
