package compare_test

import (
	"fmt"
	"testing"

	"github.com/matrixvet/matrixvet/internal/drive/check"
	"github.com/matrixvet/matrixvet/internal/drive/check/checktest"
	"github.com/matrixvet/matrixvet/internal/judge/compare"
)

func TestMendingAValueLosesNothing(t *testing.T) {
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
		"a comma is added":             {"k8s: [v1.37.0 v1.36.4, v1.35.1]", "k8s: [v1.37.0, v1.36.4, v1.35.1]", "[]"},
		"a comma is added to labels":   {"os: [ubuntu-latest windows-latest]", "os: [ubuntu-latest, windows-latest]", "[]"},
		"a number is quoted":           {"python: [3.9, 3.10]", "python: [3.9, '3.10']", "[]"},
		"a field's number is quoted":   {"with: [{python: 3.10, pip: 3.1}]", "with: [{python: '3.10', pip: 3.1}]", "[]"},
		"a stray comma is removed":     {"db: ['mysql,', pg]", "db: [mysql, pg]", "[]"},
		"a comma is lost":              {"k8s: [v1.37.0, v1.36.4]", "k8s: [v1.37.0 v1.36.4]", "[Kubernetes v1.37.0 Kubernetes v1.36.4]"},
		"quotes are lost":              {"python: ['3.10']", "python: [3.10]", "[Python 3.10]"},
		"a number is replaced":         {"python: [3.9, 3.11]", "python: [3.12, 3.11]", "[Python 3.9]"},
		"flags are no longer combined": {"flags: [-a -b]", "flags: [-a, -b]", "[flags -a -b]"},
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
