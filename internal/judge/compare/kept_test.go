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
		"another image has the tag":        {"db: ['mysql:8.0']", "db: ['percona:8.0']", "[db mysql:8.0]"},
		"a major moves":                    {"db: ['postgres:1']", "db: ['postgres:15']", "[db postgres:1]"},
		"a minor moves under a digest":     {"k8s: [v1.3.1]", "k8s: ['v1.33.1@sha256:1b']", "[Kubernetes v1.3.1]"},
		"a version begins to float":        {"python: ['3.9']", "python: [3.x]", "[Python 3.9]"},
		"a comma is lost":                  {"k8s: [v1.37.0, v1.36.4]", "k8s: [v1.37.0 v1.36.4]", "[Kubernetes v1.37.0 Kubernetes v1.36.4]"},
		"a comma is lost with no v":        {"go: [1.23.1, 1.24.1]", "go: [1.23.1 1.24.1]", "[Go 1.23.1 Go 1.24.1]"},
		"quotes are lost":                  {"python: ['3.10']", "python: [3.10]", "[Python 3.10]"},
		"a number is replaced":             {"python: [3.9, 3.11]", "python: [3.12, 3.11]", "[Python 3.9]"},
		"flags are no longer combined":     {"flags: [-a -b]", "flags: [-a, -b]", "[flags -a -b]"},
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
