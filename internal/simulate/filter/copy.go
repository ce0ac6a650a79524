package filter

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

func cat(c *call) world.Status {
	c.out.Add(c.text(c.Operands))
	c.passOnChoices()
	return c.status()
}

// passOnChoices spares a program that only copies its input a run for each alternative.
func (c *call) passOnChoices() {
	for i, input := range c.inputs {
		if input.HasChoice() {
			c.inputs[i] = value.UnknownText(input)
		}
	}
}

var teeModel = model{
	syntax: world.Syntax{Switches: "-a,--append -i,--ignore-interrupts -p"},
	acts:   true, run: tee, refused: spoilOperands,
}

func tee(c *call) world.Status {
	text := c.text(nil)
	c.passOnChoices()
	c.out.Add(text)
	for _, name := range c.Operands {
		switch name.String() {
		case "/dev/stdout":
			c.out.Add(text)
		case "/dev/stderr":
			c.machine.Send(c.Stderr, text, &c.Site)
		default:
			c.edits = append(c.edits, edit{c.Path(name.String()), text, c.Has("-a")})
		}
	}
	if !allKnown(c.Operands) {
		return world.Presumed
	}
	return c.status()
}

func spoilOperands(c *call) { c.spoil(c.Operands...) }

var variableUse = regex.Lazy(`\$(?:([A-Za-z_]\w*)|\{([A-Za-z_]\w*)\})`)

func envsubst(c *call) world.Status {
	text := c.text(nil)
	if len(c.Operands) > 1 || !allKnown(c.Operands) || !c.spend(text.Len()/4) {
		return c.refuse()
	}
	wanted := map[string]bool{}
	for _, format := range c.Operands {
		for _, use := range variableUse().FindAllStringSubmatch(format.String(), -1) {
			wanted[use[1]+use[2]] = true
		}
	}
	if unknownName().MatchString(text.String()) {
		return c.printUnknown()
	}
	done := 0
	for _, use := range variableUse().FindAllStringIndex(text.String(), -1) {
		if name := strings.Trim(text.String()[use[0]:use[1]], "${}"); c.Operands == nil || wanted[name] {
			content, _ := c.Env.Get(name, c.machine.Guard)
			c.out.Add(text.Slice(done, use[0]), content)
			done = use[1]
		}
	}
	c.out.Add(text.From(done))
	return c.status()
}

var unknownName = regex.Lazy(`\$\{?\w*` + value.Hole)
