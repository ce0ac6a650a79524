package rule

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/read/repo"
)

func TestAFindingGivesWayToTheOneThatExplainsIt(t *testing.T) {
	job, other := &plan.Job{}, &plan.Job{}
	cause := &Finding{Rule: syntax, Severity: Warning, explains: keyUnset.of(job, "Go")}
	consequence := &Finding{Rule: limitRule, Severity: Error, restsOn: keyUnset.of(job, "go")}
	unrelated := []*Finding{
		{Rule: limitRule, restsOn: keyUnset.of(other, "go")},
		{Rule: limitRule, restsOn: keyUnset.of(job, "golang")},
		{Rule: limitRule, restsOn: keyIneffective.of(job, "go")},
	}
	got := withoutConsequences(append([]*Finding{consequence, cause}, unrelated...), nil)
	if !slices.Equal(got, append([]*Finding{cause}, unrelated...)) || cause.Severity != Error {
		t.Errorf("%d findings are left, and the cause is a %s", len(got), cause.Severity)
	}
}

func TestAPanicInARuleSparesTheOtherWorkflows(t *testing.T) {
	broken := &fstest.MapFile{Data: []byte("jobs: [")}
	r := repo.New(fstest.MapFS{"bad.yml": broken, "good.yml": broken}, ".")
	r.Workflows = []string{"bad.yml", "good.yml"}
	workflows, err := plan.Build([]*repo.Repo{r})
	if err != nil {
		t.Fatal(err)
	}
	rules := All
	t.Cleanup(func() { All = rules })
	All = []*Rule{syntax, {run: func(p *pass) {
		if p.File.Path == "bad.yml" {
			panic("a bug")
		}
	}}}
	found := Run(Facts{Workflows: workflows}, func(*Finding) bool { return false })
	if len(found) != 1 || found[0].Workflow.Path != "good.yml" || workflows[1].Crash != nil {
		t.Errorf("there are %d findings, and the other workflow has the crash %v", len(found), workflows[1].Crash)
	}
	if crash := workflows[0].Crash; crash == nil || !strings.HasPrefix(crash.Error(), "a bug") {
		t.Errorf("the crash is %v", crash)
	}
}
