package value

import (
	"cmp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/source"
)

// Alternative is what a value is in the runs in which a guard holds.
type Alternative struct {
	Guard *Guard
	Text  Text
}

// Choice is an unknown of which all the alternatives are known. In a Text it is a
// Hole like any other, so code that does not ask for them is still right.
type Choice struct {
	// base is the guard of the branch that made it, with which each alternative's starts.
	base         *Guard
	alternatives []Alternative
	// leaves counts the alternatives, with those inside them.
	leaves int
	// guessed means that some of the alternatives may be those of no run.
	guessed bool
}

func hasChoice(o *Origin) bool { return o.Choice != nil }

// HasChoice reports whether some unknown in the text has alternatives.
func (t Text) HasChoice() bool { return !t.Known() && t.Has(hasChoice) }

// Either joins what the ways of a branch under base have left. The ways must
// exclude one another, and be all that there are.
func Either(base *Guard, alternatives []Alternative) Text {
	first := alternatives[0].Text
	if !slices.ContainsFunc(alternatives[1:], func(a Alternative) bool { return !first.Equal(a.Text) }) {
		return first
	}
	origin, useful, leaves := &Origin{}, false, len(alternatives)
	for i := range alternatives {
		text := &alternatives[i].Text
		useful = useful || text.flat != Hole
		for _, p := range text.parts() {
			if p.origin == nil {
				continue
			}
			origin.Varies = origin.Varies || p.origin.Varies
			origin.Key = cmp.Or(origin.Key, p.origin.Key)
			if p.origin.Choice != nil {
				leaves += p.origin.Choice.leaves - 1
				useful = true
			}
		}
	}
	if useful && leaves <= limit.Alternatives.Max {
		origin.Choice = newChoice(base, alternatives, leaves)
	}
	return single(Hole, source.Span{}, origin)
}

// newChoice returns nil where an alternative is left by one round of a loop, which stands for many.
func newChoice(base *Guard, alternatives []Alternative, leaves int) *Choice {
	guessed := false
	for _, a := range alternatives {
		for g := a.Guard; g.Depth() > base.Depth(); g = g.Outer {
			if g.Condition.Repeats {
				return nil
			}
			guessed = guessed || !g.Condition.Varies
		}
	}
	return &Choice{base, alternatives, leaves, guessed}
}

// Equal reports whether two texts can stand for one another, wherever they are written.
func (t Text) Equal(other Text) bool {
	return t.flat == other.flat && (!t.HasChoice() && !other.HasChoice() || t.Same(other))
}

// EitherLines is Either for output or a file. It keeps the lines that all ways start
// with, and the last line break, outside the unknown.
func EitherLines(base *Guard, alternatives []Alternative) Text {
	first := alternatives[0].Text
	shared, endsLine := first.Len(), true
	for _, a := range alternatives {
		same := commonPrefix(first.flat[:shared], a.Text.flat)
		shared = same
		if !first.Slice(0, shared).Equal(a.Text.Slice(0, shared)) {
			shared = strings.Index(first.flat, Hole)
			shared = max(0, min(shared, same))
		}
	}
	shared = strings.LastIndexByte(first.flat[:shared], '\n') + 1
	rests := make([]Alternative, len(alternatives))
	for i, a := range alternatives {
		rests[i] = Alternative{a.Guard, a.Text.From(shared)}
		endsLine = endsLine && strings.HasSuffix(rests[i].Text.flat, "\n")
	}
	if !endsLine {
		return Concat(first.Slice(0, shared), Either(base, rests))
	}
	for i, a := range rests {
		rests[i].Text = a.Text.Slice(0, a.Text.Len()-1)
	}
	return Concat(first.Slice(0, shared), Either(base, rests), Plain("\n"))
}

// commonPrefix returns how many bytes two strings start with alike.
func commonPrefix(a, b string) (n int) {
	const stretch = 64
	end := min(len(a), len(b))
	for n+stretch <= end && a[n:n+stretch] == b[n:n+stretch] {
		n += stretch
	}
	for n < end && a[n] == b[n] {
		n++
	}
	return n
}

// decided returns the one alternative that can hold under a guard, if there is one.
func (c *Choice) decided(g *Guard) (Text, bool) {
	open, last := 0, 0
	for i, a := range c.alternatives {
		if g.impliesAbove(a.Guard, c.base) {
			return a.Text, true
		}
		if !g.Excludes(a.Guard) {
			open, last = open+1, i
		}
	}
	return c.alternatives[last].Text, open == 1
}

func (c *Choice) isDecided(g *Guard) bool {
	_, ok := c.decided(g)
	return ok
}

// isPicked reports whether a guard decides the choice only in order to try an alternative.
// Otherwise what runs under it stands in the very arm that set the value.
func (c *Choice) isPicked(g *Guard) bool {
	for ; g != nil; g = g.Outer {
		if g.picked && slices.ContainsFunc(c.alternatives, func(a Alternative) bool { _, ok := a.Guard.Takes(g.Condition); return ok }) {
			return true
		}
	}
	return false
}

// Under returns the text as it is in the runs in which a guard holds.
func (t Text) Under(g *Guard) Text {
	if g == nil || t.Known() || !t.Has(func(o *Origin) bool { return o.Choice != nil && o.Choice.isDecided(g) }) {
		return t
	}
	return t.replaceChoices(func(hole Text, o *Origin) Text {
		text, ok := o.Choice.decided(g)
		if !ok {
			return hole
		}
		picked := o.Choice.isPicked(g)
		return text.Under(g).Marked(func(own *Origin) {
			own.Assumed, own.Unquoted = own.Assumed || o.Assumed, own.Unquoted || o.Unquoted
			own.Chosen, own.Guessed = own.Chosen || o.Chosen || picked, own.Guessed || o.Guessed || picked && o.Choice.guessed
		})
	})
}

func (t Text) replaceChoices(with func(hole Text, o *Origin) Text) Text {
	b := Builder{bytes: len(t.flat), pieces: t.size()}
	for i := range t.parts() {
		p := t.part(i)
		piece := textOf(t.flat[p.start:p.end], t.parts()[i:i+1], t.base+p.start)
		if p.origin == nil || p.origin.Choice == nil {
			b.Add(piece)
			continue
		}
		// Neighbouring uses of one choice share a part.
		for range piece.flat {
			b.Add(with(single(Hole, p.at(), p.origin), p.origin))
		}
	}
	return b.Text()
}

// Ways returns guards, one for each alternative of a choice in the texts, that
// between them cover g. It returns none where another undecided condition stands
// above g: two conditions may depend on each other, and then some pairs of their
// arms never happen.
func Ways(g *Guard, texts ...Text) (ways []*Guard) {
	for _, t := range texts {
		if t.Known() {
			continue
		}
		for i := range t.parts() {
			p := t.part(i)
			if p.origin == nil || p.origin.Choice == nil || p.start == p.end || !p.origin.Choice.explains(g) {
				continue
			}
			for _, a := range p.origin.Choice.alternatives {
				if !g.Excludes(a.Guard) {
					ways = append(ways, g.and(a.Guard, p.origin.Choice.base))
				}
			}
			if len(ways) > 1 && !slices.Contains(ways, g) {
				return ways
			}
			ways = nil
		}
	}
	return nil
}

// explains reports whether each of a guard's conditions is one that the choice was made under.
func (c *Choice) explains(g *Guard) bool {
	for shared := common(g, c.base); g != shared; g = g.Outer {
		if !slices.ContainsFunc(c.alternatives, func(a Alternative) bool { _, ok := a.Guard.Takes(g.Condition); return ok }) {
			return false
		}
	}
	return true
}

// Alternatives returns what the text may be under a guard. That is the text itself
// where it has no choice, or none that Ways may take apart.
func (t Text) Alternatives(g *Guard) []Alternative {
	t = t.Under(g)
	var all []Alternative
	for _, way := range Ways(g, t) {
		all = append(all, t.Alternatives(way)...)
	}
	if all == nil {
		return []Alternative{{g, t}}
	}
	return all
}

// Each applies a change to a text, or to every alternative of its first choice.
// The change is told the guard of the alternative, which is g where there is none.
func (t Text) Each(g *Guard, change func(Text, *Guard) Text) Text {
	t = t.Under(g)
	if t.Known() {
		return change(t, g)
	}
	for i := range t.parts() {
		p := t.part(i)
		if p.origin == nil || p.origin.Choice == nil || p.start == p.end {
			continue
		}
		choice := p.origin.Choice
		changed := make([]Alternative, len(choice.alternatives))
		for j, a := range choice.alternatives {
			own := t.Under(a.Guard)
			if own.HasChoice() && own.flat != Hole {
				return change(t, g)
			}
			changed[j] = Alternative{a.Guard, own.Each(a.Guard, change)}
		}
		return Either(choice.base, changed)
	}
	return change(t, g)
}
