package builds

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

// grammar tells a command's options from its operands.
type grammar struct {
	// switches take no value. Any other option is taken to have one.
	switches []string
	// firstOperandEnds means that all after the first operand is for something else.
	firstOperandEnds bool
}

type option struct {
	name  string
	value value.Text
}

// arguments is a command line, taken apart.
type arguments struct {
	options  []option
	operands []value.Text
	// unclear means that the options may not be what they seem.
	unclear bool
}

func (g grammar) parse(args []value.Text) (a arguments) {
	for i := 0; i < len(args); i++ {
		switch flat := args[i].String(); {
		case flat == "--":
			a.operands = append(a.operands, args[i+1:]...)
			return a
		case len(flat) > 1 && flat[0] == '-':
			o, needsValue := g.split(args[i], &a)
			if needsValue && i+1 < len(args) {
				i++
				o.value = args[i]
				// The option is a switch that is new to us, or its value was an empty variable.
				a.unclear = a.unclear || strings.HasPrefix(o.value.String(), "--")
			}
			a.options, a.unclear = append(a.options, o), a.unclear || strings.Contains(o.name, value.Hole)
		case g.firstOperandEnds:
			a.operands = args[i:]
			return a
		default:
			a.operands = append(a.operands, args[i])
		}
	}
	return a
}

// split returns the last option of a word. It adds to a the switches before that, as in -qf.
func (g grammar) split(word value.Text, a *arguments) (last option, needsValue bool) {
	flat := word.String()
	if flat[1] == '-' {
		name, given, joined := word.Cut("=")
		return option{name.String(), given}, !joined && !slices.Contains(g.switches, flat)
	}
	for i := 1; ; i++ {
		name, rest := "-"+flat[i:i+1], word.From(i+1)
		isSwitch := slices.Contains(g.switches, name)
		switch {
		case strings.HasPrefix(rest.String(), "="):
			return option{name, rest.From(1)}, false
		case rest.Len() == 0 || !isSwitch:
			return option{name, rest}, !isSwitch && rest.Len() == 0
		}
		a.options = append(a.options, option{name: name})
	}
}

// all returns the values of an option, which may have several names.
func (a arguments) all(names ...string) (values []value.Text) {
	for _, o := range a.options {
		if slices.Contains(names, o.name) {
			values = append(values, o.value)
		}
	}
	return values
}

// last returns the value of an option that counts only once. It is empty if there is none.
func (a arguments) last(names ...string) value.Text {
	if values := a.all(names...); values != nil {
		return values[len(values)-1]
	}
	return value.Text{}
}

// on reports whether a switch is given, and not as false.
func (a arguments) on(names ...string) bool {
	return a.all(names...) != nil && a.last(names...).String() != "false"
}
