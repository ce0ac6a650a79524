package makefile

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// result is what making a target came to.
type result struct {
	// fresh says whether it is newer than any file that was there before.
	fresh   value.Truth
	hasRule bool
}

func (m *run) makeGoal(goal value.Text) {
	if m.make(goal, nil, value.Written("", m.command.At)).hasRule || m.stat(goal).Exists() == value.Yes {
		return
	}
	mayBeMade := m.open || m.searches || !goal.Known() || m.targets[".DEFAULT"] != nil ||
		slices.ContainsFunc(m.vagueRules, func(name string) bool { return world.MayBe(name, goal.String()) }) ||
		slices.ContainsFunc(m.patterns, func(p patternRule) bool { return p.own == nil && p.matches(goal) }) || m.hasBuiltInRule(goal)
	if !mayBeMade && m.stat(goal).Lacking() {
		m.Emit(&world.PathMissed{Site: m.site, Kind: "target", Path: goal, Dir: m.dir, Sure: !m.lackedInclude()})
	}
	m.SkipCode("the make target "+goal.Display(), world.UnknownCode, value.Text{}, m.command)
	m.status = m.status.Then(world.Presumed)
}

// hasBuiltInRule reports whether make may make a name from a file beside it, as it does x from x.c.
func (m *run) hasBuiltInRule(goal value.Text) bool {
	full := world.Resolve(m.dir, goal.String())
	slash := strings.LastIndexByte(full, '/')
	stem, _, _ := strings.Cut(full[slash+1:], ".")
	return slices.ContainsFunc(m.List(full[:max(0, slash)], &m.site), func(name string) bool { return strings.HasPrefix(name, stem+".") })
}

// lackedInclude reports whether an optional file was presumed to be missing.
func (m *run) lackedInclude() bool {
	return slices.ContainsFunc(m.included, func(name value.Text) bool { return m.stat(name).Kind == world.Unseen })
}

// make brings a target up to date. s holds the variables that it inherits, and from is where it is named.
func (m *run) make(goal value.Text, s *scope, from value.Text) result {
	if strings.HasPrefix(goal.String(), "./") {
		goal = goal.From(2)
	}
	name := goal.String()
	if done := m.made.Get(name); done != nil {
		return *done
	}
	defer m.Ascend()
	if !m.Descend(&m.site) || name == "" {
		return result{hasRule: true}
	}
	rules, stem := m.rulesFor(goal)
	if c := m.openCondition(rules); c != nil {
		made := m.made
		m.split(c, func() {
			m.made = made
			m.make(goal, s, from)
		})
		return result{hasRule: true}
	}
	if !slices.ContainsFunc(rules, func(r *rule) bool { return r.own == nil }) {
		if m.phony[name] {
			return result{value.Yes, true}
		}
		if m.open && !m.lost && m.stat(goal).Exists() != value.Yes {
			m.lost = true
			m.SkipCode("the make target "+goal.Display(), world.UnknownCode, value.Text{}, m.command)
		}
		return result{fresh: value.No}
	}
	// While it is being made, it counts as done: make drops a prerequisite that closes a cycle.
	done := &result{fresh: value.No, hasRule: true}
	m.made = m.made.With(name, done)
	outer := m.site
	if at := from.At(); at.File != nil {
		m.site.At = at
	}
	m.site.Stack = &world.Frame{Kind: "make", Name: name, At: m.site.At, Caller: outer.Stack}
	if mode, ok := m.Enter(&outer, "make", name, nil); ok && mode.Stack != nil {
		done.fresh = m.build(goal, stem, rules, s)
	}
	m.site = outer
	return *done
}

// split follows both arms of a condition that was met while the makefiles were read.
func (m *run) split(c *value.Condition, way func()) {
	before := m.status
	m.status = m.Fork(m.Arms(c, 2), &m.site, func(int) world.Status {
		m.status = before
		way()
		return m.status
	})
}

// rulesFor returns the rules that apply to a target, with a pattern rule if they have no recipe.
func (m *run) rulesFor(goal value.Text) (rules []*rule, stem value.Text) {
	for _, p := range m.patterns {
		if p.own != nil && p.matches(goal) {
			rules = append(rules, p.rule)
		}
	}
	// Of two patterns' variables, that of the more exact pattern wins.
	slices.SortStableFunc(rules, func(a, b *rule) int { return len(a.pattern) - len(b.pattern) })
	hasRecipe := false
	for _, r := range m.targets[goal.String()] {
		if m.holds(r.guard) == value.No {
			continue
		}
		if hasRecipe = hasRecipe || r.recipe != nil; r.pattern != "" && r.own == nil {
			static := *r
			stem, _ = match(r.pattern, goal)
			static.prerequisites, static.orderOnly = withStem(r.prerequisites, value.Text{}, stem), withStem(r.orderOnly, value.Text{}, stem)
			r = &static
		}
		rules = append(rules, r)
	}
	if !hasRecipe && !m.phony[goal.String()] && len(m.patterns) > 0 && goal.Empty() == value.No {
		if implicit, own := m.implicitRule(goal, 0); implicit != nil {
			rules, stem = append(rules, implicit), own
		}
	}
	return rules, stem
}

// build makes a target's prerequisites and runs its recipe. It returns whether the target is fresh.
func (m *run) build(goal, stem value.Text, rules []*rule, inherited *scope) (fresh value.Truth) {
	t := target{goal: goal, stem: stem, own: inherited, handed: inherited}
	var plain []*rule
	for _, r := range rules {
		if r.own != nil {
			t.own, t.handed = m.withOwn(t.own, r, true), m.withOwn(t.handed, r, false)
		} else {
			plain = append(plain, r)
		}
	}
	if !plain[0].doubleColon {
		return m.apply(t, plain)
	}
	fresh = value.No
	for i := range plain {
		fresh = fresh.Or(m.apply(t, plain[i:i+1]))
	}
	return fresh
}

// target is one that is being made.
type target struct {
	goal, stem value.Text
	// own is the scope of its recipe, and handed that of its prerequisites.
	own, handed *scope
}

// apply merges some rules, of which the last with a recipe has the say.
func (m *run) apply(t target, rules []*rule) value.Truth {
	var recipe []recipeLines
	var prerequisites, orderOnly []value.Text
	for _, r := range rules {
		normal := r.prerequisites
		if orderOnly = append(orderOnly, r.orderOnly...); m.secondExpansion && len(normal) == 1 && strings.Contains(normal[0].String(), "$") {
			before, after, _ := m.expand(normal[0], t.own.with("@", t.goal).with("*", t.stem)).Cut("|")
			normal, orderOnly = m.words(before), append(orderOnly, after.Fields()...)
		}
		if r.recipe != nil {
			recipe, prerequisites = r.recipe, slices.Concat(normal, prerequisites)
		} else {
			prerequisites = append(prerequisites, normal...)
		}
	}
	m.spend(len(rules) + len(prerequisites))
	// make looks at the target before it makes the prerequisites.
	due := value.Yes
	if !m.phony[t.goal.String()] && !m.has("B") && m.stat(t.goal).Exists() == value.Yes && (len(prerequisites) > 0 || !rules[0].doubleColon) {
		due = value.No
		if len(prerequisites) > 0 || m.vaguePhony || m.open {
			due = value.Maybe
		}
	}
	for i, prerequisite := range slices.Concat(prerequisites, orderOnly) {
		m.unlessFailed(func() {
			if made := m.make(prerequisite, t.handed, prerequisite); made.fresh == value.Yes && i < len(prerequisites) {
				due = value.Yes
			}
		})
	}
	if m.status == world.Failed || recipe == nil || due == value.No {
		return due
	}
	prerequisites = m.searched(prerequisites)
	s := t.own.with("@", t.goal).with("*", t.stem).with("+", value.Join(prerequisites, " ")).with("|", value.Join(orderOnly, " ")).with("?", value.UnknownText())
	s = s.with("<", value.Concat(prerequisites[:min(1, len(prerequisites))]...)).with("^", value.Join(distinct(prerequisites), " "))
	if due == value.Yes {
		m.recipe(recipe, s, t.own)
		return due
	}
	// Which file is newer is not known.
	c := &value.Condition{At: m.site.At}
	m.split(c, func() {
		if arm, _ := m.Guard.Takes(c); arm == 0 {
			m.recipe(recipe, s, t.own)
		}
	})
	return due
}

// searched returns prerequisites as a recipe names them. One that VPATH may have found is unknown.
func (m *run) searched(prerequisites []value.Text) []value.Text {
	if !m.searches {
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

func distinct(words []value.Text) []value.Text {
	if len(words) < 2 {
		return words
	}
	seen := make(map[string]bool, len(words))
	return slices.DeleteFunc(slices.Clone(words), func(t value.Text) bool {
		repeated := seen[t.String()] && t.Known()
		seen[t.String()] = true
		return repeated
	})
}
