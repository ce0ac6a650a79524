package filter

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

func cat(c *call) world.Status {
	c.out.Add(c.text(c.operands))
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

func tee(c *call) world.Status {
	text := c.text(nil)
	c.passOnChoices()
	c.out.Add(text)
	for _, name := range c.operands {
		switch name.String() {
		case "/dev/stdout":
			c.out.Add(text)
		case "/dev/stderr":
			c.machine.Send(c.Stderr, text, &c.Site)
		default:
			c.edits = append(c.edits, edit{c.Path(name.String()), text, c.has("a")})
		}
	}
	if !allKnown(c.operands) {
		return world.Presumed
	}
	return c.status()
}

func spoilOperands(c *call) { c.spoil(c.operands...) }

var variableUse = regexp.MustCompile(`\$(?:([A-Za-z_]\w*)|\{([A-Za-z_]\w*)\})`)

func envsubst(c *call) world.Status {
	text := c.text(nil)
	if len(c.operands) > 1 || !allKnown(c.operands) || !c.spend(text.Len()/4) {
		return c.refuse()
	}
	wanted := map[string]bool{}
	for _, format := range c.operands {
		for _, use := range variableUse.FindAllStringSubmatch(format.String(), -1) {
			wanted[use[1]+use[2]] = true
		}
	}
	if unknownName.MatchString(text.String()) {
		return c.printUnknown()
	}
	done := 0
	for _, use := range variableUse.FindAllStringIndex(text.String(), -1) {
		if name := strings.Trim(text.String()[use[0]:use[1]], "${}"); c.operands == nil || wanted[name] {
			content, _ := c.Env.Get(name, c.machine.Guard)
			c.out.Add(text.Slice(done, use[0]), content)
			done = use[1]
		}
	}
	c.out.Add(text.From(done))
	return c.status()
}

var unknownName = regexp.MustCompile(`\$\{?\w*` + value.Hole)

func base64Text(c *call) world.Status {
	text, width := c.text(c.operands), c.count("w", 76)
	switch {
	case len(c.operands) > 1:
		return c.refuse()
	case !text.Known():
		return c.printUnknown()
	case c.has("d"):
		decoded, err := base64.StdEncoding.Strict().DecodeString(text.String())
		if err != nil || strings.ContainsAny(string(decoded), "\x00"+value.Hole) || strings.Contains(text.String(), "\r") {
			return c.refuse()
		}
		c.out.Add(value.Derived(string(decoded), text))
	case width == 0:
		c.out.Add(value.Derived(base64.StdEncoding.EncodeToString([]byte(text.String())), text))
	default:
		for line := range slices.Chunk(base64.StdEncoding.AppendEncode(nil, []byte(text.String())), width) {
			c.println(value.Derived(string(line), text))
		}
	}
	return c.status()
}
