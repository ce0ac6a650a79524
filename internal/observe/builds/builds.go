// Package builds works out which images a Dockerfile or a Compose project pulls.
package builds

import (
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/source"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Result is what one command or action does with images.
type Result struct {
	Pulls []Pull
	// Built lists the images that Compose builds. They may be partly unknown.
	Built []value.Text
	// Lost lists the build arguments that hold a matrix value and reach nothing.
	Lost []LostArgument
	// Unread lists the files that could not be followed.
	Unread []Unread
}

// Pull is a base image or a service's image.
type Pull struct {
	// Ref may be partly unknown.
	Ref value.Text
	// At is the FROM line or the image key.
	At source.Span
	// Platforms are such as "linux/arm64". None means the runner's own, unless AnyPlatform is set.
	Platforms []string
	// AnyPlatform means that which platform is pulled is not known.
	AnyPlatform bool
}

// LostArgument is a build argument that no ARG declares, or that FROM cannot see.
type LostArgument struct {
	Name, Value value.Text
	// Dockerfile is the line that shows it: the FROM that cannot see it, the ARG that is nearest, or else the first line.
	Dockerfile source.Span
	// Declared means that an ARG has the name, but where FROM cannot see it.
	Declared bool
	// Nearest is the declared name that it narrowly misses, or "".
	Nearest string
}

// Unread is a file that could not be followed.
type Unread struct {
	// What is a noun phrase, such as "the Dockerfile build/Dockerfile".
	What   string
	Reason world.Reason
	// Inputs are the texts that went in.
	Inputs []value.Text
}

// Reader reads the builds of one repository's jobs. It is safe for concurrent use,
// and its zero value is ready.
type Reader struct{}

// Of returns what a command or an action pulls through a Dockerfile or Compose.
func (r *Reader) Of(world.Event) Result { return Result{} }
