// Package upkeep finds the edits that keep lists of versions and runners current.
package upkeep

import (
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/registry"
)

// Result is what an update does.
type Result struct {
	Changes []source.Change
	// Patches is nil unless the update moves node images to their newest patch. Any other has Steps.
	Patches *Patches
	Steps   []Step
	// Notes are sentences on what was not checked, and on what the edits lead to.
	Notes []string
}

// Step is one version that is added or dropped, or one runner that moves.
type Step struct {
	// Done says what happens, as in "added Python 3.14", and Wanted the same as in "add Python 3.14".
	Done, Wanted string
	// Places are where the edits start.
	Places []source.Span
	// Left says why the step is not made, or is "".
	Left string
	// StillNamed lists what the step leaves for a person to change.
	StillNamed []source.Span
}

// Patches is the update of kindest/node versions.
type Patches struct {
	Moves []*Move
	// Traced counts the node images that were looked at.
	Traced int
	// NewerMinors lists the newest patch of each minor past those in use.
	NewerMinors []string
}

// Move is the update of one written version.
type Move struct {
	At       source.Span
	From, To registry.Reference
	// Left says why the move is not made, or is "".
	Left string
	// Edits change the value, and the other places that name it.
	Edits []source.Edit
}
