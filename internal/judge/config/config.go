// Package config reads .github/matrixvet.yaml. A pull request can edit that file,
// so it holds no mirrors, hosts or credentials.
package config

import (
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/read/repo"
)

// Off is the severity of a rule that is switched off.
const Off rule.Severity = 0

// Thresholds maps each value of fail-on to the lowest severity that fails a run.
var Thresholds = map[string]rule.Severity{"error": rule.Error, "warning": rule.Warning, "never": rule.Error + 1}

// Config is one repository's settings. The zero Config changes nothing.
type Config struct {
	// Repo is the repository that it was loaded from.
	Repo *repo.Repo
	// FailOn is the lowest severity that fails a run, or 0 where the file does not say.
	FailOn rule.Severity

	rules         settings
	overrides     []override
	paths, images patterns
	noRemote      bool
}

type settings map[*rule.Rule]Setting

// Setting is a severity that the config gives a rule.
type Setting struct {
	Severity rule.Severity
	At       source.Span
}

// override holds settings for some paths.
type override struct {
	paths patterns
	rules settings
}

// Setting returns what the config says of a rule at any of the paths. The last override that fits wins.
func (c *Config) Setting(r *rule.Rule, paths ...string) (Setting, bool) {
	for _, o := range slices.Backward(c.overrides) {
		if setting, set := o.rules[r]; set && slices.ContainsFunc(paths, o.paths.holdPath) {
			return setting, true
		}
	}
	setting, set := c.rules[r]
	return setting, set
}

// IsOff reports whether a rule is switched off for a workflow.
func (c *Config) IsOff(r *rule.Rule, path string) bool {
	setting, set := c.Setting(r, path)
	return set && setting.Severity == Off
}

// FetchesRemote reports whether other repositories' actions and workflows may be fetched.
func (c *Config) FetchesRemote() bool { return !c.noRemote }

// IgnoresPath reports whether a path from the root, or a folder above it, is ignored.
func (c *Config) IgnoresPath(name string) bool { return c.paths.holdPath(name) }

// IgnoresImage reports whether an image is ignored, by its name or its whole reference.
func (c *Config) IgnoresImage(image *plan.Image) bool {
	return slices.ContainsFunc(c.images, func(p pattern) bool { return p.fitsImage(image) })
}

// Apply gives a finding the severity that the config sets, or silences it.
func (c *Config) Apply(f *rule.Finding) {
	setting, set := c.Setting(f.Rule, f.Workflow.Path, f.Span.File.Path)
	switch i := slices.IndexFunc(c.paths, func(p pattern) bool { return p.holdsPath(f.Span.File.Path) }); {
	case set && setting.Severity == Off:
		f.Silenced = &rule.Silence{By: rule.ByConfig, At: setting.At, Reason: "the config turns " + f.Rule.ID + " off"}
	case i >= 0:
		f.Silenced = &rule.Silence{By: rule.ByConfig, At: c.paths[i].at, Reason: "the config ignores " + c.paths[i].text}
	case set:
		f.Severity = setting.Severity
	}
}

type pattern struct {
	text string
	at   source.Span
}

type patterns []pattern

func (p pattern) fits(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return doublestar.MatchUnvalidated(p.text, name) })
}

func (p pattern) holdsPath(name string) bool {
	for i := range name {
		if name[i] == '/' && p.fits(name[:i], name[:i+1]) {
			return true
		}
	}
	return p.fits(name)
}

func (all patterns) holdPath(name string) bool {
	return slices.ContainsFunc(all, func(p pattern) bool { return p.holdsPath(name) })
}

func (p pattern) fitsImage(image *plan.Image) bool {
	ref := image.Reference
	short, long := ref.Name(), ref.Host+"/"+ref.Name()
	return p.fits(image.Ref.String()) ||
		image.Invalid == nil && p.fits(ref.String(), short, short+":"+ref.Tag, long, long+":"+ref.Tag)
}
