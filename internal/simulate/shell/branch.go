package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// undecided notes a test that could not be answered.
func (sh *shell) undecided(operands ...value.Text) value.Truth {
	sh.announce(world.Inquiry, operands...)
	if value.IsKeyed(operands...) {
		sh.openOnMatrix++
	}
	sh.noteVariation(operands...)
	return value.Maybe
}

func (sh *shell) noteVariation(operands ...value.Text) {
	if slices.ContainsFunc(operands, value.Text.Varies) {
		sh.variations++
	}
}

// answer is what a condition came to.
type answer struct {
	status world.Status
	// keyed means that an open answer turns on a matrix value; missed, that a sure one rests on a miss.
	keyed, missed bool
	// varies means that it may differ from run to run.
	varies bool
}

// answerSince returns the answer of a condition that began at a tally.
func (sh *shell) answerSince(before tally, status world.Status) answer {
	return answer{status, sh.openOnMatrix != before.openOnMatrix, sh.misses != before.misses, sh.variations != before.variations}
}

// ask runs a condition. Its failure leads to onFailure, and is let pass unless that gives up.
func (sh *shell) ask(onFailure []*syntax.Stmt, run func() world.Status) answer {
	mode, inCondition, mustHold, before := sh.site.Mode, sh.inCondition, sh.mustHold, sh.tally
	sh.inCondition, sh.mustHold = true, sh.givesUp(onFailure, 0)
	if !sh.mustHold {
		sh.site.Tolerated = true
		sh.site.Handled = mode.Handled || !ignoresFailure(onFailure)
	}
	status := run()
	sh.site.Mode, sh.inCondition, sh.mustHold = mode, inCondition, mustHold
	return sh.answerSince(before, status)
}

// surelyLeadsTo reports whether an answer surely takes the way to some statements. A
// script that gives up over a variable that we saw nobody set is not believed.
func (sh *shell) surelyLeadsTo(a answer, status world.Status, list ...*syntax.Stmt) bool {
	return a.status == status && (!a.missed || !sh.givesUp(list, 0))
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

// givesUp reports whether the statements end by failing, or by calling a function that does.
func (sh *shell) givesUp(list []*syntax.Stmt, depth int) bool {
	name, args := lastCall(list)
	if f := sh.functions.Get(name); f != nil && f.body != nil && depth < 3 {
		return sh.givesUp([]*syntax.Stmt{f.body}, depth+1)
	}
	return name == "false" || (name == "exit" || name == "return") && (len(args) == 0 && depth == 0 || len(args) > 0 && args[0].Lit() != "0")
}

// ignoresFailure reports whether the statements merely let a failure pass.
func ignoresFailure(list []*syntax.Stmt) bool {
	name, _ := lastCall(list)
	return len(list) == 1 && (name == "true" || name == ":" || name == "echo")
}

func (sh *shell) binary(cmd *syntax.BinaryCmd) world.Status {
	switch cmd.Op {
	case syntax.AndStmt:
		return sh.and(cmd)
	case syntax.OrStmt:
		return sh.or(cmd)
	}
	return sh.pipe(cmd)
}

func (sh *shell) and(cmd *syntax.BinaryCmd) world.Status {
	inCondition, mustHold, before := sh.inCondition, sh.mustHold, sh.tally
	question := sh.isQuestion(cmd.X) || onlyActsOnAnswer(cmd.Y)
	sh.inCondition, sh.mustHold = true, !question && (mustHold || !inCondition)
	status := sh.statement(cmd.X)
	sh.inCondition, sh.mustHold = inCondition, mustHold
	left, right := sh.answerSince(before, status), func() world.Status { return sh.statement(cmd.Y) }
	switch {
	case !sh.goesOn() || status == world.Failed:
		return status
	case sh.surelyLeadsTo(left, world.Succeeded, cmd.Y):
		return right()
	case status == world.Presumed && !question && (!sh.site.Handled || !inCondition):
		// In a row of ordinary commands, each is there to succeed.
		status = right()
		if status == world.Succeeded && sh.goesOn() {
			return world.Presumed
		}
		return status
	}
	return sh.branch(left, right, func() world.Status { return world.Failed })
}

// isQuestion reports whether a statement throws its output away, and so is run for its status.
func (sh *shell) isQuestion(s *syntax.Stmt) bool {
	for {
		row, ok := s.Cmd.(*syntax.BinaryCmd)
		if !ok {
			return len(s.Redirs) > 0 && strings.Contains(sh.source(s.Redirs[0]).String(), "/dev/null")
		}
		s = row.Y
	}
}

// onlyActsOnAnswer reports whether a statement only records an answer or acts on one, as in `probe && found=1`.
func onlyActsOnAnswer(s *syntax.Stmt) bool {
	if call, ok := s.Cmd.(*syntax.CallExpr); ok && len(call.Args) == 0 {
		return len(call.Assigns) == 1 && (call.Assigns[0].Value == nil || !substitutes(call.Assigns[0].Value.Parts))
	}
	name, _ := lastCall([]*syntax.Stmt{s})
	return name == "exit" || name == "return" || name == "break" || name == "continue"
}

// substitutes reports whether expanding a word may run a command or set a variable.
func substitutes(parts []syntax.WordPart) bool {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit, *syntax.SglQuoted:
		case *syntax.DblQuoted:
			if substitutes(part.Parts) {
				return true
			}
		case *syntax.ParamExp:
			if part.Index != nil || part.Slice != nil || part.Repl != nil || part.Exp != nil {
				return true
			}
		default:
			return true
		}
	}
	return false
}

func (sh *shell) or(cmd *syntax.BinaryCmd) world.Status {
	left := sh.ask([]*syntax.Stmt{cmd.Y}, func() world.Status { return sh.statement(cmd.X) })
	switch {
	case !sh.goesOn() || left.status == world.Succeeded:
		return left.status
	case sh.surelyLeadsTo(left, world.Failed, cmd.Y):
		return sh.statement(cmd.Y)
	}
	risks := sh.Risks
	status := sh.branch(left, nothing, func() world.Status {
		// After an ordinary program this is a rescue, and after a question the ordinary path.
		tolerated := sh.site.Tolerated
		sh.site.Tolerated = tolerated || left.status == world.Presumed && !sh.isQuestion(cmd.X)
		sh.last = world.Failed
		status := sh.statement(cmd.Y)
		sh.site.Tolerated = tolerated
		return status
	})
	if left.status == world.Presumed && sh.goesOn() {
		sh.Risks = risks
		if status == world.Undecided {
			return world.Presumed
		}
	}
	return status
}

func (sh *shell) ifClause(clause *syntax.IfClause) world.Status {
	if clause == nil {
		return world.Succeeded
	}
	if len(clause.Cond) == 0 {
		return sh.statements(clause.Then)
	}
	var rest []*syntax.Stmt
	if clause.Else != nil && len(clause.Else.Cond) == 0 {
		rest = clause.Else.Then
	}
	onFailure := rest
	if clause.Cond[len(clause.Cond)-1].Negated {
		onFailure = clause.Then
	}
	a := sh.ask(onFailure, func() world.Status {
		sh.mustHold = false
		return sh.statements(clause.Cond)
	})
	then := func() world.Status { return sh.statements(clause.Then) }
	otherwise := func() world.Status { return sh.ifClause(clause.Else) }
	switch {
	case !sh.goesOn():
		return a.status
	case sh.surelyLeadsTo(a, world.Succeeded, clause.Then...):
		return then()
	case sh.surelyLeadsTo(a, world.Failed, rest...):
		return otherwise()
	}
	return sh.branch(a, then, otherwise)
}

func (sh *shell) caseArms(subject value.Text, arms []*syntax.CaseItem) world.Status {
	subject = subject.Under(sh.Guard)
	if ways := value.Ways(sh.Guard, subject); ways != nil {
		return sh.fork(ways, func(int) world.Status { return sh.caseArms(subject, arms) })
	}
	sh.noteMiss(subject)
	var ways []func() world.Status
	before, rest := sh.tally, nothing
	for i, arm := range arms {
		matched := value.No
		for _, pattern := range arm.Patterns {
			matched = matched.Or(sh.match(subject, "=", pattern))
		}
		if matched == value.No {
			continue
		}
		way := func() world.Status { return sh.arm(subject, arms[i:]) }
		if matched == value.Yes {
			rest = way
			break
		}
		ways = append(ways, way)
	}
	if len(ways) == 0 {
		return rest()
	}
	return sh.branch(sh.answerSince(before, world.Undecided), append(ways, rest)...)
}

// arm runs the first arm, and what it falls through to.
func (sh *shell) arm(subject value.Text, arms []*syntax.CaseItem) (status world.Status) {
	for i, arm := range arms {
		status = sh.statements(arm.Stmts)
		if arm.Op == syntax.Resume && sh.goesOn() {
			return status.Either(sh.caseArms(subject, arms[i+1:]))
		}
		if arm.Op != syntax.Fallthrough || !sh.goesOn() {
			break
		}
	}
	return status
}
