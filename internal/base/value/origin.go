package value

import (
	"iter"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
)

// Origin is what is known of a part besides where it is written.
type Origin struct {
	// Key is the matrix key that supplied the part, such as "k8s" or "setup.os".
	Key string
	// Number marks an unquoted YAML number, which prints without trailing zeros.
	Number bool
	// Assumed marks a value that holds in some runs only, such as an input's default.
	Assumed bool
	// Absent marks the empty value of something that is not set.
	Absent bool
	// Overflow marks an unknown that stands for text past limit.Growth.
	Overflow bool
	// Varies marks an unknown that differs from run to run, such as the branch.
	Varies bool
	// Identity names an unknown that is the same in every job of a run.
	Identity string
	// Label is how an unknown is written, such as ${{ github.ref }}.
	Label string
	// Choice holds the alternatives of an unknown, where they are few.
	Choice *Choice
	// Chosen marks what is one of the alternatives of an unknown.
	Chosen bool
	// Guessed marks an alternative that no run may have, since its condition may always have one answer.
	Guessed bool
	// Unquoted marks a part that a shell splits into words once it is known.
	Unquoted bool
	// Via is the last place that the part passed through.
	Via *Hop
}

// Hop is one step on a value's way, linked to the step before it.
type Hop struct {
	Kind, Name string
	At         source.Span
	Previous   *Hop
	count      int
}

// A loop can pass a value round without end; its first hops explain enough.
const maxHops = 32

// Marked returns the text with the origin of each part changed.
func (t Text) Marked(change func(*Origin)) Text {
	return t.marked(func(*Origin) bool { return true }, change)
}

func (t Text) marked(picks func(*Origin) bool, change func(*Origin)) Text {
	if t.size() == 0 {
		t = single(t.flat, source.Span{}, nil)
	}
	parts := make([]part, t.size())
	for i := range parts {
		parts[i] = t.part(i)
		if !picks(parts[i].origin) {
			continue
		}
		origin := new(Origin)
		if parts[i].origin != nil {
			*origin = *parts[i].origin
		}
		change(origin)
		parts[i].origin = origin
	}
	return textOf(t.flat, parts, 0)
}

// same compares two origins, whichever way each came.
func (o *Origin) same(other *Origin) bool {
	if o == other || o == nil || other == nil {
		return o == other
	}
	a, b := *o, *other
	a.Via, b.Via = nil, nil
	return a == b
}

// Through notes that the text's matrix values passed a place, such as a variable.
func (t Text) Through(kind, name string, at source.Span) Text {
	if at.File == nil || t.Key() == "" {
		return t
	}
	return t.marked(func(o *Origin) bool { return o != nil && o.Key != "" }, func(o *Origin) {
		switch {
		case o.Via == nil:
			o.Via = &Hop{Kind: kind, Name: name, At: at}
		case o.Via.count < maxHops:
			o.Via = &Hop{kind, name, at, o.Via, o.Via.count + 1}
		}
	})
}

// Has reports whether the origin of some part passes the test.
func (t Text) Has(test func(*Origin) bool) bool {
	for _, p := range t.parts() {
		if p.origin != nil && test(p.origin) {
			return true
		}
	}
	return false
}

// Key returns the first matrix key that the text depends on, or "".
func (t Text) Key() string {
	for _, p := range t.parts() {
		if p.origin != nil && p.origin.Key != "" {
			return p.origin.Key
		}
	}
	return ""
}

// Keys yields the matrix key of each part that has one.
func (t Text) Keys() iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range t.parts() {
			if origin := t.parts()[i].origin; origin != nil && origin.Key != "" && !yield(origin.Key) {
				return
			}
		}
	}
}

// Assumed reports whether some part holds in some runs only.
func (t Text) Assumed() bool { return t.Has(func(o *Origin) bool { return o.Assumed }) }

// Varies reports whether some part differs from run to run.
func (t Text) Varies() bool { return t.Has(func(o *Origin) bool { return o.Varies }) }

// Overflowed reports whether text was lost to limit.Growth.
func (t Text) Overflowed() bool { return t.Has(func(o *Origin) bool { return o.Overflow }) }

// Identity returns a string that two texts share only if they are equal in every
// run. It fails where an unknown may differ from job to job.
func (t Text) Identity() (string, bool) {
	ok := true
	identity := t.fill(func(o Origin) string {
		ok = ok && o.Identity != ""
		return Hole + o.Identity + Hole
	})
	return identity, ok
}

// Display returns the text with each unknown as it is written.
func (t Text) Display() string {
	return t.fill(func(o Origin) string {
		if o.Label == "" {
			return "${{ ... }}"
		}
		return o.Label
	})
}

func (t Text) fill(hole func(Origin) string) string {
	if t.Known() {
		return t.flat
	}
	if t.size() == 0 {
		return strings.ReplaceAll(t.flat, Hole, hole(Origin{}))
	}
	var filled strings.Builder
	for p := range t.Parts() {
		piece := t.flat[p.Start:p.End]
		if strings.Contains(piece, Hole) {
			piece = strings.ReplaceAll(piece, Hole, hole(p.Origin))
		}
		filled.WriteString(piece)
	}
	return filled.String()
}
