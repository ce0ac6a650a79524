package images

import (
	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/source"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
	"github.com/matrixvet/matrixvet/internal/simulate/shell"
)

// Result is what one job of a matrix does.
type Result struct {
	Labels  []value.Text
	Machine runner.Machine
	// Skipped means that the job's `if` is false in every run.
	Skipped bool
	// Conditional means that the job's `if` is false in some runs, or may be.
	Conditional bool
	// Containers lists where the job asks for a container, a service or a Docker action.
	Containers []source.Span
	// Composites holds the metadata of the local actions that the job runs.
	Composites []*source.Node
	Pulls      []Pull
	// Built lists the images that the job builds, tags or pushes, or does without
	// if their pull fails. They may be partly unknown.
	Built []string
	// MayBuild is a command or step that may build an image under any name.
	MayBuild source.Span
	Clusters []Cluster
	Uploads  []Upload
	// Feeds lists the programs and actions, other than kind, that get a matrix value.
	Feeds []Feed
	// Logins lists the registries that the job logs in to. One may be unknown.
	Logins  []string
	Outputs value.Value
	Limits  []Exceeded
	// Emulates means that the job sets up QEMU, and so can run any architecture.
	Emulates bool
	// Versioned means that a Kubernetes version or a node image is about.
	Versioned bool

	// unfollowed is the reach of the scripts that were left out.
	unfollowed reach
	complete   bool
}

// Route is the way in which an image was found.
type Route uint8

// The routes, the surest first.
const (
	// Declared is a container, a service or a docker:// step.
	Declared Route = iota
	// Commented is what a `# matrixvet: image` comment says.
	Commented
	// Node is the node image of a kind cluster.
	Node
	// Pulled is an image that docker or k3d is told to pull or run.
	Pulled
	// Handed is a kindest/node image given to a program that we cannot read.
	Handed
	// Inferred comes from a template in source code.
	Inferred
)

// Pull is one use of an image.
type Pull struct {
	Ref   value.Text
	Route Route
	// At is the command, input or template that uses it.
	At source.Span
	shell.Mode
	// MayBeBuilt is an earlier step that may have built it.
	MayBeBuilt source.Span
	// AnyPlatform means that the runner's architecture does not decide what is pulled.
	AnyPlatform bool
	// Loaded means that the job has loaded images from a file, and this may be one.
	Loaded bool
}

// Cluster is one start of a kind cluster.
type Cluster struct {
	At source.Span
	// Image is empty for kind's default, and unknown where it was not worked out.
	Image value.Text
	// Kind is kind's version, where the job pins it.
	Kind value.Text
	// Load is a later `kind load` by that same kind.
	Load source.Span
}

// Upload is one run of actions/upload-artifact.
type Upload struct {
	Step *workflow.Step
	With value.Value
	// Certain means that the step runs; if not, Condition is the unknown that decides.
	Certain   bool
	Condition value.Text
	// Tolerated means that it may fail, or runs only after a failure.
	Tolerated bool
	// AfterFailure means that it runs whenever an earlier step has failed, and only then.
	AfterFailure bool
}

// Feed is a matrix value's arrival at a program or action.
type Feed struct {
	Key, Tool string
	// Value is the text that carries it.
	Value string
	// Unreadable means that the tool might start a cluster with it.
	Unreadable bool
}

// Exceeded is a place where a limit cut the tracing short.
type Exceeded struct {
	Limit *limit.Limit
	At    source.Span
}
