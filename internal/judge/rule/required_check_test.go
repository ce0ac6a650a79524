package rule_test

import (
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/ask"
	"github.com/matrixvet/matrixvet/internal/ask/github"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/read/protection"
)

const guardedWorkflow = `on: pull_request
jobs:
  changes:
    steps: [{uses: dorny/paths-filter@v3}]
  test:
    needs: changes
    strategy:
      matrix:
        node: [22, 24]
    steps: [{run: npm test}]
`

func TestRequiredCheck(t *testing.T) {
	const needs, other = "needs: changes", "-- .github/workflows/other.yml --\n"
	with := func(line string) []string { return []string{needs, needs + "\n    " + line} }
	dropped := []string{"[22, 24]", "[24, 26]"}
	tryRule(t, "required-check", guardedWorkflow+`-- .asf.yaml --
github:
  protected_branches:
    old: {required_status_checks: {contexts: [test (18)]}}
    main:
      required_status_checks:
        contexts:
          - test (22)
          - test (24)
          - license/cla
`, []matrixEdit{
		{"unchanged", nil, ""},
		{"a version is replaced", dropped, "test (22) -> test (26)"},
		{"a version is dropped", []string{"[22, 24]", "[24]"}, "test (22)"},
		{"an axis is added", []string{"[22, 24]", "[22, 24]\n        os: [linux]"}, "test (22) -> test (22, linux)\ntest (24) -> test (24, linux)"},
		{"an include extends a job", []string{"[22, 24]", "[22, 24]\n        include: [{node: 22, lint: true}]"}, ""},
		{"the job gets a name", with("name: 'Node: ${{ matrix.node }}'"), `test (22) -> "Node: 22"` + "\n" + `test (24) -> "Node: 24"`},
		{"the matrix is computed", []string{"[22, 24]", "${{ fromJSON(vars.NODES) }}"}, ""},
		{"skipped for pull requests", with("if: github.event_name == 'push'"), "test (22)\ntest (24)"},
		{"skipped in forks", with("if: github.repository == 'acme/app'"), ""},
		{"skipped by paths", with("if: needs.changes.outputs.code == 'true'"), "test (22)\ntest (24)"},
		{"paths matter only for pushes", with("if: needs.changes.outputs.code == 'true' || github.event_name == 'pull_request'"), ""},
		{"the bare name of a job that may be skipped", append(with("if: vars.RUN"), "license/cla", "test"), ""},
		{"the bare name of a job that runs", []string{"license/cla", "test"}, "test"},
		{"only after the merge", []string{"pull_request", "{push: {branches: [main]}}"}, "test (22)\ntest (24)"},
		{"on every push", []string{"pull_request", "push"}, ""},
		{"another workflow reports it", append(dropped, "-- .asf", other+"{on: pull_request, jobs: {a: {name: test (22)}}}\n-- .asf"), ""},
		{"another workflow is broken", append(dropped, "-- .asf", other+"jobs: [\n-- .asf"), ""},
		{"a step reports it", append(dropped, "{run: npm test}", "{uses: dorny/test-reporter@v2, with: {name: test (22)}}"), ""},
		{"another app must report it", []string{"contexts:\n", "checks: [{context: test (20), app_id: 7}]\n        contexts:\n"}, ""},
	})
}

func TestRequiredChecksFromGitHub(t *testing.T) {
	required := github.Required{
		Checks:  []protection.Check{{Name: "test (18)"}, {Name: "test (20)"}, {Name: "test (20)"}, {Name: "test (22)"}},
		Failure: &github.Failure{Why: "GitHub refused the request", Cure: "give a token"},
	}
	found := judgeArchive(t, "required-check", guardedWorkflow, ask.Answers{Required: required})
	if len(found) != 2 || found[0].Severity != rule.Notice || found[0].Advice != "give a token" {
		t.Fatalf("got %+v", found)
	}
	if f := found[1]; f.Span.Text() != "matrix" || !strings.HasSuffix(f.Message, `checks "test (18)" and "test (20)"`) || !strings.HasPrefix(f.Advice, `require "test (24)" instead`) {
		t.Errorf("got %s at %s", f.Text(), f.Span.Text())
	}
}
