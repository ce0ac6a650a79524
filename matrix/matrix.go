// Package matrix expands a GitHub Actions matrix into its jobs as GitHub does,
// and finds entries that were meant as several but are read as one.
package matrix

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/number"
)

// Kind is the type of a Value.
type Kind uint8

// The kinds of Value. Unknown is a value that is computed at run time.
const (
	Null Kind = iota
	Bool
	Number
	String
	List
	Object
	Unknown
)

// Value is a value in a matrix. The zero Value is null.
type Value struct {
	Kind Kind
	// Text holds a scalar: "true", "3.10" or a string. For an Unknown it is the
	// text to show, such as its expression.
	Text   string
	Items  []Value
	Fields []Field
}

// Field is a key with its value. Keys are compared without regard to case.
type Field struct {
	Key   string
	Value Value
}

// Axis is a key with the values that it takes.
type Axis struct {
	Key    string
	Values []Value
}

// Matrix is the content of strategy.matrix, in file order.
type Matrix struct {
	Axes             []Axis
	Include, Exclude [][]Field
}

// Job is one job of an expanded matrix.
type Job struct {
	// Cells holds the axes' values first, then those that includes add.
	Cells []Cell
	// Added is true for a job that an include made because it matched no other.
	Added bool
	// Uncertain is true where an Unknown decides whether the job exists.
	Uncertain bool
}

// Cell is one value of a job, with its source.
type Cell struct {
	Field
	// Included is true for a value from Include[Entry][Index]. Any other is from
	// Axes[Entry].Values[Index].
	Included     bool
	Entry, Index int
}

const maxNameLength = 100

// Name returns the job's name as GitHub shows it. The base is the job's name
// key, or its id where it has none.
func (j Job) Name(base string) string {
	var labels []string
	for _, cell := range j.Cells {
		if j.Added || !cell.Included {
			labels = cell.Value.appendLabels(labels)
		}
	}
	if len(labels) > 0 {
		base += " (" + strings.Join(labels, ", ") + ")"
	}
	characters := 0
	for range base {
		characters++
		if characters > maxNameLength {
			return string([]rune(base[:min(len(base), 4*maxNameLength)])[:maxNameLength-3]) + "..."
		}
	}
	return base
}

func (v Value) appendLabels(labels []string) []string {
	for _, item := range v.Items {
		labels = item.appendLabels(labels)
	}
	for _, field := range v.Fields {
		labels = field.Value.appendLabels(labels)
	}
	switch {
	case v.Kind == Number:
		return append(labels, number.Format(v.number()))
	case v.Kind != Null && v.Text != "":
		return append(labels, v.Text[:min(len(v.Text), 4*maxNameLength)])
	}
	return labels
}
