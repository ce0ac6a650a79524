package makefile

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/shell"
)

// rule is what one line says of the targets that it names.
type rule struct {
	// pattern is set for a static pattern rule, and for a pattern's own variable.
	pattern                  string
	prerequisites, orderOnly []value.Text
	recipe                   []recipeLines
	// own is set for a line that assigns a variable.
	own         *ownVariable
	doubleColon bool
	// guard is that of the undecided conditionals around it.
	guard *value.Guard
}

type recipeLines struct {
	lines []statement
	guard *value.Guard
}

type patternRule struct {
	pattern string
	*rule
}

// stem returns what the % of a pattern rule stands for in a name. A pattern with no
// slash is matched against the last part of the name, and the folder is returned too.
func (p patternRule) stem(name value.Text) (folder, stem value.Text, ok bool) {
	if slash := strings.LastIndexByte(name.String(), '/') + 1; p.own == nil && !strings.Contains(p.pattern, "/") {
		folder, name = name.Slice(0, slash), name.From(slash)
	}
	stem, ok = match(p.pattern, name)
	return folder, stem, ok && stem.Len() > 0
}

func (p patternRule) matches(name value.Text) bool {
	_, _, ok := p.stem(name)
	return ok
}

func (m *run) readRule(s *statement, sc *scope) *rule {
	names := s.targets
	if names == nil {
		names = m.words(m.expand(s.left, sc))
	}
	if s.inner != nil && s.inner.kind == assignment {
		for _, name := range names {
			r := &rule{own: m.readOwnVariable(s.inner, name.String(), sc), guard: m.ownGuard()}
			if strings.Contains(name.String(), "%") {
				r.pattern = name.String()
			}
			m.addRule(name.String(), r)
		}
		return nil
	}
	prerequisites, orderOnly, pattern := s.prerequisites, []value.Text(nil), ""
	if prerequisites == nil {
		written := m.expand(s.right, sc)
		if i := indexOutside(written.String(), ":"); i >= 0 {
			pattern, written = written.Slice(0, i).TrimSpace().String(), written.From(i+1)
		}
		prerequisites, orderOnly = m.prerequisiteWords(written)
	}
	if len(names) == 1 && names[0].String()[0] == '.' && m.special(names[0].String(), prerequisites) {
		return nil
	}
	r := &rule{pattern: pattern, prerequisites: prerequisites, orderOnly: orderOnly, doubleColon: s.op == "::", guard: m.ownGuard()}
	if s.inner != nil {
		r.recipe = []recipeLines{{[]statement{*s.inner}, r.guard}}
	}
	for _, word := range names {
		name := strings.TrimPrefix(word.String(), "./")
		m.addRule(name, r)
		if !m.hasDefaultGoal() && name != "" && !strings.Contains(name, "%") && (name[0] != '.' || strings.Contains(name, "/")) {
			m.define(".DEFAULT_GOAL", &variable{text: word, origin: fromFile})
		}
	}
	return r
}

func (m *run) hasDefaultGoal() bool {
	v := m.variables[".DEFAULT_GOAL"]
	return v != nil && v.text.Len() > 0
}

func (m *run) prerequisiteWords(written value.Text) (normal, orderOnly []value.Text) {
	// For a second expansion, the text is kept whole.
	if m.secondExpansion && strings.Contains(written.String(), "$") {
		return []value.Text{written}, nil
	}
	before, after, _ := written.Cut("|")
	for _, word := range m.words(before) {
		if word.Known() && strings.ContainsAny(word.String(), "*?") {
			if matches, _ := shell.Glob(m.Machine, m.dir, word.String(), &m.site); matches != nil {
				normal = append(normal, plainTexts(matches)...)
				continue
			}
		}
		normal = append(normal, word)
	}
	return normal, after.Fields()
}

func (m *run) addRule(name string, r *rule) {
	switch {
	case strings.Contains(name, "%"):
		m.patterns = append(m.patterns, patternRule{name, r})
	case strings.Contains(name, value.Hole):
		m.vagueRules = append(m.vagueRules, name)
		fallthrough
	default:
		m.targets[name] = append(m.targets[name], r)
	}
}

// special applies a special target, and reports whether it is one.
func (m *run) special(name string, prerequisites []value.Text) bool {
	switch name {
	case ".PHONY":
		for _, target := range prerequisites {
			m.phony[target.String()], m.vaguePhony = true, m.vaguePhony || target.Empty() == value.Maybe
		}
	case ".EXPORT_ALL_VARIABLES":
		m.exportAll, m.environment = true, environment{}
	case ".ONESHELL":
		m.oneShell = true
	case ".SECONDEXPANSION":
		m.secondExpansion = true
	case ".SILENT":
		m.flags += "s"
	case ".IGNORE":
		m.flags += "i"
	default:
		return false
	}
	return true
}

// holds reports whether the guard of a rule holds now.
func (m *run) holds(g *value.Guard) value.Truth {
	switch {
	case g == nil || m.Guard.Implies(g):
		return value.Yes
	case m.Guard.Excludes(g):
		return value.No
	}
	return value.Maybe
}

// openCondition returns the outermost condition that keeps a guard from being decided, or nil.
func (m *run) openCondition(g *value.Guard) (open *value.Condition) {
	if m.holds(g) != value.Maybe {
		return nil
	}
	for ; g != nil; g = g.Outer {
		if _, decided := m.Guard.Takes(g.Condition); !decided {
			open = g.Condition
		}
	}
	return open
}

// implicitRule returns the pattern rule that makes a name, with the shortest stem, or nil.
func (m *run) implicitRule(name value.Text, depth int) (best *rule, stem value.Text) {
	m.spend(len(m.patterns) / 4)
	for _, p := range m.patterns {
		folder, own, ok := p.stem(name)
		if !ok || p.own != nil || p.recipe == nil || m.holds(p.guard) == value.No || p.pattern == "%" && depth > 0 || best != nil && folder.Len()+own.Len() >= stem.Len() {
			continue
		}
		made := *p.rule
		made.prerequisites, made.orderOnly = withStem(p.prerequisites, folder, own), withStem(p.orderOnly, folder, own)
		if !slices.ContainsFunc(made.prerequisites, func(t value.Text) bool { return !m.canMake(t, depth) }) {
			best, stem = &made, value.Concat(folder, own)
		}
	}
	return best, stem
}

func (m *run) canMake(name value.Text, depth int) bool {
	if m.targets[name.String()] != nil || m.phony[name.String()] || m.hasUnknownText || strings.Contains(name.String(), "$") || !m.stat(name).Lacking() {
		return true
	}
	if depth > 2 {
		return false
	}
	r, _ := m.implicitRule(name, depth+1)
	return r != nil
}

func withStem(words []value.Text, folder, stem value.Text) []value.Text {
	filled := make([]value.Text, len(words))
	for i, word := range words {
		filled[i] = word
		if strings.Contains(word.String(), "%") {
			filled[i] = value.Concat(folder, word.Replace("%", stem, 1))
		}
	}
	return filled
}
