package coverage_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/drive/check"
	"github.com/matrixvet/matrixvet/internal/drive/check/checktest"
	"github.com/matrixvet/matrixvet/internal/judge/coverage"
)

const nodeJob = `on: [push, schedule]
jobs:
  test:
    runs-on: ubuntu-24.04
    strategy: {matrix: {node: [22, 24]}}
    steps:
      - uses: actions/setup-node@v5
        with: {node-version: "${{ matrix.node }}"}
      - run: npm test
`

func tableOf(t *testing.T, text string, changes ...string) *coverage.Table {
	return coverage.Of(checktest.Plan(t, new(check.Checker), checktest.Edited(t, text, changes...)))
}

func sketch(table *coverage.Table) string {
	var rows []string
	for _, g := range table.Grids(nil) {
		for _, row := range append(g.Rows, g.Aliases...) {
			mark := []string{"-", "?", "may fail", "schedule", "yes"}[row.Best()]
			if row.Doubtful {
				mark = "?"
			}
			rows = append(rows, fmt.Sprintf("%s %s %s", g.Language.ID, row.Series, mark))
		}
	}
	return strings.Join(rows, ", ")
}

func TestWhatCountsAsTested(t *testing.T) {
	const both, job = "node 22 yes, node 23 -, node 24 yes", "    runs-on"
	for name, c := range map[string]struct {
		changes []string
		want    string
	}{
		"as it is":             {nil, both},
		"by hand":              {[]string{"[push, schedule]", "workflow_dispatch"}, ""},
		"a job for a person":   {[]string{job, "    if: github.event_name == 'workflow_dispatch'\n" + job}, ""},
		"a job for a schedule": {[]string{job, "    if: github.event_name != 'push'\n" + job}, "node 22 schedule, node 23 -, node 24 schedule"},
		"one may fail":         {[]string{job, "    continue-on-error: ${{ matrix.node == 24 }}\n" + job}, "node 22 yes, node 23 -, node 24 may fail"},
		"the step may fail":    {[]string{"npm test", "npm test\n        continue-on-error: true"}, "node 22 may fail, node 23 -, node 24 may fail"},
		"it only publishes":    {[]string{"npm test", "npm publish"}, ""},
		"it cannot be read":    {[]string{"npm test", "node ci.js"}, "node 22 ?, node 23 -, node 24 ?"},
		"an alias":             {[]string{"22, 24", "20, 22, lts/*"}, "node 20 yes, node 21 -, node 22 yes, node lts/* yes"},
		"a later setup":        {[]string{"- run: npm test", "- {uses: actions/setup-node@v5, with: {node-version: 20}}\n      - run: npm test"}, "node 20 yes"},
		"a tool beside it":     {[]string{"- run: npm test", "- {uses: actions/setup-go@v6, with: {go-version: '1.25'}}\n      - run: npm test"}, both},
		"a call is not read":   {[]string{"npm test", "npm test\n  more:\n    uses: o/r/.github/workflows/t.yml@v1"}, "node 22 yes, node 23 ?, node 24 yes"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := sketch(tableOf(t, nodeJob, c.changes...)); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestACalledWorkflowStartsAsItsCallerDoes(t *testing.T) {
	called := strings.Replace(nodeJob, "[push, schedule]", "workflow_call", 1)
	if got := sketch(tableOf(t, called)); got != "" {
		t.Errorf("with no caller, got %s", got)
	}
	const caller = "-- .github/workflows/night.yml --\non: schedule\njobs: {all: {uses: ./.github/workflows/ci.yml}}\n"
	if got := sketch(tableOf(t, called+caller)); got != "node 22 schedule, node 23 -, node 24 schedule" {
		t.Errorf("got %s", got)
	}
}

func TestWhichFloorIsUntested(t *testing.T) {
	const node = nodeJob + "-- package.json --\n" + `{"engines": {"node": ">=20"}}`
	const rust = `on: push
jobs:
  check:
    runs-on: ubuntu-24.04
    strategy: {matrix: {rust: ['1.85', stable]}}
    steps: [{uses: dtolnay/rust-toolchain@master, with: {toolchain: "${{ matrix.rust }}"}}, {run: cargo check}]
-- Cargo.toml --
[package]
rust-version = "1.70"
`
	for name, c := range map[string]struct {
		text    string
		changes []string
		want    string
	}{
		"the even series before":    {node, nil, "20"},
		"far below":                 {node, []string{">=20", ">=18"}, ""},
		"an alias may stand for it": {node, []string{"22, 24", "22, lts/-2"}, ""},
		"the newest does not":       {node, []string{"22, 24", "22, latest"}, "20"},
		"a version is computed":     {node, []string{"22, 24", "22, '${{ vars.OLD }}'"}, ""},
		"a comma is lost":           {node, []string{"22, 24", "20.1.0 24.1.0, 22.1.0"}, ""},
		"a lower one is overruled":  {rust + "-- rust-toolchain --\n1.90\n", []string{"1.85", "1.65"}, ""},
		"any Rust below":            {rust, nil, "1.70"},
		"no Rust is pinned":         {rust, []string{"'1.85', ", ""}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			got := ""
			for _, floor := range tableOf(t, c.text, c.changes...).UntestedFloors() {
				got += floor.Promise.Lowest
			}
			if got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
