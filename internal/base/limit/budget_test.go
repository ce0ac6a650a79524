package limit

import "testing"

func TestAPortionNamesTheLimitThatEndsIt(t *testing.T) {
	whole, part := &Limit{Name: "whole", Max: 25}, &Limit{Name: "part", Max: 10}
	budget := NewBudget(whole)
	for i, want := range []struct {
		limit *Limit
		left  int
	}{{part, 15}, {part, 5}, {whole, 0}, {whole, 0}} {
		var ended *Limit
		budget.Portion(part, part.Max, func(b *Budget) {
			if !b.Spend(1000) {
				ended = b.Limit()
			}
		})
		if ended != want.limit || budget.Left() != want.left {
			t.Errorf("portion %d ended at %v and left %d", i, ended, budget.Left())
		}
	}
}

func TestTheReserveIsDrawnOnlyAsNeeded(t *testing.T) {
	budget := NewBudget(&Limit{Max: 10}).Reserving(4)
	for i, c := range []struct{ spend, left int }{{0, 6}, {5, 3}, {3, 2}, {2, 0}} {
		budget.Spend(c.spend)
		budget.TopUp(3)
		if budget.Left() != c.left {
			t.Errorf("after step %d, %d is left", i, budget.Left())
		}
	}
}
