package plan

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/read/repo"
)

// Siblings plans the workflows that a repository has besides those that are to be checked.
func Siblings(r *repo.Repo) ([]*Workflow, error) {
	rest := r.With(nil)
	isChecked := func(name string) bool { return slices.Contains(r.Workflows, name) }
	rest.Workflows = slices.DeleteFunc(r.WorkflowsIn(repo.WorkflowDir), isChecked)
	return Build([]*repo.Repo{rest})
}
