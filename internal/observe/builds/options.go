package builds

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// arguments is a command line, taken apart. The value of an option that is new to us
// shows as an operand too many, so such a command is not followed.
type arguments struct{ world.Options }

// unclear reports whether the options may not be what they seem: one's name is
// unknown, or it has taken the next for its value because a variable was empty.
func (a arguments) unclear() bool {
	return slices.ContainsFunc(a.Given, func(o world.Option) bool {
		return strings.Contains(o.Name, value.Hole) || strings.HasPrefix(o.Value.String(), "--")
	})
}

func (a *arguments) add(name string, values ...value.Text) {
	for _, v := range values {
		a.Given = append(a.Given, world.Option{Name: name, Value: v})
	}
}

// all returns the values of an option that may be repeated.
func (a arguments) all(names world.Names) (values []value.Text) {
	for _, o := range a.Given {
		if !names.Has(o.Name) {
			continue
		}
		// Docker also takes -f=file.
		if len(o.Name) == 2 && strings.HasPrefix(o.Value.String(), "=") {
			o.Value = o.Value.From(1)
		}
		values = append(values, o.Value)
	}
	return values
}

// last returns the value of an option that counts only once. It is empty if there is none.
func (a arguments) last(names world.Names) value.Text {
	if values := a.all(names); values != nil {
		return values[len(values)-1]
	}
	return value.Text{}
}

// on reports whether a switch is given, and not as false.
func (a arguments) on(names world.Names) bool {
	return a.Has(names) && a.last(names).String() != "false"
}
