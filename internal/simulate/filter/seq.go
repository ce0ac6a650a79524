package filter

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

func seq(c *call) world.Status {
	if !allKnown(c.Operands) {
		return c.printUnknown()
	}
	numbers, width := []int{}, 0
	for i, operand := range c.Operands {
		n, err := strconv.ParseUint(operand.String(), 10, 31)
		if err != nil {
			return c.refuse()
		}
		numbers = append(numbers, int(n))
		if c.Has("-w") && (i != 1 || len(c.Operands) == 2) {
			width = max(width, operand.Len())
		}
	}
	for len(numbers) == 1 || len(numbers) == 2 {
		numbers = slices.Insert(numbers, len(numbers)-1, 1)
	}
	if len(numbers) != 3 || numbers[1] == 0 {
		return c.refuse()
	}
	if (numbers[2]-numbers[0])/numbers[1] >= limit.ArrayItems.Max {
		c.machine.Cut("the output of seq", limit.ArrayItems, &c.Site)
		return c.printUnknown()
	}
	var items []value.Text
	for n := numbers[0]; n <= numbers[2]; n += numbers[1] {
		items = append(items, value.Derived(fmt.Sprintf("%0*d", width, n), c.Operands...))
	}
	c.spend(4 * len(items))
	if items != nil {
		c.println(value.Join(items, c.valueOr("-s", "\n").String()))
	}
	return world.Succeeded
}
