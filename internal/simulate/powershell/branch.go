package powershell

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// way is one way through the undecided branches so far.
type way struct {
	guard *value.Guard
	world world.State
	state
}

func (sh *shell) way() way { return way{sh.Guard, sh.State, sh.state} }

func (c *conditional) run(sh *shell) {
	answer := sh.evaluate(c.condition)
	sh.reportMisreads()
	switch truthOf(answer) {
	case value.Yes:
		sh.statements(c.then)
	case value.No:
		sh.statements(c.otherwise)
	default:
		asked := textOf(answer)
		condition := &value.Condition{At: sh.site.At, Keyed: asked.Key() != "", Varies: asked.Varies()}
		sh.branch(condition, func() { sh.statements(c.then) }, func() { sh.statements(c.otherwise) })
	}
}

func (f *forEach) run(sh *shell) {
	items := sh.evaluate(group{f.items})
	round := func(item value.Value) {
		sh.assign(f.item, item)
		sh.statements(f.body)
	}
	tooMany := len(itemsOf(items)) > limit.LoopRounds.Max
	if tooMany {
		sh.Cut("the rounds of a loop", limit.LoopRounds, &sh.site)
	}
	if tooMany || items.Kind == value.Unknown {
		item := unknown(textOf(items))
		condition := &value.Condition{At: sh.site.At, Keyed: item.Text.Key() != "", Repeats: true}
		sh.branch(condition, func() { round(item) }, func() {})
		return
	}
	for _, item := range itemsOf(items) {
		round(item)
	}
}

// branch follows both arms of a condition. A way that fails the job is presumed not to be taken, unless both do.
func (sh *shell) branch(condition *value.Condition, arms ...func()) {
	start, exits, reads := sh.way(), len(sh.exits), sh.statusReads
	var going []way
	for i, guard := range sh.Arms(condition, len(arms)) {
		sh.Guard, sh.State, sh.state = guard, start.world, start.state
		// What only some runs overwrite is not surely lost.
		sh.unchecked = nil
		arms[i]()
		switch {
		case !sh.ended:
			going = append(going, sh.way())
		case sh.status == world.Failed:
			sh.Risks++
		default:
			sh.exits = append(sh.exits, sh.way())
		}
	}
	switch {
	case going != nil:
		sh.join(start.guard, going)
	case len(sh.exits) > exits:
		last := len(sh.exits) - 1
		sh.join(start.guard, sh.exits[last:])
		sh.Guard, sh.exits = sh.exits[last].guard, sh.exits[:last]
		return
	}
	sh.Guard = start.guard
	if len(sh.exits) > exits {
		// The rest of the script runs only where those ways are not taken.
		sh.Guard = start.guard.With(&value.Condition{At: condition.At, Keyed: condition.Keyed, Varies: condition.Varies}, 0)
	}
	if sh.statusReads == reads && sh.Spend(len(start.unchecked)/8, &sh.site) {
		sh.unchecked = slices.Concat(start.unchecked, sh.unchecked)
	}
}

// join goes on under base with what any of some ways has left.
func (sh *shell) join(base *value.Guard, ways []way) {
	var guards []*value.Guard
	var worlds []world.State
	var envs []world.Env
	var tables []world.Table[value.Value]
	joined := ways[0].state
	joined.unchecked = nil
	for _, w := range ways {
		guards, worlds = append(guards, w.guard), append(worlds, w.world)
		envs, tables = append(envs, w.env), append(tables, w.variables)
		joined.status, joined.open = joined.status.Either(w.status), joined.open || w.open
		joined.unchecked = append(joined.unchecked, w.unchecked...)
		if w.dir != joined.dir {
			joined.dir = value.Hole
		}
		if !slices.Equal(w.pushed, joined.pushed) {
			joined.pushed = nil
		}
		for name, definition := range w.functions.All() {
			joined.functions = joined.functions.With(name, definition)
		}
	}
	sh.Join(base, guards, worlds, &sh.site)
	joined.env = world.EitherEnv(base, guards, envs, world.Unset)
	for _, name := range world.Differing(tables) {
		sh.Spend(len(ways), &sh.site)
		joined.variables = joined.variables.With(name, eitherVariable(base, ways, name))
	}
	sh.state = joined
}

// eitherVariable keeps the alternatives of a variable that is a string in every way.
func eitherVariable(base *value.Guard, ways []way, name string) *value.Value {
	var alternatives []value.Alternative
	var texts []value.Text
	for _, w := range ways {
		v := w.variables.Get(name)
		if v == nil {
			continue
		}
		texts = append(texts, textOf(*v))
		if v.Kind == value.String {
			alternatives = append(alternatives, value.Alternative{Guard: w.guard, Text: v.Text})
		}
	}
	if len(alternatives) < len(ways) {
		return new(unknown(texts...))
	}
	return new(value.OfText(value.Either(base, alternatives)))
}

// finish joins the ways that have ended the script, and returns the step's status.
func (sh *shell) finish(base *value.Guard) world.Status {
	ways := sh.exits
	if !sh.ended || sh.status != world.Failed || len(ways) == 0 {
		ways = append(ways, sh.way())
	} else {
		sh.Risks++
	}
	sh.join(base, ways)
	return sh.status
}
