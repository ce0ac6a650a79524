package job

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// variables are those that `env` mappings set, in order. A nil value stands for a
// mapping of unknown keys.
type variables []variable

type variable struct {
	name  string
	value *world.Variable
}

// variables evaluates an `env` mapping, whose entries cannot read one another.
func (r *run) variables(n *source.Node, f *frame) (set variables) {
	evaluated := r.eval(n, f)
	if evaluated.Kind == value.Unknown || evaluated.Kind == value.Object && evaluated.Partial {
		set = append(set, variable{})
	}
	if evaluated.Kind != value.Object {
		return set
	}
	for _, field := range evaluated.Fields {
		set = append(set, variable{field.Key, &world.Variable{Text: through(field, "env", n)}})
	}
	return set
}

func (v variables) with(more variables) variables { return append(slices.Clip(v), more...) }

// over returns an environment with the variables set.
func (v variables) over(env world.Env) world.Env {
	for _, set := range v {
		if set.value == nil {
			env = env.MadeUnknownButKeyed()
		} else {
			env = env.With(set.name, set.value)
		}
	}
	return env
}

// through returns a field's text, with a note that its matrix values passed the key of a mapping.
func through(field value.Field, kind string, mapping *source.Node) value.Text {
	text := field.Value.Text
	if text.Key() == "" {
		return text
	}
	at := mapping.Span.FirstLine()
	if key := mapping.Pair(field.Key).Key; key != nil {
		at = key.Span
	}
	return text.Through(kind, field.Key, at)
}
