package filter

import (
	"cmp"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

var sortModel = model{
	syntax: world.Syntax{
		Switches: "-r,--reverse -u,--unique -n,--numeric-sort -V,--version-sort -s,--stable -C -c,--check",
		Valued:   "-t,--field-separator -k,--key -o,--output",
	},
	acts: true, run: sortLines,
	refused: func(c *call) { c.spoil(c.All("-o")...) },
}

// sortKey is a range of fields, and the letters that say how it is ordered.
type sortKey struct {
	first, last int
	order       string
}

var keyForm = regex.Lazy(`^([1-9]\d?)([nrV]*)(?:,([1-9]\d?)([nrV]*))?$`)

func (c *call) sortKeys() (keys []sortKey) {
	order := ""
	for _, letter := range []string{"n", "r", "V"} {
		if c.Has(world.Names("-" + letter)) {
			order += letter
		}
	}
	for _, given := range c.All("-k") {
		m := keyForm().FindStringSubmatch(given.String())
		if m == nil {
			c.refuse()
			return nil
		}
		key := sortKey{order: cmp.Or(m[2]+m[4], order)}
		key.first, _ = strconv.Atoi(m[1])
		key.last, _ = strconv.Atoi(m[3])
		keys = append(keys, key)
	}
	if keys == nil {
		keys = []sortKey{{first: 1, order: order}}
	}
	if slices.ContainsFunc(keys, func(k sortKey) bool { return strings.Contains(k.order, "n") && strings.Contains(k.order, "V") }) {
		c.refuse()
	}
	return keys
}

var blankField = regex.Lazy(`[ \t]*[^ \t]+|[ \t]+`)

func (k sortKey) of(line, separator string) string {
	if k.first == 1 && k.last == 0 {
		return line
	}
	fields := strings.Split(line, separator)
	if separator == "" {
		fields = blankField().FindAllString(line, -1)
	}
	last := min(cmp.Or(k.last, len(fields)), len(fields))
	return strings.Join(fields[min(k.first-1, last):last], separator)
}

func (k sortKey) compare(a, b string) int {
	if strings.Contains(k.order, "r") {
		a, b = b, a
	}
	switch {
	case strings.Contains(k.order, "n"):
		return compareNumbers(a, b)
	case strings.Contains(k.order, "V"):
		return compareVersions(a, b)
	}
	return strings.Compare(a, b)
}

func sortLines(c *call) world.Status {
	if !c.Stdout.Read() && !c.Has("-c -C -o") {
		return world.Presumed
	}
	keys, separator, lines := c.sortKeys(), c.Last("-t").String(), c.lines(c.Operands)
	size := 0
	for _, line := range lines {
		size += 4 + line.Len()/2
	}
	checks, unique := c.Has("-c -C"), c.Has("-u")
	if c.refused || c.Has("-t") && (len(separator) != 1 || separator == value.Hole) || checks && (c.Has("-o") || len(c.Operands) > 1) {
		return c.refuse()
	}
	if !allKnown(lines) || !c.spend(size*len(keys)*bits.Len(uint(len(lines)))) {
		if checks || c.Has("-o") {
			return c.refuse()
		}
		return c.printUnknown()
	}
	if !unique && !c.Has("-s") {
		keys = append(keys, sortKey{first: 1})
		if c.Has("-r") {
			keys[len(keys)-1].order = "r"
		}
	}
	compare := func(a, b value.Text) int {
		for _, k := range keys {
			if order := k.compare(k.of(a.String(), separator), k.of(b.String(), separator)); order != 0 {
				return order
			}
		}
		return 0
	}
	sorted := slices.SortedStableFunc(slices.Values(lines), compare)
	if unique {
		sorted = slices.CompactFunc(sorted, func(a, b value.Text) bool { return compare(a, b) == 0 })
	}
	switch {
	case c.missed:
	case checks:
		return world.StatusOf(value.TruthOf(slices.EqualFunc(lines, sorted, value.Text.Equal)))
	case c.Has("-o"):
		c.write(c.Last("-o"), value.Join(append(sorted, value.Text{}), "\n"))
	default:
		c.println(sorted...)
	}
	return c.status()
}
