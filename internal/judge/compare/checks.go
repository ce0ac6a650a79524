package compare

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/plan/checks"
	"github.com/matrixvet/matrixvet/internal/read/protection"
	"github.com/matrixvet/matrixvet/internal/read/repo"
)

// compareChecks lists the status checks that pull requests gain and lose.
func (c *Comparison) compareChecks(now, earlier []*plan.Workflow, repos []*repo.Repo, only []string) {
	newNames, oldNames := checksOf(now), checksOf(earlier)
	c.AddedChecks, c.RemovedChecks = lacking(newNames, oldNames, only), lacking(oldNames, newNames, only)
	for _, r := range repos {
		required, _ := protection.Read(r, protection.Branch{})
		c.Require(required)
	}
}

// Require notes which of the removed checks are among some that a branch requires.
func (c *Comparison) Require(required []protection.Check) {
	for _, check := range required {
		if slices.Contains(c.RemovedChecks, check.Name) && !slices.Contains(c.RequiredChecks, check.Name) {
			c.RequiredChecks = append(c.RequiredChecks, check.Name)
		}
	}
}

func checksOf(workflows []*plan.Workflow) (names []*checks.Name) {
	for _, w := range workflows {
		if checks.OnPullRequests(w, "") {
			names = append(names, checks.Names(w)...)
		}
	}
	// What a job reports only in the runs in which it is skipped is no name to require.
	return slices.DeleteFunc(names, func(n *checks.Name) bool { return n.Reported == value.No || n.Unexpanded && n.Reported != value.Yes })
}

// lacking returns the known names that none of the others is, or may be.
func lacking(names, others []*checks.Name, only []string) (texts []string) {
	index := checks.NewIndex(others)
	for _, name := range names {
		if name.Known() && (len(only) == 0 || slices.Contains(only, name.Root().ID)) && !index.Has(name.Text) {
			texts = append(texts, name.Text)
		}
	}
	return distinct(texts)
}
