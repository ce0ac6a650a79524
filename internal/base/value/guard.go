package value

import "github.com/matrixvet/matrixvet/internal/base/source"

// Condition is a question that cannot be decided, so each of its answers is followed.
// Its address is its identity.
type Condition struct {
	At source.Span
	// Keyed means that what the job is given, such as a matrix value, decides it in a
	// way that cannot be read. So some of its arms may never be taken.
	Keyed bool
	// Varies means that it turns on what differs from run to run. Any other condition,
	// such as whether a program is installed, may have the same answer in every run.
	Varies bool
	// Repeats means that it asks whether a loop runs. One round stands for many, so
	// what the round leaves is no alternative.
	Repeats bool
	// notedAt is the earliest age that Note was given, or 0.
	notedAt int32
	// reduced holds the guards that Noted has made with this as their innermost condition.
	reduced map[armOf]*Guard
}

// IsKeyed reports whether the operands of an undecided test make its condition Keyed: one
// holds a matrix value or alternatives, or all are known.
func IsKeyed(operands ...Text) bool {
	known := len(operands) > 0
	for _, operand := range operands {
		if operand.Key() != "" || operand.HasChoice() {
			return true
		}
		known = known && operand.Known()
	}
	return known
}

// Guard lists the undecided conditions above a point of a run, each with the arm
// taken. It is immutable, and nil means "in every run".
type Guard struct {
	Condition *Condition
	Arm       int
	Outer     *Guard
	depth     int
	keyed     bool
	// picked means that the arm is taken only to try one alternative of a value.
	picked bool
}

// With returns the guard of one arm of a condition.
func (g *Guard) With(c *Condition, arm int) *Guard {
	return &Guard{Condition: c, Arm: arm, Outer: g, depth: g.Depth() + 1, keyed: c.Keyed || g.Keyed()}
}

// Depth counts the conditions.
func (g *Guard) Depth() int {
	if g == nil {
		return 0
	}
	return g.depth
}

// Keyed reports whether a matrix value decides one of the conditions.
func (g *Guard) Keyed() bool { return g != nil && g.keyed }

// VariesAbove reports whether each of the guard's conditions above base varies.
func (g *Guard) VariesAbove(base *Guard) bool {
	for ; g.Depth() > base.Depth(); g = g.Outer {
		if !g.Condition.Varies {
			return false
		}
	}
	return true
}

// Takes returns the arm that the guard takes of a condition, if it has the condition.
func (g *Guard) Takes(c *Condition) (arm int, ok bool) {
	for ; g != nil; g = g.Outer {
		if g.Condition == c {
			return g.Arm, true
		}
	}
	return 0, false
}

// Implies reports whether other holds in every run in which g does. So an earlier
// event surely precedes a later one if the later one's guard implies its guard.
func (g *Guard) Implies(other *Guard) bool { return g.impliesAbove(other, common(g, other)) }

func (g *Guard) impliesAbove(other, base *Guard) bool {
	for ; other.Depth() > base.Depth(); other = other.Outer {
		if arm, ok := g.Takes(other.Condition); !ok || arm != other.Arm {
			return false
		}
	}
	return true
}

// Excludes reports whether the two guards cannot both hold in one run.
func (g *Guard) Excludes(other *Guard) bool {
	for shared := common(g, other); other != shared; other = other.Outer {
		if arm, ok := g.Takes(other.Condition); ok && arm != other.Arm {
			return true
		}
	}
	return false
}

// Rivals reports whether the guards take different arms of a condition that may have
// the same answer in every run. Then one of them may never hold.
func (g *Guard) Rivals(other *Guard) bool {
	for shared := common(g, other); other != shared; other = other.Outer {
		if arm, ok := g.Takes(other.Condition); ok && arm != other.Arm && !other.Condition.Varies {
			return true
		}
	}
	return false
}

// Note marks the guard's conditions above base as ones that something is kept under.
// age is above 0, and is greater for what is made later from that.
func (g *Guard) Note(base *Guard, age int32) {
	for shared := common(g, base); g != shared; g = g.Outer {
		if c := g.Condition; c.notedAt == 0 || age < c.notedAt {
			c.notedAt = age
		}
	}
}

// Noted returns the guard with only the conditions that Note has marked, since no other can exclude
// what is kept. Guards that take the same arms of those give the same pointer.
func (g *Guard) Noted() *Guard {
	for g != nil && g.Condition.notedAt == 0 {
		g = g.Outer
	}
	if g == nil {
		return nil
	}
	key := armOf{g.Outer.Noted(), g.Arm}
	if g.Condition.reduced[key] == nil {
		if g.Condition.reduced == nil {
			g.Condition.reduced = map[armOf]*Guard{}
		}
		g.Condition.reduced[key] = key.outer.With(g.Condition, g.Arm)
	}
	return g.Condition.reduced[key]
}

// NotedBy leaves out the innermost conditions that nothing up to an age was kept under.
func (g *Guard) NotedBy(age int32) *Guard {
	for g != nil && g.Condition.notedAt > age {
		g = g.Outer
	}
	return g
}

type armOf struct {
	outer *Guard
	arm   int
}

// common returns the longest guard from which both were made.
func common(a, b *Guard) *Guard {
	for a != b {
		if a.Depth() < b.Depth() {
			a, b = b, a
		}
		a = a.Outer
	}
	return a
}

// and returns g with the conditions that other has above base.
func (g *Guard) and(other, base *Guard) *Guard {
	if other.Depth() <= base.Depth() {
		return g
	}
	g = g.and(other.Outer, base)
	if _, ok := g.Takes(other.Condition); ok {
		return g
	}
	g = g.With(other.Condition, other.Arm)
	g.picked = true
	return g
}
