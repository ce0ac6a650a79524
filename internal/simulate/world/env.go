package world

import (
	"iter"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

// Variable is the value of an environment variable.
type Variable struct {
	Text value.Text
	// Missing is empty where the variable is set, and not empty where it is not. After
	// a branch that sets it in one way only, it is a choice of the two.
	Missing value.Text
}

// Unset is a variable that was removed. Unlike one that nobody sets, it is empty on purpose.
var Unset = &Variable{Missing: value.Plain("unset")}

// Under returns the value in the runs in which a guard holds, and whether it is set there.
func (v *Variable) Under(g *value.Guard) (value.Text, value.Truth) {
	return v.Text.Under(g), v.Missing.Under(g).Empty()
}

// Or returns the variable's value where it is set, and else a fallback.
func (v *Variable) Or(g *value.Guard, fallback value.Text) value.Text {
	return v.Missing.Each(g, func(missing value.Text, g *value.Guard) value.Text {
		switch missing.Empty() {
		case value.Yes:
			return v.Text.Under(g)
		case value.No:
			return fallback
		}
		return value.UnknownText(v.Text, fallback)
	})
}

// EitherVariable joins what the ways of a branch have left of a variable.
func EitherVariable(base *value.Guard, guards []*value.Guard, of func(way int) *Variable) *Variable {
	both := make([]value.Alternative, 2*len(guards))
	texts, missing := both[:len(guards):len(guards)], both[len(guards):]
	for i, g := range guards {
		v := of(i)
		texts[i], missing[i] = value.Alternative{Guard: g, Text: v.Text}, value.Alternative{Guard: g, Text: v.Missing}
	}
	return &Variable{value.Either(base, texts), value.Either(base, missing)}
}

// Env is an immutable environment. Environments that are == have the same content.
type Env struct {
	table Table[Variable]
	// keyed holds those of table that depend on a matrix value. They are few, and seldom change.
	keyed Table[Variable]
	// Open means that a variable of any other name may be set.
	Open bool
}

var anyVariable = &Variable{value.UnknownText(), value.UnknownText()}

// Variable returns a variable, or nil for one that nothing in sight sets.
func (e Env) Variable(name string) *Variable {
	if v := e.table.Get(name); v != nil || !e.Open {
		return v
	}
	return anyVariable
}

// Keyed returns a variable if it depends on a matrix value, and else nil.
func (e Env) Keyed(name string) *Variable { return e.keyed.Get(name) }

// Get returns a variable's value under a guard, and whether it is set there.
func (e Env) Get(name string, g *value.Guard) (value.Text, value.Truth) {
	if v := e.Variable(name); v != nil {
		return v.Under(g)
	}
	return value.Absent(), value.No
}

// Has reports whether something in sight sets or removes a variable.
func (e Env) Has(name string) bool { return e.table.Get(name) != nil }

// Set returns the environment with a variable set.
func (e Env) Set(name string, text value.Text) Env { return e.With(name, &Variable{Text: text}) }

// With returns the environment with a variable replaced.
func (e Env) With(name string, v *Variable) Env {
	e.table = e.table.With(name, v)
	if v != nil && v.Text.Key() != "" {
		e.keyed = e.keyed.With(name, v)
	} else if e.keyed.Get(name) != nil {
		e.keyed = e.keyed.With(name, nil)
	}
	return e
}

// All yields the variables that may be set, in an order that does not vary.
func (e Env) All() iter.Seq2[string, value.Text] {
	return func(yield func(string, value.Text) bool) {
		for name, v := range e.table.All() {
			if v.Missing.Empty() != value.No && !yield(name, v.Text) {
				return
			}
		}
	}
}

// AllKeyed yields the variables that depend on a matrix value, in an order that does not vary.
func (e Env) AllKeyed() iter.Seq2[string, *Variable] { return e.keyed.All() }

// Changes calls visit with at least each name that has another value in earlier.
func (e Env) Changes(earlier Env, visit func(name string)) { e.table.Differences(earlier.table, visit) }

// KeyedChanges is Changes for the variables that depend on a matrix value, or did.
func (e Env) KeyedChanges(earlier Env, visit func(name string)) {
	e.keyed.Differences(earlier.keyed, visit)
}

// MadeUnknown returns the environment after something that may have set any variable,
// but for the runner's own.
func (e Env) MadeUnknown() Env { return e.madeUnknown(false) }

// MadeUnknownButKeyed spares a variable that holds a matrix value, which is presumed to be set for a reason.
func (e Env) MadeUnknownButKeyed() Env { return e.madeUnknown(true) }

func (e Env) madeUnknown(sparesKeyed bool) Env {
	unknown := e
	unknown.Open = true
	for name, v := range e.table.All() {
		if !RunnerEnv.Has(name) && !IsHidden(name) && (!sparesKeyed || v.Text.Key() == "") {
			unknown = unknown.With(name, &Variable{value.UnknownText(v.Text), value.UnknownText()})
		}
	}
	return unknown
}

// Hidden starts a name that no shell can set, under which one model speaks to another.
const Hidden = " "

// IsHidden reports whether a name starts with Hidden.
func IsHidden(name string) bool { return name != "" && name[0] == Hidden[0] }

// EitherEnv joins the environments that the ways of a branch have left. A variable
// that a way lacks is as absent says there.
func EitherEnv(base *value.Guard, guards []*value.Guard, envs []Env, absent *Variable) Env {
	joined, same := envs[0], true
	for _, e := range envs {
		joined.Open, same = joined.Open || e.Open, same && e.table == joined.table
	}
	if same {
		return joined
	}
	tables := make([]Table[Variable], len(envs))
	for i, e := range envs {
		tables[i] = e.table
	}
	for _, name := range Differing(tables) {
		joined = joined.With(name, EitherVariable(base, guards, func(way int) *Variable {
			if v := envs[way].Variable(name); v != nil {
				return v
			}
			return absent
		}))
	}
	return joined
}
