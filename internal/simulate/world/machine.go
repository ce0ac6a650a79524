// Package world is the simulated runner: its files and variables, the commands
// that run on it, and the events that tell of them. It runs nothing, and knows no
// program; those are a table that it is handed.
package world

import (
	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
)

// Program is the model of a program: it does to the machine what the program would.
type Program func(m *Machine, c *Command) Status

// Action is the model of an action.
type Action func(m *Machine, a *ActionUsed) Status

// Finder picks what a command runs, and says how much is known of it.
type Finder func(m *Machine, c *Command) (Program, Knowledge)

// Machine is the runner of one job.
type Machine struct {
	// State and Guard are those of the way through the job that is being followed.
	State
	Guard *value.Guard

	Runner runner.Machine
	// Repository holds the files that a checkout brings.
	Repository Tree
	// Earlier lists the artifacts of the jobs before this one; Uploaded, its own.
	Earlier, Uploaded []Artifact

	Find    Finder
	Budget  *limit.Budget
	Observe func(Event)
	// Risks counts the failures that may happen, and are presumed not to.
	Risks int
	// Step is the step that is running.
	Step *Step

	stepEnv  Env
	depth    int
	names    int
	changes  int
	opened   map[*source.File]bool
	reported map[gapKey]bool
}

// Artifact is one upload of actions/upload-artifact.
type Artifact struct {
	// Name and Files may be partly unknown. Files are names without their folders.
	Name  string
	Files []string
}

// Emit completes an event with the machine's state, and tells the observer.
func (m *Machine) Emit(e Event) {
	site := e.Where()
	site.Step, site.Guard, site.Disk = m.Step, m.Guard, m.Disk
	if m.Observe != nil {
		m.Observe(e)
	}
}

// Exec runs a command that is no function or builtin of a shell.
func (m *Machine) Exec(c *Command) Status {
	defer m.Ascend()
	if len(c.Args) == 0 || !m.Descend(&c.Site) || !m.Spend(2, &c.Site) {
		return Presumed
	}
	program, knowledge := m.Find(m, c)
	c.Knowledge = knowledge
	m.Emit(c)
	return program(m, c)
}

// Serial returns a number that no earlier call in this job did.
func (m *Machine) Serial() int {
	m.names++
	return m.names
}

// Spend charges work to the budget, and reports whether to go on.
func (m *Machine) Spend(n int, at *Site) bool {
	ok := m.Budget.Spend(n)
	if !ok {
		m.Exceeded(m.Budget.Limit(), at)
	}
	return ok
}

// Descend counts one level of nesting, and reports whether to go on. Each call
// needs one of Ascend.
func (m *Machine) Descend(at *Site) bool {
	m.depth++
	if m.depth > limit.ScriptNesting.Max {
		m.Exceeded(limit.ScriptNesting, at)
		return false
	}
	return m.Spend(1+m.Guard.Depth()/8, at)
}

// Ascend undoes Descend.
func (m *Machine) Ascend() { m.depth-- }

// Keep charges for a text that is stored, and notes if it grew past the limit.
func (m *Machine) Keep(t value.Text, at *Site) value.Text {
	if !t.Known() && t.Overflowed() {
		m.Exceeded(limit.Growth, at)
	}
	if !m.Spend(t.Cost(), at) {
		return value.UnknownText()
	}
	return t
}
