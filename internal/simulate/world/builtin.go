package world

import "github.com/matrixvet/matrixvet/internal/base/value"

// Builtin is something that a shell does with a matrix value by itself, with no program.
type Builtin struct {
	Site
	// Name is that of a command such as "cd" or "echo", or one of the constants below.
	Name     string
	Operands []value.Text
}

// What a shell does without a command's name.
const (
	// Assignment has the variable's name and its value as operands.
	Assignment = "="
	// Inquiry is a test of a file, or any test whose answer is not known.
	Inquiry = "?"
)
