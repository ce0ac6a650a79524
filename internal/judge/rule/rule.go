// Package rule judges a finished plan. Each rule is one file and one entry in All,
// from which help, docs and output take their text.
package rule

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/ask"
	"github.com/matrixvet/matrixvet/internal/ask/verify"
	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/memo"
	"github.com/matrixvet/matrixvet/internal/judge/coverage"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/plan/requirement"
)

// Rule is one kind of finding.
type Rule struct {
	ID       string
	Severity Severity
	// Summary is one line; Doc, a few paragraphs of Markdown.
	Summary, Doc string
	// Wrong and Right are examples, each the content of a workflow's `jobs`. Other
	// files may follow, each after a line such as `-- go.mod --`; a name that starts
	// with https:// is a page that a host serves.
	Wrong, Right string
	// Online means that it needs a registry's answer to find everything.
	Online bool
	// Cause means that other findings about the same text are its consequences.
	Cause bool

	run func(*pass)
}

// All lists the rules in the order of the docs.
var All = slices.Concat(
	[]*Rule{syntax, limitRule, mergedEntry, matrixInvalid, tooManyJobs},
	[]*Rule{imageMissing, imageInvalid, imageUnverified, imageUntraced, digestMismatch, imagePlatform, kindVersion},
	versionRules, toolRules, matrixRules, beyondRules,
	[]*Rule{BadComment, UnusedIgnore},
)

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
	// Jobs hides the workflow's own list, and leaves out those that are tooCostly.
	Jobs, tooCostly []*plan.Job
	verdicts        verify.Verdicts
	answers         ask.Answers
	// all holds every workflow of the run. Other passes read them at the same time.
	all []*plan.Workflow
	// required is never nil.
	required *requirement.Facts
	floors   []coverage.UntestedFloor
	// surveys holds that of each matrix, for the rules that share it.
	surveys memo.Table[*plan.Job, *survey]
	// rule is the one that is running.
	rule, limitRule *Rule
	findings        []*Finding
	index           map[identity]*Finding
}

// admit sorts the jobs by whether the budget covers them. Rules compare each read
// of the matrix with each leg and each other read, and each entry with each value.
func (p *pass) admit() {
	budget := limit.NewBudget(limit.Evaluation)
	for _, job := range p.Workflow.Jobs {
		values, entries := 0, 0
		for _, leg := range job.Legs {
			values += leg.Size
		}
		if m := job.Matrix; m != nil {
			entries = len(m.Include) + len(m.Exclude)
		}
		reads := len(job.Reads())
		if cost := reads*(reads+values/4)/2 + entries*(values/4+entries)/2; cost <= budget.Left() {
			budget.Spend(cost)
			p.Jobs = append(p.Jobs, job)
		} else {
			p.tooCostly = append(p.tooCostly, job)
		}
	}
}

// matrices returns the jobs whose matrix was expanded.
func (p *pass) matrices() []*plan.Job {
	return slices.DeleteFunc(slices.Clone(p.Jobs), func(j *plan.Job) bool { return j.Matrix == nil || len(j.Legs) == 0 })
}
