package main

import (
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/base/limit"
)

func TestAVersionFileThatIsTooLargeIsCounted(t *testing.T) {
	const workflow = `on: push
jobs:
  test:
    runs-on: ubuntu-24.04
    strategy: {matrix: {go: ["1.23", "1.24"]}}
    steps:
      - uses: actions/checkout@v5
      - {uses: actions/setup-go@v5, with: {go-version: "${{ matrix.go }}"}}
      - run: go test ./...
`
	module := "module m\ngo 1.24.0\n" + strings.Repeat("\n", limit.FileSize.Max)
	_, stdout, _ := matrixvet(t, "--offline", repository(t, workflowPath, workflow, "go.mod", module))
	if !strings.Contains(stdout, "1 place not followed") {
		t.Errorf("got %s", stdout)
	}
}
