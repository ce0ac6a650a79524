package tools

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// arguments are some of a command's words.
type arguments []value.Text

// at returns a word, or "" past the last.
func (a arguments) at(i int) string {
	if i < len(a) {
		return a[i].String()
	}
	return ""
}

// from returns the words from an index on.
func (a arguments) from(i int) arguments { return a[min(i, len(a)):] }

func (a arguments) option(names world.Names) (value.Text, bool) { return world.FindOption(a, names) }

func (a arguments) has(names world.Names) bool {
	_, found := a.option(names)
	return found
}

// afterOptions returns the words from the first operand on. The options in valued take a value.
func (a arguments) afterOptions(valued world.Names) arguments {
	return world.Syntax{Valued: valued, Leading: true, WholeWords: true}.Parse(a).Operands
}

// operands returns the words that are neither options nor their values.
func (a arguments) operands(valued world.Names) arguments {
	return world.Syntax{Valued: valued, WholeWords: true}.Parse(a).Operands
}

func (a arguments) known() bool {
	return !slices.ContainsFunc(a, func(word value.Text) bool { return !word.Known() })
}

func (a arguments) strings() []string {
	words := make([]string, len(a))
	for i := range a {
		words[i] = a[i].String()
	}
	return words
}

func (a arguments) String() string { return strings.Join(a.strings(), " ") }

// among reports whether a word is in a list that spaces separate.
func among(word string, list world.Names) bool { return list.Has(word) }
