package rule_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/read/repo"
)

// planJobs plans a workflow file that has the given jobs.
func planJobs(t *testing.T, file, jobs string) []*plan.Workflow {
	t.Helper()
	name := repo.WorkflowDir + "/" + file
	r := repo.New(fstest.MapFS{name: {Data: []byte("on: push\njobs:" + strings.ReplaceAll(jobs, "\n", "\n  "))}}, ".")
	r.Workflows = []string{name}
	workflows, err := plan.Build([]*repo.Repo{r})
	if err != nil {
		t.Fatal(err)
	}
	return workflows
}

// sketch gives each finding as "LEVEL RULE TEXT", with " -> SUGGESTION" if it has one.
func sketch(findings []*rule.Finding) (lines []string) {
	for _, f := range findings {
		line := fmt.Sprintf("%s %s %s", f.Severity, f.Rule.ID, f.Span.Text())
		if f.Suggestion != "" {
			line += " -> " + f.Suggestion
		}
		if f.Severity != rule.Notice {
			lines = append(lines, line)
		}
	}
	return lines
}

func judgeJobs(t *testing.T, jobs string) []*rule.Finding {
	t.Helper()
	return rule.Run(rule.Facts{Workflows: planJobs(t, "ci.yml", jobs)}, func(*rule.Finding) bool { return false })
}

// edited applies changes, each an old text and then a new one.
func edited(t *testing.T, text string, changes []string) string {
	t.Helper()
	for change := range slices.Chunk(changes, 2) {
		if !strings.Contains(text, change[0]) {
			t.Fatalf("the workflow has no %q", change[0])
		}
		text = strings.Replace(text, change[0], change[1], 1)
	}
	return text
}

// matrixEdit is a change to a correct workflow, with the findings that it gives, one a line.
type matrixEdit struct {
	name    string
	changes []string
	want    string
}

func tryEdits(t *testing.T, jobs string, edits []matrixEdit) {
	for _, e := range append(edits, matrixEdit{name: "unchanged"}) {
		t.Run(e.name, func(t *testing.T) {
			if got := strings.Join(sketch(judgeJobs(t, edited(t, jobs, e.changes))), "\n"); got != e.want {
				t.Errorf("got\n%s\nwant\n%s", got, e.want)
			}
		})
	}
}
