// Package builds works out which images a Dockerfile or a Compose project pulls.
//
// It follows frontend/dockerfile of moby/buildkit 0.35.2; loader, cli and dotenv of compose-spec/compose-go
// 2.16.2; cmd/compose and pkg/compose of docker/compose 5.5; the sources of docker/build-push-action,
// docker/actions-toolkit and redhat-actions/buildah-build; and Podman's shortnames.conf in Debian 12.
package builds

import (
	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/memo"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Result is what one command or action does with images.
type Result struct {
	Pulls []Pull
	// Built lists the images that Compose builds. They may be partly unknown.
	Built []value.Text
	// Lost lists the build arguments that hold a matrix value and reach nothing.
	Lost []LostArgument
	// Used lists the texts that hold a matrix value and have an effect on a build.
	Used []value.Text
	// Unread lists the files that could not be followed.
	Unread []Unread
	// Work counts the operations that it took, for the job's budget.
	Work int
}

// Pull is a base image or a service's image.
type Pull struct {
	// Ref may be partly unknown.
	Ref value.Text
	// At is the FROM line or the image key.
	At source.Span
	// Platforms are those asked for. None means the runner's own, unless AnyPlatform is set.
	Platforms []Platform
	// AnyPlatform means that which platform is pulled is not known.
	AnyPlatform bool
	Role        Role
	// Picked means that a matrix value picks the file, the stage or the service.
	Picked bool
}

// Platform is a system and processor that an image is pulled for.
type Platform struct {
	// Name is such as "linux/arm64" or "linux/arm/v7".
	Name    string
	Written value.Text
}

// Role is what an image is pulled for.
type Role uint8

// The roles.
const (
	// Started is run as a container.
	Started Role = iota
	// Base is what the built image starts from.
	Base
	// Supply gives the built image some of its files.
	Supply
)

// Loss is the way in which a build argument reaches nothing.
type Loss uint8

// The losses.
const (
	// Undeclared means that no ARG has the name.
	Undeclared Loss = iota
	// DeclaredLate means that a FROM reads it, and only an ARG inside a stage has the name.
	DeclaredLate
	// NotRepeated means that a stage reads it, and only an ARG above the first FROM has the name.
	NotRepeated
	// NeverRead means that an ARG above the first FROM has the name, and nothing reads it.
	NeverRead
	// FixedBase means that only an ARG inside a stage has the name, that no line reads it, and that it is
	// named for the base image, whose tag is fixed.
	FixedBase
)

// LostArgument is a build argument that holds a matrix value and has no effect.
type LostArgument struct {
	Name, Value value.Text
	Loss        Loss
	// Dockerfile is the line that shows it: the one that cannot see it, the ARG that
	// has or narrowly misses the name, or else the first FROM.
	Dockerfile source.Span
	// Nearest is the declared name that it narrowly misses, or "".
	Nearest string
	// Build is the same for two builds that differ in nothing but lost arguments.
	Build uint64
}

// Unread is a file that could not be followed.
type Unread struct {
	// What is a noun phrase, such as "the Dockerfile build/Dockerfile".
	What   string
	Reason world.Reason
	// Limit is set where the reason is world.PastLimit.
	Limit *limit.Limit
	// Inputs are the texts that went in.
	Inputs []value.Text
}

// Reader reads the builds of one repository's jobs. It is safe for concurrent use,
// and its zero value is ready.
type Reader struct {
	dockerfiles memo.Table[*source.File, *dockerfile]
	documents   memo.Table[*source.File, parsedYAML]
}

// Of returns what a command or an action pulls through a Dockerfile or Compose.
func (r *Reader) Of(e world.Event) Result {
	var follow func(*reading)
	switch e := e.(type) {
	case *world.Command:
		follow = commandReader(e)
	case *world.ActionUsed:
		follow = actionReader(e)
	}
	if follow == nil {
		return Result{}
	}
	own := &reading{Reader: r, Site: e.Where()}
	follow(own)
	return own.result()
}
