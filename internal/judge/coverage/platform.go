package coverage

import (
	"cmp"
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/runner"
)

// Platform is a system and a processor. Either is "" where a runner's labels do not tell.
type Platform runner.Machine

// Platform returns that of the job's runner.
func (j *Job) Platform() Platform { return Platform(j.Machine) }

var (
	systemIDs      = map[string]string{runner.Linux: "linux", runner.Windows: "windows", runner.MacOS: "darwin"}
	processorIDs   = map[string]string{runner.X64: "amd64", runner.ARM64: "arm64"}
	processorNames = map[string]string{runner.X64: "x64", runner.ARM64: "ARM"}
)

// ID returns a name such as linux/amd64.
func (p Platform) ID() string {
	return cmp.Or(systemIDs[p.OS], "unknown") + "/" + cmp.Or(processorIDs[p.Arch], "unknown")
}

// Processor returns the name that people use, or "".
func (p Platform) Processor() string {
	if p.OS == runner.MacOS && p.Arch == runner.X64 {
		return "Intel"
	}
	return processorNames[p.Arch]
}

// MayBe reports whether two platforms are the same, as far as both are known.
func (p Platform) MayBe(other Platform) bool {
	return (p.OS == "" || other.OS == "" || p.OS == other.OS) && (p.Arch == "" || other.Arch == "" || p.Arch == other.Arch)
}

// Compare puts Linux first and x64 first, and what is not known last.
func (p Platform) Compare(other Platform) int {
	order := []string{runner.Linux, runner.MacOS, runner.Windows, runner.X64, runner.ARM64, ""}
	return cmp.Or(
		slices.Index(order, p.OS)-slices.Index(order, other.OS),
		slices.Index(order, p.Arch)-slices.Index(order, other.Arch))
}

// IsUsual reports whether the processor is the one that the system's plain label gives.
func (p Platform) IsUsual() bool { return (p.OS == runner.MacOS) == (p.Arch == runner.ARM64) }
