package upkeep_test

import (
	"fmt"
	"testing"

	"github.com/matrixvet/matrixvet/internal/ask/lifecycle"
	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/drive/check"
	"github.com/matrixvet/matrixvet/internal/drive/check/checktest"
	"github.com/matrixvet/matrixvet/internal/judge/coverage"
	"github.com/matrixvet/matrixvet/internal/judge/upkeep"
)

func TestWhichSeriesAreDue(t *testing.T) {
	const workflow = `on: push
jobs:
  test:
    runs-on: ubuntu-24.04
    strategy: {matrix: {node: [%s]}}
    steps: [{uses: actions/setup-node@v5, with: {node-version: "${{ matrix.node }}"}}, {run: npm test}]
  more:
    runs-on: ubuntu-24.04
    steps: [{uses: actions/setup-node@v5, with: {node-version: latest}}, {run: npm test}]
`
	several := []lifecycle.Release{
		{Series: "20", Life: lifecycle.Ended}, {Series: "22", Life: lifecycle.Supported},
		{Series: "23", Life: lifecycle.Ended}, {Series: "24", Life: lifecycle.Supported},
	}
	for name, c := range map[string]struct {
		versions string
		releases []lifecycle.Release
		want     string
	}{
		"one comes and one goes":    {"20, 22", several, "[Node.js 24] [Node.js 20]"},
		"the list has an alias":     {"20, 22, latest", several, "[] [Node.js 20]"},
		"a series is not listed":    {"18, 26", several, "[] []"},
		"only the newest is served": {"20, 23", several[2:], "[] []"},
	} {
		table := coverage.Of(checktest.Plan(t, new(check.Checker), fmt.Sprintf(workflow, c.versions)))
		add, drop := upkeep.Due(table, knowledge.Node, lifecycle.List{Releases: c.releases})
		if got := fmt.Sprint(add, drop); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
