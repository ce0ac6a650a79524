package check

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/judge/config"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/read/repo"
)

// Plan plans the repositories' workflows, less what their configs ignore. It
// uses the files of other repositories that Follow has fetched, and fetches none.
func (c *Checker) Plan(repos []*repo.Repo) ([]*plan.Workflow, error) {
	var broken []*plan.Workflow
	for _, r := range repos {
		if err := c.configure(r); err != nil {
			return nil, err
		}
		r.Workflows = slices.DeleteFunc(slices.Clone(r.Workflows), c.configs[r.Dir].IgnoresPath)
		broken = append(broken, takeBrokenLinks(r)...)
	}
	workflows, err := plan.Build(repos)
	for _, w := range workflows {
		c.ignoring(w)
	}
	return append(c.follow(workflows, func([]string) {}), broken...), err
}

// configure loads a repository's config, the first time that any revision of it is planned.
func (c *Checker) configure(r *repo.Repo) error {
	if c.configs[r.Dir] != nil {
		return nil
	}
	loaded, err := config.Load(r, c.ConfigFile)
	if err != nil {
		return err
	}
	if c.configs == nil {
		c.configs = map[string]*config.Config{}
	}
	c.configs[r.Dir] = loaded
	for _, name := range r.Workflows {
		if loaded.IgnoresPath(name) {
			c.ignored++
		}
	}
	return nil
}

// takeBrokenLinks takes from a repository's workflows the links that lead to no file in it.
// Each becomes a workflow that could not be parsed.
func takeBrokenLinks(r *repo.Repo) (broken []*plan.Workflow) {
	r.Workflows = slices.DeleteFunc(r.Workflows, func(name string) bool {
		_, err := r.File(name)
		if err == nil || !r.IsLink(name) {
			return false
		}
		file := source.NewFile(name, r.Name(name), "")
		fault := &source.Error{Span: source.Span{File: file}, Message: "this link leads to no file in the repository"}
		broken = append(broken, &plan.Workflow{Repo: r, File: file, Err: fault})
		return true
	})
	return broken
}

func (c *Checker) ignoring(w *plan.Workflow) *plan.Workflow {
	for image := range w.Images() {
		image.Ignored = c.configOf(w).IgnoresImage(image)
	}
	return w
}
