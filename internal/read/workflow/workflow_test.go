package workflow

import (
	"slices"
	"testing"

	"github.com/matrixvet/matrixvet/internal/base/source"
)

func read(t *testing.T, text string) *Workflow {
	t.Helper()
	doc, err := source.Parse(source.NewFile("ci.yml", "ci.yml", text))
	if err != nil {
		t.Fatal(err.Message)
	}
	return New(doc)
}

func expect(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func TestTheJobsParts(t *testing.T) {
	w := read(t, `
on: {workflow_call: {inputs: {go: {type: string}}}}
defaults: {run: {shell: bash, working-directory: src}}
jobs:
  build:
    needs: lint
    defaults: {run: {shell: sh}}
    strategy: {matrix: {go: [1]}}
    container: golang:1
    services: {db: {image: postgres:17}}
    steps:
      - uses: Actions/Checkout@V5
      - not a step
      - parallel: [{run: one}, {run: two}]
  call:
    needs: [lint, build]
    strategy: ${{ fromJSON(vars.PLAN) }}
    uses: ./.github/./workflows/other.yml
  remote:
    uses: acme/ci/.github/workflows/other.yml@v1
`)
	build, call, remote := w.Jobs[0], w.Jobs[1], w.Jobs[2]
	expect(t, "needs", slices.Concat(build.Needs, call.Needs, remote.Needs), "lint", "lint", "build")
	expect(t, "matrix keys", []string{build.Matrix.Key.String(), call.Matrix.Key.String(), remote.Matrix.Key.String()}, "matrix", "strategy", "")
	expect(t, "calls", []string{build.Calls(), call.Calls(), remote.Calls()}, "", ".github/workflows/other.yml", "")
	expect(t, "defaults", []string{build.RunDefault("shell").String(), build.RunDefault("working-directory").String()}, "sh", "src")
	expect(t, "inputs", []string{w.Inputs("workflow_call").Get("go").Get("type").String(), w.Inputs("push").String()}, "string", "")
	var steps, images []string
	for _, step := range build.Steps {
		name, ref := step.Action()
		steps = append(steps, name+ref+step.Run.String())
	}
	expect(t, "steps", steps, "actions/checkoutV5", "one", "two")
	for _, c := range build.Containers() {
		images = append(images, c.Key.Text+"="+c.Image().String())
	}
	expect(t, "containers", images, "container=golang:1", "db=postgres:17")
}

func TestWhatHasTheWrongShapeIsLeftOut(t *testing.T) {
	for _, text := range []string{"", "# nothing", "a sentence", "jobs:", "jobs: [a, b]"} {
		if jobs := read(t, text).Jobs; jobs != nil {
			t.Errorf("%q has %d jobs", text, len(jobs))
		}
	}
	job := read(t, "jobs: {a: {steps: none, services: [db], strategy: [x]}}").Jobs[0]
	if len(job.Steps) > 0 || job.Containers() != nil || job.Matrix.Key != nil {
		t.Errorf("got %+v", job)
	}
}

func TestDirectives(t *testing.T) {
	w := read(t, `
# matrixvet: image before:1
jobs:
  a:
    # We run matrixvet: it checks this.
    # matrixvet: image first:1 # why
    runs-on: x # v2 #matrixvet:ignore   runner-label
    name: '# matrixvet: ignore text'
  b:
    runs-on: x # matrixvet: image last:1
`)
	var directives []string
	for _, d := range w.Directives {
		directives = append(directives, d.Verb.Text()+"|"+d.Argument.Text())
	}
	expect(t, "directives", directives, "image|before:1", "image|first:1 # why", "ignore|runner-label", "image|last:1")
	for i, want := range []string{"first:1", "last:1"} {
		var images []string
		for _, at := range w.Jobs[i].ImageComments() {
			images = append(images, at.Text())
		}
		expect(t, w.Jobs[i].ID, images, want)
	}
}
