package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

func (sh *shell) assign(a *syntax.Assign, export bool) {
	if a.Name == nil {
		return
	}
	name := a.Name.Value
	v := sh.vars.get(name)
	at := sh.script.SpanAt(int(a.Pos().Offset()), int(a.End().Offset()))
	switch {
	case a.Naked:
	case a.Array != nil:
		if !a.Append {
			v = variable{keyed: v.keyed}
		}
		for _, element := range a.Array.Elems {
			if element.Index != nil {
				v = sh.withElement(v, element.Index, sh.word(element.Value))
			} else if element.Value != nil {
				v = sh.withItems(v, sh.fields([]*syntax.Word{element.Value}))
			}
		}
	case a.Index != nil:
		v = sh.withElement(v, a.Index, sh.word(a.Value))
	case a.Append && len(v.items) > 0:
		v = scalar(sh.Keep(value.Concat(v.items[0], sh.word(a.Value)), sh.at))
	case a.Value == nil:
		// X=${{ matrix.unset }} is empty, but not for no reason.
		v = scalar(sh.source(a).From(sh.source(a).Len()))
	default:
		v = scalar(sh.word(a.Value).Through("variable", name, at))
	}
	v.exported = export
	sh.vars.set(name, v)
}

const maxItems = 1000

func (sh *shell) withItems(v variable, items []value.Text) variable {
	if v.keyed || v.vague || len(v.items)+len(items) > maxItems || !sh.Spend(len(v.items)/8, sh.at) {
		return vague(items...)
	}
	v.items = slices.Concat(v.items, items)
	return v
}

func (sh *shell) withElement(v variable, index syntax.ArithmExpr, item value.Text) variable {
	var i int
	if v.keyed {
		key := sh.key(index).String()
		if strings.Contains(key, value.Hole) {
			return vague(item)
		}
		if i = slices.Index(v.keys, key); i < 0 {
			i, v.keys = len(v.keys), append(slices.Clip(v.keys), key)
		}
	} else if n := sh.arithmetic(index); n.known {
		i = n.value
	} else {
		i = -1
	}
	if v.vague || i < 0 || i > len(v.items) || i > maxItems || !sh.Spend(len(v.items)/8, sh.at) {
		return vague(item)
	}
	v.items = slices.Concat(v.items[:i], one(item), v.items[min(i+1, len(v.items)):])
	return v
}

// declare handles export, local, readonly and declare.
func (sh *shell) declare(clause *syntax.DeclClause) Status {
	variant, flags := clause.Variant.Value, ""
	for _, a := range clause.Args {
		if a.Name == nil {
			for _, word := range sh.fields([]*syntax.Word{a.Value}) {
				if strings.HasPrefix(word.String(), "-") {
					flags += word.String()
				} else {
					sh.declareWord(word, variant == "export")
				}
			}
			continue
		}
		name := a.Name.Value
		if strings.ContainsAny(flags, "fFp") {
			return Undecided
		}
		if sh.locals != nil && variant != "export" && variant != "readonly" && !strings.Contains(flags, "g") {
			if _, hidden := sh.locals[name]; !hidden {
				if sh.locals[name] = sh.vars.get(name); a.Naked {
					sh.vars.put(name, variable{})
				}
			}
		}
		if strings.Contains(flags, "A") {
			sh.vars.put(name, variable{keyed: true})
		}
		if sh.assign(a, variant == "export" || strings.Contains(flags, "x")); strings.ContainsAny(flags, "nlu") {
			sh.vars.set(name, vague())
		}
	}
	return Succeeded
}

// declareWord handles an assignment that an expansion made, as in export $(cat .env).
func (sh *shell) declareWord(word value.Text, export bool) {
	name, assigned, found := word.Cut("=")
	switch {
	case !name.Known():
		sh.loadUnknown()
	case found && syntax.ValidName(name.String()):
		sh.vars.set(name.String(), variable{items: one(assigned), exported: export})
	}
}

// loadUnknown notes that any variable may have been set. Where that may not
// happen at all, it is a developer's local settings, which CI lacks.
func (sh *shell) loadUnknown() {
	if !sh.mode.Maybe {
		sh.vars.setFlag(openName, true)
	}
}
