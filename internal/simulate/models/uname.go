package models

import (
	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

var (
	kernels  = map[string]string{runner.Linux: "Linux", runner.MacOS: "Darwin"}
	machines = map[runner.Machine]string{
		{OS: runner.Linux, Arch: runner.X64}: "x86_64", {OS: runner.Linux, Arch: runner.ARM64}: "aarch64",
		{OS: runner.MacOS, Arch: runner.X64}: "x86_64", {OS: runner.MacOS, Arch: runner.ARM64}: "arm64",
	}
)

func uname(m *world.Machine, c *world.Command) world.Status {
	answer := ""
	switch {
	case len(c.Args) > 2:
	case c.Arg(1) == "" || c.Arg(1) == "-s":
		answer = kernels[m.Runner.OS]
	case c.Arg(1) == "-m":
		answer = machines[m.Runner]
	}
	if answer == "" {
		return printing(world.Presumed)(m, c)
	}
	m.Println(c, value.Plain(answer))
	return world.Succeeded
}
