package filter

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

var cutModel = model{
	syntax: world.Syntax{
		Switches: "-s,--only-delimited --complement",
		Valued:   "-d,--delimiter -f,--fields -c,--characters -b,--bytes --output-delimiter",
	},
	run: cut,
}

// span is a range of fields or bytes, counted from 1.
type span struct{ first, last int }

var spanForm = regex.Lazy(`^([1-9]\d{0,8})?(-?)([1-9]\d{0,8})?$`)

func parseSpans(list string) (spans []span, ok bool) {
	for item := range strings.SplitSeq(list, ",") {
		m := spanForm().FindStringSubmatch(item)
		if m == nil || m[1]+m[3] == "" || m[2] == "" && m[3] != "" {
			return nil, false
		}
		s := span{1, math.MaxInt}
		if n, err := strconv.Atoi(m[1]); err == nil {
			s.first = n
		}
		if n, err := strconv.Atoi(m[3]); err == nil {
			s.last = n
		} else if m[2] == "" {
			s.last = s.first
		}
		if s.first > s.last {
			return nil, false
		}
		spans = append(spans, s)
	}
	return spans, true
}

func cut(c *call) world.Status {
	lists := slices.Concat(c.All("-f"), c.All("-c"), c.All("-b"))
	delimiter, byField := c.valueOr("-d", "\t").String(), c.Has("-f")
	plainDelimiter := len(delimiter) == 1 && delimiter != value.Hole && delimiter != "\n"
	if len(lists) != 1 || !plainDelimiter || !byField && c.Has("-d -s --output-delimiter") {
		return c.refuse()
	}
	spans, ok := parseSpans(lists[0].String())
	joiner := c.valueOr("--output-delimiter", delimiter).String()
	if !ok || joiner == "" {
		return c.refuse()
	}
	complement, onlyDelimited := c.Has("--complement"), c.Has("-s")
	picks := func(i int) bool {
		return complement != slices.ContainsFunc(spans, func(s span) bool { return s.first <= i+1 && i < s.last })
	}
	for _, line := range c.lines(c.Operands) {
		switch {
		case !line.Known() || !c.spend(line.Len()*len(spans)/8):
			c.println(value.UnknownText(line))
		case !byField:
			c.println(pickBytes(line, picks))
		case strings.Contains(line.String(), delimiter):
			var picked []value.Text
			for i, field := range line.Split(delimiter) {
				if picks(i) {
					picked = append(picked, field)
				}
			}
			c.println(value.Join(picked, joiner))
		case !onlyDelimited:
			c.println(line)
		}
	}
	return c.status()
}

// pickBytes copies whole runs, so that each keeps one place in its file.
func pickBytes(text value.Text, picks func(offset int) bool) value.Text {
	var picked value.Builder
	start := 0
	for i := range text.Len() + 1 {
		if i == text.Len() || !picks(i) {
			if start < i {
				picked.Add(text.Slice(start, i))
			}
			start = i + 1
		}
	}
	return picked.Text()
}
