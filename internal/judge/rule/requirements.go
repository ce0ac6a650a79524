package rule

import (
	"regexp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/plan/checks"
	"github.com/matrixvet/matrixvet/internal/read/protection"
)

// requirements are a repository's required checks, beside the checks that its jobs report.
type requirements struct {
	// first is the workflow whose pass speaks for the whole repository.
	first      *plan.Workflow
	checks     []protection.Check
	unreadable []protection.Unreadable
	tooMany    bool
	// asked means that GitHub's API was asked about this repository.
	asked bool
	// workflows are all that the repository has, even those that are not being checked.
	workflows []*plan.Workflow
	// complete means that every one of them could be read.
	complete bool
	// reported holds the names of the workflows that run for pull requests; elsewhere, the rest.
	reported, elsewhere *checks.Index
	// missed holds what no job reports, by the workflow to tell of it.
	missed map[*plan.Workflow][]missedCheck
	// jobs are those that report a required check.
	jobs map[*plan.Job]bool
	// touched are the jobs with a leg or a called job that may report one. Whoever requires
	// some of a matrix's checks means the rest to be optional.
	touched map[*plan.Job]bool
}

// requirements works them out once for each repository.
func (p *pass) requirements() *requirements {
	if p.Repo == nil {
		return &requirements{}
	}
	return p.required.Get(p.Repo, func() *requirements {
		own := slices.DeleteFunc(slices.Clone(p.all), func(w *plan.Workflow) bool { return w.Repo != p.Repo })
		// --repository names one repository, which is taken to be the first.
		r := &requirements{first: own[0], asked: own[0] == p.all[0]}
		branch := p.answers.Required.Branch
		if r.checks, r.unreadable = protection.Read(p.Repo, branch); r.asked {
			r.checks = append(r.checks, p.answers.Required.Checks...)
		}
		r.keepDistinct()
		if len(r.checks) > 0 {
			r.workflows, r.complete = withSiblings(own)
			r.index(branch.Name)
			r.match(own)
		}
		return r
	})
}

// keepDistinct drops other apps' checks, and what the API repeats of a file or of itself.
func (r *requirements) keepDistinct() {
	seen := map[string]bool{}
	r.checks = slices.DeleteFunc(r.checks, func(c protection.Check) bool {
		repeated := seen[c.Name] && c.Node == nil
		seen[c.Name] = seen[c.Name] || c.MayBeAJob()
		return repeated || !c.MayBeAJob()
	})
	if r.tooMany = len(r.checks) > limit.RequiredChecks.Max; r.tooMany {
		r.checks = r.checks[:limit.RequiredChecks.Max]
	}
}

// withSiblings adds the workflows that are not being checked, since any of them may report a name.
func withSiblings(own []*plan.Workflow) (all []*plan.Workflow, complete bool) {
	siblings, err := plan.Siblings(own[0].Repo)
	all = append(slices.Clone(own), siblings...)
	return all, err == nil && !slices.ContainsFunc(all, func(w *plan.Workflow) bool { return w.Def == nil })
}

func (r *requirements) index(branch string) {
	var reported, elsewhere []*checks.Name
	for _, w := range r.workflows {
		switch {
		case checks.OnPullRequests(w, branch):
			reported = append(reported, checks.Names(w)...)
		case w.Def != nil && !slices.Contains(checks.Triggers(w.Def), "workflow_call"):
			elsewhere = append(elsewhere, checks.Names(w)...)
		}
	}
	r.reported, r.elsewhere = checks.NewIndex(reported), checks.NewIndex(elsewhere)
}

func (r *requirements) match(own []*plan.Workflow) {
	r.missed, r.jobs, r.touched = map[*plan.Workflow][]missedCheck{}, map[*plan.Job]bool{}, map[*plan.Job]bool{}
	posts := map[*plan.Workflow]bool{}
	for _, w := range r.workflows {
		posts[w] = postsACheck.MatchString(w.File.Text)
	}
	for _, check := range r.checks {
		matching := r.reported.Matching(check.Name)
		for _, name := range matching {
			r.jobs[name.Job], r.touched[name.Root()] = r.jobs[name.Job] || name.Known(), true
		}
		if miss, ok := r.miss(check, matching); ok && r.complete && !r.postedByAStep(check.Name, posts) {
			if i := slices.IndexFunc(miss.akin, func(n *checks.Name) bool { return slices.Contains(own, n.Workflow) }); i >= 0 {
				miss.name = miss.akin[i]
				r.missed[miss.name.Workflow] = append(r.missed[miss.name.Workflow], miss)
			}
		}
	}
}

var (
	// namesACheck matches the inputs under which actions take the name of a check that they create.
	namesACheck = regexp.MustCompile(`(?i)^(name|title|(status[-_]?)?context|(check|status|tool|report)[-_]?(run[-_]?)?name)$`)
	postsACheck = regexp.MustCompile(`createCommitStatus|checks\.create|/statuses/|/check-runs`)
)

// postedByAStep reports whether a step may create a check of this name, apart from its job's own.
func (r *requirements) postedByAStep(name string, posts map[*plan.Workflow]bool) bool {
	for _, w := range r.workflows {
		// Code scanning reports this name for the uploads of github/codeql-action.
		if name == "CodeQL" || posts[w] && strings.Contains(w.File.Text, name) {
			return true
		}
		for _, job := range w.Jobs {
			for _, step := range job.Steps {
				action, _ := step.Action()
				if !strings.Contains(action, "artifact") && slices.ContainsFunc(step.With.Entries(), func(input source.Pair) bool {
					return input.Value.String() == name && namesACheck.MatchString(input.Key.Text)
				}) {
					return true
				}
			}
		}
	}
	return false
}
