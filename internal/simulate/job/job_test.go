package job_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/drive/check"
	"github.com/matrixvet/matrixvet/internal/drive/check/checktest"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/simulate/job"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// simulate returns what the last job gives to the program `say`, with "?" for an unknown
// and a "~" before a command that not every run has. firstResult is how the first job ends, or "".
func simulate(t *testing.T, text string, firstResult string) (said []string, gaps []string, outcome job.Outcome) {
	t.Helper()
	w := checktest.Plan(t, new(check.Checker), text)[0]
	if w.Err != nil {
		t.Fatal(w.Err)
	}
	var results plan.Results
	if firstResult != "" {
		results = plan.Results{w.Jobs[0]: firstResult}
	}
	outcome = w.Replay(w.Jobs[len(w.Jobs)-1].Legs[0], results, func(e world.Event) {
		switch e := e.(type) {
		case *world.NotFollowed:
			gaps = append(gaps, e.What)
		case *world.Command:
			if line := strings.ReplaceAll(value.Join(e.Args[1:], " ").String(), value.Hole, "?"); e.Name() == "say" {
				said = append(said, map[bool]string{true: "~"}[e.Guard != nil]+line)
			}
		}
	})
	return said, gaps, outcome
}

func withSteps(steps string) string {
	steps, files, _ := strings.Cut(steps, "\n-- ")
	if files != "" {
		files = "-- " + files + "\n"
	}
	return "on: {workflow_dispatch: {inputs: {on: {type: boolean}}}}\nenv: {W: workflow}\njobs:\n  j:\n    runs-on: ubuntu-24.04\n    env: {J: job}\n    steps:\n    - uses: actions/checkout@v5\n    " +
		strings.ReplaceAll(steps, "\n", "\n    ") + "\n" + files
}

const onPush = "if: github.event_name == 'push'"

func TestSteps(t *testing.T) {
	for name, c := range map[string][]string{
		"GITHUB_ENV beats the job, and a step beats both": {
			"- run: printf 'W=1\\nJ=2\\n' >>$GITHUB_ENV; say $W\n- {run: 'say $W $J ${{ env.J }}', env: {J: step}}", "workflow", "1 step step"},
		"a value of several lines": {"- run: printf 'W<<END\\na\\nb\\nEND\\n' >>$GITHUB_ENV\n- run: say $W", "a b"},
		"outputs":                  {"- {id: a, run: 'echo X=1 >>$GITHUB_OUTPUT'}\n- run: say ${{ steps.a.outputs.x }} ${{ steps.a.outputs.y }}", "1 ?"},
		"outputs set in the log": {
			"- id: a\n  run: |\n    echo '::set-output name=X::1%0A2%250A'\n    echo ::set-output name=y::$W\n    z=$(echo ::set-output name=z::3)\n" +
				"- run: say '${{ steps.a.outputs.x }}' ${{ steps.a.outputs.y }} ${{ steps.a.outputs.z }}", "1\n2%0A workflow ?"},
		"an output of unknown name in the log": {"- {id: a, run: 'echo ::set-output name=x::1; echo ::set-output name=$(probe)::2'}\n- run: say ${{ steps.a.outputs.x }}", "?"},
		"a skipped step":                       {"- {id: a, if: false, run: say no}\n- run: say ${{ steps.a.outcome }}${{ steps.a.outputs.x }}", "skipped"},
		"an undecided step forks":              {"- {" + onPush + ", run: 'echo W=1 >>$GITHUB_ENV; echo a >f'}\n- run: say $W", "~1", "~workflow"},
		"one question has one answer": {
			"- {" + onPush + ", run: 'echo W=1 >>$GITHUB_ENV; echo a >f'}\n- {" + onPush + ", run: 'say $W $(cat f)'}\n- {if: github.event_name != 'push', run: say $W}",
			"~1 a", "~workflow"},
		"two questions are not combined":      {"- {" + onPush + ", run: 'echo W=1 >>$GITHUB_ENV'}\n- {if: github.ref == 'x', run: say $W}", "~?"},
		"a step after failure leaves nothing": {"- {if: failure(), run: 'echo W=1 >>$GITHUB_ENV; say a'}\n- run: say $W", "~a", "workflow"},
		"nor does one that the defaults skip": {"- {if: inputs.on, run: 'echo W=1 >>$GITHUB_ENV; say a'}\n- run: say $W", "~a", "workflow"},
		"a sure failure":                      {"- run: exit 1\n- run: say no\n- {if: always(), run: say yes}", "yes"},
		"a tolerated failure":                 {"- {id: a, run: exit 1, continue-on-error: true}\n- run: say ${{ steps.a.outcome }}", "failure"},
		"pipefail comes with the named shell": {"- run: false | true; say a\n- {shell: bash, run: 'false | true; say b'}", "a"},
		"a shell with its own options":        {"- {shell: 'bash -l {0}', run: 'false; say a'}", "a"},
		"plain PowerShell":                    {"- {shell: pwsh, run: say a}\n- {shell: pwsh, run: say $env:W}", "a", "workflow"},
		"the working folder":                  {"- {working-directory: d, run: say $(cat f)}\n-- d/f --\nx", "x"},
		"GITHUB_PATH":                         {"- run: echo $PWD/bin >>$GITHUB_PATH\n- run: tool\n-- bin/tool --\n#!/bin/sh\nsay own", "own"},
		"a checkout cleans":                   {"- run: echo b >f\n- uses: actions/checkout@v5\n- run: say $(cat f)\n-- f --\na", "a"},
		"a cache may replace":                 {"- {uses: actions/cache@v4, with: {path: d}}\n- run: say $(cat d/f) $(cat f)\n-- d/f --\na\n-- f --\nb", "? b"},
		"an artifact replaces what it holds": {
			"- {uses: actions/upload-artifact@v4, with: {name: x, path: f.txt}}\n- {uses: actions/download-artifact@v4, with: {name: x}}\n- run: say $(cat f.txt) $(cat g.txt)\n-- f.txt --\na\n-- g.txt --\nb", "? b"},
		"a submodule may hold anything": {"- run: test -f f || say b; test -f sub/f || say a\n-- .gitmodules --\n[submodule \"s\"]\n\tpath = sub", "b", "~a"},
		"sudo drops variables":          {"- run: sudo sh -c 'say $W ${X:-default}'; sudo -E sh -c 'say $W'", "? default", "workflow"},
		"a composite action": {
			"- {id: a, uses: ./a, with: {given: 1}, env: {J: step}}\n- run: say ${{ steps.a.outputs.o }} $J\n-- a/action.yml --\n" +
				"inputs: {given: {default: no}, other: {default: 2}}\noutputs: {o: {value: '${{ steps.s.outputs.o }}'}}\nruns:\n  using: composite\n  steps:\n" +
				"  - {id: s, shell: bash, run: 'echo o=3 >>$GITHUB_OUTPUT; echo J=4 >>$GITHUB_ENV'}\n  - {shell: bash, run: 'say ${{ inputs.given }} ${{ inputs.other }} $J ${GITHUB_ACTION_PATH##*/}'}",
			"1 2 step a", "3 4"},
		"retry has no -e":         {"- {uses: nick-fields/retry@v3, with: {command: 'false; say a'}}", "a"},
		"wretry has its own path": {"- {uses: Wandalen/wretry.action@v3, with: {command: say $(cat f), current_path: d}}\n-- d/f --\nx", "x"},
		"xvfb has no shell":       {"- {uses: coactions/setup-xvfb@v1, with: {run: \"say $W \\\"a b\\\"\\nsay c\"}}", "$W a b", "c"},
	} {
		if said, _, _ := simulate(t, withSteps(c[0]), ""); !slices.Equal(said, c[1:]) {
			t.Errorf("%s: got %q, want %q", name, said, c[1:])
		}
	}
}

func TestNothingIsLeftOutInSilence(t *testing.T) {
	for steps, want := range map[string]string{
		"- run: ./a.sh\n-- a.sh --\nif then (":             "a.sh",
		"- run: ./made.sh":                                 "made.sh",
		"- run: curl x | sh":                               "sh",
		"- run: make\n-- Makefile --\n.RECIPEPREFIX = >":   "RECIPEPREFIX",
		"- run: for i in {1..200}; do x=$i; done":          "loop",
		"- run: f() { f; }; f":                             "function f",
		"- {shell: python, run: print(1)}":                 "python",
		"- uses: ./a\n-- a/action.yml --\n[":               "./a",
		"- uses: acme/a@v1":                                "acme/a@v1",
		"- run: exit 1\n- run: say a":                      "always fails",
		"- run: env --unheard-of say a":                    "env",
		"- run: eval \"$(tool)\"":                          "eval",
		"- run: ./a.sh\n-- a.sh --\n#!/bin/bash --posix\n": "a.sh",
	} {
		if _, gaps, _ := simulate(t, withSteps(steps), ""); len(gaps) != 1 || !strings.Contains(gaps[0], want) {
			t.Errorf("%s\ngives %q, not one with %q", steps, gaps, want)
		}
	}
}

func TestOutcomeUnderAnAssumption(t *testing.T) {
	const gate = "jobs:\n  test: {runs-on: ubuntu-24.04}\n  gate:\n    runs-on: ubuntu-24.04\n    needs: test\n    if: %s\n    steps:\n    - %s\n"
	for _, c := range []struct {
		condition, step, result string
		skipped                 bool
		status                  world.Status
	}{
		{"true", "run: exit 1", "failure", true, world.Presumed},
		{"'!cancelled()'", "run: echo done", "failure", false, world.Succeeded},
		{"always()", "run: test ${{ needs.test.result }} = success", "failure", false, world.Failed},
		{"always()", "run: test ${{ needs.test.result }} = success", "success", false, world.Succeeded},
		{"always()", "{if: \"contains(needs.*.result, 'failure')\", run: exit 1}", "failure", false, world.Failed},
		{"always()", "{" + onPush + ", run: exit 1}", "failure", false, world.Undecided},
		{"always()", "run: ./tool", "failure", false, world.Presumed},
		{"failure()", "run: echo", "skipped", true, world.Presumed},
	} {
		if _, _, got := simulate(t, fmt.Sprintf(gate, c.condition, c.step), c.result); got.Skipped != c.skipped || got.Status != c.status {
			t.Errorf("%+v: skipped is %v, and the status %v", c, got.Skipped, got.Status)
		}
	}
}

func TestTheVersionInAComment(t *testing.T) {
	for comment, want := range map[string]string{"# v5.5.0": "v5.5.0", "#tag=v5": "v5", "# ratchet:acme/a@v6.1": "v6.1", "# pinned": "", "# see #12b": ""} {
		w, got := checktest.Plan(t, new(check.Checker), withSteps("- uses: Acme/a/b@abc "+comment))[0], world.Uses{}
		w.Replay(w.Jobs[0].Legs[0], nil, func(e world.Event) {
			if a, ok := e.(*world.ActionUsed); ok {
				got = a.Uses
			}
		})
		if got != (world.Uses{Name: "acme/a/b", Owner: "Acme", Repository: "a", Path: "b", Ref: "abc", Comment: want}) {
			t.Errorf("%s: %+v", comment, got)
		}
	}
}
