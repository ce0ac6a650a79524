package check

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/judge/config"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/read/repo"
)

// Plan plans the repositories' workflows, less what their configs ignore. It
// uses the files of other repositories that Follow has fetched, and fetches none.
func (c *Checker) Plan(repos []*repo.Repo) ([]*plan.Workflow, error) {
	if c.configs == nil {
		c.configs = map[string]*config.Config{}
	}
	for _, r := range repos {
		if c.configs[r.Dir] == nil {
			loaded, err := config.Load(r)
			if err != nil {
				return nil, err
			}
			c.configs[r.Dir] = loaded
		}
		r.Workflows = slices.DeleteFunc(slices.Clone(r.Workflows), c.configs[r.Dir].IgnoresPath)
	}
	workflows, err := plan.Build(repos)
	for _, w := range workflows {
		c.ignoring(w)
	}
	return c.follow(workflows, func([]string) {}), err
}

func (c *Checker) ignoring(w *plan.Workflow) *plan.Workflow {
	for image := range w.Images() {
		image.Ignored = c.configOf(w).IgnoresImage(image)
	}
	return w
}
