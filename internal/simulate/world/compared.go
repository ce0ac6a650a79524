package world

import "github.com/matrixvet/matrixvet/internal/base/value"

// Compared is a test, in a script or a makefile, of a text that holds a matrix value against another text.
type Compared struct {
	Site
	// Subject holds the matrix value. Where that is written on the right, the sides are swapped and Op is mirrored.
	Subject, Against value.Text
	// Op is "=", "!=", "=~", "<", ">", or one of test's for integers, such as "-eq" or "-lt".
	Op string
	// Pattern means that Against is a glob, in which a backslash stands before what was quoted.
	Pattern bool
	Holds   value.Truth
}

var mirrored = map[string]string{
	"=": "=", "!=": "!=", "<": ">", ">": "<",
	"-eq": "-eq", "-ne": "-ne", "-lt": "-gt", "-gt": "-lt", "-le": "-ge", "-ge": "-le",
}

// Compare tells of a test that is given as it is written, if one of its sides holds a matrix value.
func (m *Machine) Compare(test Compared) {
	if test.Op == "==" {
		test.Op = "="
	}
	switch {
	case test.Subject.Key() != "":
	case test.Against.Key() != "" && !test.Pattern && mirrored[test.Op] != "":
		test.Subject, test.Against, test.Op = test.Against, test.Subject, mirrored[test.Op]
	default:
		return
	}
	m.Emit(new(test))
}
