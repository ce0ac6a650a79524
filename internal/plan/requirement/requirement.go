// Package requirement sets the status checks that a branch requires beside those that its
// jobs report, and works out how each summary job ends when a matrix fails.
package requirement

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/plan/checks"
	"github.com/matrixvet/matrixvet/internal/read/protection"
	"github.com/matrixvet/matrixvet/internal/read/repo"
)

// Facts are what a branch's requirements come to for one workflow.
type Facts struct {
	// Checks are all that the workflow's repository requires, as far as is known.
	Checks []protection.Check
	// Unreadable and TooMany say what was left out of them. Only a repository's first workflow has these.
	Unreadable []protection.Unreadable
	TooMany    bool
	// Missed lists the required checks that were meant for this workflow's jobs, and are not reported.
	Missed []Missed
	Gates  []*Gate
	// Untried is the first matrix with which the gates were not tried, for lack of budget.
	Untried *plan.Job
}

// Of returns the facts of each workflow. fromAPI are the checks that GitHub named. They are
// those of the first workflow's repository, since --repository names only one.
func Of(workflows []*plan.Workflow, branch protection.Branch, fromAPI []protection.Check) map[*plan.Workflow]*Facts {
	facts := map[*plan.Workflow]*Facts{}
	byRepo := map[*repo.Repo][]*plan.Workflow{}
	for _, w := range workflows {
		facts[w] = &Facts{}
		if w.Repo != nil {
			byRepo[w.Repo] = append(byRepo[w.Repo], w)
		}
	}
	repositories := map[*repo.Repo]*repository{}
	for root, own := range byRepo {
		r := &repository{own: own, branch: branch, facts: facts}
		if own[0] == workflows[0] {
			r.fromAPI = fromAPI
		}
		repositories[root] = r
		own[0].Contain(r.match)
	}
	plan.InParallel(workflows, func(w *plan.Workflow) error {
		if r := repositories[w.Repo]; r != nil {
			w.Contain(func() { facts[w].Gates, facts[w].Untried = r.gatesOf(w) })
		}
		return w.Crash
	})
	return facts
}

// repository is one repository's required checks, beside the checks that its jobs report.
type repository struct {
	// own are the workflows that are being checked, and all adds the rest, since any may report a name.
	own, all []*plan.Workflow
	branch   protection.Branch
	fromAPI  []protection.Check
	checks   []protection.Check
	facts    map[*plan.Workflow]*Facts
	// reported holds the names of the workflows that run for pull requests; elsewhere, the rest.
	reported, elsewhere *checks.Index
	// required are the jobs that report a required check.
	required map[*plan.Job]bool
	// partlyRequired are the jobs with a leg or a called job that may report one. Whoever
	// requires some of a matrix's checks means the rest to be optional.
	partlyRequired map[*plan.Job]bool
}

// match finds the jobs that report each required check, and the checks that none reports.
func (r *repository) match() {
	r.read()
	if len(r.checks) == 0 {
		return
	}
	siblings, err := plan.Siblings(r.own[0].Repo)
	r.all = slices.Concat(r.own, siblings)
	allRead := err == nil && !slices.ContainsFunc(r.all, func(w *plan.Workflow) bool { return w.Def == nil })
	r.index()
	r.required, r.partlyRequired = map[*plan.Job]bool{}, map[*plan.Job]bool{}
	posted := postedBySteps(r.all)
	for _, check := range r.checks {
		matching := r.reported.Matching(check.Name)
		for _, name := range matching {
			r.required[name.Job] = r.required[name.Job] || name.Known()
			r.partlyRequired[name.Root()] = true
		}
		if missed, ok := r.missed(check, matching); ok && allRead && !posted(check.Name) {
			r.assign(missed)
		}
	}
}

// read gathers the checks, less those of other apps, and what the API repeats of a file or of itself.
func (r *repository) read() {
	first := r.facts[r.own[0]]
	fromFiles, unreadable := protection.Read(r.own[0].Repo, r.branch)
	seen := map[string]bool{}
	for _, check := range slices.Concat(fromFiles, r.fromAPI) {
		if check.MayBeAJob() && (check.Node != nil || !seen[check.Name]) {
			seen[check.Name], r.checks = true, append(r.checks, check)
		}
	}
	first.Unreadable, first.TooMany = unreadable, len(r.checks) > limit.RequiredChecks.Max
	r.checks = r.checks[:min(len(r.checks), limit.RequiredChecks.Max)]
	for _, w := range r.own {
		r.facts[w].Checks = r.checks
	}
}

func (r *repository) index() {
	var reported, elsewhere []*checks.Name
	for _, w := range r.all {
		switch {
		case checks.OnPullRequests(w, r.branch.Name):
			reported = append(reported, checks.Names(w)...)
		case w.Def != nil && !slices.Contains(w.Def.Triggers(), "workflow_call"):
			elsewhere = append(elsewhere, checks.Names(w)...)
		}
	}
	r.reported, r.elsewhere = checks.NewIndex(reported), checks.NewIndex(elsewhere)
}

// assign gives a missed check to the first checked workflow that it may have been meant for.
func (r *repository) assign(missed Missed) {
	for _, name := range missed.Akin {
		if own := r.facts[name.Workflow]; own != nil {
			missed.Meant = name
			own.Missed = append(own.Missed, missed)
			return
		}
	}
}
