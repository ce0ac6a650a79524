package makefile

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/shell"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// defaultFiles are the names that make tries, in order, where it is given no file.
var defaultFiles = []string{"GNUmakefile", "makefile", "Makefile"}

// readAll reads the makefiles. It fails where the first is not known.
func (m *run) readAll() bool {
	m.forget()
	m.environment = environment{}
	m.define("CURDIR", &variable{text: value.Plain(m.dir), origin: fromFile})
	m.define("MAKECMDGOALS", &variable{text: value.Join(m.goals, " "), origin: fromDefault})
	for _, arg := range m.assignments {
		if s := parseDefinition(statement{}, arg); s.kind == assignment {
			s.right = s.right.Through("make argument", s.left.String(), m.command.At)
			m.assign(&s, fromCommandLine, nil)
		}
	}
	// An unknown word may be an assignment as well as a goal, but is presumed not to be.
	files := m.makefiles()
	if files == nil {
		return false
	}
	for i, file := range files {
		m.Expect("makefile", m.dir, file, &m.site)
		if !m.load(file) && i == 0 {
			return false
		}
	}
	if flags := m.variables["MAKEFLAGS"]; flags != nil {
		words := m.lookUp("MAKEFLAGS", nil).Fields()
		if flags.origin != fromEnvironment && slices.ContainsFunc(words, func(t value.Text) bool { return t.String()[0] != '-' && strings.Contains(t.String(), "=") }) {
			m.unsupported = "an assignment in MAKEFLAGS"
		}
		words = slices.DeleteFunc(words, func(t value.Text) bool { return !strings.HasPrefix(t.String(), "-") || !t.Known() })
		if before := m.flags; !m.readWords(words) || strings.ContainsAny(m.flags[len(before):], "en") {
			m.unsupported = "an option in MAKEFLAGS"
		}
	}
	if m.variables["MAKEOVERRIDES"] != nil && len(m.assignments) > 0 {
		m.unsupported = "a makefile that sets MAKEOVERRIDES"
	}
	if m.command.Env.Has("MAKEFILES") {
		m.unsupported = "a run of make with MAKEFILES set"
	}
	m.hasVPath = m.hasVPath || m.variables["VPATH"] != nil
	if m.variables[".RECIPEPREFIX"] != nil {
		m.unsupported = "a makefile that sets .RECIPEPREFIX"
	}
	return true
}

// makefiles returns the files that make starts with, or nil where there is none.
func (m *run) makefiles() []value.Text {
	if m.files != nil {
		return m.files
	}
	for _, name := range defaultFiles {
		if m.Stat(m.dir+"/"+name, &m.site).Kind == world.Regular {
			return []value.Text{value.Plain(name)}
		}
	}
	return nil
}

// isDeclined offers to follow this run, and reports whether it is of no interest.
func (m *run) isDeclined() bool {
	files := m.makefiles()
	if len(files) != 1 {
		return false
	}
	text, _ := m.Read(world.Resolve(m.dir, files[0].String()), &m.site)
	return text.WholeFile() != nil && m.Declines(m.command, text.WholeFile())
}

// load reads one makefile. It fails where its text is not known.
func (m *run) load(name value.Text) bool {
	full := world.Resolve(m.dir, name.String())
	text, _ := m.Read(full, &m.site)
	if text.TrimSpace().Empty() == value.Maybe {
		return false
	}
	if slices.Contains(m.loading, full) {
		m.Cut("a further include of "+world.Shown(full), limit.Recursion, &m.site)
		return true
	}
	m.loading = append(m.loading, full)
	m.assign(&statement{op: "+=", left: value.Plain("MAKEFILE_LIST"), right: value.Plain(strings.TrimPrefix(name.String(), "./"))}, fromFile, nil)
	if file := text.WholeFile(); file != nil {
		m.statements(m.in.parsed.Get(file, func() []statement { return parse(text) }), nil)
	} else {
		m.evaluate(text, nil)
	}
	m.loading, m.current = m.loading[:len(m.loading)-1], nil
	return true
}

// evaluate reads text that is no file of the repository.
func (m *run) evaluate(text value.Text, s *scope) {
	if m.spend(2 + text.Len()/32) {
		outer := m.current
		m.statements(m.in.parseText(text), s)
		m.current = outer
	}
}

func (m *run) statements(list []statement, sc *scope) {
	defer m.Ascend()
	if !m.Descend(&m.site) || !m.spend(len(list)/2) {
		return
	}
	for i := 0; i < len(list) && m.status != world.Failed; i++ {
		switch s := &list[i]; s.kind {
		case assignment:
			m.assign(s, fromFile, sc)
		case ruleLine:
			m.current = m.readRule(s, sc)
		case recipe:
			m.recipeLine(list[i:], sc, &i)
		case conditional:
			m.conditional(s, sc)
		case include:
			m.include(s, sc)
		case export:
			m.export(s, sc)
		case undefine:
			m.undefine(s, sc)
		case vpath:
			m.hasVPath = true
		case expansion:
			m.expansion(s.right, sc)
		}
	}
}

// recipeLine adds the recipe lines that a list starts with, and moves i to the last.
func (m *run) recipeLine(list []statement, sc *scope, i *int) {
	n := 1
	for n < len(list) && list[n].kind == recipe {
		n++
	}
	*i += n - 1
	if m.current != nil {
		m.current.recipe = append(m.current.recipe, recipeLines{list[:n], m.ownGuard()})
		return
	}
	// After a line that makes no rule, a tab is only indentation.
	var lines []value.Text
	for _, s := range list[:n] {
		lines = append(lines, s.right.TrimSpace())
	}
	m.evaluate(value.Join(lines, "\n"), sc)
}

// ownGuard returns the guard of what is being read, or nil where make itself has decided all.
func (m *run) ownGuard() *value.Guard {
	if m.Guard == m.base {
		return nil
	}
	return m.Guard
}

func (m *run) expansion(written value.Text, sc *scope) {
	line := m.expand(written, sc).TrimSpace()
	m.current = nil
	switch {
	case line.Len() == 0:
	case line.Empty() == value.Maybe && !strings.Contains(written.String(), "$"):
		m.skipUnknownText("a line of a makefile", line)
	case line.Known() && !strings.Contains(line.String(), "$"):
		// What it expands to may be a rule.
		if made, _ := parseLine(line); made.kind == ruleLine {
			m.current = m.readRule(&made, sc)
		}
	}
}

func (m *run) conditional(s *statement, sc *scope) {
	holds, left, right := m.test(s, sc)
	switch holds {
	case value.Yes:
		m.statements(s.arms[0], sc)
	case value.No:
		m.statements(s.arms[1], sc)
	default:
		current := m.current
		m.forkVariables(&value.Condition{At: s.right.At(), Keyed: value.IsKeyed(left, right), Varies: left.Varies() || right.Varies()}, func(arm int) {
			m.current = current
			m.statements(s.arms[arm], sc)
		})
	}
}

// noteMiss counts a tested value that may be another in a real run.
func (m *run) noteMiss(t value.Text) {
	if t.Has(func(o *value.Origin) bool { return o.Assumed || o.Absent && o.Key == "" }) {
		m.misses++
	}
}

func (m *run) test(s *statement, sc *scope) (holds value.Truth, left, right value.Text) {
	if strings.HasSuffix(s.op, "def") {
		left = m.written(m.expand(s.right, sc).TrimSpace().String(), sc)
		holds = world.Empty(left).Not()
	} else if sides := conditionSides(s.right); sides != nil {
		left, right = m.expand(sides[0], sc), m.expand(sides[1], sc)
		holds = value.SameText(left.String(), right.String())
	}
	m.noteMiss(left)
	m.noteMiss(right)
	if s.op[2] == 'n' {
		holds = holds.Not()
	}
	if op, compares := comparisons[s.op]; compares {
		test := world.Compared{Site: m.site, Subject: left, Op: op, Against: right, Holds: holds}
		test.At = s.right.At()
		m.Compare(test)
	}
	return holds, left, right
}

var comparisons = map[string]string{"ifeq": "=", "ifneq": "!="}

// conditionSides splits the (a,b) or "a" "b" of an ifeq. make drops the white space
// around the comma, and keeps any other.
func conditionSides(written value.Text) []value.Text {
	flat := written.String()
	if strings.HasPrefix(flat, "(") {
		sides := arguments(written.Slice(1, closing(flat, 0)), '(', 2)
		if len(sides) != 2 {
			return nil
		}
		left, right := sides[0], sides[1]
		return []value.Text{left.Slice(0, len(strings.TrimRight(left.String(), " \t"))), right.From(right.Len() - len(strings.TrimLeft(right.String(), " \t")))}
	}
	var sides []value.Text
	for range 2 {
		written = written.TrimSpace()
		if written.Len() == 0 {
			return nil
		}
		side, rest, closed := written.From(1).Cut(written.String()[:1])
		sides, written = append(sides, side), rest
		if !closed {
			return nil
		}
	}
	return sides
}

func (m *run) include(s *statement, sc *scope) {
	for _, word := range m.words(m.expand(s.right, sc)) {
		names := []value.Text{word}
		if word.Known() && strings.ContainsAny(word.String(), "*?[") {
			matches, _ := shell.Glob(m.Machine, m.dir, word.String(), &m.site)
			names = plainTexts(matches)
		}
		for _, name := range names {
			m.included = append(m.included, name)
			for _, dir := range m.includeDirs {
				if m.stat(name).Lacking() && m.stat(value.Plain(dir+"/"+name.String())).Kind == world.Regular {
					name = value.Plain(dir + "/" + name.String())
				}
			}
			// One that is missing and may be is a developer's local settings, or is made below.
			if optional := s.op != "include"; (!optional || !m.stat(name).Lacking()) && !m.load(name) {
				m.skipUnknownText("the included makefile "+world.Shown(name.String()), name)
			}
		}
	}
}

func plainTexts(names []string) []value.Text {
	texts := make([]value.Text, len(names))
	for i, name := range names {
		texts[i] = value.Plain(name)
	}
	return texts
}

func (m *run) stat(name value.Text) world.File {
	return m.Stat(world.Resolve(m.dir, name.String()), &m.site)
}

// remakeIncludes runs the rules for included files, and reports whether any had work to do.
func (m *run) remakeIncludes() bool {
	ran := m.ran
	for _, name := range m.included {
		if m.targets[name.String()] != nil || m.stat(name).Lacking() && slices.ContainsFunc(m.patterns, func(p patternRule) bool { return p.pattern != "%" && p.matches(name) }) {
			m.make(name, nil, name)
		}
	}
	return m.ran > ran
}

// skipUnknownText notes text that cannot be known, which may set any variable and hold any rule.
func (m *run) skipUnknownText(what string, text value.Text) {
	site := m.site
	if at := text.At(); at.File != nil {
		site.At = at
	}
	m.Skip(&world.NotFollowed{Site: site, What: what, Reason: world.UnknownCode, Inputs: []value.Text{text}})
	m.hasUnknownText = true
	m.spend(len(m.names))
	for _, name := range m.names {
		if v := m.variables[name]; v != nil && v.origin < fromCommandLine && !isMakesOwn(name) {
			m.define(name, &variable{text: value.UnknownText(v.text), origin: fromFile, export: v.export})
		}
	}
}

// isMakesOwn reports whether a variable says how make works. Unknown text is presumed to leave those alone.
func isMakesOwn(name string) bool {
	return name == "SHELL" || name == "CURDIR" || strings.HasPrefix(name, "MAKE") || strings.HasPrefix(name, ".")
}
