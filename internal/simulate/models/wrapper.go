package models

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// wrapper is a program that runs the command in its arguments, and changes nothing about it.
type wrapper struct {
	switches, valued world.Names
	// operands is the number of arguments before the command.
	operands int
}

var wrappers = map[string]wrapper{
	"nohup":   {},
	"setsid":  {switches: "-w --wait"},
	"time":    {switches: "-p -v --verbose", valued: "-f --format"},
	"nice":    {valued: "-n --adjustment"},
	"ionice":  {valued: "-c -n"},
	"stdbuf":  {valued: "-i -o -e --input --output --error"},
	"timeout": {switches: "-v --verbose --foreground --preserve-status", valued: "-s -k --signal --kill-after", operands: 1},
	"xvfb-run": {
		switches: "-a -d -l --auto-servernum --auto-display",
		valued:   "-s -n -e -f -w --server-args --server-num --error-file",
	},
}

func (w wrapper) run(m *world.Machine, c *world.Command) world.Status {
	o := world.ParseLeadingOptions(c.Args[1:], w.valued)
	if !o.Only(w.switches, w.valued) || len(o.Operands) <= w.operands {
		return unsupported(m, c)
	}
	return m.Exec(c.With(o.Operands[w.operands:]))
}

// unsupported gives up on a program that would have started a command.
func unsupported(m *world.Machine, c *world.Command) world.Status {
	m.SkipCode("what "+c.Name()+" runs with these options", world.Unsupported, value.Text{}, c)
	return world.Presumed
}

// assigning takes the NAME=value words before a command into its environment.
func assigning(c *world.Command, env world.Env, words []value.Text) *world.Command {
	for ; len(words) > 0; words = words[1:] {
		name, text, assigns := words[0].Cut("=")
		if !assigns {
			break
		}
		if name.Known() {
			env = env.Set(name.String(), text.Through("variable", name.String(), c.At))
		} else {
			env = env.MadeUnknown()
		}
	}
	inner := c.With(words)
	inner.Env = env
	return inner
}

func env(m *world.Machine, c *world.Command) world.Status {
	const valued = "-u --unset -C --chdir"
	o := world.ParseLeadingOptions(c.Args[1:], valued)
	if !o.Only(valued, "-i --ignore-environment") {
		return unsupported(m, c)
	}
	environment, empty := c.Env, o.Has("-i --ignore-environment")
	if len(o.Operands) > 0 && o.Operands[0].String() == "-" {
		o.Operands, empty = o.Operands[1:], true
	}
	if empty {
		environment = world.Env{}
		for name := range c.Env.All() {
			environment = environment.With(name, world.Unset)
		}
	}
	for _, option := range o.Given {
		if option.Name != "-u" && option.Name != "--unset" {
			continue
		}
		environment = environment.With(option.Value.String(), world.Unset)
		if !option.Value.Known() {
			environment = environment.MadeUnknown()
		}
	}
	inner := assigning(c, environment, o.Operands)
	if dir, given := o.Get("-C --chdir"); given {
		inner.Dir = c.Path(dir.String())
	}
	// An unknown word may be a list of assignments, as in `env $(cat .env) make`.
	for len(inner.Args) > 1 && inner.Arg(0) == value.Hole {
		inner = assigning(inner, inner.Env.MadeUnknown(), inner.Args[1:])
	}
	if len(inner.Args) == 0 {
		m.PrintUnknown(c)
		return world.Succeeded
	}
	return m.Exec(inner)
}

func printenv(m *world.Machine, c *world.Command) world.Status {
	if text, set := c.Env.Get(c.Arg(1), m.Guard); len(c.Args) == 2 && set == value.Yes {
		m.Println(c, text)
		return world.Succeeded
	}
	m.PrintUnknown(c)
	return world.Undecided
}

// sudo passes on only the variables that it is told to, unless the machine is set up otherwise.
func sudo(m *world.Machine, c *world.Command) world.Status {
	const valued = "-u -g --user --group"
	o := world.ParseLeadingOptions(c.Args[1:], valued)
	if !o.Only(valued, "-E -H -n -S -k -P -i -s --preserve-env --set-home --non-interactive --login") || len(o.Operands) == 0 {
		return unsupported(m, c)
	}
	environment := c.Env
	if kept, given := o.Get("-E --preserve-env"); !given || kept.Len() > 0 {
		if !m.Spend(8, &c.Site) {
			return world.Presumed
		}
		environment = environment.MadeUnknown().Set("HOME", value.UnknownText())
		environment.Open = c.Env.Open
		for name := range strings.SplitSeq(kept.String(), ",") {
			if c.Env.Has(name) {
				environment = environment.With(name, c.Env.Variable(name))
			}
		}
	}
	inner := assigning(c, environment.Set("PATH", value.UnknownText()), o.Operands)
	if o.Has("-i --login") {
		inner.Dir = value.Hole
	}
	return m.Exec(inner)
}
