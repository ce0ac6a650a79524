package makefile

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

// rightSide returns the variable that an assignment makes where there was none.
func (m *run) rightSide(a *statement, name string, from origin, s *scope) *variable {
	v := &variable{text: a.right, recursive: true, origin: from, private: a.private}
	if a.override {
		v.origin = fromOverride
	}
	if a.export {
		v.export = exported
	}
	switch {
	case a.op == "!=":
		v.text = m.shellOutput(m.expand(a.right, s), s)
	case a.op[0] == ':':
		v.text, v.recursive = m.expand(a.right, s).Through("make variable", name, a.right.At()), false
	}
	return v
}

func (m *run) assign(a *statement, from origin, s *scope) {
	written := m.expand(a.left, s)
	name := strings.TrimSpace(written.String())
	if strings.Contains(name, value.Hole) {
		if strings.Trim(name, value.Hole) == "" {
			m.skipUnknownText("a variable whose name is not known", written)
		}
		return
	}
	v, old := m.rightSide(a, name, from, s), m.global(name)
	if old == notDefined {
		v.recursive = v.recursive && name != "MAKEFILE_LIST"
		m.define(name, v)
		return
	}
	var expanded *value.Text
	simple := func() value.Text {
		if expanded == nil {
			expanded = new(m.expand(a.right, s))
		}
		return *expanded
	}
	assigned := m.update(old, func(old *variable) *variable {
		next := *v
		switch {
		case old.origin > v.origin, a.op == "?=" && old.origin != undefined && old.inherited == nil:
			if v.export == byDefault || v.export == old.export {
				return old
			}
			next = *old
		case a.op == "?=" && old.inherited != nil:
			next.text, next.recursive = old.inherited.Or(m.Guard, simple()), false
		case a.op != "+=" || old.origin == undefined:
		case old.recursive:
			next.text = m.appended(old.text, a.right)
		default:
			next.text, next.recursive = m.appended(old.text, simple()), false
		}
		next.export = v.export
		if v.export == byDefault {
			next.export = old.export
		}
		return &next
	})
	if assigned != old || m.variables[name] == nil && a.export {
		m.define(name, assigned)
	}
}

func (m *run) appended(before, after value.Text) value.Text {
	if after.Len() == 0 {
		return before
	}
	return m.Keep(withSpace(before, after), &m.site)
}

func (m *run) export(s *statement, sc *scope) {
	if s.inner != nil {
		m.assign(s.inner, fromFile, sc)
	}
	how := exported
	if s.op == "unexport" {
		how = unexported
	}
	if s.right.TrimSpace().Len() == 0 {
		m.exportAll, m.environment = how == exported, environment{}
		return
	}
	for _, word := range m.words(m.expand(s.right, sc)) {
		// Unknown names are most often those of an included file of settings.
		if !word.Known() {
			m.vagueExports = m.vagueExports || how == exported
			continue
		}
		m.define(word.String(), m.update(m.global(word.String()), func(old *variable) *variable {
			next := *old
			next.export = how
			if old.origin == undefined {
				next.origin = fromFile
			}
			return &next
		}))
	}
}

func (m *run) undefine(s *statement, sc *scope) {
	name := m.expand(s.left, sc)
	if !name.Known() {
		m.skipUnknownText("a variable whose name is not known", name)
		return
	}
	m.define(name.String(), m.update(m.global(name.String()), func(old *variable) *variable {
		if old.origin > fromFile && !s.override {
			return old
		}
		if m.command.Env.Has(name.String()) {
			// What is defined from now on no longer comes from the environment.
			return &variable{export: unexported}
		}
		return &variable{}
	}))
}

// ownVariable is an assignment that holds for some targets.
type ownVariable struct {
	name string
	*variable
	// conditional is set for ?=, which holds only if nothing else does.
	conditional bool
}

// readOwnVariable reads a target's own assignment. A := is expanded now, and sees the target's earlier ones.
func (m *run) readOwnVariable(a *statement, target string, s *scope) *ownVariable {
	name := strings.TrimSpace(m.expand(a.left, s).String())
	var earlier *ownVariable
	for _, r := range m.targets[target] {
		if r.own == nil {
			continue
		}
		s = m.withOwn(s, r, true)
		if r.own.name == name && r.own.origin != undefined && m.holds(r.guard) == value.Yes {
			earlier = r.own
		}
	}
	own := &ownVariable{name: name, variable: m.rightSide(a, name, fromFile, s)}
	own.appends = a.op == "+="
	own.conditional = a.op == "?="
	switch global := m.global(name); {
	case global.origin == fromCommandLine && !a.override && !own.conditional:
		own.text, own.recursive, own.appends = global.text, global.recursive, false
	case own.appends && earlier != nil && !earlier.recursive:
		own.text, own.recursive = m.expand(a.right, s), false
		if own.text.Len() == 0 {
			own.origin = undefined
		}
	case own.conditional && (earlier != nil || global.origin != undefined) && !strings.Contains(target, "%"):
		// make decides this as it reads, and keeps only the export.
		own.text, own.appends = value.Text{}, false
		own.origin = undefined
		if kept := global; (m.command.Env.Has(name) || kept.export == exported || kept.condition != nil) && !a.export {
			// Some releases of make stop exporting such a variable, for every target.
			dropped := m.update(kept, func(old *variable) *variable {
				next := *old
				next.export = unexported
				return &next
			})
			m.define(name, eitherVariable(&value.Condition{At: a.right.At(), Keyed: true}, [2]*variable{kept, dropped}))
		}
	}
	return own
}

// withOwn returns a scope with a rule's own variable. Without forTarget, it is the
// scope of the target's prerequisites, which do not get a private one.
func (m *run) withOwn(s *scope, r *rule, forTarget bool) *scope {
	own, holds := r.own, m.holds(r.guard)
	if holds == value.No || own.private && !forTarget || own.origin == undefined && own.export == byDefault {
		return s
	}
	outer, _ := m.find(own.name, s)
	v := *own.variable
	if global := m.global(own.name); global.origin >= fromEnvironmentOverride && global.origin <= fromCommandLine && v.origin != fromOverride {
		v = *global
	} else if own.origin == undefined || own.conditional && outer.origin != undefined && r.pattern != "" {
		v = *outer
	}
	if own.export != byDefault {
		v.export = own.export
	} else {
		v.export = outer.export
	}
	if holds == value.Maybe {
		v = variable{text: value.UnknownText(v.text), origin: fromFile, export: v.export}
	}
	return &scope{own.name, &v, s}
}
