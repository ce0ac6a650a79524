package filter

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

func trimSlashes(name value.Text) value.Text {
	return name.Slice(0, max(len(strings.TrimRight(name.String(), "/")), min(1, name.Len())))
}

// splitPath splits a path after the slash that comes before its last name.
func splitPath(name value.Text) (folder, base value.Text) {
	name = trimSlashes(name)
	if name.String() == "/" {
		return name, name
	}
	at := strings.LastIndexByte(name.String(), '/') + 1
	return name.Slice(0, at), name.From(at)
}

func dirname(c *call) world.Status {
	if len(c.Operands) == 0 {
		return c.refuse()
	}
	for _, name := range c.Operands {
		switch folder, base := splitPath(name); {
		case !base.Known():
			c.println(value.UnknownText(name))
		case folder.Len() == 0:
			c.println(value.Plain("."))
		default:
			c.println(trimSlashes(folder))
		}
	}
	return world.Succeeded
}

func basename(c *call) world.Status {
	names, suffix := c.Operands, c.Last("-s")
	if len(c.Given) == 0 && len(names) == 2 {
		names, suffix = names[:1], names[1]
	}
	if len(names) == 0 || len(c.Given) == 0 && len(names) > 1 {
		return c.refuse()
	}
	for _, name := range names {
		_, base := splitPath(name)
		if !base.Known() || !suffix.Known() {
			base = value.UnknownText(name, suffix)
		} else if stem := strings.TrimSuffix(base.String(), suffix.String()); stem != "" {
			base = base.Slice(0, len(stem))
		}
		c.println(base)
	}
	return world.Succeeded
}
