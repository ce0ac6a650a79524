package compare_test

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/matrixvet/matrixvet/internal/judge/compare"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/read/repo"
)

func TestCheckNamesThatChange(t *testing.T) {
	revision := func(on, versions, other string) []*plan.Workflow {
		const name = repo.WorkflowDir + "/ci.yml"
		r := repo.New(fstest.MapFS{name: {Data: fmt.Appendf(nil, "on: %s\njobs: {test: {strategy: {matrix: {go: %s}}}, %s: {}}", on, versions, other)}}, ".")
		r.Workflows = []string{name}
		workflows, err := plan.Build([]*repo.Repo{r})
		if err != nil {
			t.Fatal(err)
		}
		return workflows
	}
	for _, c := range []struct {
		on, versions, other, want string
		only                      []string
	}{
		{"pull_request", "[2, 1]", "lint", "[] []", nil},
		{"pull_request", "[2, 3]", "vet", "[test (3) vet] [test (1) lint]", nil},
		{"pull_request", "[2, 3]", "vet", "[test (3)] [test (1)]", []string{"test"}},
		{"pull_request", `"${{ fromJSON(vars.GO) }}"`, "lint", "[] []", nil},
		{"schedule", "[1, 2]", "lint", "[] [test (1) test (2) lint]", nil},
	} {
		got := compare.Workflows(revision(c.on, c.versions, c.other), revision("pull_request", "[1, 2]", "lint"), c.only...)
		if text := fmt.Sprint(got.AddedChecks, got.RemovedChecks); text != c.want {
			t.Errorf("%+v gives %s", c, text)
		}
	}
}
