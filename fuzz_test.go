package main

import (
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/drive/check"
	"github.com/matrixvet/matrixvet/internal/judge/result"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/read/repo"
	"github.com/matrixvet/matrixvet/internal/tell/report"
)

// checkInMemory checks files offline, prints every format, and applies the fixes.
func checkInMemory(t *testing.T, files ...string) (before, after *result.Result) {
	fsys := fstest.MapFS{}
	for i := 0; i < len(files); i += 2 {
		fsys[files[i]] = &fstest.MapFile{Data: []byte(files[i+1])}
	}
	r := repo.New(fsys, ".")
	r.Workflows = []string{workflowPath}
	var checker check.Checker
	before = checker.Check(t.Context(), must(checker.Plan([]*repo.Repo{r})))
	var text strings.Builder
	report.Formats["text"](&text, before, report.Options{})
	report.Jobs(&text, before.Workflows, true, report.JobChoice{})
	for line := range strings.Lines(text.String()) {
		if strings.ContainsAny(line, "\x1b\r") || strings.Contains(line, "##[") || strings.HasPrefix(strings.TrimSpace(line), "::") {
			t.Errorf("the report holds %q", line)
		}
	}
	report.Formats["json"](io.Discard, before, report.Options{})
	report.JobsJSON(io.Discard, before.Workflows, nil, true, report.JobChoice{})
	report.Summary(before, report.Options{})
	return before, must(checker.Fix(t.Context(), before))
}

// unreadable reports whether a result has a finding about the workflow's YAML.
func unreadable(r *result.Result) bool {
	return slices.ContainsFunc(r.Findings, func(f *rule.Finding) bool { return f.Rule.ID == "syntax" })
}

// FuzzFix checks that a fixed file parses, and that a second run changes nothing.
func FuzzFix(f *testing.F) {
	for wrong := range mendings {
		f.Add(withAxis(wrong))
	}
	for _, name := range must(filepath.Glob("testdata/cases/*/*.txtar")) {
		f.Add(string(must(txtar.ParseFile(name)).Files[0].Data))
	}
	f.Fuzz(func(t *testing.T, workflow string) {
		_, after := checkInMemory(t, workflowPath, workflow)
		for _, change := range after.Fixes {
			if _, err := source.Parse(source.NewFile("f", "f", change.Saved)); err != nil {
				t.Errorf("the fixed file does not parse: %v", err)
			}
			if _, again := checkInMemory(t, workflowPath, change.Saved); len(again.Fixes) > 0 {
				t.Errorf("a second run changes %q", change.Saved)
			}
		}
	})
}

// followed checks that whatever a followed file holds is never a fault of the workflow's.
func followed(t *testing.T, command, name, content string) {
	if result, _ := checkInMemory(t, workflowPath, routeWorkflow(command), name, content); unreadable(result) {
		t.Errorf("%s made the workflow unreadable", name)
	}
}

func FuzzMake(f *testing.F) {
	for _, route := range routes {
		if len(route) > 3 && strings.HasSuffix(route[2], "Makefile") {
			f.Add(route[3])
		}
	}
	f.Fuzz(func(t *testing.T, makefile string) {
		followed(t, "x=$(make; make up a up-y T=$V); "+up+"$x", "Makefile", makefile)
	})
}

func FuzzShell(f *testing.F) {
	for _, route := range routes {
		f.Add(route[0])
	}
	f.Fuzz(func(t *testing.T, script string) { followed(t, "x=$(bash up.sh -v $V); "+up+"$x", "up.sh", script) })
}

// FuzzComments checks that a comment silences a finding only by naming its rule.
func FuzzComments(f *testing.F) {
	for _, comment := range []string{"matrixvet: ignore runner-label, syntax why", "matrixvet: image a:${{ matrix.x }}", "v1 # matrixvet:ignore"} {
		f.Add(comment)
	}
	f.Fuzz(func(t *testing.T, comment string) {
		if strings.ContainsAny(comment, "\r\n") {
			return
		}
		result, _ := checkInMemory(t, workflowPath, "jobs:\n  a:\n    strategy: {matrix: {x: [1, 2]}}\n    runs-on: ubuntu-20.04 # "+comment+"\n")
		reported := slices.ContainsFunc(result.Findings, func(f *rule.Finding) bool { return f.Rule.ID == "runner-label" })
		if !reported && !unreadable(result) && !strings.Contains(comment, "runner-label") {
			t.Errorf("%q silenced the finding", comment)
		}
	})
}
