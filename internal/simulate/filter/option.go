package filter

import (
	"slices"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

// option is one that was given, under the first of its names.
type option struct {
	name   string
	values []value.Text
}

// lookUp finds a name in a list such as "n,quiet e,expression: i? arg::". Each ":"
// is a value that the option takes, and "?" is one that may be attached to it.
func lookUp(list, name string) (first, takes string, ok bool) {
	for entry := range strings.FieldsSeq(list) {
		names := strings.TrimRight(entry, ":?")
		for own := range strings.SplitSeq(names, ",") {
			if own == name {
				first, _, _ = strings.Cut(names, ",")
				return first, entry[len(names):], true
			}
		}
	}
	return name, "", false
}

// parseOptions splits the arguments as GNU programs do, and refuses an option that
// the list lacks. The entry "#" lets "-5" stand for "-n 5". An argument that starts
// with an unknown is presumed to be no option.
func (c *call) parseOptions(list string) {
	rest := c.Args[1:]
	// add notes an option, and reports whether it took the attached text.
	add := func(name string, attached value.Text, hasAttached bool) bool {
		name, takes, ok := lookUp(list, name)
		o := option{name: name}
		if takes == "?" || takes != "" && hasAttached {
			o.values = append(o.values, attached)
		}
		for len(o.values) < len(takes) {
			if len(rest) == 0 {
				ok, rest = false, make([]value.Text, 1)
			}
			o.values, rest = append(o.values, rest[0]), rest[1:]
		}
		c.options, c.refused = append(c.options, o), c.refused || !ok
		return takes != ""
	}
	for len(rest) > 0 {
		arg, flat := rest[0], rest[0].String()
		switch rest = rest[1:]; {
		case flat == "--":
			c.operands, rest = append(c.operands, rest...), nil
		case len(flat) < 2 || flat[0] != '-':
			c.operands = append(c.operands, arg)
		case flat[1] == '-':
			name, attached, has := arg.From(2).Cut("=")
			if took := add(name.String(), attached, has); has && !took {
				c.refuse()
			}
		case strings.HasSuffix(list, "#") && isDigits(flat[1:]):
			add("n", arg.From(1), true)
		default:
			for i := 1; i < len(flat) && !add(flat[i:i+1], arg.From(i+1), i+1 < len(flat)); i++ {
			}
		}
	}
}

func isDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

func (c *call) has(names ...string) bool {
	return slices.ContainsFunc(c.options, func(o option) bool { return slices.Contains(names, o.name) })
}

// all returns each value that an option was given.
func (c *call) all(name string) (values []value.Text) {
	for _, o := range c.options {
		if o.name == name {
			values = append(values, o.values...)
		}
	}
	return values
}

// last returns the last value that an option was given, or else a default.
func (c *call) last(name, otherwise string) value.Text {
	if values := c.all(name); values != nil {
		return values[len(values)-1]
	}
	return value.Plain(otherwise)
}

// count returns an option's value as a whole number, and refuses any other value.
func (c *call) count(name string, otherwise int) int {
	if !c.has(name) {
		return otherwise
	}
	n, err := strconv.ParseInt(c.last(name, "").String(), 10, 32)
	if err != nil || n < 0 {
		c.refuse()
		return otherwise
	}
	return int(n)
}
