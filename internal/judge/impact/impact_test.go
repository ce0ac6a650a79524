package impact_test

import (
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/drive/check"
	"github.com/matrixvet/matrixvet/internal/drive/check/checktest"
	"github.com/matrixvet/matrixvet/internal/judge/impact"
)

// effectOf edits the first of a matrix's values, in a job that has some steps. Other files may follow them.
func effectOf(t *testing.T, purpose impact.Purpose, old, next, steps string) string {
	return effectIn(t, purpose, old, next, `on: push
jobs:
  e2e:
    runs-on: ubuntu-24.04
    strategy: {matrix: {v: [`+old+`, v1.34.11]}}
    steps:
    - uses: actions/checkout@v5
    - `+strings.ReplaceAll(steps, "$$", "${{ matrix.v }}"), checktest.Workflow)
}

// effectIn edits the first place where one of a repository's files has some text.
func effectIn(t *testing.T, purpose impact.Purpose, old, next, repository, name string) string {
	checker := new(check.Checker)
	workflows := checktest.Plan(t, checker, repository)
	file, err := workflows[0].Repo.File(name)
	if err != nil {
		t.Fatal(err)
	}
	start := strings.Index(file.Text, old)
	trial, err := checker.Try(workflows, [][]source.Edit{{{Span: source.Span{File: file, Start: start, End: start + len(old)}, New: next}}})
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(trial.Effect(purpose), checktest.Workflow, "ci.yml")
}

func TestAMoveThatChangesOnlyTheVersion(t *testing.T) {
	for name, steps := range map[string]string{
		"an argument":          "run: kind create cluster --image kindest/node:$$",
		"other spellings":      `run: V=$$; up ${V#v} ${V//./-} ${V%.*}`,
		"a test of the minor":  "{if: \"startsWith(matrix.v, 'v1.33')\", run: ./old}",
		"a case on the minor":  "run: case $$ in v1.33.*) old;; *) new;; esac",
		"a file of the minor":  "run: V=$$; up cfg/${V%.*}.yaml\n-- cfg/v1.33.yaml --\na",
		"a file that it makes": "run: make-config > $$.yaml; up $$.yaml logs/$$/out",
		"a file for each":      "run: up cfg/$$.yaml\n-- cfg/v1.33.13.yaml --\nimage: v1.33.13\n-- cfg/v1.33.12.yaml --\nimage: v1.33.12",
		"an input":             "{uses: actions/upload-artifact@v4, with: {name: 'logs-$$'}}",
		"an unknown branch":    `run: if [ -n "$DEBUG" ]; then export TAG=$$; fi; up "$TAG"`,
	} {
		if effect := effectOf(t, impact.Move, "v1.33.13", "v1.33.12", steps); effect != "" {
			t.Errorf("%s: %s", name, effect)
		}
	}
}

func TestAMoveThatChangesMore(t *testing.T) {
	const config = "\n-- cfg/v1.33.13.yaml --\na\n"
	const orphaned = "uses cfg/v1.33.13.yaml, and there is no cfg/v1.33.12.yaml"
	for steps, want := range map[string]string{
		`{if: "endsWith(matrix.v, '.13')", run: echo hello}`:                      "would no longer run the step `echo hello` (ci.yml:8)",
		`{if: "endsWith(matrix.v, '.12')", name: Extra, run: ./extra}`:            "would now run the step `Extra` (ci.yml:8)",
		`{if: "endsWith(matrix.v, '.13') || vars.ALL", run: ./extra}`:             "would now skip the step `./extra` in some runs (ci.yml:8)",
		`{continue-on-error: "${{ endsWith(matrix.v, '.13') }}", run: ./extra}`:   "would no longer let the step `./extra` fail (ci.yml:8)",
		"run: bash up.sh $$\n-- up.sh --\ncase $1 in *.13) patch-node;; esac":     "would no longer run `patch-node` (up.sh:1)",
		"run: case $$ in *.13) export GATE=on;; esac; ./e2e":                      "would no longer set `GATE=on` (ci.yml:8)",
		"run: case $$ in *.13) echo a;; *) echo b;; esac > mode":                  "would change mode (ci.yml:8) in another way",
		"run: make V=$$\n-- Makefile --\nall:\n\tup $(if $(filter %.13,$(V)),-x)": "would now run `up` (Makefile:2)",
		`{uses: a/b@v1, with: {fast: "${{ endsWith(matrix.v, '.13') }}"}}`:        "would now give a/b the input `fast: false` (ci.yml:8)",

		"run: up --config=cfg/$$.yaml" + config:                        orphaned,
		"run: bash up.sh $$\n-- up.sh --\ncd cfg; up $1.yaml" + config: orphaned,
		`run: up "$(git-root)/cfg/$$.yaml"` + config:                   orphaned,
		`{env: {CONFIG: "cfg/$$.yaml"}, run: ./e2e}` + config:          orphaned,
		`{uses: a/b@v1, with: {config: "./cfg/$$.yaml"}}` + config:     orphaned,
		`{shell: pwsh, run: 'up cfg\$$.yaml'}` + config:                orphaned,
		"run: up sets/$$/...\n-- sets/v1.33.13/a --":                   "uses sets/v1.33.13, and there is no sets/v1.33.12",

		"run: up cfg/$$.yaml" + config + "-- cfg/v1.33.12.yaml --\nb": "would use cfg/v1.33.12.yaml in place of cfg/v1.33.13.yaml, and the two differ",
	} {
		if effect := effectOf(t, impact.Move, "v1.33.13", "v1.33.12", steps); effect != "the job e2e (v1.33.13) "+want {
			t.Errorf("%s\ngot  %s\nwant %s", steps, effect, want)
		}
	}
}

func TestAMoveIsFollowedWhereverTheValueGoes(t *testing.T) {
	const action, picky = ".github/actions/up/action.yml", "case $V in *.13) patch-node;; esac"
	for name, c := range map[string]struct{ file, repository string }{
		"from the workflow's env": {checktest.Workflow, "env: {V: v1.33.13}\njobs: {a: {steps: [{run: '" + picky + "'}]}}"},
		"from a script":           {"up.sh", "jobs: {a: {steps: [{run: bash up.sh}]}}\n-- up.sh --\nV=v1.33.13; " + picky},
		"from a makefile":         {"Makefile", "jobs: {a: {steps: [{run: make}]}}\n-- Makefile --\nV = v1.33.13\nall:\n\t" + picky},
		"from an action's default": {action, "jobs: {a: {steps: [{uses: ./.github/actions/up}]}}\n-- " + action + ` --
inputs: {v: {default: v1.33.13}}
runs: {using: composite, steps: [{shell: bash, env: {V: "${{ inputs.v }}"}, run: '` + picky + "'}]}"},
		"through an output": {checktest.Workflow, `jobs:
  a: {strategy: {matrix: {v: [v1.33.13]}}, outputs: {v: "${{ matrix.v }}"}, steps: [{run: up}]}
  b: {needs: a, env: {V: "${{ needs.a.outputs.v }}"}, steps: [{run: '` + picky + "'}]}"},
		"through an anchor": {checktest.Workflow, `jobs:
  a: {strategy: {matrix: {v: [&old v1.33.13]}}, steps: [{run: up}]}
  b: {env: {V: *old}, steps: [{run: '` + picky + "'}]}"},
		"into a called workflow": {checktest.Workflow, `jobs:
  a: {strategy: {matrix: {v: [v1.33.13]}}, uses: ./.github/workflows/up.yml, with: {v: "${{ matrix.v }}"}}
-- .github/workflows/up.yml --
on: {workflow_call: {inputs: {v: {type: string}}}}
jobs: {b: {env: {V: "${{ inputs.v }}"}, steps: [{run: '` + picky + "'}]}}"},
	} {
		if effect := effectIn(t, impact.Move, "v1.33.13", "v1.33.12", c.repository, c.file); !strings.Contains(effect, "would no longer run `patch-node`") {
			t.Errorf("%s: got %q", name, effect)
		}
	}
}

func TestARepairLosesNothingThatRestsOnTheOldValue(t *testing.T) {
	for steps, want := range map[string]string{
		"run: python$$ -m pytest":                              "",
		"run: if [ $$ = 3.10 ]; then new; else old; fi":        "",
		"run: pip install -r $$.txt\n-- 3.10.txt --":           "",
		"run: pip install -r $$.txt\n-- 3.1.txt --":            "the job e2e (3.1) uses 3.1.txt, and there is no 3.10.txt",
		"run: case $$ in 3.1) backport;; esac":                 "the job e2e (3.1) would no longer run `backport` (ci.yml:8)",
		`{if: "endsWith(matrix.v, '.1')", run: echo backport}`: "the job e2e (3.1) would no longer run the step `echo backport` (ci.yml:8)",
	} {
		if effect := effectOf(t, impact.Repair, "3.10", "'3.10'", steps); effect != want {
			t.Errorf("%s\ngot  %s\nwant %s", steps, effect, want)
		}
	}
}
