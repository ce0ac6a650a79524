package update_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/ask/fakeregistry"
	"github.com/matrixvet/matrixvet/internal/drive/check"
	"github.com/matrixvet/matrixvet/internal/drive/check/checktest"
	"github.com/matrixvet/matrixvet/internal/drive/update"
	"github.com/matrixvet/matrixvet/internal/judge/upkeep"
)

// pythonJob indents a matrix, which is written from the margin.
func pythonJob(matrix string) string {
	return `on: push
jobs:
  test:
    runs-on: ${{ matrix.os || 'ubuntu-24.04' }}
    strategy:
      matrix:
        ` + strings.ReplaceAll(matrix, "\n", "\n        ") + `
    steps:
      - uses: actions/setup-python@v6
        with: {python-version: "${{ matrix.py }}"}
      - run: pytest ${{ matrix.env || '' }}
`
}

// edited makes a request such as "+python@3.14 -python@3.9 runners", and returns the one file that changes.
func edited(t *testing.T, checker *check.Checker, text, words string) (string, *upkeep.Result, error) {
	t.Helper()
	var request update.Request
	for word := range strings.FieldsSeq(words) {
		v, _ := upkeep.ParseVersion(word[1:])
		switch word[0] {
		case '+':
			request.Add = append(request.Add, v)
		case '-':
			request.Drop = append(request.Drop, v)
		default:
			request.Runners = true
		}
	}
	result, err := update.Lists(t.Context(), checker, checktest.Plan(t, checker, text), request)
	if err != nil || len(result.Changes) == 0 {
		return text, result, err
	}
	return result.Changes[0].Saved, result, nil
}

func TestAListKeepsItsOrderAndStyle(t *testing.T) {
	const add, drop = "+python@3.14", "-python@3.9"
	for name, c := range map[string]struct{ request, before, after string }{
		"tight":              {add, "py: ['3.12','3.13']", "py: ['3.12','3.13','3.14']"},
		"descending":         {add, "py: [ 3.13, 3.12 ]", "py: [ 3.14, 3.13, 3.12 ]"},
		"before aliases":     {add, "py: [3.13, 3.13t, pypy3.10]", "py: [3.13, 3.13t, 3.14, pypy3.10]"},
		"in the middle":      {"+python@3.10", "py: [3.9, 3.11]", "py: [3.9, '3.10', 3.11]"},
		"below all":          {"+python@3.8", "py: [3.9.x, 3.11.x]", "py: [3.8.x, 3.9.x, 3.11.x]"},
		"after a prerelease": {add, "py: ['3.12', 3.13-dev]", "py: ['3.12', 3.13-dev, 3.14]"},
		"first releases":     {add, "py: [3.12.0, 3.13.0]", "py: [3.12.0, 3.13.0, 3.14.0]"},
		"dashes":             {add, "py:\n- 3.12\n- 3.13 # new\n# more", "py:\n- 3.12\n- 3.13 # new\n- 3.14\n# more"},
		"one a line":         {add, "py: [\n  3.12,\n  3.13 # new\n]", "py: [\n  3.12,\n  3.13, # new\n  3.14\n]"},
		"in a string":        {add, `py: ${{ fromJSON('["3.12", "3.13"]') }}`, `py: ${{ fromJSON('["3.12", "3.13", "3.14"]') }}`},
		"entries": {
			add, "include:\n- {py: '3.12'}\n- py: '3.13'\n  env: py313",
			"include:\n- {py: '3.12'}\n- py: '3.13'\n  env: py313\n- py: '3.14'\n  env: py314",
		},
		"unsorted": {add, "py: [3.12, 3.13, 3.11]", "py: [3.12, 3.13, 3.14, 3.11]"},
		"the same number by chance": {
			add, "include:\n- {py: 3.12, env: 3.9}\n- {py: 3.13, env: 3.13}",
			"include:\n- {py: 3.12, env: 3.9}\n- {py: 3.13, env: 3.13}\n- {py: 3.14, env: 3.13}",
		},
		"the same number in each entry": {
			add, "include:\n- {py: 3.12, env: 3.12.x}\n- {py: 3.13, env: 3.13.x}",
			"include:\n- {py: 3.12, env: 3.12.x}\n- {py: 3.13, env: 3.13.x}\n- {py: 3.14, env: 3.14.x}",
		},
		"a switch of one job": {
			add, "include:\n- py: 3.12\n- py: 3.13\n  env: true", "include:\n- py: 3.12\n- py: 3.13\n  env: true\n- py: 3.14",
		},
		"a setting for the old runner": {
			"runners", "include: [{py: 3.13, os: windows-2019, env: Studio 2019}]", "include: [{py: 3.13, os: windows-2019, env: Studio 2019}]",
		},
		"an entry for each version": {
			add, "py: [3.12, 3.13]\ninclude: [{py: 3.12, env: py312}, {py: 3.13, env: py313}]",
			"py: [3.12, 3.13, 3.14]\ninclude: [{py: 3.12, env: py312}, {py: 3.13, env: py313}, {py: 3.14, env: py314}]",
		},
		"no exception is copied": {
			add, "py: [3.12, 3.13]\ninclude: [{py: 3.13, env: slow}]", "py: [3.12, 3.13, 3.14]\ninclude: [{py: 3.13, env: slow}]",
		},
		"an axis of one": {
			add, "py: [3.13]\ninclude: [{py: 3.12}]", "py: [3.13, 3.14]\ninclude: [{py: 3.12}]",
		},
		"it is there already": {add, "py: [3.13, 3.14]", "py: [3.13, 3.14]"},

		"the first":           {drop, "py: [3.9, 3.12, 3.13]", "py: [3.12, 3.13]"},
		"the last two":        {drop, "py: [3.13, 3.9, 3.9.1] # all", "py: [3.13] # all"},
		"with its comment":    {drop, "py:\n  - 3.9 # old\n  - 3.13", "py:\n  - 3.13"},
		"the last of lines":   {drop, "py: [\n  3.13, # new\n  3.9\n]", "py: [\n  3.13 # new\n]"},
		"not another's":       {drop, "py: [3.9, pypy3.9]\nenv: [3.9, 4]", "py: [pypy3.9]\nenv: [3.9, 4]"},
		"the last exclude":    {drop, "py: [3.9, 3.13]\nenv: [a, b]\nexclude:\n- py: 3.9\n  env: a", "py: [3.13]\nenv: [a, b]"},
		"an entry of its own": {drop, "py: [3.13]\ninclude:\n- {py: 3.9}", "py: [3.13]"},
		"the only one":        {drop, "py: [3.9]", "py: [3.9]"},
		"both":                {add + " " + drop, "py: [3.9, 3.13]", "py: [3.13, 3.14]"},

		"a runner":              {"runners", "py: [3.13]\nos: [ubuntu-20.04] # ubuntu-20.04", "py: [3.13]\nos: [ubuntu-24.04] # ubuntu-20.04"},
		"its successor is here": {"runners", "py: [3.13]\nos: [ubuntu-20.04, ubuntu-24.04]", "py: [3.13]\nos: [ubuntu-20.04, ubuntu-24.04]"},
	} {
		t.Run(name, func(t *testing.T) {
			for _, save := range []func(string) string{
				func(text string) string { return text },
				func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
			} {
				got, _, err := edited(t, new(check.Checker), save(pythonJob(c.before)), c.request)
				if err != nil || got != save(pythonJob(c.after)) {
					t.Fatalf("got %v and\n%s", err, got)
				}
			}
		})
	}
}

func TestAnEditIsRefused(t *testing.T) {
	const paired = `on: push
jobs:
  test:
    runs-on: ubuntu-24.04
    strategy: {matrix: {include: [{elixir: '1.14', otp: 24}, {elixir: '1.18', otp: 27}]}}
    steps:
      - uses: erlef/setup-beam@v1
        with: {elixir-version: "${{ matrix.elixir }}", otp-version: "${{ matrix.otp }}"}
      - run: mix test
`
	const required = "-- .asf.yaml --\ngithub: {protected_branches: {main: {required_status_checks: {contexts: ['test (3.9)']}}}}\n"
	for _, c := range []struct{ text, request, reason string }{
		{paired, "-elixir@1.14", "it would also stop testing Erlang/OTP 24 on Linux"},
		{pythonJob("py: [3.13]"), "+python@3.14", "no list of several versions"},
		{pythonJob("py: [3.12.4, 3.13.2]"), "+python@3.14", "offline the newest is not known"},
		{strings.Replace(pythonJob("py: [3.9, 3.13]"), "push", "pull_request", 1) + required, "+python@3.14 -python@3.9", "[required-check]"},
	} {
		if _, result, err := edited(t, new(check.Checker), c.text, c.request); result != nil || !strings.Contains(fmt.Sprint(err), c.reason) {
			t.Errorf("%s: got %v, want %q", c.request, err, c.reason)
		}
	}
}

func TestADropListsWhatStillNamesTheVersion(t *testing.T) {
	text := pythonJob("py: [3.9, 3.12, 3.13]") + `      - {if: "matrix.py == '3.9'", run: flake8}
      - {if: "matrix.py == '3.12'", run: pip install a==3.9.1}
-- pyproject.toml --
[project]
requires-python = ">=3.9"
`
	_, result, err := edited(t, new(check.Checker), text, "-python@3.9")
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, at := range result.Steps[0].StillNamed {
		got = append(got, fmt.Sprint(at.File.Name, ":", at.Line()))
	}
	if want := checktest.Workflow + ":12 pyproject.toml:2"; strings.Join(got, " ") != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestADropSaysWhatElseItsEntriesTested(t *testing.T) {
	text := pythonJob("include: [{py: 3.9, env: 'mysql:5.7'}, {py: 3.13, env: 'mysql:9'}]")
	_, result, err := edited(t, new(check.Checker), text, "-python@3.9")
	if err != nil || fmt.Sprint(result.Notes) != "[Dropping Python 3.9 also stops testing env mysql:5.7.]" {
		t.Errorf("got %v and %v", err, result)
	}
}

func TestANodeImageGetsAPublishedPatchAndItsDigest(t *testing.T) {
	hub := fakeregistry.New("kindest/node:v1.32.1", "kindest/node:v1.34.0")
	old, newest := hub.Add("kindest/node:v1.33.1"), hub.Add("kindest/node:v1.34.3")
	job := func(more string) string {
		return `on: push
jobs:
  e2e:
    runs-on: ubuntu-24.04
    strategy: {matrix: {k8s: [v1.32.1, "v1.33.1@` + old + `"` + more + `]}}
    steps: [{run: "kind create cluster --image kindest/node:${{ matrix.k8s }}"}]
`
	}
	got, _, err := edited(t, checktest.Online(t, hub), job(""), "+kubernetes@1.34")
	if got != job(`, "v1.34.3@`+newest+`"`) {
		t.Errorf("got %v and\n%s", err, got)
	}
	_, _, err = edited(t, checktest.Online(t, hub), job(""), "+kubernetes@1.35")
	if !strings.Contains(fmt.Sprint(err), "kind has published no node image") {
		t.Errorf("got %v", err)
	}
}
