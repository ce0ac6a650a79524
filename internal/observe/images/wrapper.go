package images

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/shell"
)

// wrapper is a program that runs the command in its arguments.
type wrapper struct {
	// valued lists the options that take a value.
	valued string
	// operands is the number of arguments before the command.
	operands int
}

var wrappers = map[string]wrapper{
	"sudo": {valued: "-u -g"}, "env": {valued: "-u"}, "command": {}, "builtin": {}, "exec": {}, "nohup": {}, "time": {}, "xvfb-run": {valued: "-s -n"},
	"nice": {valued: "-n"}, "stdbuf": {}, "timeout": {valued: "-s -k --signal --kill-after", operands: 1},
}

func (r *run) unwrap(c *shell.Command) shell.Status {
	w := wrappers[c.Name()]
	env := &shell.Overlay{Base: c.Env, Vars: map[string]value.Text{}}
	if c.Name() == "command" && strings.EqualFold(c.Arg(1), "-v") {
		c.PrintUnknown()
		return shell.Undecided
	}
	for i, operands := 1, w.operands; i < len(c.Args); i++ {
		name, assigned, isAssignment := c.Args[i].Cut("=")
		switch arg := c.Arg(i); {
		case strings.HasPrefix(arg, "-"):
			if slices.Contains(strings.Fields(w.valued), arg) {
				i++
			}
		case isAssignment:
			env.Vars[name.String()] = assigned
		case operands > 0:
			operands--
		default:
			inner := c.With(c.Args[i:])
			inner.Env = env
			return r.Exec(inner)
		}
	}
	c.PrintUnknown()
	return shell.Presumed
}
