// Package writes observes what a job publishes, saves and expects to find.
package writes

import (
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
)

// Facts are what one job writes outside its runner, and what it needs of the repository.
type Facts struct {
	Published []Publication
	Caches    []Cache
	Shards    []Shard
	// Missing is the first path that the job needs and surely lacks. What follows may be its consequence.
	Missing *Missing
}

// Publication is an image that is pushed, or a file that is added to a release.
type Publication struct {
	Asset bool
	// Name is the image's tag or the asset's name, as a message shows it.
	Name string
	// Slot is equal for two publications that have one name in one place, and both happen or both don't.
	Slot string
	// Platform and Recipe are what went into it. Where one of them differs, so does the content.
	Platform, Recipe string
	// At is where the name is written, and By the step or command that publishes it.
	At, By source.Span
}

// Cache is one save of built files by actions/cache.
type Cache struct {
	Key value.Text
	// Slot is equal for two saves that GitHub takes to be one cache.
	Slot string
	// Folder is the path that holds built files, and Tool the one whose version they depend on, or "".
	Folder, Tool string
	// Version is that tool's, for a tool that package tools does not know.
	Version string
	At      source.Span
}

// Shard is one run of a part of a test suite.
type Shard struct {
	// Index and Total may be unknown, or no numbers.
	Index, Total value.Text
	// FromOne means that the runner is known to count from 1. Others may count from 0.
	FromOne bool
	At      source.Span
}

// Missing is a path or make target that is not there.
type Missing struct {
	// Kind is "folder", "script", "makefile", "Dockerfile" or "target".
	Kind string
	Path value.Text
	// Entry is the matrix value in the path that leads nowhere, and Written is where it is written.
	Entry   string
	Written source.Span
	// Others are the values that would lead to something in its place.
	Others []string
	// AfterChores means that an install or a build came first, which may have made a path in a place of its own.
	AfterChores bool
	At          source.Span
}
