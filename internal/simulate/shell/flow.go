package shell

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// flow says why the statements that follow are skipped.
type flow struct {
	kind flowKind
	// loops is the number that break or continue has yet to leave.
	loops int
}

type flowKind uint8

const (
	onward flowKind = iota
	continuing
	breaking
	returning
	exiting
)

func (sh *shell) goesOn() bool { return sh.flow.kind == onward }

// way is one way through the undecided branches so far, put aside.
type way struct {
	guard  *value.Guard
	world  world.State
	state  state
	flow   flow
	status world.Status
}

func (sh *shell) way(status world.Status) way {
	return way{sh.Guard, sh.State, sh.state, sh.flow, status}
}

// point is where a statement began, so that the ways which part inside it can meet again.
type point struct {
	guard *value.Guard
	left  int
}

func (sh *shell) point() point { return point{sh.Guard, len(sh.left)} }

// branch follows each arm of a new condition.
func (sh *shell) branch(a answer, arms ...func() world.Status) world.Status {
	guards := sh.Arms(&value.Condition{At: sh.site.At, Keyed: a.keyed, Varies: a.varies}, len(arms))
	return sh.fork(guards, func(i int) world.Status { return arms[i]() })
}

func nothing() world.Status { return world.Succeeded }

// fork follows a way under each guard, and goes on with those that reach its end.
// A way that fails the job is presumed not to be taken, unless all do.
func (sh *shell) fork(guards []*value.Guard, run func(i int) world.Status) world.Status {
	from, start := sh.point(), sh.way(world.Presumed)
	var few [2]way
	going, failed := few[:0], (*way)(nil)
	for i, g := range guards {
		sh.Guard, sh.State, sh.state, sh.flow = g, start.world, start.state, flow{}
		switch w := sh.way(run(i)); {
		case w.flow.kind == onward:
			going = append(going, w)
		case w.flow.kind == exiting && w.status == world.Failed && sh.exitIsFatal:
			failed = new(w)
		default:
			sh.left = append(sh.left, w)
		}
	}
	switch {
	case failed == nil:
	case len(going) == 0 && len(sh.left) == from.left:
		failed.guard = from.guard
		sh.left = append(sh.left, *failed)
	default:
		sh.Risks++
		defer func() { sh.presumesSuccess = true }()
	}
	return sh.resume(from, going)
}

// gather ends a loop, a round, a function or a shell. The ways that have left it in
// the manner that ends picks go on after it, with the one that is running.
func (sh *shell) gather(from point, status world.Status, ends func(*flow) bool) world.Status {
	if len(sh.left) == from.left {
		if !sh.goesOn() && ends(&sh.flow) {
			sh.flow = flow{}
		}
		return status
	}
	sh.spend(len(sh.left) - from.left)
	var few [3]way
	going := few[:0]
	sh.left = append(sh.left, sh.way(status))
	all := sh.left[from.left:]
	sh.left = sh.left[:from.left]
	for i := range all {
		if w := &all[i]; w.flow.kind == onward || ends(&w.flow) {
			going = append(going, *w)
		} else {
			sh.left = append(sh.left, *w)
		}
	}
	return sh.resume(from, going)
}

// resume goes on with some ways, joined. With none, it takes up one that has left.
func (sh *shell) resume(from point, going []way) world.Status {
	if len(going) == 0 {
		w := sh.left[len(sh.left)-1]
		sh.left = sh.left[:len(sh.left)-1]
		sh.Guard, sh.State, sh.state, sh.flow = w.guard, w.world, w.state, w.flow
		if len(sh.left) == from.left {
			sh.Guard = from.guard
		}
		return w.status
	}
	sh.flow, sh.state = flow{}, going[0].state
	guard, status := going[0].guard, going[0].status
	if len(going) == 1 {
		sh.State = going[0].world
	} else {
		guards, worlds := make([]*value.Guard, len(going)), make([]world.State, 0, 3)
		for i := range going {
			guards[i], worlds, status = going[i].guard, append(worlds, going[i].world), status.Either(going[i].status)
		}
		sh.Join(from.guard, guards, worlds, &sh.site)
		sh.joinStates(from.guard, guards, going)
		if left := sh.left[from.left:]; len(left) > 0 {
			keyed := slices.ContainsFunc(left, func(w way) bool { return w.guard.Keyed() })
			fixed := slices.ContainsFunc(left, func(w way) bool { return !w.guard.VariesAbove(from.guard) })
			guard = from.guard.With(&value.Condition{At: sh.site.At, Keyed: keyed, Varies: !fixed, Repeats: sh.openLoops > 0}, 0)
		}
	}
	sh.Guard = guard
	if len(sh.left) == from.left {
		sh.Guard = from.guard
	}
	return status
}

// joinStates makes the shell's state, which is the first way's, that of any of them.
func (sh *shell) joinStates(base *value.Guard, guards []*value.Guard, ways []way) {
	first := &ways[0].state
	var vars, functions, env, args, dir, stdin bool
	for i := 1; i < len(ways); i++ {
		s := &ways[i].state
		vars, functions, env = vars || s.vars != first.vars, functions || s.functions != first.functions, env || s.env != first.env
		args, dir, stdin = args || s.args != first.args, dir || !s.dir.Equal(first.dir), stdin || s.stdin.String() != first.stdin.String()
		sh.presumesSuccess = sh.presumesSuccess || s.presumesSuccess || (sh.options^s.options)&ErrExit != 0
		sh.options, sh.last = eitherOptions(sh.options, s.options), sh.last.Either(s.last)
		sh.hidden = eitherHidden(sh.hidden, s.hidden)
	}
	if env {
		sh.env = world.EitherEnv(base, guards, each(ways, func(s *state) world.Env { return s.env }), world.Unset)
	}
	if vars {
		names := world.Differing(each(ways, func(s *state) world.Table[variable] { return s.vars }))
		sh.spend(len(names) * len(ways))
		for _, name := range names {
			sh.vars = sh.vars.With(name, eitherVariable(base, guards, each(ways, func(s *state) variable { return s.stored(name) })))
		}
	}
	if functions {
		tables := each(ways, func(s *state) world.Table[function] { return s.functions })
		for _, name := range world.Differing(tables) {
			sh.functions = sh.functions.With(name, eitherFunction(name, tables))
		}
	}
	if args {
		sh.args = eitherList(base, guards, each(ways, func(s *state) *list { return s.args }))
	}
	if dir {
		alternatives := make([]value.Alternative, len(ways))
		for i := range ways {
			alternatives[i] = value.Alternative{Guard: guards[i], Text: ways[i].state.dir}
		}
		sh.dir = value.Either(base, alternatives)
	}
	if stdin {
		sh.stdin = value.UnknownText(first.stdin)
	}
}

func each[Part any](ways []way, part func(*state) Part) []Part {
	parts := make([]Part, len(ways))
	for i := range ways {
		parts[i] = part(&ways[i].state)
	}
	return parts
}

// eitherFunction joins the definitions of a name. One that only some ways have is a
// stand-in for a program that may be missing, so what it does is unknown too.
func eitherFunction(name string, tables []world.Table[function]) *function {
	first := tables[0].Get(name)
	for _, t := range tables[1:] {
		if other := t.Get(name); (other == nil) != (first == nil) || other != nil && other.body != first.body {
			return &function{}
		}
	}
	return first
}

// process runs the work of a shell or subshell to its end, with its EXIT trap.
func (sh *shell) process(run func() world.Status) world.Status {
	from := sh.point()
	all := func(*flow) bool { return true }
	status := run()
	sh.forgetStates(from)
	status = sh.gather(from, status, all)
	if trap := sh.vars.Get(exitTrap); trap != nil && trap.Text.Len() > 0 {
		sh.vars, sh.last = sh.vars.With(exitTrap, nil), status
		mode, fatal := sh.site.Mode, sh.exitIsFatal
		sh.site.Tolerated, sh.exitIsFatal, sh.inCondition = true, false, true
		own := sh.eval(trap.Text.Under(sh.Guard), false)
		if len(sh.left) > from.left || !sh.goesOn() {
			status = status.Either(sh.gather(from, own, all))
		}
		sh.site.Mode, sh.exitIsFatal = mode, fatal
	}
	if status == world.Succeeded && sh.presumesSuccess {
		return world.Presumed
	}
	return status
}

// forgetStates gives the ways that have left a shell the state of the running one, since none
// outlives the shell and joining them is costly. An EXIT trap still reads them.
func (sh *shell) forgetStates(from point) {
	left := sh.left[from.left:]
	trapped := func(w way) bool { return w.state.vars.Get(exitTrap) != nil }
	if len(left) == 0 || sh.vars.Get(exitTrap) != nil || slices.ContainsFunc(left, trapped) {
		return
	}
	for i := range left {
		s := &left[i].state
		s.vars, s.functions, s.env, s.args, s.dir = sh.vars, sh.functions, sh.env, sh.args, sh.dir
	}
}

// stopsOnFailure reports whether a failure here ends the shell.
func (sh *shell) stopsOnFailure() bool { return sh.has(ErrExit) && !sh.inCondition || sh.mustHold }

// subshell runs something that cannot change this shell. fatal says whether its failure fails the job.
func (sh *shell) subshell(fatal bool, run func() world.Status) world.Status {
	outer, wasFatal, inCondition, loops, stdout, stderr := sh.state, sh.exitIsFatal, sh.inCondition, sh.loops, sh.stdout, sh.stderr
	sh.exitIsFatal, sh.loops, sh.presumesSuccess = fatal && wasFatal, 0, false
	if sh.vars.Get(exitTrap) != nil {
		sh.vars = sh.vars.With(exitTrap, nil)
	}
	status := sh.process(run)
	outer.stdin = sh.stdin
	sh.state, sh.exitIsFatal, sh.inCondition, sh.loops, sh.stdout, sh.stderr = outer, wasFatal, inCondition, loops, stdout, stderr
	return status
}
