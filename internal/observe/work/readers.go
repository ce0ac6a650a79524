package work

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/models"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// IsUnreadable reports whether an event starts code that may use all that it is given, in any way.
func IsUnreadable(event world.Event) bool {
	switch e := event.(type) {
	case *world.Command:
		return e.Knowledge != world.Followed && !models.IsPlumbing(e.Name())
	case *world.ActionUsed:
		harmless := knowledge.IsSetupAction(e.Name) || knowledge.IsRecordingAction(e.Name)
		return e.Knowledge != world.Followed && !models.IsPlumbingAction(e.Name) && !harmless
	case *world.NotFollowed:
		return e.Action == nil && e.Reason != world.LargeText
	}
	return false
}

// Readers are the places at which code that cannot be read runs.
type Readers []*world.Site

// Add takes one more place. It keeps only those whose variables differ from the last one's.
func (r *Readers) Add(at *world.Site) {
	if n := len(*r); n == 0 || (*r)[n-1].Env != at.Env {
		*r = append(*r, at)
	}
}

// MayRead reports whether one of them finds the value of a matrix key in a variable.
func (r Readers) MayRead(variable, key string) bool {
	return slices.ContainsFunc(r, func(at *world.Site) bool {
		text, _ := at.Getenv(variable)
		return Carries(text, key)
	})
}

// Carries reports whether some part of a text comes from a matrix key.
func Carries(text value.Text, key string) bool {
	return text.Has(func(o *value.Origin) bool { return o.Key != "" && strings.EqualFold(o.Key, key) })
}

// WorksOnlyAs reports whether a key's value changes what the job does through one variable alone.
func (f *Facts) WorksOnlyAs(variable, key string) bool {
	return len(f.Stops) < maxStops && !slices.ContainsFunc(f.Stops, func(stop Stop) bool {
		return stop.Concerns(key) && stop.Flow == Work && stop.Slot != variable
	})
}

// IsSure reports whether what happens at a place does so in an ordinary run of the job.
func IsSure(at *world.Site) bool {
	for step := at.Step; step != nil; step = step.Caller {
		if step.Aside || step.AfterFailure {
			return false
		}
	}
	return !at.Guard.Keyed()
}

// WhereSet returns the line that gives a matrix value to a variable, or else a fallback.
func WhereSet(variable string, text value.Text, fallback *world.Site) source.Span {
	for part := range text.Parts() {
		for hop := part.Via; hop != nil; hop = hop.Previous {
			if hop.Name == variable && hop.At.File != nil {
				return hop.At.FirstLine()
			}
		}
	}
	return LineOf(fallback)
}

// LineOf returns a command up to the end of its first line. Unlike the command's own span, that
// is the same in every leg, also where an expression at its end is empty in some.
func LineOf(at *world.Site) source.Span {
	span := at.At
	if span.File != nil {
		line, _, _ := strings.Cut(span.File.Text[span.Start:], "\n")
		span.End = span.Start + len(strings.TrimRight(line, " \t\\"))
	}
	return span
}
