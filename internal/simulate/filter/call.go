package filter

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// call is one run of a program. It changes nothing on the machine until finish.
type call struct {
	*world.Command
	world.Options
	machine *world.Machine

	// inputs are the texts that were read, besides the arguments.
	inputs []value.Text
	out    value.Builder
	edits  []edit
	steps  int
	// refused means that the output is unknown, and missed that a file was not there.
	refused, missed, stdinRead bool
}

type edit struct {
	path      string
	content   value.Text
	appending bool
}

var newline = value.Plain("\n")

func newCall(m *world.Machine, command *world.Command, syntax world.Syntax) *call {
	args := make([]value.Text, len(command.Args))
	for i, arg := range command.Args {
		args[i] = arg.Under(m.Guard)
	}
	o := syntax.Parse(args[1:])
	return &call{Command: command.With(args), Options: o, machine: m, refused: o.Unlisted || o.Malformed}
}

// valueOr returns the last value that an option was given, or else a default.
func (c *call) valueOr(name world.Names, otherwise string) value.Text {
	if given, ok := c.Get(name); ok {
		return given
	}
	return value.Plain(otherwise)
}

// count returns an option's value as a whole number, and refuses any other value.
func (c *call) count(name world.Names, otherwise int) int {
	n, err := strconv.Atoi(c.valueOr(name, strconv.Itoa(otherwise)).String())
	if err != nil || n < 0 || c.Has(name) && n > math.MaxInt32 {
		c.refuse()
		return otherwise
	}
	return n
}

// This many steps, such as a look at one short line, are one operation of the budget.
const stepsPerOperation = 8

func (c *call) spend(steps int) bool {
	c.steps += steps
	operations := c.steps / stepsPerOperation
	c.steps %= stepsPerOperation
	return c.machine.Spend(operations, &c.Site)
}

func (c *call) exceeded(l *limit.Limit) { c.machine.Exceeded(l, &c.Site) }

// refuse gives up on a form that is not followed.
func (c *call) refuse() world.Status {
	c.refused = true
	return world.Undecided
}

// reportRefusal says so where only the form of the call has lost a matrix value.
func (c *call) reportRefusal() {
	inputs := slices.Concat(c.Args[1:], c.inputs, []value.Text{c.Stdin})
	matters := c.Stdout.Read() || c.edits != nil
	if matters && c.unknown().Key() != "" && allKnown(inputs[:len(inputs)-1]) && !c.missed {
		c.machine.Skip(&world.NotFollowed{
			Site: c.Site, What: "this use of " + c.Name(), Reason: world.Unsupported, Inputs: inputs, Command: c.Command,
		})
	}
}

// unknown returns an unknown that depends on all that went in.
func (c *call) unknown() value.Text {
	return value.UnknownText(slices.Concat(c.inputs, c.Args, []value.Text{c.Stdin})...)
}

// printUnknown ends the output of a form that is followed, but whose input is not known.
func (c *call) printUnknown() world.Status {
	c.println(c.unknown())
	return world.Presumed
}

func (c *call) println(lines ...value.Text) {
	for _, line := range lines {
		c.out.Add(line, newline)
	}
}

// status is that of a program that fails only if it cannot read a file.
func (c *call) status() world.Status {
	switch {
	case c.missed:
		return world.Failed
	case !allKnown(c.inputs):
		return world.Presumed
	}
	return world.Succeeded
}

// read returns a file's content, or standard input for "-". It fails for a file that
// is surely not there.
func (c *call) read(name value.Text) (text value.Text, ok bool) {
	ok = true
	if flat := name.String(); flat != "-" && flat != "/dev/stdin" {
		text, ok = c.readFile(name)
	} else if !c.stdinRead {
		text, c.stdinRead = c.Stdin.Under(c.machine.Guard), true
	}
	if c.Name() != "cat" && c.Name() != "tee" {
		text = c.machine.Sized(text, &c.Site)
	}
	if !c.spend(1 + text.Len()/16) {
		text = value.UnknownText(text)
	}
	c.inputs = append(c.inputs, text)
	return text, ok
}

func (c *call) readFile(name value.Text) (value.Text, bool) {
	if name.String() == "/dev/null" {
		return value.Text{}, true
	}
	text, f := c.machine.Read(c.Path(name.String()), &c.Site)
	switch {
	case f.Kind == world.Absent && !f.Presumed:
		c.missed = true
		return value.Text{}, false
	case text.String() == value.Hole && !text.HasChoice():
		return value.Concat(value.UnknownText(text, name), newline), true
	}
	return text, true
}

func (c *call) getenv(name string) (value.Text, value.Truth) {
	text, set := c.Env.Get(name, c.machine.Guard)
	c.inputs = append(c.inputs, text)
	return text, set
}

// orStdin returns the files that a filter reads.
func orStdin(names []value.Text) []value.Text {
	if len(names) == 0 {
		return []value.Text{value.Plain("-")}
	}
	return names
}

// text returns the content of the files, end to end.
func (c *call) text(names []value.Text) value.Text {
	var all value.Builder
	for _, name := range orStdin(names) {
		text, _ := c.read(name)
		all.Add(text)
	}
	return c.machine.Keep(all.Text(), &c.Site)
}

// lines returns the lines of the files.
func (c *call) lines(names []value.Text) (lines []value.Text) {
	for _, name := range orStdin(names) {
		text, _ := c.read(name)
		lines = append(lines, c.split(text)...)
	}
	return lines
}

func (c *call) split(text value.Text) []value.Text {
	lines := text.Lines()
	if !c.spend(2 * len(lines)) {
		return []value.Text{value.UnknownText(text)}
	}
	return lines
}

func allKnown(texts []value.Text) bool {
	return !slices.ContainsFunc(texts, func(t value.Text) bool { return !t.Known() })
}

func (c *call) write(name, content value.Text) {
	c.edits = append(c.edits, edit{path: c.Path(name.String()), content: content})
}

// spoil makes files unknown.
func (c *call) spoil(names ...value.Text) {
	for _, name := range names {
		c.write(name, value.Concat(c.unknown(), newline))
	}
}

func (c *call) finish() {
	m := c.machine
	for _, e := range c.edits {
		switch {
		case e.appending:
			m.Append(e.path, e.content, &c.Site)
		case c.Has("-i") && strings.Contains(e.path, value.Hole):
			m.Replace(e.path, &c.Site)
		default:
			m.Write(e.path, e.content, &c.Site)
		}
	}
	if c.refused || c.missed && c.Stderr == c.Stdout {
		m.Println(c.Command, c.unknown())
	} else if c.Stdout.Read() {
		m.Print(c.Command, m.Keep(c.out.Text(), &c.Site))
	}
	if (c.refused || c.missed) && c.Stderr != c.Stdout {
		m.Send(c.Stderr, value.UnknownText(), &c.Site)
	}
}
