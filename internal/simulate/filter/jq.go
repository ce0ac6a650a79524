package filter

import (
	"strings"
	"unicode/utf8"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/filter/query"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

const jqOptions = `r,raw-output j,join-output c,compact-output n,null-input R,raw-input s,slurp e,exit-status S,sort-keys
	M,monochrome-output f,from-file tab indent: arg:: argjson:: slurpfile:: rawfile::`

func (c *call) session() *query.Session {
	return &query.Session{Spend: c.spend, Exceeded: c.exceeded, Getenv: c.getenv}
}

func jq(c *call) world.Status {
	return c.runJQ(func(s *query.Session, text value.Text) []*query.Data { return s.ReadJSON(text) })
}

// runJQ runs jq on the values that parse finds in each file.
func (c *call) runJQ(parse func(*query.Session, value.Text) []*query.Data) world.Status {
	s, text, files := c.session(), value.Plain("."), c.operands
	if len(files) > 0 {
		if text, files = files[0], files[1:]; c.has("f") {
			text, _ = c.read(text)
		}
	}
	f := s.ParseJQ(text)
	if c.defineVariables(s); s.Lost() || c.refused {
		return c.refuse()
	}
	asks := c.has("e") || f.Calls("error", "halt_error")
	if !asks && !c.Stdout.Read() {
		return world.Presumed
	}
	if !c.has("n") || f.Calls("inputs") {
		s.Inputs = c.jqInputs(s, files, parse)
	}
	var results []*query.Data
	if c.has("n") {
		results = s.JQ(f, query.Null())
	}
	for !c.has("n") && len(s.Inputs) > 0 {
		in := s.Inputs[0]
		s.Inputs = s.Inputs[1:]
		results = append(results, s.JQ(f, in)...)
	}
	c.printJSON(s, results)
	switch {
	case c.missed || s.Lost() && (asks || allKnown(c.inputs) && allKnown(c.Args)):
		return c.refuse()
	case s.Lost():
		c.out = value.Builder{}
		return c.printUnknown()
	case c.has("e") && len(results) == 0:
		return world.Failed
	case c.has("e"):
		return world.StatusOf(results[len(results)-1].Truth())
	case !allKnown(c.Args):
		return world.Presumed
	}
	return c.status()
}

func (c *call) defineVariables(s *query.Session) {
	for _, o := range c.options {
		if len(o.values) != 2 {
			continue
		}
		given := o.values[1]
		if strings.HasSuffix(o.name, "file") {
			given, _ = c.read(given)
		}
		d := query.String(given)
		switch o.name {
		case "slurpfile":
			d = query.Array(s.ReadJSON(given))
		case "argjson":
			d = s.ReadOneJSON(given)
		}
		s.Define(o.values[0].String(), d)
	}
}

func (c *call) jqInputs(s *query.Session, files []value.Text, parse func(*query.Session, value.Text) []*query.Data) (inputs []*query.Data) {
	if !c.has("R") {
		for _, name := range orStdin(files) {
			text, _ := c.read(name)
			inputs = append(inputs, parse(s, text)...)
		}
		if c.has("s") {
			return []*query.Data{query.Array(inputs)}
		}
		return inputs
	}
	text := c.text(files)
	if !utf8.ValidString(text.String()) || len(files) > 1 {
		c.refuse()
	}
	if c.has("s") {
		return []*query.Data{query.String(text)}
	}
	for _, line := range c.split(text) {
		s.Require(line.Known())
		inputs = append(inputs, query.String(line))
	}
	return inputs
}

func (c *call) printJSON(s *query.Session, results []*query.Data) {
	width := c.count("indent", 2)
	indent, show := strings.Repeat(" ", min(width, 7)), s.JSON
	if c.has("tab") {
		indent = "\t"
	}
	if s.Require(0 < width && width <= 7 && (!c.has("c") || !c.has("tab", "indent"))); c.has("c") {
		indent = ""
	}
	if c.has("r", "j") {
		show = s.Raw
	}
	sortKeys, joined := c.has("S"), c.has("j")
	for _, d := range results {
		if c.out.Add(show(d, indent, sortKeys)); !joined {
			c.out.Add(newline)
		}
	}
}
