package makefile

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// result is what making a target came to.
type result struct {
	// fresh says whether it is newer than any file that was there before.
	fresh   value.Truth
	hasRule bool
}

// attempt is the making of a target in the runs in which a guard holds.
type attempt struct {
	guard *value.Guard
	result
}

func (m *run) makeGoal(goal value.Text) {
	if m.make(goal, nil, value.Written("", m.command.At)).hasRule || m.stat(goal).Exists() == value.Yes {
		return
	}
	mayBeMade := m.hasUnknownText || m.hasVPath || !goal.Known() || m.targets[".DEFAULT"] != nil ||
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
	earlier := m.made[name]
	for _, done := range slices.Backward(earlier) {
		if m.Guard.Implies(done.guard) {
			return done.result
		}
	}
	defer m.Ascend()
	if !m.Descend(&m.site) || name == "" {
		return result{hasRule: true}
	}
	if len(earlier) >= limit.Alternatives.Max && m.Guard != m.base {
		m.Cut("the make target "+goal.Display()+" under further conditions", limit.Alternatives, &m.site)
		return result{hasRule: true}
	}
	rules, stem := m.rulesFor(goal)
	if c := m.decidingCondition(earlier, rules); c != nil {
		m.split(c, func() { m.make(goal, s, from) })
		done := &attempt{m.Guard, result{hasRule: true}}
		m.made[name] = append(slices.Clip(earlier), done)
		return done.result
	}
	if !slices.ContainsFunc(rules, func(r *rule) bool { return r.own == nil }) {
		if m.phony[name] {
			return result{value.Yes, true}
		}
		if m.hasUnknownText && !m.reportedNoRule && m.stat(goal).Exists() != value.Yes {
			m.reportedNoRule = true
			m.SkipCode("the make target "+goal.Display(), world.UnknownCode, value.Text{}, m.command)
		}
		return result{fresh: value.No}
	}
	// While it is being made, it counts as done: make drops a prerequisite that closes a cycle.
	done := &attempt{m.Guard, result{fresh: value.No, hasRule: true}}
	m.made[name] = append(earlier, done)
	outer := m.site
	if at := from.At(); at.File != nil {
		m.site.At = at
	}
	m.site.Stack = &world.Frame{Kind: "make", Name: name, At: m.site.At, Caller: outer.Stack}
	if _, ok := m.Enter(&outer, "make", name, nil); ok {
		done.fresh = m.build(goal, stem, rules, s)
	}
	m.site = outer
	return done.result
}

// decidingCondition returns an undecided condition on which it turns whether a target is already
// made, or which recipe it has. One that only adds prerequisites is left open, since each
// condition that is split on doubles the work.
func (m *run) decidingCondition(earlier []*attempt, rules []*rule) *value.Condition {
	if len(earlier) < limit.Alternatives.Max {
		for _, done := range earlier {
			if c := m.openCondition(done.guard); c != nil {
				return c
			}
		}
	}
	for _, r := range rules {
		if r.recipe == nil || r.doubleColon {
			continue
		}
		if c := m.openCondition(r.guard); c != nil {
			return c
		}
	}
	return nil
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
		hasRecipe = hasRecipe || r.recipe != nil
		if r.pattern != "" && r.own == nil {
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
		sure := m.holds(plain[i].guard)
		m.under(plain[i].guard, func() { fresh = fresh.Or(sure.And(m.apply(t, plain[i:i+1]))) })
	}
	return fresh
}

// target is one that is being made.
type target struct {
	goal, stem value.Text
	// own is the scope of its recipe, and handed that of its prerequisites.
	own, handed *scope
}

// apply makes the prerequisites of some rules, and runs their recipe if it is due.
func (m *run) apply(t target, rules []*rule) value.Truth {
	recipe, needs := m.merge(t, rules)
	// make looks at the target before it makes the prerequisites.
	due := m.isDue(t.goal, slices.ContainsFunc(needs, need.isNormal), rules[0].doubleColon)
	if m.makeAll(needs, t.handed) {
		due = value.Yes
	}
	if m.status == world.Failed || recipe == nil || due == value.No {
		return due
	}
	s := m.automaticVariables(t, needs)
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

// isDue reports whether a target's recipe runs even if no prerequisite is made afresh.
func (m *run) isDue(goal value.Text, hasPrerequisites, doubleColon bool) value.Truth {
	switch {
	case m.phony[goal.String()], m.has("B"), m.stat(goal).Exists() != value.Yes, doubleColon && !hasPrerequisites:
		return value.Yes
	case hasPrerequisites, m.vaguePhony, m.hasUnknownText:
		return value.Maybe
	}
	return value.No
}

// makeAll makes prerequisites, and reports whether one of them is surely fresh.
func (m *run) makeAll(needs []need, s *scope) (fresh bool) {
	for _, n := range needs {
		counts := n.isNormal() && m.holds(n.guard) == value.Yes
		m.under(n.guard, func() {
			for _, name := range n.names {
				m.unlessFailed(func() {
					made := m.make(name, s, name)
					fresh = fresh || counts && made.fresh == value.Yes
				})
			}
		})
	}
	return fresh
}
