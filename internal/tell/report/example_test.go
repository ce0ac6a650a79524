package report

import (
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/judge/rule"
)

func TestARulePageShowsEachFileOnce(t *testing.T) {
	const jobs, list = "\ntest:\n  runs-on: x\n", "-- https://example.invalid/list.json --\n[]\n"
	page := RulePageWith(&rule.Rule{
		ID: "sample", Severity: rule.Warning,
		Wrong: jobs + "-- go.mod --\ngo 1.24\n" + list + "-- go.work --\n```",
		Right: jobs + "-- go.mod --\ngo 1.23\n" + list,
	}, "a finding\n")
	want := "Wrong:\n\n```yaml\non: pull_request\njobs:\n  test:\n    runs-on: x\n```\n" +
		"\nThe file `go.mod` holds:\n\n```\ngo 1.24\n```\n" +
		"\nFor this example, suppose that `https://example.invalid/list.json` answers:\n\n```json\n[]\n```\n" +
		"\nThe file `go.work` holds:\n\n````\n```\n````\n" +
		"\nFor that, matrixvet prints:\n\n```text\na finding\n```\n" +
		"\nRight:\n\nThe file `go.mod` holds:\n\n```\ngo 1.23\n```\n" +
		"\nThis version has no `go.work`.\n"
	if !strings.HasSuffix(page, want) {
		t.Errorf("the page is\n%s", page)
	}
}
