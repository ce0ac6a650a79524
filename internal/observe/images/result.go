package images

import (
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/builds"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Result is what one job does with images.
type Result struct {
	// Containers lists where the job asks for a container, a service or a Docker action.
	Containers []source.Span
	Pulls      []Pull
	// Built lists the images that the job builds, tags or pushes, or does without
	// if their pull fails. They may be partly unknown.
	Built []string
	// MayBuild is a command or step that may build an image under any name.
	MayBuild source.Span
	Clusters []Cluster
	// Feeds lists the programs and actions, other than kind, that get a matrix value.
	Feeds []Feed
	// Logins lists the registries that the job logs in to. One may be unknown.
	Logins []string
	// Emulates means that the job sets up QEMU, and so can run any architecture.
	Emulates bool
	// Lost lists the build arguments that hold a matrix value and reach nothing.
	Lost []LostArgument
	// Unread lists what this observer could not follow, such as a Dockerfile.
	Unread []*world.NotFollowed
}

// LostArgument is a build argument that reaches nothing, with the build that it is given to.
type LostArgument struct {
	builds.LostArgument
	At source.Span
	// UsedElsewhere means that its matrix value may shape the image in another way, or goes to another image.
	UsedElsewhere bool
	// after counts the events before the build that may have shaped its context.
	after int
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
	// Pulled is an image that docker, Compose or k3d is told to pull or run, or that a build starts from.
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
	// At is the command, input, line or template that uses it.
	At source.Span
	world.Mode
	// Doubt means that a test which cannot be read may keep the job from pulling it.
	Doubt bool
	// MayBeBuilt is an earlier step that may have built it.
	MayBeBuilt source.Span
	// Platforms are those that a build or a service asks for, such as "linux/arm64".
	Platforms []builds.Platform
	Role      builds.Role
	// InFile means that a Dockerfile or a Compose file names it, and Picked that a matrix value leads there.
	InFile, Picked bool
	// AnyPlatform means that the runner's architecture does not decide what is pulled.
	AnyPlatform bool
	// Authenticated means that the runner logs in to the registry for this pull.
	Authenticated bool
	// Loaded means that the job has loaded images from a file, and this may be one.
	Loaded bool

	guard *value.Guard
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

// Feed is a matrix value's arrival at a program or action.
type Feed struct {
	Key, Tool string
	// Value is the text that carries it.
	Value string
	// Unreadable means that the tool might start a cluster with it.
	Unreadable bool
}
