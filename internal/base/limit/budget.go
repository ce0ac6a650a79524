package limit

// Budget counts work against a limit. Counting, unlike a timer, gives the same
// result on every machine.
type Budget struct {
	limit         *Limit
	left, reserve int
	seen          map[string]bool
}

// NewBudget returns a full budget.
func NewBudget(l *Limit) *Budget { return &Budget{limit: l, left: l.Max, seen: map[string]bool{}} }

// Reserving sets n aside for TopUp.
func (b *Budget) Reserving(n int) *Budget {
	b.left, b.reserve = b.left-n, b.reserve+n
	return b
}

// TopUp draws on the reserve until n is left, or the reserve is used up.
func (b *Budget) TopUp(n int) {
	drawn := min(max(0, n-b.left), b.reserve)
	b.left, b.reserve = b.left+drawn, b.reserve-drawn
}

// Portion lends a part of the budget, up to a limit of its own, for some work.
func (b *Budget) Portion(l *Limit, most int, work func(*Budget)) {
	portion := &Budget{limit: l, left: most, seen: b.seen}
	if b.left < most {
		portion.limit, portion.left = b.limit, b.left
	}
	lent := portion.left
	work(portion)
	b.left -= lent - max(portion.left, min(0, lent))
}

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

// Limit returns the limit that the budget counts against.
func (b *Budget) Limit() *Limit { return b.limit }
