package compare_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/drive/check"
	"github.com/matrixvet/matrixvet/internal/drive/check/checktest"
	"github.com/matrixvet/matrixvet/internal/judge/compare"
)

// A matrix of include entries, some with a name of their own, as Python libraries often have.
const named = `-- .github/workflows/tests.yml --
on: push
jobs:
  tests:
    name: ${{ matrix.name || matrix.python }}
    runs-on: ${{ matrix.os || 'ubuntu-latest' }}
    strategy:
      matrix:
        include:
          - {python: '3.14'}
          - {name: Windows, python: '3.14', os: windows-latest}
          - {name: Mac, python: '3.14', os: macos-latest}
          - {python: '3.13'}
          - {python: '3.9'}
    steps: [{run: "tox -e py${{ matrix.python }}"}]
  wheels:
    runs-on: ubuntu-latest
    strategy: {matrix: {pyver: [cp39, cp314]}}
    steps: [{run: "build ${{ matrix.pyver }}"}]
-- pyproject.toml --
[project]
requires-python = ">=3.9"
dependencies = ["jinja>=3.9"]
`

const axes = `on: push
jobs:
  test:
    runs-on: ${{ matrix.os }}
    strategy:
      matrix:
        os: [ubuntu-latest, windows-latest]
        go: [1.23.4, 1.24.1]
    steps: [{run: "go${{ matrix.go }} test"}]
`

func sketch(c *compare.Comparison) string {
	var parts []string
	for _, d := range c.Dropped {
		parts = append(parts, "lost "+d.String())
		for _, p := range d.Promises {
			parts = append(parts, fmt.Sprintf("named at %s:%d", p.At.File.Name, p.At.Line()))
		}
	}
	for _, change := range c.Changes {
		if was := change.OldFile + change.OldJob; was != "" {
			parts = append(parts, change.Job+" was "+was)
		}
		for _, key := range change.RenamedKeys {
			parts = append(parts, key.From+" is "+key.To)
		}
		for _, e := range change.Edits {
			parts = append(parts, fmt.Sprintf("%s %s -> %s in %d", e.Key, e.From, e.To, len(e.Jobs)))
		}
	}
	added, removed, changed := c.Count()
	return strings.Join(append(append(parts, c.NotCompared...), fmt.Sprintf("+%d -%d ~%d", added, removed, changed)), "; ")
}

func TestEverydayEdits(t *testing.T) {
	for name, c := range map[string]struct {
		base    string
		changes []string
		want    string
	}{
		"nothing": {named, nil, "+0 -0 ~0"},
		"a named job moves to another version": {
			named, []string{"Windows, python: '3.14'", "Windows, python: '3.13'"}, "lost Python 3.14 on Windows; python 3.14 -> 3.13 in 1; +0 -0 ~1",
		},
		"a version is dropped under two spellings": {
			named, []string{"- {python: '3.9'}", "", "cp39, ", ""}, "lost Python 3.9; named at pyproject.toml:2; +0 -2 ~0",
		},
		"another matrix still has the version": {named, []string{"- {python: '3.9'}", ""}, "+0 -1 ~0"},
		"a system is dropped":                  {named, []string{"- {name: Mac, python: '3.14', os: macos-latest}", ""}, "lost macOS; +0 -1 ~0"},
		"the file is renamed": {
			named, []string{"tests.yml", "ci.yml"}, "tests was .github/workflows/tests.yml; wheels was .github/workflows/tests.yml; +0 -0 ~0",
		},
		"the job is renamed":      {axes, []string{"  test:", "  unit:"}, "unit was test; +0 -0 ~0"},
		"a key is renamed":        {axes, []string{"go:", "golang:", "matrix.go", "matrix.golang"}, "go is golang; +0 -0 ~0"},
		"a label changes":         {axes, []string{"ubuntu-latest", "ubuntu-24.04"}, "os ubuntu-latest -> ubuntu-24.04 in 2; +0 -0 ~2"},
		"the values change order": {axes, []string{"1.23.4, 1.24.1", "1.24.1, 1.23.4"}, "+0 -0 ~0"},
		"a patch moves":           {axes, []string{"1.23.4", "1.23.9"}, "go 1.23.4 -> 1.23.9 in 2; +0 -0 ~2"},
		"a version joins":         {axes, []string{"1.24.1", "1.24.1, 1.25.0"}, "+2 -0 ~0"},
		"the runner is fixed":     {axes, []string{"${{ matrix.os }}", "ubuntu-latest"}, "lost Windows; runs-on windows-latest -> ubuntu-latest in 2; +0 -0 ~2"},
		"the file breaks":         {axes, []string{"1.24.1]", "1.24.1"}, checktest.Workflow + " could not be parsed; +0 -0 ~0"},
		"the matrix becomes unknown": {
			axes, []string{"[1.23.4, 1.24.1]", "${{ fromJSON(vars.GO) }}", "[ubuntu-latest, windows-latest]", "${{ fromJSON(vars.OS) }}"},
			checktest.Workflow + ": test has jobs that are not known before it runs; +0 -0 ~0",
		},
	} {
		t.Run(name, func(t *testing.T) {
			checker := new(check.Checker)
			now, earlier := checktest.Plan(t, checker, checktest.Edited(t, c.base, c.changes...)), checktest.Plan(t, checker, c.base)
			if got := sketch(compare.Workflows(now, earlier)); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}
