package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/matrixvet/matrixvet/internal/observe"
)

// results returns a repository's findings, images, versions, fixes and coverage table. It leaves out the
// list of what was not followed, since a script that is not needed adds nothing to that.
func results(t *testing.T, dir string) map[string]string {
	var report struct{ Findings, Images, Tools json.RawMessage }
	_, checked, stderr := matrixvet(t, "--offline", "--format=json", dir)
	if err := json.Unmarshal([]byte(checked), &report); err != nil {
		return map[string]string{"error": stderr}
	}
	_, fixes, _ := matrixvet(t, "--offline", "--diff", dir)
	_, coverage, _ := matrixvet(t, "coverage", "--offline", "--format=json", dir)
	return map[string]string{
		"findings": string(report.Findings), "images": string(report.Images), "versions": string(report.Tools),
		"fixes": fixes, "coverage": coverage,
	}
}

// compareShortcuts must not run in parallel with another test, since the switch is the whole process's.
func compareShortcuts(t *testing.T, dir string) {
	short := results(t, dir)
	observe.FollowAll.Store(true)
	defer observe.FollowAll.Store(false)
	for part, full := range results(t, dir) {
		if short[part] != full {
			t.Errorf("the shortcuts change the %s: %s", part, firstDifference(short[part], full))
		}
	}
}

func firstDifference(short, full string) string {
	same := 0
	for same < min(len(short), len(full)) && short[same] == full[same] {
		same++
	}
	from := max(0, same-300)
	return fmt.Sprintf("with them\n%.800s\nand without\n%.800s", short[from:], full[from:])
}

func TestShortcutsChangeNoCase(t *testing.T) {
	for _, name := range must(filepath.Glob("testdata/cases/*/*.txtar")) {
		t.Run(strings.TrimPrefix(filepath.ToSlash(name), "testdata/cases/"), func(t *testing.T) {
			compareShortcuts(t, openCase(t, must(txtar.ParseFile(name)), savings["lf"]).dir)
		})
	}
}

func TestShortcutsChangeNothingInCorpus(t *testing.T) {
	root := os.Getenv("MATRIXVET_CORPUS")
	if root == "" {
		t.Skip("MATRIXVET_CORPUS is not set")
	}
	for _, workflows := range must(filepath.Glob(filepath.Join(root, "*", ".github", "workflows"))) {
		dir := filepath.Dir(filepath.Dir(workflows))
		t.Run(filepath.Base(dir), func(t *testing.T) { compareShortcuts(t, dir) })
	}
}

func TestAHelperScriptIsNoTestedVersion(t *testing.T) {
	files := []string{
		workflowPath, "on: push\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - run: make test\n",
		"Makefile", "test:\n\tpython3 test-list.py\n",
	}
	for project, listed := range map[string]bool{"main.c": false, "pyproject.toml": true} {
		dir := repository(t, append(files, project, "")...)
		compareShortcuts(t, dir)
		_, table, _ := matrixvet(t, "coverage", "--offline", "--format=json", dir)
		if strings.Contains(strings.ToLower(table), "python") != listed {
			t.Errorf("with %s, the table is %s", project, table)
		}
	}
}
