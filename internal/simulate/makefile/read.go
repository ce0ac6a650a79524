package makefile

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/shell"
)

// target is what one rule says of the targets that it names.
type target struct {
	// pattern is set for a static pattern rule.
	pattern       string
	prerequisites value.Text
	time          int
	recipe        []recipeLine
	variable      *statement
}

type recipeLine struct {
	text  value.Text
	maybe bool
}

// branch is an open conditional.
type branch struct {
	// active says whether the current part applies; taken, whether it or an earlier one does.
	active, taken value.Truth
}

func (m *run) load(name string) bool {
	full := shell.Resolve(m.dir, name)
	text, ok := m.Host.Read(full)
	if m.texts != nil {
		m.texts[full] = text.String()
	}
	if !ok || m.loading[full] {
		return ok
	}
	m.loading[full] = true
	defer delete(m.loading, full)
	m.define("MAKEFILE_LIST", &variable{text: value.Plain(name), origin: fromFile, op: "+="})
	if file := text.At().File; file != nil && file.Text == text.String() {
		m.statements(m.cache.parsed.Get(file, func() []statement { return parse(text) }))
	} else if m.Spend(text.Len()/8, m.at) {
		m.statements(parse(text))
	}
	return true
}

func (m *run) statements(list []statement) {
	defer m.Ascend()
	if !m.Descend(m.at) || !m.Spend(len(list)/2, m.at) {
		return
	}
	outer := m.applies
	defer func() { m.applies = outer }()
	// Each entry's active already takes the entries below it into account.
	open := []branch{{active: outer}}
	var current *target
	for i := range list {
		s, top := &list[i], len(open)-1
		switch m.applies = open[top].active; {
		case s.kind == conditional:
			open = append(open, m.next(s, open[top].active, value.No))
		case s.kind == otherwise && top > 0:
			open[top] = m.next(s, open[top-1].active, open[top].taken)
		case s.kind == endif && top > 0:
			open = open[:top]
		case m.applies == value.No:
		case s.kind == rule:
			current = m.rule(s)
		case s.kind == recipe && current != nil:
			current.recipe = append(current.recipe, recipeLine{s.right, m.applies == value.Maybe})
		default:
			m.directive(s)
		}
	}
}

// next decides the next part of a conditional.
func (m *run) next(s *statement, outer, taken value.Truth) branch {
	holds := value.Yes
	if outer != value.No && taken != value.Yes && s.op != "" {
		holds = m.test(s)
	}
	return branch{outer.And(taken.Not()).And(holds), taken.Or(holds)}
}

func (m *run) test(s *statement) value.Truth {
	result, written := value.Maybe, s.right
	if strings.HasSuffix(s.op, "def") {
		name := m.expand(written, latest).String()
		if v := m.find(name, latest); v == nil {
			result = value.No
		} else if v.op != "=" && v.op != "?=" {
			result = m.lookUp(name, latest).Empty().Not()
		} else {
			result = v.text.Empty().Not()
		}
	} else {
		sides := written.Fields()
		if written.Len() > 1 && written.String()[0] == '(' {
			sides = arguments(written.Slice(1, written.Len()-1), 2)
		} else {
			for i, side := range sides {
				sides[i] = side.Trim(`"'`)
			}
		}
		if len(sides) == 2 {
			result = value.SameText(m.expand(sides[0], latest).TrimSpace().String(), m.expand(sides[1], latest).TrimSpace().String())
		}
	}
	if s.op[2] == 'n' {
		return result.Not()
	}
	return result
}

func (m *run) directive(s *statement) {
	switch s.kind {
	case assignment:
		m.assign(s, m.applies == value.Maybe)
	case export:
		m.own().exportAll = m.exportAll || s.right.TrimSpace().Len() == 0
		for _, name := range m.words(m.expand(s.right, latest)) {
			m.own().exported[name.String()] = true
		}
	case include:
		for _, name := range m.words(m.expand(s.right, latest)) {
			found := m.glob(name.String())
			m.own().incomplete = m.incomplete || len(found) == 0
			for _, file := range found {
				m.load(file)
			}
		}
	case expansion:
		if m.deferGenerator(s.right) {
			return
		}
		// What it expands to may be a rule.
		if line := m.expand(s.right, latest).TrimSpace(); line.Known() && !strings.Contains(line.String(), "$") {
			if made, _ := parseLine(line); made.kind == rule {
				m.rule(&made)
			}
		}
	}
}

func (m *run) rule(s *statement) *target {
	names := m.expand(s.left, latest).String()
	m.own()
	switch names {
	case ".EXPORT_ALL_VARIABLES":
		m.exportAll = true
	case ".ONESHELL":
		m.oneShell = true
	case ".PHONY":
		return nil
	}
	// Prerequisites are expanded if the target is made, as of now.
	m.clock++
	t := &target{prerequisites: s.right, time: m.clock}
	if i := indexOutside(s.right.String(), ":"); i >= 0 {
		t.pattern, t.prerequisites = m.expand(s.right.Slice(0, i), latest).TrimSpace().String(), s.right.From(i+1)
	}
	if s.inner != nil && s.inner.kind == recipe {
		t.recipe = []recipeLine{{text: s.inner.right}}
	} else if s.inner != nil && s.inner.kind == assignment {
		t.variable = s.inner
	}
	m.Spend(strings.Count(names, " "), m.at)
	for name := range strings.FieldsSeq(names) {
		if strings.Contains(name, "%") {
			m.patterns = append(m.patterns, patternRule{name, t})
			continue
		}
		m.targets[name] = append(slices.Clip(m.targets[name]), t)
		m.Spend(len(m.targets[name])/16, m.at)
		if m.firstGoal == "" && t.variable == nil && (name[0] != '.' || strings.Contains(name, "/")) {
			m.firstGoal = name
		}
	}
	return t
}

type patternRule struct {
	pattern string
	*target
}
