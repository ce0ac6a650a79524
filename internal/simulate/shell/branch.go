package shell

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

// fork follows each way that an undecided condition can go, and goes on with what
// they agree on. A way that exits has no say.
func (sh *shell) fork(doubt bool, ways ...func() Status) Status {
	sh.forks++
	mode, out := sh.mode, sh.out
	var outcomes []map[string]variable
	var printed []value.Text
	var statuses []Status
	result, leftQuietly := exiting, false
	for _, way := range ways {
		sh.mode, sh.flow = mode, onward
		sh.mode.Maybe, sh.mode.Doubt = true, mode.Doubt || doubt
		if out != nil {
			sh.out = new(value.Builder)
		}
		var status Status
		outcome := sh.vars.try(func() { status = way() })
		sh.Spend(len(outcome), sh.at)
		leftQuietly = leftQuietly || sh.flow != onward && status != Failed
		sh.returned = sh.returned || sh.flow == returning
		if sh.flow != exiting {
			outcomes, statuses, result = append(outcomes, outcome), append(statuses, status), min(result, sh.flow)
		}
		if out != nil && (sh.flow != exiting || status != Failed) {
			printed = append(printed, sh.out.Text())
		}
	}
	sh.mode, sh.out, sh.flow = mode, out, result
	sh.mode.Doubt = mode.Doubt || doubt && leftQuietly
	sh.vars.merge(outcomes)
	if len(printed) > 0 {
		if slices.ContainsFunc(printed, func(t value.Text) bool { return t.String() != printed[0].String() }) {
			printed[0] = value.Concat(value.UnknownText(printed...), value.Plain("\n"))
		}
		out.Add(printed[0])
	}
	if slices.Contains(statuses, Failed) || slices.Contains(statuses, Undecided) {
		return Undecided
	}
	return Presumed
}

func nothing() Status { return Succeeded }

// undecided notes a test that could not be answered.
func (sh *shell) undecided(operands ...value.Text) value.Truth {
	for _, operand := range operands {
		if operand.Has(func(o *value.Origin) bool { return o.Key != "" }) {
			sh.doubts++
		}
	}
	return value.Maybe
}

// condition runs a command whose failure leads to onFailure. It also reports
// whether an open answer turns on a matrix value.
func (sh *shell) condition(onFailure []*syntax.Stmt, run func() Status) (status Status, doubt bool) {
	mode, doubts := sh.mode, sh.doubts
	if !givesUp(onFailure) {
		sh.mode.Tolerated = true
		sh.mode.Handled = mode.Handled || !shrugs(onFailure)
	}
	status = run()
	sh.mode.Tolerated, sh.mode.Handled = mode.Tolerated, mode.Handled
	return status, sh.doubts != doubts
}

func lastCall(list []*syntax.Stmt) (name string, args []*syntax.Word) {
	if len(list) == 0 {
		return "", nil
	}
	switch cmd := list[len(list)-1].Cmd.(type) {
	case *syntax.Block:
		return lastCall(cmd.Stmts)
	case *syntax.Subshell:
		return lastCall(cmd.Stmts)
	case *syntax.BinaryCmd:
		return lastCall([]*syntax.Stmt{cmd.Y})
	case *syntax.CallExpr:
		if len(cmd.Args) > 0 {
			return cmd.Args[0].Lit(), cmd.Args[1:]
		}
	}
	return "", nil
}

// givesUp reports whether the statements end by failing.
func givesUp(list []*syntax.Stmt) bool {
	name, args := lastCall(list)
	if name == "exit" || name == "return" {
		return len(args) == 0 || args[0].Lit() != "0"
	}
	return slices.ContainsFunc([]string{"false", "die", "fail", "fatal", "abort"}, func(word string) bool { return strings.Contains(name, word) })
}

// shrugs reports whether the statements merely let a failure pass.
func shrugs(list []*syntax.Stmt) bool {
	name, _ := lastCall(list)
	return len(list) == 1 && (name == "true" || name == ":" || name == "echo")
}

func (sh *shell) binary(cmd *syntax.BinaryCmd) Status {
	right := func() Status { return sh.statement(cmd.Y) }
	switch cmd.Op {
	case syntax.AndStmt:
		doubts, misses := sh.doubts, sh.misses
		switch left := sh.statement(cmd.X); {
		case sh.flow != onward || left == Failed:
			return left
		case left == Undecided, sh.misses != misses && givesUp([]*syntax.Stmt{cmd.Y}):
			return sh.fork(sh.doubts != doubts, right, func() Status { return Failed })
		case left == Presumed:
			if status := right(); status != Succeeded {
				return status
			}
			return Presumed
		}
		return right()
	case syntax.OrStmt:
		misses := sh.misses
		left, doubt := sh.condition([]*syntax.Stmt{cmd.Y}, func() Status { return sh.statement(cmd.X) })
		switch {
		case sh.flow != onward || left == Succeeded:
			return left
		case left == Failed && (sh.misses == misses || !givesUp([]*syntax.Stmt{cmd.Y})):
			return right()
		}
		return sh.fork(doubt, nothing, func() Status {
			sh.mode.Tolerated = sh.mode.Tolerated || left == Presumed && !sh.asks(cmd.X)
			return right()
		})
	}
	return sh.pipe(cmd)
}

// asks reports whether a statement throws its output away, and so is run for its
// status: what follows its failure is no rescue but the ordinary path.
func (sh *shell) asks(s *syntax.Stmt) bool {
	return strings.Contains(sh.source(s).String(), "/dev/null")
}

func (sh *shell) ifClause(clause *syntax.IfClause) Status {
	if clause == nil {
		return Succeeded
	}
	if len(clause.Cond) == 0 {
		return sh.statements(clause.Then)
	}
	var onFailure []*syntax.Stmt
	if clause.Cond[len(clause.Cond)-1].Negated {
		onFailure = clause.Then
	} else if clause.Else != nil {
		onFailure = clause.Else.Then
	}
	misses := sh.misses
	status, doubt := sh.condition(onFailure, func() Status { return sh.statements(clause.Cond) })
	if status == Succeeded && sh.misses != misses && givesUp(clause.Then) {
		// The script insists on a variable that we saw nobody set. It is likelier that
		// we missed who does than that the job always fails.
		status = Undecided
	}
	then := func() Status { return sh.statements(clause.Then) }
	otherwise := func() Status { return sh.ifClause(clause.Else) }
	switch {
	case sh.flow != onward:
		return status
	case status == Succeeded:
		return then()
	case status == Failed:
		return otherwise()
	}
	return sh.fork(doubt, then, otherwise)
}

func (sh *shell) caseArms(subject value.Text, arms []*syntax.CaseItem) Status {
	var ways []func() Status
	doubts, rest := sh.doubts, nothing
	for i, arm := range arms {
		matched := value.No
		for _, pattern := range arm.Patterns {
			matched = matched.Or(sh.match(subject, pattern))
		}
		way := func() Status { return sh.arm(arms[i:]) }
		if matched == value.Yes {
			rest = way
			break
		}
		if matched == value.Maybe {
			ways = append(ways, way)
		}
	}
	if len(ways) == 0 {
		return rest()
	}
	return sh.fork(sh.doubts != doubts, append(ways, rest)...)
}

// arm runs the first arm, and those that it falls through to.
func (sh *shell) arm(arms []*syntax.CaseItem) (status Status) {
	for _, arm := range arms {
		if status = sh.statements(arm.Stmts); arm.Op != syntax.Fallthrough {
			break
		}
	}
	return status
}

// Later rounds of a long loop are followed once, as one that may not happen.
const maxRounds = 100

// round runs a loop's body, and reports whether the loop goes on.
func (sh *shell) round(body []*syntax.Stmt) bool {
	sh.statements(body)
	ended := sh.flow >= breaking
	if sh.flow <= breaking {
		sh.flow = onward
	}
	return !ended
}

// someRounds follows a body that runs an unknown number of times.
func (sh *shell) someRounds(body []*syntax.Stmt, before func()) {
	sh.fork(false, nothing, func() Status {
		before()
		sh.round(body)
		return Presumed
	})
}

func (sh *shell) forLoop(clause *syntax.ForClause) {
	words, ok := clause.Loop.(*syntax.WordIter)
	if !ok {
		if counted, ok := clause.Loop.(*syntax.CStyleLoop); ok {
			sh.countedLoop(counted, clause.Do)
		}
		return
	}
	items := sh.vars.get(argsName).items
	if words.InPos.IsValid() {
		items = sh.fields(words.Items)
	}
	name := words.Name.Value
	for i, item := range items {
		if i == maxRounds || !item.Known() || strings.ContainsAny(item.String(), "*{") {
			sh.someRounds(clause.Do, func() { sh.vars.set(name, scalar(value.UnknownText(item))) })
		} else if sh.vars.set(name, scalar(item.Through("variable", name, sh.at))); !sh.round(clause.Do) {
			return
		}
		if i == maxRounds || sh.flow != onward {
			return
		}
	}
}

func (sh *shell) countedLoop(loop *syntax.CStyleLoop, body []*syntax.Stmt) {
	sh.arithmetic(loop.Init)
	sh.repeat(body, 1, func(round int) value.Truth {
		if round > 0 {
			sh.arithmetic(loop.Post)
		}
		return sh.nonZero(loop.Cond)
	})
}

var overInput = regexp.MustCompile(`\$\{?[#1@]|getopts|read |^true|^:`)

func (sh *shell) whileLoop(clause *syntax.WhileClause) {
	// A loop over arguments must get through them; any other whose rounds cannot be
	// decided is waiting for something, and one round shows all it does.
	maxOpenRounds := 1
	if len(clause.Cond) > 0 && overInput.MatchString(sh.source(clause.Cond[0]).String()) {
		maxOpenRounds = 16
	}
	sh.repeat(clause.Do, maxOpenRounds, func(int) value.Truth {
		status, _ := sh.condition(nil, func() Status {
			// A loop on a command retries it; it does not do without.
			sh.mode.Handled = false
			return sh.statements(clause.Cond)
		})
		if clause.Until {
			return status.truth().Not()
		}
		return status.truth()
	})
}

func (sh *shell) repeat(body []*syntax.Stmt, maxOpenRounds int, again func(round int) value.Truth) {
	for round, open := 0, 0; sh.flow == onward; round++ {
		goesOn, forks := again(round), sh.forks
		switch {
		case goesOn == value.No || sh.flow != onward:
			return
		case goesOn == value.Maybe || round == maxRounds || open == maxOpenRounds:
			sh.someRounds(body, func() {})
			return
		case !sh.round(body):
			return
		case sh.forks != forks:
			open++
		}
	}
}
