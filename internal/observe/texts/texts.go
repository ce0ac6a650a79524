// Package texts observes what scripts make of a matrix value's exact text: what they compare
// it with, and where a reference to the matrix is not expanded.
package texts

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Facts are what one job's scripts make of its values.
type Facts struct {
	Comparisons []Comparison
	// Unexpanded lists each ${{ matrix.x }} that keeps a shell from reading a script file.
	Unexpanded []source.Span
}

// Comparison is a script's test of whether one whole matrix value is a fixed word.
type Comparison struct {
	// Value is where the matrix value is written, and At where the word is.
	Value, At source.Span
	Key       string
	// Own is the value as the script gets it.
	Own, Word string
	Equal     bool
}

// A loop can repeat a test without end, and the first ones say enough.
const maxFacts = 200

// Observer reads one job's events. Its zero value is ready.
type Observer struct{ facts Facts }

// Facts returns what the job does, after its last event.
func (o *Observer) Facts() Facts { return o.facts }

// Observe takes the next event.
func (o *Observer) Observe(event world.Event) {
	switch e := event.(type) {
	case *world.Compared:
		o.compared(e)
	case *world.ActionUsed:
		o.actionUsed(e)
	case *world.NotFollowed:
		if e.Reason == world.Unparsed && len(e.Inputs) > 0 {
			o.noteUnexpanded(e.Inputs[0])
		}
	}
}

func (o *Observer) actionUsed(a *world.ActionUsed) {
	if a.Knowledge == world.Followed || a.With.Collection == nil {
		return
	}
	for _, input := range a.With.Fields {
		if scriptInputs.Has(input.Key) {
			o.noteScriptsIn(input.Value.Text, &a.Site)
		}
	}
}

func add[Fact comparable](facts *[]Fact, fact Fact) {
	if len(*facts) < maxFacts && !slices.Contains(*facts, fact) {
		*facts = append(*facts, fact)
	}
}

func (o *Observer) compared(e *world.Compared) {
	isEquality := e.Op == "=" || e.Op == "!="
	hasWildcard := e.Pattern && strings.ContainsAny(e.Against.String(), "*?[")
	if !isEquality || hasWildcard || e.Holds == value.Maybe || e.Against.Key() != "" || !e.Subject.Known() {
		return
	}
	word := e.Against.String()
	if e.Pattern {
		word = strings.ReplaceAll(word, `\`, "")
	}
	for part := range e.Subject.Parts() {
		if part.Key != "" && part.Start == 0 && part.End == e.Subject.Len() {
			add(&o.facts.Comparisons, Comparison{
				Value: part.At, At: e.Against.At(), Key: part.Key, Own: e.Subject.String(), Word: word,
				Equal: (e.Holds == value.Yes) == (e.Op == "="),
			})
		}
	}
}
