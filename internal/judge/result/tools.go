package result

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/ask/releases"
	"github.com/matrixvet/matrixvet/internal/ask/verify"
	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/plan"
)

// Tool is a version of a tool that a job asks for, with its verdict.
type Tool struct {
	// Runs is "" where it is not known.
	Tool, Asked, Runs string
	// Platform is such as linux/amd64. What the runner's labels do not tell is "unknown".
	Platform string
	Status   verify.Status
}

// String returns a phrase such as "go 1.22 (runs 1.23.0)".
func (t Tool) String() string {
	text := strings.TrimSpace(t.Tool + " " + t.Asked)
	if t.Runs != "" && t.Runs != t.Asked {
		text += " (runs " + t.Runs + ")"
	}
	return text
}

// ToolsOf lists a job's tools in the order of its steps, with those of the workflows that it calls.
func ToolsOf(root *plan.Leg, answers releases.Answers) (tools []Tool) {
	seen := map[Tool]bool{}
	for leg := range root.All() {
		for _, use := range leg.Tools.Uses {
			tool := Tool{use.Tool, use.Asked.Display(), use.Runs, platformOf(leg.Machine), answers.Status(use.Request)}
			if !seen[tool] {
				seen[tool], tools = true, append(tools, tool)
			}
		}
	}
	return tools
}

var (
	systems       = map[string]string{runner.Linux: "linux", runner.Windows: "windows", runner.MacOS: "darwin"}
	architectures = map[string]string{runner.X64: "amd64", runner.ARM64: "arm64"}
)

func platformOf(m runner.Machine) string {
	return cmp.Or(systems[m.OS], "unknown") + "/" + cmp.Or(architectures[m.Arch], "unknown")
}

// gravity orders the verdicts, for a version that one runner has and another of the same platform lacks.
var gravity = []verify.Status{verify.Found, verify.Skipped, verify.Unverified, verify.Missing}

func toolsOf(workflows []*plan.Workflow, answers releases.Answers) []Tool {
	worst := map[Tool]Tool{}
	for _, w := range workflows {
		for _, job := range w.Jobs {
			for _, leg := range job.Legs {
				for _, tool := range ToolsOf(leg, answers) {
					key := tool
					key.Status = ""
					if slices.Index(gravity, tool.Status) >= slices.Index(gravity, worst[key].Status) {
						worst[key] = tool
					}
				}
			}
		}
	}
	return slices.SortedFunc(maps.Values(worst), func(a, b Tool) int {
		return slices.Compare([]string{a.Tool, a.Asked, a.Platform, a.Runs}, []string{b.Tool, b.Asked, b.Platform, b.Runs})
	})
}

// CountTools counts the tool versions that have one of the statuses.
func (r *Result) CountTools(statuses ...verify.Status) (n int) {
	for _, tool := range r.Tools {
		if slices.Contains(statuses, tool.Status) {
			n++
		}
	}
	return n
}
