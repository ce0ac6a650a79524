package compare_test

import (
	"fmt"
	"testing"

	"github.com/matrixvet/matrixvet/internal/drive/check"
	"github.com/matrixvet/matrixvet/internal/drive/check/checktest"
	"github.com/matrixvet/matrixvet/internal/judge/compare"
)

func TestAValueThatIsOnlyRewrittenIsNotLost(t *testing.T) {
	const workflow = `on: push
jobs:
  test:
    runs-on: ${{ matrix.os || 'ubuntu-latest' }}
    strategy:
      matrix:
        %s
    steps: [{run: "check ${{ toJSON(matrix) }}"}]
`
	for name, c := range map[string]struct{ before, after, lost string }{
		"a comma is added":                 {"k8s: [v1.37.0 v1.36.4, v1.35.1]", "k8s: [v1.37.0, v1.36.4, v1.35.1]", "[]"},
		"a comma is added to labels":       {"os: [ubuntu-latest windows-latest]", "os: [ubuntu-latest, windows-latest]", "[]"},
		"a number is quoted":               {"python: [3.9, 3.10]", "python: [3.9, '3.10']", "[]"},
		"a field's number is quoted":       {"with: [{python: 3.10, pip: 3.1}]", "with: [{python: '3.10', pip: 3.1}]", "[]"},
		"a stray comma is removed":         {"db: ['mysql,', pg]", "db: [mysql, pg]", "[]"},
		"a digest is pinned":               {"k8s: [v1.33.1, v1.34.0]", "k8s: ['v1.34.0@sha256:0a', 'v1.33.1@sha256:1b']", "[]"},
		"a digest goes as the patch moves": {"k8s: ['v1.33.1@sha256:1b']", "k8s: [v1.33.4]", "[]"},
		"the image's name moves in":        {"k8s: [v1.33.1, v1.34.0]", "k8s: ['kindest/node:v1.34.0', 'kindest/node:v1.33.1']", "[]"},
		"the image's name moves out":       {"db: ['postgres:15', 'postgres:16']", "db: [14, 15, 16]", "[]"},
		"a major is pinned closer":         {"node: [20, 22]", "node: [20.11.1, 22]", "[]"},
		"a tag gains a variant":            {"db: ['postgres:15']", "db: ['postgres:15-alpine']", "[]"},
		"a tilde keeps the minor":          {"go: ['1.24']", "go: ['~1.24.1']", "[]"},
		"the series moves to another job": {
			"t: [{k8s: v1.30.6, ip: v4}, {k8s: v1.31.4, ip: v6}]", "t: [{k8s: v1.31.6, ip: v4}, {k8s: v1.32.3, ip: v6}]", "[Kubernetes 1.30]",
		},
		"the patch moves with much else": {
			"include: [{k8s: v1.34.1, kind: v0.24.0, helm: 3.1.0}]", "include: [{k8s: v1.34.0, kind: v0.30.0, helm: 3.2.0}]", "[kind v0.24.0 helm 3.1.0]",
		},
		"the series moves to another key":       {"kind-k8s: [1.34.0, 1.33.2, 1.32.5]", "cluster: [1.34.0]\n        include: [{cluster: 1.34.0, older-k8s: 1.33.4}]", "[Kubernetes 1.32]"},
		"another key that stays has the series": {"{go: [1.24.1, 1.25.0], k8s: [1.23.0]}", "{go: [1.25.0], k8s: [1.24.3]}", "[Go 1.24 Kubernetes 1.23]"},
		"one of two patches goes":               {"mysql: [8.0.28, 8.0.39]", "mysql: [8.0.39]", "[mysql 8.0.28]"},
		"the series stays on one system": {
			"include: [{os: ubuntu-24.04, go: 1.23.4}, {os: windows-2025, go: 1.23.4}]", "include: [{os: ubuntu-24.04, go: 1.23.9}, {os: windows-2025, go: 1.24.1}]", "[Go 1.23 on Windows]",
		},
		"the version stays on a runner of unknown kind": {
			"include: [{go: '1.24'}, {go: '1.23'}, {go: '1.23', os: big-gpu}]", "include: [{go: '1.24'}, {go: '1.23', os: big-gpu}]", "[]",
		},
		"another image has the tag":     {"db: ['mysql:8.0']", "db: ['percona:8.0']", "[db mysql:8.0]"},
		"a file is no subject of tests": {"file: [1_30.yml]", "file: [1_31.yml]", "[]"},
		"a major moves":                 {"db: ['postgres:1']", "db: ['postgres:15']", "[db postgres:1]"},
		"a minor moves under a digest":  {"k8s: [v1.3.1]", "k8s: ['v1.33.1@sha256:1b']", "[Kubernetes 1.3]"},
		"a version begins to float":     {"python: ['3.9']", "python: [3.x]", "[Python 3.9]"},
		"a comma is lost":               {"k8s: [v1.37.0, v1.36.4]", "k8s: [v1.37.0 v1.36.4]", "[Kubernetes 1.37 Kubernetes 1.36]"},
		"a comma is lost with no v":     {"go: [1.23.1, 1.24.1]", "go: [1.23.1 1.24.1]", "[Go 1.23 Go 1.24]"},
		"quotes are lost":               {"python: ['3.10']", "python: [3.10]", "[Python 3.10]"},
		"a number is replaced":          {"python: [3.9, 3.11]", "python: [3.12, 3.11]", "[Python 3.9]"},
		"flags are no longer combined":  {"flags: [-a -b]", "flags: [-a, -b]", "[flags -a -b]"},
	} {
		t.Run(name, func(t *testing.T) {
			checker := new(check.Checker)
			now, earlier := checktest.Plan(t, checker, fmt.Sprintf(workflow, c.after)), checktest.Plan(t, checker, fmt.Sprintf(workflow, c.before))
			if got := fmt.Sprint(compare.Workflows(now, earlier).Dropped); got != c.lost {
				t.Errorf("lost %s, want %s", got, c.lost)
			}
		})
	}
}

func TestAVersionThatACallStillPassesIsNotLost(t *testing.T) {
	const base = `-- .github/workflows/ci.yml --
on: push
jobs:
  many:
    strategy: {matrix: {k8s: [v1.29.x, v1.30.x, v1.31.x]}}
    uses: ./.github/workflows/e2e.yml
    with: {k8s-version: "${{ matrix.k8s }}"}
  one:
    uses: ./.github/workflows/e2e.yml
    with: {k8s-version: v1.30.x}
-- .github/workflows/e2e.yml --
on: {workflow_call: {inputs: {k8s-version: {type: string}}}}
jobs:
  e2e:
    runs-on: ubuntu-latest
    steps: [{run: "e2e ${{ inputs.k8s-version }}"}]
`
	checker := new(check.Checker)
	now, earlier := checktest.Plan(t, checker, checktest.Edited(t, base, "v1.29.x, v1.30.x, ", "")), checktest.Plan(t, checker, base)
	if got, want := fmt.Sprint(compare.Workflows(now, earlier).Dropped), "[Kubernetes 1.29]"; got != want {
		t.Errorf("lost %s, want %s", got, want)
	}
}
