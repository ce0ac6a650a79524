// Package shell works out what a script would do, over values that may be
// unknown. It runs nothing: programs and files are questions to a Host.
package shell

import (
	"path"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/source"
)

// Host stands for the runner. Its paths are absolute, and may hold value.Hole.
type Host interface {
	// Exec is given each command that is no function or builtin.
	Exec(c *Command) Status
	Read(path string) (content value.Text, ok bool)
	Write(path string, content value.Text, appending bool, mode Mode)
	Exists(path string) value.Truth
	// List returns the names in a folder.
	List(path string) []string
	// Skips reports whether a script can do nothing that matters, and so is not followed.
	Skips(script value.Text, c *Command) bool
	// Unreadable is given a script that cannot be followed.
	Unreadable(script value.Text, c *Command)
	// Exceeded notes where a limit made a value unknown.
	Exceeded(l *limit.Limit, at source.Span)
}

// Env is a program's environment.
type Env interface {
	Lookup(name string) (value.Text, bool)
	// Names lists the variables that are known to be set; one may come twice.
	Names() []string
}

// Status is what is known of a command's exit code.
type Status uint8

// The statuses. Presumed is that of an ordinary program, which is there to
// succeed; Undecided is that of a question that we cannot answer.
const (
	Presumed Status = iota
	Undecided
	Succeeded
	Failed
)

// StatusOf returns the status of a test.
func StatusOf(t value.Truth) Status { return [...]Status{Undecided, Failed, Succeeded}[t] }

func (s Status) truth() value.Truth {
	return [...]value.Truth{value.Maybe, value.Maybe, value.Yes, value.No}[s]
}

// Mode is the circumstances in which a command runs.
type Mode struct {
	// Maybe means that it runs in some runs only.
	Maybe bool
	// Doubt means that a matrix value decides whether it runs, in a way we cannot read.
	Doubt bool
	// Tolerated means that its failure is let pass, or that it runs only after one.
	Tolerated bool
	// Handled means that the script does something else if it fails.
	Handled bool
	// Stack is what led to it.
	Stack *Frame
}

// Frame is one call on the way to a command: a step, script, function or target.
type Frame struct {
	Kind, Name string
	At         source.Span
	Caller     *Frame
}

// Same reports whether two stacks are of the same calls.
func (f *Frame) Same(other *Frame) bool {
	return f == other || f != nil && other != nil && f.At == other.At && f.Name == other.Name && f.Caller.Same(other.Caller)
}

// Command is one run of a program.
type Command struct {
	Args  []value.Text
	Env   Env
	Dir   string
	Stdin value.Text
	// Out gathers the output. It is nil where nobody reads it.
	Out *value.Builder
	At  source.Span
	Mode
}

// Name returns the program's name without its folder.
func (c *Command) Name() string {
	name := c.Args[0].String()
	return name[strings.LastIndexByte(name, '/')+1:]
}

// Arg returns an argument's flat string, or "" past the last.
func (c *Command) Arg(i int) string {
	if i < len(c.Args) {
		return c.Args[i].String()
	}
	return ""
}

// With returns the command with other arguments.
func (c *Command) With(args []value.Text) *Command {
	changed := *c
	changed.Args = args
	return &changed
}

// Print writes to the command's output.
func (c *Command) Print(texts ...value.Text) {
	if c.Out != nil {
		c.Out.Add(texts...)
	}
}

// Println writes one line.
func (c *Command) Println(t value.Text) { c.Print(t, value.Plain("\n")) }

// PrintUnknown writes output that cannot be known.
func (c *Command) PrintUnknown() {
	if c.Out != nil {
		c.Println(value.UnknownText(append([]value.Text{c.Stdin}, c.Args...)...))
	}
}

// Path makes a file name absolute.
func (c *Command) Path(name string) string { return Resolve(c.Dir, name) }

// Resolve makes a file name absolute. One that starts with an unknown stays unknown.
func Resolve(dir, name string) string {
	if !strings.HasPrefix(name, "/") && !strings.HasPrefix(name, value.Hole) {
		name = dir + "/" + name
	}
	if strings.Contains(name, value.Hole) && strings.Contains(name, "..") {
		return name
	}
	return path.Clean(name)
}

// Machine runs scripts for one job.
type Machine struct {
	Host   Host
	Budget *limit.Budget
	Cache  *Cache
	depth  int
}

// Spend charges work to the budget, and reports whether to go on.
func (m *Machine) Spend(n int, at source.Span) bool {
	ok := m.Budget.Spend(n)
	if !ok {
		m.Host.Exceeded(limit.Work, at)
	}
	return ok
}

// Descend counts one level of nesting, and reports whether to go on. Each call
// needs one of Ascend.
func (m *Machine) Descend(at source.Span) bool {
	if m.depth++; m.depth > limit.ScriptNesting.Max {
		m.Host.Exceeded(limit.ScriptNesting, at)
		return false
	}
	return m.Spend(1, at)
}

// Ascend undoes Descend.
func (m *Machine) Ascend() { m.depth-- }

// Keep charges for a text that is stored, and notes if it grew past the limit.
func (m *Machine) Keep(t value.Text, at source.Span) value.Text {
	if t.Overflowed() {
		m.Host.Exceeded(limit.Growth, at)
	}
	if !m.Spend(t.Cost(), at) {
		return value.UnknownText()
	}
	return t
}

// A script may call itself with other arguments, so one repeat is no cycle yet.
const maxRepeats = 3

// Enter adds a call to the stack. It fails where the call is part of a cycle.
func (mode Mode) Enter(kind, name string, at source.Span) (Mode, bool) {
	repeats, depth := 0, 0
	for f := mode.Stack; f != nil; f = f.Caller {
		if depth++; f.Name == name && f.Kind == kind {
			repeats++
		}
	}
	mode.Stack = &Frame{Kind: kind, Name: name, At: at, Caller: mode.Stack}
	return mode, repeats < maxRepeats && depth < limit.ScriptNesting.Max
}

// Run follows a script in a new shell. c.Args are its $0 and arguments.
func (m *Machine) Run(script value.Text, c *Command) Status {
	if m.Host.Skips(script, c) {
		return Presumed
	}
	return newShell(m, c).include(script)
}

// Overlay is an environment with some variables set over another.
type Overlay struct {
	Base Env
	Vars map[string]value.Text
}

// Lookup implements Env.
func (o *Overlay) Lookup(name string) (value.Text, bool) {
	if t, ok := o.Vars[name]; ok {
		return t, true
	}
	return o.Base.Lookup(name)
}

// Names implements Env.
func (o *Overlay) Names() []string {
	names := o.Base.Names()
	for name := range o.Vars {
		names = append(names, name)
	}
	return names
}
