//go:build linux

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/read/repo"
)

// cost is what a whole process takes.
type cost struct{ ms, megabytes float64 }

// measure runs a command under GNU time, since a child's peak memory starts at its parent's.
func measure(b *testing.B, command ...string) cost {
	figures := filepath.Join(b.TempDir(), "time")
	start := time.Now()
	process := exec.Command("/usr/bin/time", append([]string{"-q", "-f", "%M", "-o", figures}, command...)...)
	_ = process.Run()
	if process.ProcessState == nil || process.ProcessState.ExitCode() > 1 {
		b.Fatalf("%s did not run: %v", command[0], process.ProcessState)
	}
	return cost{time.Since(start).Seconds() * 1000, must(strconv.ParseFloat(strings.TrimSpace(readFile(figures)), 64)) / 1024}
}

func median(costs []cost, of func(cost) float64) float64 {
	figures := make([]float64, len(costs))
	for i, c := range costs {
		figures[i] = of(c)
	}
	slices.Sort(figures)
	return figures[len(figures)/2]
}

// compare runs a command and its peer in turn, and reports the medians and their ratios.
func compare(b *testing.B, command, peer []string) {
	var own, peers []cost
	for b.Loop() {
		own, peers = append(own, measure(b, command...)), append(peers, measure(b, peer...))
	}
	ms, megabytes := func(c cost) float64 { return c.ms }, func(c cost) float64 { return c.megabytes }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(own, ms), "ms")
	b.ReportMetric(median(own, megabytes), "MB")
	b.ReportMetric(median(own, ms)/median(peers, ms), "time/peer")
	b.ReportMetric(median(own, megabytes)/median(peers, megabytes), "memory/peer")
}

func offline(b *testing.B) func(args ...string) []string {
	binary := filepath.Join(b.TempDir(), "matrixvet")
	if out, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	return func(args ...string) []string { return append([]string{binary, "--offline", "--format=json"}, args...) }
}

func actionlint(files ...string) []string {
	return append([]string{"actionlint", "-shellcheck=", "-pyflakes=", "-oneline"}, files...)
}

func workflowsIn(dirs ...string) (files []string) {
	for _, dir := range dirs {
		files = append(files, must(filepath.Glob(filepath.Join(dir, repo.WorkflowDir, "*.y*ml")))...)
	}
	return files
}

func corpus(b *testing.B) []string {
	if os.Getenv("MATRIXVET_CORPUS") == "" {
		b.Skip("MATRIXVET_CORPUS is not set")
	}
	dirs := must(filepath.Glob(filepath.Join(os.Getenv("MATRIXVET_CORPUS"), "*")))
	return slices.DeleteFunc(dirs, func(dir string) bool { return workflowsIn(dir) == nil })
}

func BenchmarkExample(b *testing.B) {
	compare(b, offline(b)("demo/example"), actionlint(workflowsIn("demo/example")...))
}

func BenchmarkCorpus(b *testing.B) {
	files := workflowsIn(corpus(b)...)
	compare(b, offline(b)(files...), actionlint(files...))
}

// BenchmarkShellcheck has a peer that also reads the steps' scripts.
func BenchmarkShellcheck(b *testing.B) {
	files, shellcheck := workflowsIn(corpus(b)...), must(exec.LookPath("shellcheck"))
	compare(b, offline(b)(files...), append([]string{"actionlint", "-shellcheck=" + shellcheck, "-pyflakes=", "-oneline"}, files...))
}

func BenchmarkRepository(b *testing.B) {
	check := offline(b)
	for _, dir := range corpus(b) {
		b.Run(filepath.Base(dir), func(b *testing.B) { compare(b, check(dir), actionlint(workflowsIn(dir)...)) })
	}
}

// BenchmarkFix has a check as its peer. --diff does all that --fix does but the write.
func BenchmarkFix(b *testing.B) {
	check, dirs := offline(b), corpus(b)
	compare(b, check(append(dirs, "--format=text", "--diff")...), check(dirs...))
}

// BenchmarkRules reports what judging adds to planning.
func BenchmarkRules(b *testing.B) {
	var planning, judging time.Duration
	dirs := corpus(b)
	for b.Loop() {
		start, set := time.Now(), must(repo.NewSet())
		for _, dir := range dirs {
			if err := set.Add(dir); err != nil {
				b.Fatal(err)
			}
		}
		workflows := must(plan.Build(set.Repos))
		planning, start = planning+time.Since(start), time.Now()
		rule.Run(rule.Facts{Workflows: workflows}, func(*rule.Finding) bool { return false })
		judging += time.Since(start)
	}
	b.ReportMetric(float64(judging)/float64(planning), "rules/plan")
}

// BenchmarkTenfold has a tenth of the input as its peer.
func BenchmarkTenfold(b *testing.B) {
	check := offline(b)
	for name, files := range map[string]func(n int) []string{
		"jobs": func(n int) []string {
			return []string{workflowPath, "jobs:\n" + repeat(n/10, "  j#:\n    strategy: {matrix: {k8s: [v1.33.#, v1.34.#]}}\n    steps: [{run: \""+up+"${{ matrix.k8s }}\"}]\n")}
		},
		"steps": func(n int) []string {
			return []string{workflowPath, routeWorkflow(repeat(n, "- run: echo X=$V-# >>$GITHUB_ENV\n") + "- run: " + up + "$X")}
		},
		"script": func(n int) []string {
			return []string{workflowPath, routeWorkflow("./up.sh"), "up.sh", repeat(n, "if a; then x#=$V; fi\n") + up + "$V\n"}
		},
		"makefile": func(n int) []string {
			return []string{workflowPath, routeWorkflow("make"), "Makefile", "up:" + repeat(n, " t#") + "\n\t" + up + "$(V)\n" + repeat(n, "t#:\n\tkind load $(V)\n")}
		},
	} {
		b.Run(name, func(b *testing.B) {
			compare(b, check(repository(b, files(9000)...)), check(repository(b, files(900)...)))
		})
	}
}

// BenchmarkPastLimit has the demo's example as its peer.
func BenchmarkPastLimit(b *testing.B) {
	check := offline(b)
	for name, c := range pastLimits() {
		b.Run(name, func(b *testing.B) { compare(b, check(repository(b, c.files...)), check("demo/example")) })
	}
}
