package shell

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

// variable is immutable. A scalar has one item; an unset variable has none.
type variable struct {
	items []value.Text
	// keys are set for an associative array, one for each item.
	keys            []string
	keyed, exported bool
	// vague means that not even the number of items is known.
	vague bool
}

func scalar(t value.Text) variable { return variable{items: []value.Text{t}} }

func vague(like ...value.Text) variable {
	return variable{items: []value.Text{value.UnknownText(like...)}, vague: true}
}

func (v variable) equal(other variable) bool {
	return v.vague == other.vague && slices.Equal(v.keys, other.keys) &&
		slices.EqualFunc(v.items, other.items, func(a, b value.Text) bool { return a.String() == b.String() })
}

// Shell state that is kept as variables, so that branches and subshells restore it.
const (
	argsName = "@"
	dirName  = "PWD"
	dirsName = " pushd"
	// Set after `set +e`, `set -a`, and the loading of unknown variables.
	laxName, exportAllName, openName = " +e", " -a", " open"
)

// vars holds a shell's variables, with a journal by which changes are undone.
type vars struct {
	inherited Env
	own       map[string]variable
	// exports has every name that was ever exported, so that starting a program does not walk all variables.
	exports map[string]bool
	journal []change
	marks   int
}

type change struct {
	name     string
	previous variable
	existed  bool
}

func (v *vars) get(name string) variable {
	if own, ok := v.own[name]; ok {
		return own
	}
	if t, ok := v.inherited.Lookup(name); ok && name[0] != ' ' {
		return variable{items: []value.Text{t}, exported: true}
	}
	if name[0] != ' ' && v.flag(openName) {
		return vague()
	}
	return variable{}
}

func (v *vars) flag(name string) bool { return len(v.own[name].items) > 0 }

func (v *vars) setFlag(name string, on bool) {
	if on {
		v.put(name, scalar(value.Text{}))
	} else {
		v.put(name, variable{})
	}
}

func (v *vars) put(name string, to variable) {
	if v.marks > 0 {
		previous, existed := v.own[name]
		v.journal = append(v.journal, change{name, previous, existed})
	}
	if to.exported {
		if v.exports == nil {
			v.exports = map[string]bool{}
		}
		v.exports[name] = true
	}
	v.own[name] = to
}

// set assigns a variable, which stays exported if it was.
func (v *vars) set(name string, to variable) {
	to.exported = to.exported || v.flag(exportAllName) || v.get(name).exported
	v.put(name, to)
}

// try runs f and undoes its changes. It returns the values that f left.
func (v *vars) try(f func()) map[string]variable {
	mark := len(v.journal)
	v.marks++
	f()
	v.marks--
	if len(v.journal) == mark {
		return nil
	}
	left := map[string]variable{}
	for _, c := range v.journal[mark:] {
		left[c.name] = v.own[c.name]
	}
	for _, c := range slices.Backward(v.journal[mark:]) {
		if c.existed {
			v.own[c.name] = c.previous
		} else {
			delete(v.own, c.name)
		}
	}
	v.journal = v.journal[:mark]
	return left
}

// merge applies what all outcomes agree on, and makes the rest unknown.
func (v *vars) merge(outcomes []map[string]variable) {
	merged := map[string]variable{}
	for _, outcome := range outcomes {
		for name, result := range outcome {
			if _, done := merged[name]; done {
				continue
			}
			for _, other := range outcomes {
				theirs, changed := other[name]
				if !changed {
					theirs = v.get(name)
				}
				exported := result.exported || theirs.exported
				if !result.equal(theirs) {
					result = vague(slices.Concat(result.items, theirs.items)...)
				}
				result.exported = exported
			}
			merged[name] = result
		}
	}
	for name, result := range merged {
		v.put(name, result)
	}
}

// Lookup implements Env with the exported variables.
func (v *vars) Lookup(name string) (value.Text, bool) {
	own, ok := v.own[name]
	switch {
	case !ok:
		return v.inherited.Lookup(name)
	case own.exported && len(own.items) > 0:
		return own.items[0], true
	}
	return value.Text{}, false
}

// Names implements Env.
func (v *vars) Names() []string {
	names := v.inherited.Names()
	for name := range v.exports {
		if v.own[name].exported {
			names = append(names, name)
		}
	}
	return names
}
