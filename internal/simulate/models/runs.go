package models

import (
	"cmp"

	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// These actions run one of their inputs. A command that is tried again is followed once.

func commandIn(a *world.ActionUsed, dir value.Text) *world.Command {
	return &world.Command{Site: a.Site, Dir: world.Resolve(world.Workspace, dir.String()), Stdin: value.UnknownText()}
}

// plainShell is the shell of an action that passes it no options.
func plainShell(m *world.Machine, name string) string {
	switch {
	case name == "" && m.Runner.OS == runner.Windows:
		return "pwsh"
	case name == "" || namedShells[name] != "":
		return cmp.Or(name, "bash") + " {0}"
	}
	return name
}

func (t *Table) retry(m *world.Machine, a *world.ActionUsed) world.Status {
	c := commandIn(a, value.Text{})
	lenient := value.SameText(a.Input("continue_on_error").String(), "true") != value.No
	c.Tolerated = c.Tolerated || lenient
	shell := plainShell(m, a.Input("shell").String())
	status := t.Script(m, c, shell, a.Input("command"))
	for _, input := range []string{"on_retry_command", "new_command_on_retry"} {
		if script := a.Input(input); script.Len() > 0 {
			c.Tolerated = true
			m.Fork(m.Arms(&value.Condition{At: a.At, Repeats: true}, 2), &a.Site, func(arm int) world.Status {
				if arm == 1 {
					return world.Succeeded
				}
				return t.Script(m, c, shell, script)
			})
		}
	}
	if lenient {
		return world.Presumed
	}
	return status.Either(world.Presumed)
}

func (t *Table) wretry(m *world.Machine, a *world.ActionUsed) world.Status {
	if a.Input("command").Len() == 0 {
		m.Skip(&world.NotFollowed{
			Site: a.Site, What: "the action that wretry runs", Reason: world.Unsupported, Inputs: []value.Text{a.Input("with")},
		})
		return opaqueAction(m, a)
	}
	shell := "bash"
	if m.Runner.OS == runner.Windows {
		shell = "pwsh"
	}
	return t.Script(m, commandIn(a, a.Input("current_path")), shell, a.Input("command"))
}

// xvfb runs each line as a command, with no shell.
func (t *Table) xvfb(m *world.Machine, a *world.ActionUsed) world.Status {
	status := world.Presumed
	for _, line := range a.Input("run").Lines() {
		c := commandIn(a, a.Input("working-directory"))
		for i, piece := range line.Split(`"`) {
			if i%2 == 0 {
				c.Args = append(c.Args, piece.Fields()...)
			} else if before := line.Split(`"`)[i-1].String(); before != "" && before[len(before)-1] != ' ' && len(c.Args) > 0 {
				c.Args[len(c.Args)-1] = value.Concat(c.Args[len(c.Args)-1], piece)
			} else {
				c.Args = append(c.Args, piece)
			}
		}
		status = status.Then(m.Exec(c))
	}
	return status
}

func (t *Table) k3d(m *world.Machine, a *world.ActionUsed) world.Status {
	words := append([]value.Text{value.Plain("k3d cluster create"), a.Input("cluster-name")}, a.Input("args").Fields()...)
	return t.Script(m, commandIn(a, value.Text{}), "bash", value.Join(words, " "))
}
