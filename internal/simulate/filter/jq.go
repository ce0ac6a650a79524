package filter

import (
	"unicode/utf8"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/filter/query"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

var jqModel = model{
	syntax: world.Syntax{
		Switches: `-r,--raw-output -c,--compact-output -n,--null-input -R,--raw-input -s,--slurp
			-e,--exit-status -M,--monochrome-output`,
		Paired: "--arg --argjson",
	},
	acts: true, run: jq,
}

func (c *call) session() *query.Session {
	return &query.Session{Spend: c.spend, Exceeded: c.exceeded, Getenv: c.getenv, Variables: map[string]*query.Data{}}
}

func jq(c *call) world.Status {
	if !c.Has("-e") && !c.Stdout.Read() && !mayFailOnPurpose(c.Operands) {
		return world.Presumed
	}
	s, text, files := c.session(), value.Plain("."), c.Operands
	if len(files) > 0 {
		text, files = files[0], files[1:]
	}
	f := s.Parse(text)
	for _, option := range c.Given {
		switch option.Name {
		case "--arg":
			s.Variables[option.Value.String()] = query.String(option.Second)
		case "--argjson":
			s.Variables[option.Value.String()] = s.ReadOneJSON(option.Second)
		}
	}
	if s.Lost() || mayFailOnPurpose(c.Operands) {
		return c.refuse()
	}
	if !c.Has("-n") || f.Calls("inputs") {
		s.Inputs = c.jqInputs(s, files)
	}
	var results []*query.Data
	if c.Has("-n") {
		results = s.Run(f, query.Null())
	}
	for !c.Has("-n") && len(s.Inputs) > 0 {
		in := s.Inputs[0]
		s.Inputs = s.Inputs[1:]
		results = append(results, s.Run(f, in)...)
	}
	indent, show := "  ", s.JSON
	if c.Has("-c") {
		indent = ""
	}
	if c.Has("-r") {
		show = s.Raw
	}
	found := value.No
	for _, d := range results {
		c.println(show(d, indent))
		found = d.Truth()
	}
	return c.endQuery(s, found)
}

// mayFailOnPurpose reports whether a filter may call error or halt_error.
func mayFailOnPurpose(operands []value.Text) bool {
	return len(operands) > 0 && errorCall().MatchString(operands[0].String())
}

var errorCall = regex.Lazy(`(^|[\s|(])(halt_)?error\b`)

// endQuery returns the status of jq or yq. found is the truth of the results, which -e asks for.
func (c *call) endQuery(s *query.Session, found value.Truth) world.Status {
	switch {
	case c.missed || s.Lost() && (c.Has("-e") || allKnown(c.inputs) && allKnown(c.Args)):
		return c.refuse()
	case s.Lost():
		c.out = value.Builder{}
		return c.printUnknown()
	case c.Has("-e"):
		return world.StatusOf(found)
	case !allKnown(c.Args):
		return world.Presumed
	}
	return c.status()
}

func (c *call) jqInputs(s *query.Session, files []value.Text) (inputs []*query.Data) {
	text := c.text(files)
	s.Require(len(files) <= 1 && utf8.ValidString(text.String()))
	switch {
	case c.Has("-R") && c.Has("-s"):
		return []*query.Data{query.String(text)}
	case c.Has("-s"):
		return []*query.Data{query.Array(s.ReadJSON(text))}
	case !c.Has("-R"):
		return s.ReadJSON(text)
	}
	for _, line := range c.split(text) {
		s.Require(line.Known())
		inputs = append(inputs, query.String(line))
	}
	return inputs
}
