package filter

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/filter/sed"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

var sedModel = model{
	syntax: world.Syntax{
		Switches: "-n,--quiet,--silent -E,-r,--regexp-extended -s,--separate -u,--unbuffered --follow-symlinks",
		Valued:   "-e,--expression -f,--file",
		Attached: "-i,--in-place",
	},
	acts: true, run: editStream, refused: sedRefused,
}

// sedScript returns the script and the files to read.
func (c *call) sedScript() (script value.Text, files []value.Text) {
	var pieces []value.Text
	for _, o := range c.Given {
		switch o.Name {
		case "-e":
			pieces = append(pieces, o.Value)
		case "-E":
			// GNU sed reads each piece at once, so a late -E splits the script in two.
			c.refused = c.refused || pieces != nil
		case "-f":
			pieces = append(pieces, c.lines([]value.Text{o.Value})...)
		}
	}
	files = c.Operands
	// The sed of macOS takes the suffix as an argument of its own.
	if c.Has("-i") && len(files) > 1 && files[0].Len() == 0 && c.machine.Runner.OS != "linux" {
		files = files[1:]
	}
	if !c.Has("-e -f") && len(files) > 0 {
		pieces, files = files[:1], files[1:]
	}
	return value.Join(pieces, "\n"), files
}

func editStream(c *call) world.Status {
	text, files := c.sedScript()
	script := sed.Parse(text, c.Has("-E"), c.Has("-n"), c.spend)
	suffix := c.Last("-i")
	switch {
	case script == nil || c.refused || c.missed || len(c.Args) < 2,
		strings.ContainsAny(suffix.String(), "*/") || c.Has("-i") && len(files) == 0:
		return c.refuse()
	case c.Has("-i -s") && len(files) > 1 && script.SpansFiles():
		return c.refuse()
	case !c.Has("-i") && !c.Stdout.Read():
		return world.Presumed
	}
	var inputs []value.Text
	for _, name := range orStdin(files) {
		input, ok := c.read(name)
		switch {
		case !ok:
		case c.Has("-i"):
			if suffix.Len() > 0 {
				c.write(value.Concat(name, suffix), input)
			}
			c.write(name, script.Run([]value.Text{input}, c.spend))
		case c.Has("-s"):
			c.out.Add(script.Run([]value.Text{input}, c.spend))
		default:
			inputs = append(inputs, input)
		}
	}
	c.out.Add(script.Run(inputs, c.spend))
	if !text.Known() && !c.missed {
		return world.Presumed
	}
	return c.status()
}

func sedRefused(c *call) {
	script, files := c.sedScript()
	if c.Has("-i") {
		c.spoil(files...)
	}
	// The commands w and e may write a file that the script names.
	c.machine.RanOpaque(c.Dir, nil, script.String(), &c.Site)
}
