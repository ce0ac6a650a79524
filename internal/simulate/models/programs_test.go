package models_test

import (
	_ "embed"
	"runtime"
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/simulate/beside"
)

//go:embed testdata/lines.txt
var lines string

func TestProgramsBesideTheRealOnes(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the models follow the GNU programs")
	}
	var cases []beside.Case
	for line := range strings.Lines(lines) {
		cases = append(cases, beside.Case{Script: line})
	}
	beside.Compare(t, cases, 0.7, "tar", "gzip", "find", "xargs", "perl")
}
