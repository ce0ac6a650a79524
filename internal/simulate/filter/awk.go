package filter

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/filter/awk"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

var awkModel = model{options: "F: v: f: i,include:", acts: true, run: runAwk, refused: awkRefused}

func (c *call) awkProgram() (program value.Text, files []value.Text) {
	if c.has("f") || len(c.operands) == 0 {
		return value.Join(c.lines(c.all("f")), "\n"), c.operands
	}
	return c.operands[0], c.operands[1:]
}

func runAwk(c *call) world.Status {
	text, files := c.awkProgram()
	if flat := text.String(); !c.Stdout.Read() && !c.has("i") && !strings.ContainsAny(flat, ">|"+value.Hole) && !strings.Contains(flat, "exit") && !strings.Contains(flat, "system") {
		return world.Presumed
	}
	program := awk.Parse(text, c.spend)
	// Options end at the program, and an operand with "=" sets a variable.
	if program == nil || c.has("i") || len(c.operands) == 0 && !c.has("f") || slices.ContainsFunc(files, func(f value.Text) bool { return strings.Contains(f.String(), "=") }) ||
		!slices.EqualFunc(c.operands, c.Args[len(c.Args)-len(c.operands):], value.Text.Equal) {
		return c.refuse()
	}
	if !program.Exits && !c.Stdout.Read() {
		return world.Presumed
	}
	start := awk.Call{Spend: c.spend, Exceeded: c.exceeded, Getenv: c.getenv, Files: orStdin(files), Read: func(name value.Text) value.Text {
		text, _ := c.read(name)
		return text
	}}
	for _, o := range c.options {
		switch o.name {
		case "F":
			start.Assignments = append(start.Assignments, value.Concat(value.Plain("FS="), o.values[0]))
		case "v":
			start.Assignments = append(start.Assignments, o.values[0])
		}
	}
	out, succeeds := program.Run(&start)
	switch c.out.Add(out); {
	case c.missed:
		return c.refuse()
	case succeeds == value.Maybe && !program.Exits:
		return world.Presumed
	case succeeds == value.Yes:
		return c.status()
	}
	return world.StatusOf(succeeds)
}

func awkRefused(c *call) {
	program, files := c.awkProgram()
	if c.has("i") {
		c.spoil(files...)
	}
	// It may write a file that it names, or whose name it is given.
	c.machine.RanOpaque(c.Dir, c.all("v"), program.String(), &c.Site)
}
