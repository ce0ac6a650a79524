package plan_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/drive/check"
	"github.com/matrixvet/matrixvet/internal/drive/check/checktest"
	"github.com/matrixvet/matrixvet/internal/plan"
)

func planOf(t *testing.T, text string) *plan.Workflow {
	t.Helper()
	return checktest.Plan(t, new(check.Checker), text)[0]
}

func TestAMatrixComesFromTheJobBeforeIt(t *testing.T) {
	w := planOf(t, `jobs:
  test:
    needs: list
    strategy: {matrix: {v: "${{ fromJSON(needs.list.outputs.all) }}"}}
    uses: ./.github/workflows/x.yml
    with: {v: "${{ matrix.v }}"}
  list:
    outputs: {all: "${{ steps.s.outputs.all }}"}
    steps: [{id: s, run: 'echo "all=$(jq -c . v.json)" >>$GITHUB_OUTPUT'}]
-- v.json --
["a",
 "b"]
-- .github/workflows/x.yml --
on: {workflow_call: {inputs: {v: {type: string}}}}
jobs: {inner: {container: "postgres:${{ inputs.v }}"}}
`)
	var got []string
	for image := range w.Images() {
		at := image.Ref.SpanAt(image.Ref.Len()-1, image.Ref.Len())
		got = append(got, fmt.Sprintf("%s %s %s:%d", image.Leg.Root().Name, image.Ref, at.File.Path, at.Line()))
	}
	if want := []string{"test (a) postgres:a v.json:1", "test (b) postgres:b v.json:2"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestGapsAreThoseThatAMatrixLeadsTo(t *testing.T) {
	w := planOf(t, `jobs:
  plain:
    steps: [{shell: python, run: x}, {run: "if then ("}]
  varied:
    strategy: {matrix: {v: [1, 2]}}
    steps:
      - uses: acme/same@v1
      - {uses: acme/input@v1, with: {a: "${{ matrix.v }}"}}
      - {uses: acme/env@v1, env: {A: "${{ matrix.v }}"}}
      - {shell: python, run: x}
`)
	var got []string
	for _, gap := range w.Gaps() {
		got = append(got, fmt.Sprint(gap.At.Line(), gap.Keys, len(gap.Legs)))
	}
	if want := []string{"3 [] 1", "8 [v] 2", "9 [v] 2", "10 [] 2"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	const host = "https://raw.githubusercontent.com/"
	if want := []string{host + "acme/input/v1/action.yml", host + "acme/env/v1/action.yml"}; !slices.Equal(w.Needs(), want) {
		t.Errorf("it needs %q", w.Needs())
	}
}

func TestAHeavyJobLeavesWorkForTheNext(t *testing.T) {
	w := planOf(t, `jobs:
  heavy:
    strategy: {matrix: {v: [1, 2, 3]}}
    steps: [{run: "for a in {1..99}; do for b in {1..99}; do for c in {1..99}; do for d in {1..99}; do :; done; done; done; done"}]
  light:
    steps: [{run: "docker pull kindest/node:v1.33.7"}]
`)
	if len(w.Limits) != 1 || w.Limits[0].Limit != limit.JobWork || len(w.Jobs[1].Legs[0].Images) != 1 {
		t.Errorf("limits %v, images %v", w.Limits, w.Jobs[1].Legs[0].Images)
	}
}

func TestASkipPassesAlongTheChainOfNeeds(t *testing.T) {
	w := planOf(t, `jobs:
  off: {if: false}
  next: {needs: off}
  report: {needs: off, if: always()}
  behind: {needs: report}
  asks: {needs: report, if: success()}
  last: {needs: behind, if: '!cancelled()'}
`)
	var skipped []string
	for leg := range w.Legs() {
		if leg.Skipped {
			skipped = append(skipped, leg.Name)
		}
	}
	if want := []string{"off", "next", "behind", "asks"}; !slices.Equal(skipped, want) {
		t.Errorf("%q are skipped", skipped)
	}
}

func TestAPathInTheOwnRepositoryNeedsNoCheckout(t *testing.T) {
	w := planOf(t, `jobs:
  call: {uses: $/.github/workflows/x.yml}
-- .github/workflows/x.yml --
on: workflow_call
jobs:
  inner:
    steps:
      - {uses: actions/checkout@v5, with: {repository: acme/other}}
      - uses: $/tools/outer
-- tools/outer/action.yml --
runs: {using: composite, steps: [{uses: $/tools/inner}]}
-- tools/inner/action.yaml --
runs: {using: composite, steps: [{shell: bash, run: 'bash $GITHUB_ACTION_PATH/pull.sh'}]}
-- tools/inner/pull.sh --
docker pull kindest/node:v1.33.7
`)
	if images := slices.Collect(w.Images()); len(images) != 1 || len(w.Gaps()) > 0 {
		t.Errorf("the images are %v, and the gaps %v", images, w.Gaps())
	}
}

func TestTooManyCallsRefuseTheJobThatMakesThem(t *testing.T) {
	text := "jobs:\n  first: {}\n  wide: {uses: ./.github/workflows/r0.yml}\n"
	for depth := range 4 {
		text += fmt.Sprintf(`-- .github/workflows/r%d.yml --
jobs: {next: {strategy: {matrix: {n: [1, 2, 3, 4, 5, 6, 7]}}, uses: ./.github/workflows/r%d.yml}}
`, depth, depth+1)
	}
	w := planOf(t, text+"-- .github/workflows/r4.yml --\njobs: {last: {}}\n")
	if len(w.Limits) != 1 || w.Limits[0].Limit != limit.Calls || w.Limits[0].At.Text() != "wide" {
		t.Fatalf("the limits are %v", w.Limits)
	}
	if legs := slices.Collect(w.Legs()); len(legs) != 1 || legs[0].Name != "first" {
		t.Errorf("%d legs are kept", len(legs))
	}
}
