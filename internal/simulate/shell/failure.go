package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// noteGoingOn tells of a statement that has run, if the next one would run after its failure too.
func (sh *shell) noteGoingOn(ran, next *syntax.Stmt) {
	row, isBinary := ran.Cmd.(*syntax.BinaryCmd)
	isChain := isBinary && row.Op == syntax.AndStmt
	if sh.has(ErrExit) && !isChain || sh.has(expectsFailures) || !sh.goesOn() {
		return
	}
	// An ending that is spelt out is meant.
	name, _ := lastCall([]*syntax.Stmt{next})
	if name == "exit" || name == "true" {
		return
	}
	if f := sh.functions.Get(name); f != nil && (f.body == nil || strings.Contains(f.unit.source(f.body).String(), "$?")) {
		return
	}
	switch {
	case sh.has(ErrExit):
		// What follows && may be there to act on the answer.
		if !keepsAnswer(row.Y) {
			sh.loseFailure(row.X, next, world.Chained)
		}
	case sh.name.String() == "cmd":
		sh.loseFailure(ran, next, world.CmdGoesOn)
	default:
		sh.loseFailure(ran, next, world.ShellGoesOn)
	}
}

// notePipe tells of a pipe that has run and only logs, if it has the status of its last command.
func (sh *shell) notePipe(pipe *syntax.BinaryCmd) {
	if name, _ := lastCall([]*syntax.Stmt{pipe.Y}); name == "tee" && !sh.has(PipeFail|expectsFailures) {
		sh.loseFailure(pipe.X, pipe.Y, world.Piped)
	}
}

// neverTests are so common in scripts that it pays to have no events for them.
const neverTests world.Names = "[ cd cp echo export mkdir mv printf rm sed set shift test"

// loseFailure tells of each simple command of a chain.
func (sh *shell) loseFailure(lost, by *syntax.Stmt, cause world.LossCause) {
	if sh.inCondition || sh.site.Tolerated || sh.site.Handled || sh.stdout.Read() || lost.Negated || lost.Background {
		return
	}
	switch cmd := lost.Cmd.(type) {
	case *syntax.BinaryCmd:
		if cmd.Op == syntax.AndStmt && !keepsAnswer(cmd.Y) {
			sh.loseFailure(cmd.X, by, cause)
			sh.loseFailure(cmd.Y, by, cause)
		}
	case *syntax.CallExpr:
		if len(cmd.Args) == 0 || neverTests.Has(cmd.Args[0].Lit()) || sh.looksAtStatus(lost) {
			return
		}
		// The script may judge output that it keeps.
		if slices.ContainsFunc(lost.Redirs, savesOutput) {
			return
		}
		first, last := sh.source(cmd), sh.source(by)
		event := &world.FailureLost{Site: *sh.here(), Command: first.SpanAt(0, first.Len()), Cause: cause}
		event.At = last.SpanAt(0, last.Len()).FirstLine()
		sh.Emit(event)
	}
}

// keepsAnswer reports whether a statement records an answer or acts on it, also by way of a file.
func keepsAnswer(s *syntax.Stmt) bool {
	name, _ := lastCall([]*syntax.Stmt{s})
	return onlyActsOnAnswer(s) || world.Names("touch mkdir rm export").Has(name) || slices.ContainsFunc(s.Redirs, savesOutput)
}

func savesOutput(r *syntax.Redirect) bool {
	writes := r.Op == syntax.RdrOut || r.Op == syntax.AppOut || r.Op == syntax.RdrAll || r.Op == syntax.AppAll
	return writes && r.Word.Lit() != "/dev/null"
}

// A script that asks for a status does so within this many bytes of the command.
const statusReach = 400

func (sh *shell) looksAtStatus(s *syntax.Stmt) bool {
	end := min(int(s.End().Offset()), len(sh.masked))
	after := sh.masked[end:min(end+statusReach, len(sh.masked))]
	return strings.Contains(after, "$?") || strings.Contains(after, "PIPESTATUS") || sh.vars.Get(errorTrap) != nil
}
