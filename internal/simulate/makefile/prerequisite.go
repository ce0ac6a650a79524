package makefile

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

// need is some prerequisites, with the guard of the rule that names them.
type need struct {
	names     []value.Text
	guard     *value.Guard
	orderOnly bool
}

func (n need) isNormal() bool { return !n.orderOnly }

// merge joins the rules for a target. The last recipe has the say, and its prerequisites come first.
func (m *run) merge(t target, rules []*rule) (recipe []recipeLines, needs []need) {
	for _, r := range rules {
		normal, orderOnly := r.prerequisites, r.orderOnly
		if m.secondExpansion && len(normal) == 1 && strings.Contains(normal[0].String(), "$") {
			before, after, _ := m.expand(normal[0], t.own.with("@", t.goal).with("*", t.stem)).Cut("|")
			normal, orderOnly = m.words(before), slices.Concat(orderOnly, after.Fields())
		}
		m.spend(1 + len(normal))
		place := len(needs)
		if r.recipe != nil {
			recipe, place = r.recipe, 0
		}
		if len(orderOnly) > 0 {
			needs = slices.Insert(needs, place, need{orderOnly, r.guard, true})
		}
		if len(normal) > 0 {
			needs = slices.Insert(needs, place, need{normal, r.guard, false})
		}
	}
	return recipe, needs
}

// automaticVariables returns the scope of a recipe, with $@ and its like.
func (m *run) automaticVariables(t target, needs []need) *scope {
	var normal, orderOnly []need
	for _, n := range needs {
		if n.orderOnly {
			orderOnly = append(orderOnly, n)
		} else {
			normal = append(normal, need{names: m.searched(n.names), guard: n.guard})
		}
	}
	s := t.own.with("@", t.goal).with("*", t.stem).with("?", value.UnknownText())
	s = s.with("<", m.firstOf(normal)).with("|", m.listOf(orderOnly))
	return s.with("+", m.listOf(normal)).with("^", m.listOf(m.distinct(normal)))
}

// searched returns prerequisites as a recipe names them. One that VPATH may have found is unknown.
func (m *run) searched(prerequisites []value.Text) []value.Text {
	if !m.hasVPath {
		return prerequisites
	}
	found := slices.Clone(prerequisites)
	for i, name := range found {
		if !m.phony[name.String()] && m.stat(name).Exists() != value.Yes {
			found[i] = value.UnknownText(name)
		}
	}
	return found
}

// distinct drops the names that repeat an earlier one. One that does so in some runs only is unknown.
func (m *run) distinct(needs []need) []need {
	if len(needs) == 0 || len(needs) == 1 && len(needs[0].names) == 1 {
		return needs
	}
	seen, kept := map[string]*value.Guard{}, make([]need, len(needs))
	for i, n := range needs {
		kept[i].guard = n.guard
		for _, name := range n.names {
			earlier, repeated := seen[name.String()]
			switch {
			case !repeated || !name.Known():
				seen[name.String()] = n.guard
				kept[i].names = append(kept[i].names, name)
			case earlier != n.guard && m.holds(earlier) != value.Yes:
				kept[i].names = append(kept[i].names, value.UnknownText(name))
			}
		}
	}
	return kept
}

// listOf returns the names of prerequisites with spaces between them.
func (m *run) listOf(needs []need) value.Text {
	var lists []value.Text
	for _, n := range needs {
		if len(n.names) > 0 {
			lists = append(lists, m.textUnder(n.guard, value.Join(n.names, " "), value.Text{}))
		}
	}
	return value.Join(lists, " ")
}

func (m *run) firstOf(needs []need) (first value.Text) {
	for _, n := range slices.Backward(needs) {
		first = m.textUnder(n.guard, n.names[0], first)
	}
	return first
}

// textUnder returns one text in the runs in which a guard holds, and another in the rest.
func (m *run) textUnder(g *value.Guard, text, otherwise value.Text) value.Text {
	switch m.holds(g) {
	case value.Yes:
		return text
	case value.No:
		return otherwise.Under(m.Guard)
	}
	return m.either(m.openCondition(g), func(int) value.Text { return m.textUnder(g, text, otherwise) })
}
