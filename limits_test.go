package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/base/limit"
)

func repeat(n int, format string) string {
	var b strings.Builder
	for i := range n {
		b.WriteString(strings.ReplaceAll(strings.ReplaceAll(format, "#", fmt.Sprint(i)), "^", fmt.Sprint(i+1)))
	}
	return b.String()
}

func withMatrix(matrix string) string {
	return "jobs:\n  a:\n    strategy:\n      matrix: {" + matrix + "}\n"
}

// pastLimits holds a repository for each limit that the offline check can meet
// after the YAML is read.
func pastLimits() map[string]struct {
	limit *limit.Limit
	files []string
} {
	scripts := []string{workflowPath, routeWorkflow(repeat(600, "./s#.sh; ") + up + "$V")}
	for i := range 600 {
		scripts = append(scripts, fmt.Sprintf("s%d.sh", i), "kind create cluster\n")
	}
	script := func(text string) []string { return []string{workflowPath, routeWorkflow(text + "; " + up + "$x")} }
	makefile := func(text string) []string {
		return []string{workflowPath, routeWorkflow("make"), "Makefile", text + "up:\n\t" + up + "$(A0)\n"}
	}
	wide := "format('" + strings.Repeat("{0}", 300) + "', '" + strings.Repeat("x", 1000) + "')"
	return map[string]struct {
		limit *limit.Limit
		files []string
	}{
		"axes":            {limit.Product, []string{workflowPath, withMatrix(repeat(25, "a#: [0, 1, 2], ") + "exclude: [{a0: 0}]")}},
		"excludes":        {limit.Comparisons, []string{workflowPath, withMatrix(repeat(5, "a#: ["+repeat(10, "#,")+"], ") + "exclude: [" + repeat(500, "{a0: #},") + "]")}},
		"jobs":            {limit.Jobs, []string{workflowPath, "jobs:\n" + repeat(90, "  j#: {strategy: {matrix: {n: ["+strings.Repeat("1,", 256)+"]}}}\n")}},
		"long expression": {limit.ExprLength, script("echo ${{ '" + strings.Repeat("x", 22_000) + "' }}")},
		"deep expression": {limit.ExprDepth, script("echo ${{ " + strings.Repeat("!", 60) + "1 }}")},
		"large operands":  {limit.Growth, script("echo ${{ startsWith(" + wide + ", " + wide + ") }}")},
		"shell doubling":  {limit.Growth, script("x=$V; " + strings.Repeat("x=$x$x; ", 60) + ":")},
		"make doubling":   {limit.Growth, makefile("B0 := x\n" + repeat(60, "B^ := $(B#)$(B#)\n") + "A0 = $(B60)\n")},
		"shell nesting":   {limit.ScriptNesting, script(strings.Repeat("if ", 50_000) + ":")},
		"make nesting":    {limit.ScriptNesting, makefile(repeat(500, "A# = $(A^)\n"))},
		"large script":    {limit.ScriptSize, script(strings.Repeat("a;", 200_000) + ":")},
		"many files":      {limit.FilesFollowed, scripts},
		"shell recursion": {limit.Work, script(repeat(40, "f#() { f^; f^; }; ") + "f0")},
		"make recursion":  {limit.Work, makefile(repeat(60, "A# = $(strip $(A^)$(A^))\n"))},
		"many reads":      {limit.Evaluation, []string{workflowPath, routeWorkflow(repeat(3000, "- {if: matrix.k8s == '#', run: a}\n") + "- run: a")}},
		"many findings":   {limit.Findings, []string{workflowPath, "jobs:\n" + repeat(900, "  j#: {runs-on: macos-11, name: \"${{ matrix.x }}\"}\n")}},
	}
}

func TestEachLimitIsNamed(t *testing.T) {
	for name, c := range pastLimits() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			_, found := findings(t, "--offline", repository(t, c.files...))
			if !slices.ContainsFunc(found, func(f finding) bool { return f.Rule == "limit" && strings.Contains(f.Message, c.limit.Name) }) {
				t.Errorf("got %.300v", found)
			}
		})
	}
}

func TestAHeavyJobLeavesOthersChecked(t *testing.T) {
	dir := repository(t, workflowPath, `jobs:
  heavy:
    strategy: {matrix: {n: [`+repeat(100, "#,")+`]}}
    outputs: {tag: "${{ steps.a.outputs.tag }}"}
    steps:
      - id: a
        run: echo tag=early >>$GITHUB_OUTPUT; `+repeat(40, "f#() { f^; f^; }; ")+`f0; echo tag=late >>$GITHUB_OUTPUT; kind create cluster
  light:
    needs: heavy
    strategy: {matrix: {k8s: [v1.33.7]}}
    steps:
      - run: `+up+`${{ matrix.k8s }}
      - run: `+up+`${{ needs.heavy.outputs.tag }}
`)
	_, stdout, _ := matrixvet(t, "jobs", "--format=json", dir)
	if !strings.Contains(stdout, "kindest/node:v1.33.7") || strings.Contains(stdout, "kindest/node:early") {
		t.Errorf("got %s", stdout[max(0, len(stdout)-1000):])
	}
	if _, found := findings(t, "--offline", dir); !slices.ContainsFunc(found, func(f finding) bool { return f.Rule == "limit" }) ||
		slices.ContainsFunc(found, func(f finding) bool { return f.Rule == "image-invalid" }) {
		t.Errorf("got %v", found)
	}
}

func TestImagesPastTheLimitAreUnverified(t *testing.T) {
	args := append(strings.Fields(repeat(limit.Images.Max+5, "kindest/node:t# ")), "images", "--format=json", mirrorFlag(t, "docker.io", nodeRegistry()))
	slices.Reverse(args)
	if _, stdout, _ := matrixvet(t, args...); strings.Count(stdout, `"status": "unverified"`) != 5 {
		t.Errorf("got %.500s", stdout)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const hostile = `\n::add-mask::x\r::stop-commands::y ##[add-mask]z \e[31m\u202e`
	dir := repository(t, ".github/workflows/::warning::a\n##[b].yml", `jobs:
  "j`+hostile+`":
    container: a:${{ matrix.v }} # ##[error]
    strategy: {matrix: {v: ["`+hostile+`"], "k`+hostile+`": [1.10 1.20, 1.3]}}
`)
	for _, args := range []string{"--format=text", "--format=github", "--format=json", "--format=sarif", "jobs --explain", "jobs --format=json", "--diff"} {
		_, stdout, stderr := matrixvet(t, append(strings.Fields(args), "--offline", dir)...)
		if args == "--diff" && strings.HasPrefix(stdout, "::stop-commands::") {
			continue
		}
		for line := range strings.Lines(stdout + stderr) {
			own := strings.HasPrefix(line, "::error ") || strings.HasPrefix(line, "::warning ")
			if strings.ContainsAny(line, "\x1b\r\u202e") || strings.Contains(line, "##[") || !own && strings.HasPrefix(strings.TrimSpace(line), "::") {
				t.Errorf("%s printed %q", args, line)
			}
		}
		if !strings.Contains(stdout, "add-mask") {
			t.Errorf("%s did not show the text: %s", args, stderr)
		}
	}
}
