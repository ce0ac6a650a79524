package shell

import "github.com/matrixvet/matrixvet/internal/simulate/world"

// hidden holds the variables that a function's locals hide, or the assignments before
// a command. It is immutable.
type hidden struct {
	outer     *hidden
	temporary bool
	last      *hiddenVariable
}

type hiddenVariable struct {
	name string
	// own and inherited are nil where there was none.
	own       *variable
	inherited *world.Variable
	before    *hiddenVariable
}

func (h *hidden) find(name string) *hiddenVariable {
	v := h.last
	for v != nil && v.name != name {
		v = v.before
	}
	return v
}

// hide keeps a variable until restoreHidden. It reports whether it was not hidden yet.
func (sh *shell) hide(name string) bool {
	if sh.hidden.find(name) != nil {
		return false
	}
	v := &hiddenVariable{name: name, own: sh.vars.Get(name), before: sh.hidden.last}
	if sh.env.Has(name) {
		v.inherited = sh.env.Variable(name)
	}
	sh.hidden = &hidden{sh.hidden.outer, sh.hidden.temporary, v}
	return true
}

func (sh *shell) restoreHidden() {
	// A way that exits may have left from a deeper call, and needs no variables.
	if sh.hidden == nil {
		return
	}
	for v := sh.hidden.last; v != nil; v = v.before {
		sh.vars = sh.vars.With(v.name, v.own)
		if v.inherited != nil || sh.env.Has(v.name) {
			sh.env = sh.env.With(v.name, v.inherited)
		}
	}
	sh.hidden = sh.hidden.outer
}

// eitherHidden joins two ways' frames. A name that only one has made local may have
// been set for the caller in the other, so it is unknown after the function.
func eitherHidden(a, b *hidden) *hidden {
	if a == b || a == nil || b == nil {
		return a
	}
	joined := &hidden{outer: a.outer, temporary: a.temporary}
	for _, pair := range [][2]*hidden{{a, b}, {b, a}} {
		for v := pair[0].last; v != nil; v = v.before {
			if joined.find(v.name) != nil {
				continue
			}
			own := *v
			if other := pair[1].find(v.name); other == nil && v.own != nil || other != nil && other.own != v.own {
				own.own = &unknown
			}
			own.before, joined.last = joined.last, &own
		}
	}
	return joined
}
