package rule_test

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/matrixvet/matrixvet/internal/ask"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/plan/requirement"
	"github.com/matrixvet/matrixvet/internal/read/repo"
)

// judgeArchive returns one rule's findings for a workflow, which other files may follow in txtar form.
func judgeArchive(t *testing.T, id, text string, answers ask.Answers) []*rule.Finding {
	t.Helper()
	const name = repo.WorkflowDir + "/ci.yml"
	archive := txtar.Parse([]byte(text))
	files := fstest.MapFS{name: {Data: archive.Comment}}
	for _, file := range archive.Files {
		files[file.Name] = &fstest.MapFile{Data: file.Data}
	}
	r := repo.New(files, ".")
	r.Workflows = []string{name}
	workflows, err := plan.Build([]*repo.Repo{r})
	if err != nil || workflows[0].Err != nil {
		t.Fatal(err, workflows[0].Err)
	}
	facts := rule.Facts{Workflows: workflows, Answers: answers}
	facts.Required = requirement.Of(workflows, answers.Required.Branch, answers.Required.Checks)
	return slices.DeleteFunc(rule.Run(facts, func(*rule.Finding) bool { return false }), func(f *rule.Finding) bool { return f.Rule.ID != id })
}

// tryRule is tryEdits for one rule and a whole repository. Each finding is the text that it points at.
func tryRule(t *testing.T, id, archive string, edits []matrixEdit) {
	for _, e := range edits {
		t.Run(e.name, func(t *testing.T) {
			got := strings.Join(sketch(judgeArchive(t, id, edited(t, archive, e.changes), ask.Answers{})), "\n")
			if got = strings.NewReplacer("warning "+id+" ", "", "error "+id+" ", "").Replace(got); got != e.want {
				t.Errorf("got\n%s\nwant\n%s", got, e.want)
			}
		})
	}
}

// withEnd removes the mark END from the archive of each edit that puts nothing there.
func withEnd(edits []matrixEdit) []matrixEdit {
	for i, e := range edits {
		if !slices.Contains(e.changes, "END") {
			edits[i].changes = append(slices.Clone(e.changes), "END", "")
		}
	}
	return edits
}
