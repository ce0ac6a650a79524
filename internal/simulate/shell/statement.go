package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

func (sh *shell) statements(list []*syntax.Stmt) world.Status {
	status, handled := world.Succeeded, sh.site.Handled
	for i := 0; i < len(list) && sh.goesOn(); i++ {
		sh.site.Handled = handled || i+1 < len(list) && sh.readsStatus(list[i+1])
		status = sh.statement(list[i])
		if i+1 < len(list) {
			sh.noteGoingOn(list[i], list[i+1])
		}
	}
	sh.site.Handled = handled
	return status
}

// readsStatus reports whether a statement starts by looking at $?.
func (sh *shell) readsStatus(s *syntax.Stmt) bool {
	start := min(int(s.Position.Offset()), len(sh.masked))
	line := sh.masked[start:min(start+40, len(sh.masked))]
	at := strings.IndexByte(line, '?')
	return at > 0 && line[at-1] == '$' && strings.IndexByte(line[:at], '\n') < 0
}

func (sh *shell) statement(s *syntax.Stmt) world.Status {
	defer sh.Ascend()
	if !sh.Descend(&sh.site) {
		sh.flow = flow{kind: exiting}
		return world.Presumed
	}
	outer, misses := sh.site.At, sh.misses
	if start := int(s.Position.Offset()); start < sh.script.Len() {
		if at := sh.script.SpanAt(start, start+sh.firstLine(s)); at.File != nil {
			sh.site.At = at
		}
	}
	var status world.Status
	switch {
	case s.Background || s.Coprocess:
		tolerated := sh.site.Tolerated
		sh.site.Tolerated = true
		sh.subshell(false, func() world.Status { return sh.redirected(s) })
		sh.site.Tolerated, status = tolerated, world.Succeeded
	case s.Negated:
		inCondition, mustHold := sh.inCondition, sh.mustHold
		sh.inCondition, sh.mustHold = true, false
		status = sh.redirected(s)
		if sh.goesOn() {
			status = world.StatusOf(status.Truth().Not())
		}
		sh.inCondition, sh.mustHold = inCondition, mustHold
	default:
		status = sh.redirected(s)
		if status != world.Succeeded && sh.has(ErrExit) && !sh.inCondition && sh.goesOn() && endsOnFailure(s.Cmd) {
			status = sh.errExit(status, sh.misses != misses)
		} else if status == world.Failed && !sh.inCondition && sh.goesOn() && endsOnFailure(s.Cmd) {
			sh.trapError()
		}
	}
	sh.last, sh.site.At = status, outer
	return status
}

// firstLine returns the length of the text to point at for a statement.
func (sh *shell) firstLine(s *syntax.Stmt) int {
	if call, ok := s.Cmd.(*syntax.CallExpr); ok {
		return int(call.End().Offset()) - int(s.Position.Offset())
	}
	rest := sh.masked[s.Position.Offset():]
	if end := strings.IndexByte(rest, '\n'); end >= 0 {
		return end
	}
	return len(rest)
}

// endsOnFailure reports whether -e looks at a command's own status. In a compound
// command, it has looked at those of the parts.
func endsOnFailure(cmd syntax.Command) bool {
	switch cmd := cmd.(type) {
	case *syntax.BinaryCmd:
		return cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll
	case *syntax.Block, *syntax.IfClause, *syntax.CaseClause, *syntax.ForClause, *syntax.WhileClause, *syntax.TimeClause:
		return false
	}
	return true
}

// errExit applies -e. A failure that rests on a miss may well not happen in a real run.
func (sh *shell) errExit(status world.Status, missed bool) world.Status {
	if status == world.Failed && !missed {
		sh.flow = flow{kind: exiting}
		return status
	}
	if status != world.Presumed {
		sh.Risks++
	}
	sh.presumesSuccess = true
	return world.Presumed
}

// trapError follows the ERR trap after a failure that does not end the shell. Whether a
// function or subshell has inherited it is left open.
func (sh *shell) trapError() {
	if trap := sh.vars.Get(errorTrap); trap != nil && trap.Text.Len() > 0 {
		sh.inCondition = true
		sh.branch(answer{}, nothing, func() world.Status { return sh.eval(trap.Text.Under(sh.Guard), false) })
		sh.inCondition = false
	}
}

func (sh *shell) compound(cmd syntax.Command) world.Status {
	switch cmd := cmd.(type) {
	case nil:
		return world.Succeeded
	case *syntax.CallExpr:
		return sh.call(cmd, nil)
	case *syntax.DeclClause:
		return sh.declare(cmd)
	case *syntax.Block:
		return sh.statements(cmd.Stmts)
	case *syntax.Subshell:
		return sh.subshell(sh.stopsOnFailure() || !sh.site.Tolerated && sh.isLast(cmd), func() world.Status { return sh.statements(cmd.Stmts) })
	case *syntax.BinaryCmd:
		return sh.binary(cmd)
	case *syntax.IfClause:
		return sh.ifClause(cmd)
	case *syntax.CaseClause:
		return sh.caseArms(sh.word(cmd.Word), cmd.Items)
	case *syntax.ForClause:
		return sh.forLoop(cmd)
	case *syntax.WhileClause:
		return sh.whileLoop(cmd)
	case *syntax.TestClause:
		return sh.unlessDash(sh.extendedTest(cmd.X))
	case *syntax.ArithmCmd:
		return sh.unlessDash(sh.nonZero(cmd.X))
	case *syntax.LetClause:
		result := value.Maybe
		for _, e := range cmd.Exprs {
			result = sh.nonZero(e)
		}
		return world.StatusOf(result)
	case *syntax.TimeClause:
		if cmd.Stmt == nil {
			return world.Succeeded
		}
		return sh.statement(cmd.Stmt)
	case *syntax.FuncDecl:
		if cmd.Name != nil {
			sh.functions = sh.functions.With(cmd.Name.Value, &function{cmd.Body, sh.unit, sh.file})
		}
		return world.Succeeded
	}
	return sh.abandon("a coprocess")
}

// isLast reports whether nothing follows a node in its script.
func (sh *shell) isLast(n syntax.Node) bool {
	return sh.calls == 0 && strings.Trim(sh.masked[min(int(n.End().Offset()), len(sh.masked)):], " \t\n;") == ""
}

// unlessDash returns the status of a test that fails in dash whatever it asks.
func (sh *shell) unlessDash(result value.Truth) world.Status {
	if sh.has(Posix) && result == value.Yes {
		return world.Undecided
	}
	return world.StatusOf(result)
}

func (sh *shell) pipe(cmd *syntax.BinaryCmd) world.Status {
	stdin, stdout, stderr := sh.stdin, sh.stdout, sh.stderr
	sh.stdout = (world.Stream{Captured: true})
	if cmd.Op == syntax.PipeAll {
		sh.stderr = sh.stdout
	} else if stderr.Captured {
		sh.stderr = world.Stream{}
	}
	var left, right world.Status
	piped := sh.Capture(&sh.site, func() {
		left = sh.subshell(sh.stopsOnFailure() && sh.has(PipeFail), func() world.Status { return sh.statement(cmd.X) })
	})
	from := len(sh.left)
	sh.stdin, sh.stdout, sh.stderr = piped, stdout, stderr
	if sh.has(lastPipe) {
		right = sh.statement(cmd.Y)
	} else {
		right = sh.subshell(sh.stopsOnFailure(), func() world.Status { return sh.statement(cmd.Y) })
	}
	sh.restoreStdin(from, stdin)
	if sh.has(PipeFail) {
		return left.Then(right)
	}
	sh.notePipe(cmd)
	return right
}

// call runs a simple command. redirect is nil where it has no redirections.
func (sh *shell) call(call *syntax.CallExpr, redirect func()) world.Status {
	sh.substituted = world.Succeeded
	args := sh.expand(call.Args, true)
	if len(args) == 0 {
		for _, a := range call.Assigns {
			if !sh.assign(a, false) {
				sh.substituted, sh.presumesSuccess = world.Undecided, true
			}
		}
	}
	status := sh.substituted
	if redirect != nil {
		redirect()
	}
	if len(args) == 0 {
		return status
	}
	if len(call.Assigns) == 0 {
		return sh.choose(args)
	}
	// Assignments before a command hold for that command alone.
	outer := sh.hidden
	sh.hidden = &hidden{outer: outer, temporary: true}
	for _, a := range call.Assigns {
		if a.Name != nil {
			sh.hide(a.Name.Value)
			sh.assign(a, true)
		}
	}
	status = sh.choose(args)
	sh.restoreHidden()
	return status
}

// choose runs a command once for each alternative of its arguments.
func (sh *shell) choose(args []value.Text) world.Status {
	if !slices.ContainsFunc(args, value.Text.HasChoice) {
		return sh.dispatch(args)
	}
	var ways []*value.Guard
	// What is only printed keeps its alternatives.
	if name := args[0].String(); name != "echo" && name != "printf" {
		ways = value.Ways(sh.Guard, args...)
	}
	if ways == nil {
		return sh.dispatch(resolveChoices(args, sh.Guard, true))
	}
	return sh.fork(ways, func(int) world.Status {
		if own := resolveChoices(args, sh.Guard, false); len(own) > 0 {
			return sh.choose(own)
		}
		return world.Succeeded
	})
}

func (sh *shell) dispatch(args []value.Text) world.Status {
	name := args[0].String()
	f := sh.functions.Get(name)
	switch {
	case f == nil:
		return sh.builtinOrProgram(args)
	case f.body == nil:
		c := sh.command(args)
		sh.SkipCode("the function "+name+", which is defined in some runs only", world.UnknownCode, value.Text{}, c)
		return world.Presumed
	}
	return sh.within("function", name, args[1:], func() world.Status {
		unit, file, loops := sh.unit, sh.file, sh.loops
		sh.unit, sh.file, sh.loops = f.unit, f.file, 0
		status := sh.statement(f.body)
		sh.unit, sh.file, sh.loops = unit, file, loops
		return status
	})
}

func (sh *shell) builtinOrProgram(args []value.Text) world.Status {
	if status, ok := sh.builtin(args[0].String(), args[1:]); ok {
		sh.announce(args[0].String(), args[1:]...)
		return status
	}
	// A matrix value among the operands may decide the answer alone.
	if sh.inCondition && sh.stdin.Key() == "" && value.UnknownText(args...).Key() == "" {
		sh.noteVariation(args...)
		sh.noteVariation(sh.stdin)
	}
	status := sh.Exec(sh.command(args))
	if sh.stdin.Len() > 0 && sh.stdin.Known() && readsInput(args) {
		// How much of the input is left for the next command is not worked out.
		sh.stdin = value.UnknownText(sh.stdin)
	}
	return status
}

// readsInput reports whether a command is one that scripts use to take some of a shared input.
func readsInput(args []value.Text) bool {
	return world.Names("cat head tail").Has(args[0].String()) &&
		!slices.ContainsFunc(args[1:], func(arg value.Text) bool { return strings.Trim(arg.String(), "-+nc0123456789") != "" })
}

// within runs a function's body, or a sourced file with its own arguments unless they are nil.
func (sh *shell) within(kind, name string, args []value.Text, body func() world.Status) world.Status {
	mode, ok := sh.Enter(sh.here(), kind, name, nil)
	if !ok {
		sh.print(value.UnknownText(args...))
		return world.Presumed
	}
	from, outer, outerArgs, fatal := sh.point(), sh.site.Mode, sh.args, sh.stopsOnFailure() && sh.exitIsFatal
	sh.site.Mode = mode
	if args != nil {
		sh.args = &list{items: args}
	}
	if kind == "function" {
		sh.hidden = &hidden{outer: sh.hidden}
	}
	sh.calls++
	mustHold := sh.mustHold
	sh.mustHold = false
	status := body()
	sh.calls, sh.mustHold = sh.calls-1, mustHold
	if fatal {
		status = sh.dropFailedReturns(from, status)
	}
	status = sh.gather(from, status, func(f *flow) bool { return f.kind == returning })
	sh.site.Mode = outer
	if args != nil {
		sh.args = outerArgs
	}
	if kind == "function" {
		sh.restoreHidden()
	}
	return status
}

// dropFailedReturns presumes that the ways which return a failure are not taken,
// where that would fail the job and there are others.
func (sh *shell) dropFailedReturns(from point, status world.Status) world.Status {
	if len(sh.left) == from.left {
		return status
	}
	all := append(slices.Clone(sh.left[from.left:]), sh.way(status))
	count := len(all)
	kept := slices.DeleteFunc(all, func(w way) bool {
		return w.status == world.Failed && (w.flow.kind == returning || w.flow.kind == onward)
	})
	if len(kept) == 0 || len(kept) == count {
		return status
	}
	sh.Risks++
	for i := range kept {
		if kept[i].flow.kind == onward {
			kept[i].flow.kind = returning
		}
		kept[i].state.presumesSuccess = true
	}
	sh.left = append(sh.left[:from.left], kept...)
	return sh.resume(from, nil)
}
