package limit

// Budget counts work against a limit. Counting, unlike a timer, gives the same
// result on every machine.
type Budget struct {
	left int
	seen map[string]bool
}

// NewBudget returns a full budget.
func NewBudget(l *Limit) *Budget { return &Budget{l.Max, map[string]bool{}} }

// Spend takes n from the budget and reports whether any is left.
func (b *Budget) Spend(n int) bool {
	b.left -= n
	return b.left >= 0
}

// Again reports whether the same work was named before, and so is cached.
func (b *Budget) Again(work string) bool {
	seen := b.seen[work]
	b.seen[work] = true
	return seen
}

// Left returns what has not been spent.
func (b *Budget) Left() int { return b.left }

// Forget frees the names that Again has seen.
func (b *Budget) Forget() { b.seen = map[string]bool{} }
