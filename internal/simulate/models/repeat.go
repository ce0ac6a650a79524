package models

import (
	"slices"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// repeatedly follows a command that runs any number of times, each with other unknowns.
func repeatedly(m *world.Machine, c *world.Command) world.Status {
	inner := *c
	inner.Stdout, inner.Stdin = world.Stream{}, value.UnknownText()
	arms := m.Arms(&value.Condition{At: c.At, Keyed: value.UnknownText(c.Args...).Key() != "", Repeats: true}, 2)
	m.Fork(arms, &c.Site, func(i int) world.Status {
		if i == 1 {
			return world.Succeeded
		}
		return m.Exec(&inner)
	})
	m.PrintUnknown(c)
	return world.Presumed
}

func xargs(m *world.Machine, c *world.Command) world.Status {
	const valued = "-n -I -P -L -d -a -E -s --max-args --max-procs --delimiter --arg-file"
	o := world.ParseLeadingOptions(c.Args[1:], valued)
	command := o.Operands
	if len(command) == 0 {
		command = []value.Text{value.Plain("echo")}
	}
	marker, replaces := o.Get("-I")
	if o.Has("-i --replace") {
		marker, replaces = value.Plain("{}"), true
	}
	with := func(items []value.Text) *world.Command {
		inner := c.With(slices.Concat(command, items))
		inner.Stdin = (value.Text{})
		if replaces {
			inner.Args = replaced(command, marker.String(), items[0])
		}
		return inner
	}
	batches, ok := batchesOf(c.Stdin, o, replaces)
	if len(batches) > limit.LoopRounds.Max {
		m.Cut("the later rounds of xargs", limit.LoopRounds, &c.Site)
		ok = false
	}
	if !ok {
		return repeatedly(m, with([]value.Text{value.UnknownText(c.Stdin)}))
	}
	status := world.Succeeded
	for _, batch := range batches {
		status = status.Then(m.Exec(with(batch)))
	}
	return status
}

// batchesOf splits the input of xargs into the items of each run. It fails where it cannot.
func batchesOf(input value.Text, o world.Options, byLine bool) (batches [][]value.Text, ok bool) {
	const followed = "-n --max-args -I -i -r --no-run-if-empty -t --verbose"
	if !input.Known() || strings.ContainsAny(input.String(), `"'\`) || !o.Only(followed) {
		return nil, false
	}
	items, size := input.Fields(), input.Len()+1
	if written, given := o.Get("-n --max-args"); given {
		size, _ = strconv.Atoi(written.String())
		if size < 1 || byLine {
			return nil, false
		}
	}
	if byLine {
		items, size = nil, 1
		for _, line := range input.Lines() {
			if line.TrimSpace().Len() > 0 {
				items = append(items, line.From(line.Len()-len(strings.TrimLeft(line.String(), " \t"))))
			}
		}
	}
	if len(items) == 0 && !byLine && !o.Has("-r --no-run-if-empty") {
		return [][]value.Text{nil}, true
	}
	return slices.Collect(slices.Chunk(items, size)), true
}

func replaced(words []value.Text, marker string, with value.Text) []value.Text {
	changed := make([]value.Text, len(words))
	for i, word := range words {
		changed[i] = word.Replace(marker, with, -1)
	}
	return changed
}

// find lists files in no set order, so what it finds is an unknown path of the right shape.
func find(m *world.Machine, c *world.Command) world.Status {
	root, name, first := value.Plain("."), value.Hole, 1
	for c.Arg(first) == "-L" || c.Arg(first) == "-H" {
		first++
	}
	startsTests := func(arg value.Text) bool { return strings.IndexAny(arg.String(), "-(!") == 0 }
	if roots := slices.IndexFunc(c.Args[first:], startsTests); roots == 1 {
		root = c.Args[first]
	} else if roots > 1 {
		root = value.UnknownText()
	}
	narrow := !slices.ContainsFunc(c.Args, func(arg value.Text) bool { return world.Names("-o -or ! -not").Has(arg.String()) })
	for i := first; i < len(c.Args); i++ {
		switch found := value.Concat(root, value.Plain("/"+name)); c.Arg(i) {
		case "-name":
			if narrow && !strings.ContainsAny(c.Arg(i+1), `[\`) {
				name = value.Hole + asPattern(c.Arg(i+1))
			}
		case "-delete":
			m.Lose(c.Path(found.String()), &c.Site)
		case "-exec", "-execdir":
			words := c.Args[i+1:]
			endsCommand := func(arg value.Text) bool { return arg.String() == ";" || arg.String() == "+" }
			if end := slices.IndexFunc(words, endsCommand); end >= 0 {
				words = words[:end]
			}
			inner := c.With(replaced(words, "{}", found))
			if c.Arg(i) == "-execdir" {
				inner.Dir = value.Hole
			}
			repeatedly(m, inner)
			i += len(words)
		}
	}
	m.PrintUnknown(c)
	return world.Presumed
}
