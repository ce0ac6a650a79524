// Package tools observes which version of each tool a job asks for, and which it runs.
package tools

import (
	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/source"
)

// Facts are what one job does with its tools.
type Facts struct {
	// Uses lists each version that the job asks for, in the order of its steps.
	Uses []Use
}

// Use is one version of one tool that a job asks for.
type Use struct {
	// Tool is "go", "python", "node", "java", "ruby", "rust" or "envtest".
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
