package filter

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/posix"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

var extentSyntax = world.Syntax{Valued: "-n,--lines -c,--bytes", Number: "-n"}

// extent is what head or tail is asked for.
type extent struct {
	count int
	sign  string
	bytes bool
}

func (c *call) extent() (e extent) {
	given := c.valueOr("-n", "10").String()
	e.bytes = c.Has("-c")
	if e.bytes {
		given = c.Last("-c").String()
	}
	digits := strings.TrimLeft(given, "+-")
	count, err := strconv.ParseInt(digits, 10, 32)
	e.count, e.sign = int(count), given[:len(given)-len(digits)]
	if err != nil || len(e.sign) > 1 || len(c.Operands) > 1 || e.bytes && c.Has("-n") {
		c.refuse()
	}
	return e
}

// fromStart returns the offset after some lines or bytes, and whether it is certain.
func (e extent) fromStart(s string, count int) (at int, certain bool) {
	if e.bytes {
		at = min(count, len(s))
	}
	for ; !e.bytes && count > 0 && at < len(s); count-- {
		line, _, _ := strings.Cut(s[at:], "\n")
		at = min(len(s), at+len(line)+1)
	}
	return at, !strings.Contains(s[:at], value.Hole)
}

// fromEnd returns the offset before the last lines or bytes, and whether it is certain.
func (e extent) fromEnd(s string, count int) (at int, certain bool) {
	at = len(s)
	if e.bytes {
		at = max(0, len(s)-count)
	}
	for ; !e.bytes && count > 0 && at > 0; count-- {
		at = strings.LastIndexByte(s[:at-1], '\n') + 1
	}
	return at, !strings.Contains(s[at:], value.Hole) && (!e.bytes || !strings.Contains(s, value.Hole))
}

func head(c *call) world.Status {
	e, text := c.extent(), c.text(c.Operands)
	end, certain := e.fromStart(text.String(), e.count)
	if e.sign == "-" {
		end, certain = e.fromEnd(text.String(), e.count)
		if !certain {
			return c.printUnknown()
		}
	}
	if !certain {
		c.out.Add(text.Slice(0, strings.Index(text.String(), value.Hole)))
		return c.printUnknown()
	}
	c.out.Add(text.Slice(0, end))
	return c.status()
}

func tail(c *call) world.Status {
	if len(c.Operands) > 0 && strings.HasPrefix(c.Operands[0].String(), "+") {
		return c.refuse()
	}
	e, text := c.extent(), c.text(c.Operands)
	start, certain := e.fromEnd(text.String(), e.count)
	if e.sign == "+" {
		start, certain = e.fromStart(text.String(), max(0, e.count-1))
	}
	if !certain {
		return c.printUnknown()
	}
	c.out.Add(text.From(start))
	return c.status()
}

func rev(c *call) world.Status {
	text := c.text(c.Operands)
	if len(c.Operands) > 1 || !posix.IsASCII(text.String()) || !c.spend(text.Len()) {
		return c.refuse()
	}
	for i, line := range text.Lines() {
		if i > 0 {
			c.out.Add(newline)
		}
		if !line.Known() {
			line = value.UnknownText(line)
		}
		for at := line.Len(); at > 0; at-- {
			c.out.Add(line.Slice(at-1, at))
		}
	}
	if strings.HasSuffix(text.String(), "\n") {
		c.out.Add(newline)
	}
	return c.status()
}

var uniqModel = model{
	syntax: world.Syntax{Switches: "-c,--count -d,--repeated -u,--unique"},
	acts:   true, run: uniq, refused: spoilSecondOperand,
}

func uniq(c *call) world.Status {
	if len(c.Operands) > 1 {
		return c.refuse()
	}
	lines := c.lines(c.Operands)
	if !allKnown(lines) {
		return c.printUnknown()
	}
	for len(lines) > 0 {
		count := 1
		for count < len(lines) && lines[count].String() == lines[0].String() {
			count++
		}
		if count == 1 && !c.Has("-d") || count > 1 && !c.Has("-u") {
			if c.Has("-c") {
				c.out.AddString(fmt.Sprintf("%7d ", count))
			}
			c.println(lines[0])
		}
		lines = lines[count:]
	}
	return c.status()
}

func spoilSecondOperand(c *call) {
	if len(c.Operands) > 1 {
		c.spoil(c.Operands[len(c.Operands)-1])
	}
}

func wc(c *call) world.Status {
	text := c.text(c.Operands)
	flat := text.String()
	if len(c.Given) != 1 || len(c.Operands) > 1 || c.Has("-w -m") && !posix.IsASCII(flat) {
		return c.refuse()
	}
	count := len(flat)
	switch {
	case c.missed:
		return world.Failed
	case !text.Known():
		return c.printUnknown()
	case c.Has("-l"):
		count = strings.Count(flat, "\n")
	case c.Has("-w"):
		count = len(strings.Fields(flat))
	}
	c.println(value.Join(append([]value.Text{value.Derived(strconv.Itoa(count), text)}, c.Operands...), " "))
	return world.Succeeded
}

var pasteEscapes = strings.NewReplacer(`\n`, "\n", `\t`, "\t")

func paste(c *call) world.Status {
	delimiter := pasteEscapes.Replace(c.valueOr("-d", "\t").String())
	if len(delimiter) > 1 || delimiter == `\` || delimiter == value.Hole || !c.Has("-s") || len(c.Operands) > 1 {
		return c.refuse()
	}
	lines := c.lines(c.Operands)
	if !allKnown(lines) {
		return c.printUnknown()
	}
	if !c.missed {
		c.println(value.Join(lines, delimiter))
	}
	return c.status()
}
