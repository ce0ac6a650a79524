package report

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/ask/verify"
	"github.com/matrixvet/matrixvet/internal/drive/check"
	"github.com/matrixvet/matrixvet/internal/drive/check/checktest"
	"github.com/matrixvet/matrixvet/internal/judge/explain"
	"github.com/matrixvet/matrixvet/internal/judge/result"
)

const withGaps = `on: push
jobs:
  test:
    name: test (${{ matrix.setup.name }})
    runs-on: ${{ matrix.setup.os }}
    strategy:
      matrix:
        setup: [{name: old, os: ubuntu-24.04}, {name: 新しい, os: macos-15}]
    steps:
      - uses: acme/test@0123456789abcdef0123456789abcdef01234567
        with: {suite: "${{ matrix.setup.name }}"}
      - {shell: python, run: print(1)}
      - {shell: python, run: print(2)}
  lint:
    runs-on: ubuntu-24.04
    steps: [{run: bash lint.sh}]
-- lint.sh --
if then kind create cluster
`

func TestJobsNamesWhatWasNotFollowed(t *testing.T) {
	workflows := checktest.Plan(t, new(check.Checker), withGaps)
	const table = `.github/workflows/ci.yml: test (2 jobs)
  JOB            RUNNER        setup.name  setup.os
  test (old)     ubuntu-24.04  old         ubuntu-24.04
  test (新しい)  macos-15      新しい      macos-15

`
	var plain, explained strings.Builder
	if Jobs(&plain, workflows, false, JobChoice{}); plain.String() != table+"Total: 2 jobs in 1 matrix. 4 places not followed; --explain says where.\n" {
		t.Errorf("got\n%s", &plain)
	}
	if Jobs(&explained, workflows, true, JobChoice{IDs: []string{"TEST"}}); explained.String() != table+`Not followed, because it is in another repository, and was not fetched:
  the action acme/test@0123456, which gets matrix.setup.name
    .github/workflows/ci.yml:10

Not followed, because it is not written for sh or bash:
  a step for python
    .github/workflows/ci.yml:12, 13

Total: 2 jobs in 1 matrix. 3 places not followed.
` {
		t.Errorf("got\n%s", &explained)
	}
}

func TestTheJSONListsAGapOfAJobWithNoMatrix(t *testing.T) {
	var out strings.Builder
	JobsJSON(&out, checktest.Plan(t, new(check.Checker), withGaps), nil, false, JobChoice{IDs: []string{"lint"}})
	var doc struct{ NotFollowed []gap }
	want := []gap{{checktest.Workflow, 16, "the script lint.sh", "it could not be parsed", []string{"lint"}, []string{}}}
	if err := json.Unmarshal([]byte(out.String()), &doc); err != nil || !reflect.DeepEqual(doc.NotFollowed, want) {
		t.Errorf("got %v and\n%s", err, &out)
	}
}

func TestToolsAreListedWithAStatusOnlyInACheck(t *testing.T) {
	checker := new(check.Checker)
	workflows := checktest.Plan(t, checker, `on: push
jobs:
  test:
    runs-on: ubuntu-24.04
    strategy: {matrix: {go: ["1.22"]}}
    steps:
      - uses: actions/checkout@v5
      - {uses: actions/setup-go@v5, with: {go-version: "${{ matrix.go }}"}}
      - run: go test
-- go.mod --
module example.com/m
go 1.23.0
`)
	var text, jobs, checked strings.Builder
	Jobs(&text, workflows, false, JobChoice{})
	JobsJSON(&jobs, workflows, nil, false, JobChoice{})
	jsonReport(&checked, checker.Check(t.Context(), workflows), Options{})
	holdsInOrder(t, text.String(), "TOOLS\n", "go 1.22 (runs 1.23.0)\n")
	const tool = `"tools":[{"tool":"go","asked":"1.22","runs":"1.23.0","platform":"linux/amd64"`
	holdsInOrder(t, strings.Join(strings.Fields(jobs.String()), ""), tool+"}]")
	holdsInOrder(t, strings.Join(strings.Fields(checked.String()), ""), tool+`,"status":"skipped"}]`)
}

func TestTheLastLineNeverPassesWhatWasNotChecked(t *testing.T) {
	checker := new(check.Checker)
	r := checker.Check(t.Context(), checktest.Plan(t, checker, withGaps))
	r.Images = []result.Image{{Status: verify.Found}, {Status: verify.Missing}, {Status: verify.Skipped}, {Status: verify.Unverified}}
	r.Tools = []result.Tool{{Status: verify.Found}, {Status: verify.Found}, {Status: verify.Unverified}}
	const want = "No findings in 1 workflow. 2 jobs checked; 1 image and 2 tool versions verified; 1 image missing; 2 images and 1 tool version not verified; 4 places not followed."
	if got := LastLine(r); got != want {
		t.Errorf("got %s", got)
	}
}

func TestAJobIsExplainedUnderEachNameThatGitHubShows(t *testing.T) {
	workflows := checktest.Plan(t, new(check.Checker), `name: CI
on: push
jobs:
  test:
    runs-on: ${{ matrix.os }}
    strategy:
      matrix:
        os: [ubuntu-24.04, macos-15]
        node: [22, 24]
        include:
          - {os: macos-15, node: 24, lint: true}
    steps:
      - uses: actions/setup-node@v5
        with: {node-version: "${{ matrix.node }}"}
      - {name: Packages, if: runner.os == 'Linux', run: apt-get install x}
      - {if: matrix.lint, run: npx eslint}
      - {if: github.ref == 'refs/heads/main', run: npm publish}
`)
	const want = `test (macos-15, 24) (the job test, .github/workflows/ci.yml:4)
  Values:
    os    macos-15  from the axis, line 8
    node  24        from the axis, line 9
    lint  true      from an include entry, line 11
  Runner:
    macos-15
  Versions:
    node 24
  Steps that it skips:
    line 15  Packages  if: runner.os == 'Linux'
  Steps that it skips in some runs:
    line 17  npm publish  if: github.ref == 'refs/heads/main'
`
	for _, name := range []string{"test (macos-15, 24)", "CI / test (macos-15, 24)", "CI / test (macos-15, 24) (push)"} {
		var out strings.Builder
		Jobs(&out, workflows, false, JobChoice{Named: explain.Named(workflows, name)})
		if out.String() != want {
			t.Errorf("for %q, got\n%s", name, &out)
		}
	}
}
