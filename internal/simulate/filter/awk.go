package filter

import (
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// awkModel runs no program. It only tells one that prints from one that may act.
var awkModel = model{syntax: world.Syntax{Valued: "-F -v -f -i,--include"}, acts: true, run: awk, refused: awkRefused}

var awkAction = regex.Lazy(`[>|` + value.Hole + `]|\b(exit|system)\b`)

func (c *call) awkProgram() (program value.Text, files []value.Text) {
	if c.Has("-f") || len(c.Operands) == 0 {
		return value.Join(c.lines(c.All("-f")), "\n"), c.Operands
	}
	return c.Operands[0], c.Operands[1:]
}

func awk(c *call) world.Status {
	program, files := c.awkProgram()
	if c.Has("-i") || awkAction().MatchString(program.String()) {
		return c.refuse()
	}
	if c.Stdout.Read() {
		c.text(files)
		c.reportRefusal()
	}
	return c.printUnknown()
}

func awkRefused(c *call) {
	program, files := c.awkProgram()
	if c.Has("-i") {
		c.spoil(files...)
	}
	// It may write a file that it names, or whose name it is given.
	c.machine.RanOpaque(c.Dir, c.All("-v"), program.String(), &c.Site)
}
