package tools

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// arguments are a command's words. Unlike a flag library, they keep each value's
// origin and pass over options that they do not know.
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

// option returns the value of an option, given as `--name value` or `--name=value`.
func (a arguments) option(names ...string) (value.Text, bool) {
	for i, word := range slices.Backward(a) {
		name, text, joined := word.Cut("=")
		if !slices.Contains(names, name.String()) {
			continue
		}
		if !joined && i+1 < len(a) {
			text = a[i+1]
		}
		return text, true
	}
	return value.Text{}, false
}

// spread parts a short option from a value that is joined to it, as in -p3.12.
func (a arguments) spread(short string) (words arguments) {
	for _, word := range a {
		if rest, joined := strings.CutPrefix(word.String(), short); joined && rest != "" && rest[0] != '=' {
			words = append(words, word.Slice(0, len(short)))
			word = word.From(len(short))
		}
		words = append(words, word)
	}
	return words
}

func (a arguments) has(names ...string) bool {
	_, found := a.option(names...)
	return found
}

// split returns the leading options and the rest. valued names those that take a value.
func (a arguments) split(valued ...string) (options, rest arguments) {
	i := 0
	for ; strings.HasPrefix(a.at(i), "-"); i++ {
		if a.at(i) == "--" {
			return a[:i], a[i+1:]
		}
		if slices.Contains(valued, a.at(i)) {
			i++
		}
	}
	return a[:min(i, len(a))], a.from(i)
}

// operands returns the words that are neither options nor their values.
func (a arguments) operands(valued ...string) (operands arguments) {
	for _, a = a.split(valued...); len(a) > 0; _, a = a[1:].split(valued...) {
		operands = append(operands, a[0])
	}
	return operands
}

func (a arguments) known() bool {
	return !slices.ContainsFunc(a, func(word value.Text) bool { return !word.Known() })
}

func (a arguments) String() string {
	words := make([]string, len(a))
	for i := range a {
		words[i] = a[i].String()
	}
	return strings.Join(words, " ")
}

// among reports whether a word is in a list that spaces separate.
func among(word, list string) bool { return world.Names(list).Has(word) }
