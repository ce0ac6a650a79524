package checks_test

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/plan/checks"
	"github.com/matrixvet/matrixvet/internal/read/repo"
)

const called = `
on: {workflow_call: {inputs: {go: {type: string}}}}
jobs:
  unit: {strategy: {matrix: {db: [pg, my]}}}
  lint: {name: "Lint ${{ inputs.go }}"}`

func planned(t *testing.T, on, jobs string) *plan.Workflow {
	t.Helper()
	r := repo.New(fstest.MapFS{
		".github/workflows/ci.yml":     {Data: []byte("on: " + on + "\njobs: {" + jobs + "}")},
		".github/workflows/called.yml": {Data: []byte(called)},
	}, ".")
	r.Workflows = []string{".github/workflows/ci.yml"}
	workflows, err := plan.Build([]*repo.Repo{r})
	if err != nil || workflows[0].Err != nil {
		t.Fatal(err, workflows[0].Err)
	}
	return workflows[0]
}

func TestNames(t *testing.T) {
	const two, calls = "strategy: {matrix: {go: [1, 2]}}", "uses: ./.github/workflows/called.yml"
	long := strings.Repeat("x", 120)
	// A * is unknown, and a ? marks a name that only some runs report.
	for jobs, want := range map[string]string{
		`a: {}, b: {name: Build}`:                                                     "a; Build",
		`a: {name: Test, ` + two + `}`:                                                "Test (1); Test (2)",
		`a: {name: "Go ${{ matrix.go }}", ` + two + `}`:                               "Go 1; Go 2",
		`a: {name: "${{ matrix.title }}", ` + two + `}`:                               "a (1); a (2)",
		`a: {name: "On ${{ github.ref }}"}`:                                           "On *",
		`a: {strategy: {matrix: {go: [1], include: [{go: 1, x: y}, {x: z, go: 2}]}}}`: "a (1); a (2, z)",
		`a: {strategy: {matrix: {c: [{os: linux, tags: [p, ""]}], py: [3.10]}}}`:      "a (linux, p, 3.1)",
		`a: {strategy: {matrix: {v: [` + long + `]}}}`:                                "a (" + long[:94] + "...",
		`a: {strategy: {matrix: {v: ["${{ vars.V }}"], go: [1]}}}`:                    "a (*, 1)",
		`a: {strategy: {matrix: "${{ fromJSON(vars.M) }}"}}`:                          "?a*",
		`a: {` + calls + `, with: {go: "${{ matrix.go }}"}, ` + two + `}`:             "a (1) / unit (pg); a (1) / unit (my); a (1) / Lint 1; a (2) / unit (pg); a (2) / unit (my); a (2) / Lint 2",
		`a: {uses: acme/ci/.github/workflows/go.yml@v1}`:                              "a / *",
		`a: {if: false, ` + calls + `}`:                                               "a",
		`a: {if: "github.event_name == 'push'"}`:                                      "a",
		`a: {if: "github.event_name == 'push'"}, b: {needs: a, ` + two + `}`:          "a; b",
		`a: {if: false}, b: {needs: a, if: "!cancelled()", ` + two + `}`:              "a; b (1); b (2)",
		`a: {if: "!github.event.pull_request.draft", ` + two + `}`:                    "a (1); a (2)",
		`a: {if: vars.X, name: "Go ${{ matrix.go }}", ` + two + `}`:                   "?Go ${{ matrix.go }}; ?Go 1; ?Go 2",
		`a: {needs: b}, b: {needs: a}`:                                                "a; b",
	} {
		var got []string
		for _, name := range checks.Names(planned(t, "pull_request", jobs)) {
			if name.Reported != value.No {
				got = append(got, map[value.Truth]string{value.Maybe: "?"}[name.Reported]+strings.ReplaceAll(name.Text, value.Hole, "*"))
			}
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s\ngives %q, want %s", jobs, got, want)
		}
	}
}

func TestOnPullRequests(t *testing.T) {
	for on, want := range map[string]bool{
		"pull_request_target": true, "[schedule, merge_group]": true, "push": true, "{push: {branches: ['pr/**']}}": true, "{push: {tags: [v*], branches-ignore: [x]}}": true,
		"workflow_call": false, "{push: {tags: [v*]}}": false, "{push: {branches: [main, stable]}, workflow_dispatch: }": false,
	} {
		if got := checks.OnPullRequests(planned(t, on, "a: {}"), "stable"); got != want {
			t.Errorf("on: %s gives %v", on, got)
		}
	}
}

func TestIndex(t *testing.T) {
	index := checks.NewIndex(checks.Names(planned(t, "pull_request", `
  test: {strategy: {matrix: {go: [1, 2]}}},
  node: {name: "Node ${{ matrix.v }}", strategy: {matrix: {v: [22]}}},
  bare: {name: "${{ matrix.os }}", strategy: {matrix: {os: [ubuntu-24.04]}}},
  open: {strategy: {matrix: {v: ["${{ vars.V }}"], go: [1]}}},
  vague: {name: "Run ${{ 'all' }}", strategy: {matrix: {go: [1]}}},
  ci: {uses: ./.github/workflows/called.yml},
  far: {uses: acme/ci/.github/workflows/go.yml@v1}`)))
	for _, required := range []string{"test (1)", "TEST (1) ", "open (x, 1)", "open (1)", "open (xx...", "Run all", "Run all (1)", "far / any (1)"} {
		if !index.Has(required) || len(index.Matching(required)) != 1 {
			t.Errorf("%q is not matched once", required)
		}
	}
	for required, want := range map[string]string{
		"test": "test", "test (3, x)": "test", "Node lts": "node", "node (20)": "node", "ubuntu-22.04": "bare", "open (x, 2)": "open",
		"unit (pg)": "unit", "ci / unit (lite)": "unit", "ci": "unit lint", "far": "far", "old / test (1)": "test",
		"codecov/patch": "", "tests": "", "Node security scan": "", "buildkite / test": "", "test (1) on Jenkins": "",
	} {
		var jobs []string
		for _, name := range index.Akin(required) {
			jobs = append(jobs, name.Job.ID)
		}
		if got := strings.Join(slices.Compact(jobs), " "); got != want || index.Has(required) {
			t.Errorf("%q is akin to %q, want %q; matched: %v", required, got, want, index.Has(required))
		}
	}
}
