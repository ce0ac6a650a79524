package world

import (
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
)

// Loss is a matrix value that was handed on, and then lost or overruled.
type Loss struct {
	// Value holds the matrix value, with its origin.
	Value value.Text
	// At is where the value stops. It is the text to change.
	At source.Span
	// By is the text that overrules the value, if there is one, and ByLabel says what happens there.
	By      source.Span
	ByLabel string
	// Why says what happens to the value, Effect what the job does instead, and Cure what to write.
	// Each is a clause that starts in lower case and has no full stop.
	Why, Effect, Cure string
	// Proved means that the job surely does not do what is written. Otherwise that is very likely.
	Proved bool
}

// ValueLost is the event by which a model tells of a Loss.
type ValueLost struct {
	Site
	Loss Loss
}
