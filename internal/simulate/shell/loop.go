package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// A loop that may end in each round is waiting for something. After this many such
// rounds, the rest are followed as an unknown number.
const maxWaits = 2

// loop runs the rounds of a loop, and takes in the ways that break out of it.
func (sh *shell) loop(rounds func() world.Status) world.Status {
	from := sh.point()
	sh.loops++
	status := rounds()
	sh.loops--
	return sh.gather(from, status, func(f *flow) bool {
		if f.kind != breaking && f.kind != continuing {
			return false
		}
		f.loops--
		return f.loops == 0
	})
}

// round runs a loop's body once.
func (sh *shell) round(body []*syntax.Stmt) world.Status {
	from := sh.point()
	return sh.gather(from, sh.statements(body), func(f *flow) bool { return *f == flow{continuing, 1} })
}

// read is one use of a variable, as it was stored.
type read struct {
	name string
	was  *variable
}

// someRounds follows a round that runs an unknown number of times. What it changes
// is unknown after it; if it had read any of that, it is followed again.
func (sh *shell) someRounds(round func() world.Status) (status world.Status) {
	first, outerStart := len(sh.reads), sh.roundStart
	sh.openLoops, sh.roundStart = sh.openLoops+1, first
	for again := true; again && sh.goesOn(); {
		before := sh.state
		sh.reads = sh.reads[:first]
		status = sh.fork(sh.Arms(&value.Condition{At: sh.site.At, Repeats: true}, 2), func(i int) world.Status {
			if i == 0 {
				return world.Succeeded
			}
			return round()
		})
		again = !before.args.equal(sh.args) || !before.dir.Equal(sh.dir) || slices.ContainsFunc(sh.reads[first:], func(r read) bool {
			return r.was == before.vars.Get(r.name) && r.was != sh.vars.Get(r.name) && !before.stored(r.name).equal(sh.stored(r.name))
		})
		again = again && sh.spend(len(sh.reads)-first)
	}
	sh.openLoops, sh.roundStart = sh.openLoops-1, outerStart
	if sh.openLoops == 0 {
		sh.reads = sh.reads[:0]
	}
	if status == world.Succeeded || !sh.goesOn() {
		return status
	}
	return world.Presumed
}

func (sh *shell) forLoop(clause *syntax.ForClause) world.Status {
	words, ok := clause.Loop.(*syntax.WordIter)
	if clause.Select {
		return sh.abandon("select")
	}
	if !ok {
		return sh.countedLoop(clause.Loop.(*syntax.CStyleLoop), clause.Do)
	}
	items := sh.args.items
	if words.InPos.IsValid() {
		items = sh.fields(words.Items)
	}
	name, from := words.Name.Value, len(sh.left)
	unknownRounds := func(like ...value.Text) world.Status {
		sh.setText(name, value.UnknownText(like...))
		return sh.someRounds(func() world.Status {
			sh.setText(name, value.UnknownText(like...))
			return sh.round(clause.Do)
		})
	}
	return sh.loop(func() world.Status {
		status := world.Succeeded
		for i := 0; i < len(items) && sh.goesOn(); i++ {
			switch item := items[i]; {
			case len(sh.left)-from >= maxWaits && isCount(items[i:]):
				return unknownRounds()
			case i == limit.LoopRounds.Max:
				sh.Cut("the later rounds of a loop", limit.LoopRounds, sh.here())
				return unknownRounds(items[i:]...)
			case !item.Known():
				status = unknownRounds(item)
			default:
				sh.setText(name, item.Through("variable", name, sh.site.At))
				status = sh.round(clause.Do)
			}
		}
		return status
	})
}

// isCount reports whether the items only number the rounds.
func isCount(items []value.Text) bool {
	return !slices.ContainsFunc(items, func(t value.Text) bool { return strings.Trim(t.String(), "0123456789") != "" || t.Key() != "" })
}

func (sh *shell) countedLoop(loop *syntax.CStyleLoop, body []*syntax.Stmt) world.Status {
	sh.arithmetic(loop.Init)
	return sh.repeat(func() value.Truth {
		if loop.Cond == nil {
			return value.Yes
		}
		return sh.nonZero(loop.Cond)
	}, func() world.Status {
		status := sh.round(body)
		if sh.goesOn() {
			sh.arithmetic(loop.Post)
		}
		return status
	})
}

func (sh *shell) whileLoop(clause *syntax.WhileClause) world.Status {
	return sh.repeat(func() value.Truth {
		a := sh.ask(nil, func() world.Status {
			// A loop on a command retries it; it does not do without.
			sh.site.Handled = false
			return sh.statements(clause.Cond)
		})
		if clause.Until {
			return a.status.Truth().Not()
		}
		return a.status.Truth()
	}, func() world.Status { return sh.round(clause.Do) })
}

func (sh *shell) repeat(again func() value.Truth, round func() world.Status) world.Status {
	return sh.loop(func() world.Status {
		status := world.Succeeded
		for rounds, waits := 0, 0; sh.goesOn(); rounds++ {
			before, left, risks := sh.state, len(sh.left), sh.Risks
			goesOn := again()
			if goesOn == value.No || !sh.goesOn() {
				break
			}
			if rounds == limit.LoopRounds.Max {
				sh.Cut("the later rounds of a loop", limit.LoopRounds, sh.here())
			}
			if goesOn == value.Maybe || rounds == limit.LoopRounds.Max || waits == maxWaits {
				return sh.someRounds(func() world.Status {
					status := round()
					if sh.goesOn() {
						again()
					}
					return status
				})
			}
			status = round()
			// A loop over arguments or input gets through them, whatever it may do on the way.
			advanced := before.args != sh.args || before.stdin.Len() != sh.stdin.Len() || before.vars.Get("OPTIND") != sh.vars.Get("OPTIND")
			if (len(sh.left) > left || sh.Risks > risks || before.vars == sh.vars) && !advanced {
				waits++
			}
		}
		return status
	})
}

// leaveLoop is break and continue.
func (sh *shell) leaveLoop(kind flowKind, count string) world.Status {
	n, err := strconv.Atoi(count)
	switch {
	case sh.loops == 0:
	case count == "":
		sh.flow = flow{kind, 1}
	case err != nil || n < 1:
		return sh.abandon("a break or continue with an unknown count")
	default:
		sh.flow = flow{kind, min(n, sh.loops)}
	}
	return world.Succeeded
}
