package compare_test

import (
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/drive/check"
	"github.com/matrixvet/matrixvet/internal/drive/check/checktest"
	"github.com/matrixvet/matrixvet/internal/judge/compare"
)

const twoMacs = `on: push
jobs:
  test:
    runs-on: ${{ matrix.os }}
    strategy:
      matrix:
        os: [macos-15, macos-15-intel]
        node: [22, 24]
        pg: ['postgres:16', 'postgres:17']
    steps:
      - uses: actions/setup-node@v5
        with: {node-version: "${{ matrix.node }}"}
      - run: npm test -- ${{ matrix.pg }}
-- .github/workflows/other.yml --
on: push
jobs: {a: {uses: o/r/.github/workflows/stale.yml@v1}}
-- .github/matrixvet.yaml --
version: 1
`

func TestALegWithAnUnknownVersionHidesNoOtherLegsLoss(t *testing.T) {
	const text = `on: push
jobs:
  test:
    runs-on: ubuntu-24.04
    strategy: {matrix: {ruby: [2.7, 3.4, special]}}
    steps: [{uses: acme/get-ruby@v1, with: {ruby-version: "${{ matrix.ruby }}"}}, {run: bundle exec rspec}]
`
	checker := new(check.Checker)
	now := checktest.Plan(t, checker, checktest.Edited(t, text, "2.7, ", ""))
	if lost := compare.Workflows(now, checktest.Plan(t, checker, text)).Dropped; len(lost) != 1 || lost[0].String() != "Ruby 2.7" {
		t.Errorf("lost %v", lost)
	}
}

func TestWhatIsLostAndWhereThatShows(t *testing.T) {
	const ci, other = checktest.Workflow, ".github/workflows/other.yml"
	for name, c := range map[string]struct {
		changes []string
		want    string
		line    int
	}{
		"one processor":           {[]string{"macos-15, ", ""}, "macOS on ARM", 7},
		"a version on one":        {[]string{"17']\n", "17']\n        exclude: [{os: macos-15-intel, node: 22}]\n"}, "Node.js 22 on macOS on Intel", 10},
		"a database":              {[]string{"'postgres:16', ", "", "on: push\njobs:\n", "name: CI\non: push\njobs:\n"}, "pg postgres:16", 10},
		"the version is fixed":    {[]string{`"${{ matrix.node }}"`, "24"}, "Node.js 22", 12},
		"beside a changed call":   {[]string{"22, ", "", "@v1}", "@v2}"}, "Node.js 22; " + other + ": a calls a workflow that was not read", 8},
		"the list is computed":    {[]string{"[22, 24]", "${{ fromJSON(vars.NODE) }}"}, ci + ": test has jobs that are not known before it runs", 0},
		"a workflow gets ignored": {[]string{"version: 1\n", "version: 1\nignore:\n  paths: [" + other + "]\n"}, other + " is ignored, or was not named", 0},
	} {
		t.Run(name, func(t *testing.T) {
			checker := new(check.Checker)
			now := checktest.Plan(t, checker, checktest.Edited(t, twoMacs, c.changes...))
			comparison := compare.Workflows(now, checktest.Plan(t, checker, twoMacs))
			var said []string
			line := 0
			for _, d := range comparison.Dropped {
				said, line = append(said, d.String()), d.At.Line()
			}
			if got := strings.Join(append(said, comparison.NotCompared...), "; "); got != c.want || line != c.line {
				t.Errorf("got  %s at line %d\nwant %s at line %d", got, line, c.want, c.line)
			}
		})
	}
}
