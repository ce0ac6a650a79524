// Package rule judges a finished plan. Each rule is one file and one entry in All,
// from which help, docs and output take their text.
package rule

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/verify"
)

// Rule is one kind of finding.
type Rule struct {
	ID       string
	Severity Severity
	// Summary is one line; Doc, a few paragraphs of Markdown.
	Summary, Doc string
	// Wrong and Right are examples, each the content of a workflow's `jobs`.
	Wrong, Right string
	// Online means that it needs a registry's answer to find everything.
	Online bool
	// Cause means that other findings about the same text are its consequences.
	Cause bool

	run func(*pass)
}

// All lists the rules in the order of the docs.
var All = []*Rule{
	syntax, limitRule, mergedEntry, matrixInvalid, tooManyJobs,
	imageMissing, imageInvalid, imageUnverified, imageUntraced,
	versionIgnored, digestMismatch, imagePlatform, kindVersion,
	strayPunctuation, lossyNumber, duplicateValue, undefinedKey, unsetKey, unusedAxis,
	deadExclude, strayInclude, overwrittenInclude, deadCondition,
	runnerLabel, containerOS, artifactName, sharedConcurrency,
	BadComment, UnusedIgnore,
}

// ByID returns a rule, or nil.
func ByID(id string) *Rule {
	if i := slices.IndexFunc(All, func(r *Rule) bool { return r.ID == id }); i >= 0 {
		return All[i]
	}
	return nil
}

// IDs lists the rules' ids.
func IDs() []string {
	ids := make([]string, len(All))
	for i, r := range All {
		ids[i] = r.ID
	}
	return ids
}

// pass is the run of the rules over one workflow.
type pass struct {
	*plan.Workflow
	verdicts verify.Verdicts
	// rule is the one that is running.
	rule, limitRule *Rule
	findings        []*Finding
	index           map[identity]*Finding
}

// matrices returns the jobs whose matrix was expanded.
func (p *pass) matrices() []*plan.Job {
	return slices.DeleteFunc(slices.Clone(p.Jobs), func(j *plan.Job) bool { return j.Matrix == nil || len(j.Legs) == 0 })
}
