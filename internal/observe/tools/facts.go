// Package tools observes which version of each tool a job asks for, and which it runs.
package tools

import (
	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
)

// Facts are what one job does with its tools.
type Facts struct {
	// Uses lists each version that the job asks for, in the order of its steps.
	Uses []Use
	// Overrides lists the matrix values whose version does none of the job's work.
	Overrides []Override
	// Titled lists the fixed versions that the job's name stands for, and that do none of its work.
	Titled []Override
	// Ran lists the versions that are in effect for each command and action that may do work.
	Ran []Run
	// StrayInputs lists the matrix values that go to an input which the action lacks.
	StrayInputs []StrayInput
}

// Use is one version of one tool that a job asks for.
type Use struct {
	// Tool is the ID of a language, or Envtest.
	Tool string
	// Asked is the version as the job gives it, which may be a range or an alias.
	Asked value.Text
	// Runs is the version in effect when the tool runs, or "" where that is not known.
	Runs string
	// Request is nil where no installer that reads a published list is given the version.
	Request *Request
}

// Request is what an installer is asked to get.
type Request struct {
	// Installer is an action in lower case, such as "actions/setup-go", or "setup-envtest".
	Installer string
	// Release is the installer's own version, such as "v5" or "v5.5.0"; "" where that is not known.
	Release string
	// Version is known, and is one version, range or alias.
	Version value.Text
	// With holds all of an action's inputs, or an installer's options by their long names.
	With value.Value
	// Labels and Machine describe the job's runner.
	Labels  []string
	Machine runner.Machine
	// InContainer means that the job's steps run in a container, whose system is not the runner's.
	InContainer bool
	// Tolerated means that the step may fail without failing the job.
	Tolerated bool
	// Doubt means that a matrix value decides whether it runs, in a way that cannot be read.
	Doubt bool
	// At is the step or command.
	At source.Span
}

// Override is a version that a job claims and does not run.
type Override struct {
	Tool string
	// Claim is the version. It is empty where a setup step got an empty matrix value.
	Claim value.Text
	// ClaimedAt is the step or command that asks for it.
	ClaimedAt source.Span
	// Installer is the action that gets the version, where that bears on the cure.
	Installer string
	// Named means that only the key's name makes it a claim: no setup step gets the value.
	Named bool
	// Announced means that the name of a setup step shows the value, though the step does not get it.
	Announced bool
	// Relayed lists the matrix keys that reach programs which may choose a version by them.
	Relayed []string
	// Sure means that the two versions differ. Otherwise, what runs merely does not
	// depend on the claim, and may happen to be it.
	Sure bool
	// RunAt is the first command that does real work without the claimed version.
	RunAt source.Span
	Decision
}

// Decision is the choice of a version for one command.
type Decision struct {
	Cause Cause
	// Runs is the version that is chosen, as it is written. It is empty for the runner's
	// own, and where the version that was set up is refused.
	Runs value.Text
	// Needs is the requirement that the version which was set up does not meet.
	Needs string
	// Fails is whether the command fails for want of it.
	Fails value.Truth
	// Source names the deciding file, variable or action, and At is the deciding text.
	Source string
	At     source.Span
}

// Cause is what decides a version.
type Cause uint8

// The causes.
const (
	// Unseen is anything that cannot be followed.
	Unseen Cause = iota
	// RunnerDefault is the version that the runner comes with.
	RunnerDefault
	// Setup is a setup step, or a command such as `rustup default`.
	Setup
	// Image is the image of the job's container.
	Image
	// Variable is an environment variable, and Argument a part of the command itself.
	Variable
	Argument
	// GoLine and GoToolchainLine are those of go.mod or go.work.
	GoLine
	GoToolchainLine
	RustFile
	RustOverride
	PythonFile
	RequiresPython
	GradleToolchain
	VoltaPin
	MiseFile
	AsdfFile
	GlobalJSON
	PnpmRuntime
	HatchEnvironment
	ToxEnvironment
	// OwnPython is the one that Hatch or Poetry 1 was installed with.
	OwnPython
	// PoetryRequires is the project's range of Pythons.
	PoetryRequires
)

// StrayInput is a matrix value given to an input that the action does not have.
type StrayInput struct {
	Action string
	// Name is where the input's name is written.
	Name  source.Span
	Value value.Text
	// Meant is the nearest input that the action has, or "".
	Meant string
	// Proved means that the action surely does not read it.
	Proved bool
}
