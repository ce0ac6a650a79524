package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/source"
)

// flow says why the statements that follow are skipped.
type flow uint8

const (
	onward flow = iota
	continuing
	breaking
	returning
	exiting
)

type shell struct {
	*Machine
	vars      vars
	functions map[string]function
	// locals holds the values that the running function's locals hide.
	locals map[string]variable
	script value.Text
	name   value.Text
	stdin  value.Text
	out    *value.Builder
	at     source.Span
	mode   Mode
	flow   flow
	last   Status
	// forks counts the branches that could not be decided; doubts, those of them
	// that turn on a matrix value.
	forks, doubts int
	// misses counts the reads of unset variables.
	misses int
	// returned means that the running function may have returned already.
	returned    bool
	substituted Status
}

type function struct {
	body   *syntax.Stmt
	script value.Text
}

func newShell(m *Machine, c *Command) *shell {
	sh := &shell{Machine: m, name: c.Args[0], stdin: c.Stdin, out: c.Out, at: c.At, mode: c.Mode}
	sh.vars = vars{inherited: c.Env, own: map[string]variable{
		argsName:      {items: c.Args[1:]},
		dirName:       scalar(value.Plain(c.Dir)),
		"BASH_SOURCE": scalar(c.Args[0]),
	}}
	return sh
}

func (sh *shell) dir() string {
	if dir := sh.vars.get(dirName); len(dir.items) > 0 {
		return dir.items[0].String()
	}
	return value.Hole
}

func (sh *shell) command(args []value.Text) *Command {
	c := &Command{Args: args, Env: &sh.vars, Dir: sh.dir(), Stdin: sh.stdin, Out: sh.out, At: sh.at, Mode: sh.mode}
	c.Tolerated = c.Tolerated || sh.vars.flag(laxName)
	return c
}

// source returns the part of the script that a node covers.
func (sh *shell) source(n syntax.Node) value.Text {
	end := min(int(n.End().Offset()), sh.script.Len())
	return sh.script.Slice(min(int(n.Pos().Offset()), end), end)
}

func (sh *shell) statements(list []*syntax.Stmt) Status {
	status := Succeeded
	for i, s := range list {
		if sh.flow != onward {
			break
		}
		handled := sh.mode.Handled
		sh.mode.Handled = handled || i+1 < len(list) && sh.readsStatus(list[i+1])
		status = sh.statement(s)
		sh.mode.Handled = handled
	}
	return status
}

// readsStatus reports whether a statement starts by looking at $?.
func (sh *shell) readsStatus(s *syntax.Stmt) bool {
	start := min(int(s.Pos().Offset()), sh.script.Len())
	line, _, _ := strings.Cut(sh.script.String()[start:min(start+40, sh.script.Len())], "\n")
	return strings.Contains(line, "$?")
}

func (sh *shell) statement(s *syntax.Stmt) Status {
	defer sh.Ascend()
	if !sh.Descend(sh.at) {
		sh.flow = exiting
		return Presumed
	}
	var status Status
	if len(s.Redirs) > 0 {
		status = sh.redirected(s)
	} else {
		status = sh.compound(s.Cmd)
	}
	if s.Negated {
		status = StatusOf(status.truth().Not())
	}
	sh.last = status
	return status
}

func (sh *shell) compound(cmd syntax.Command) Status {
	switch cmd := cmd.(type) {
	case *syntax.CallExpr:
		return sh.call(cmd)
	case *syntax.DeclClause:
		return sh.declare(cmd)
	case *syntax.Block:
		return sh.statements(cmd.Stmts)
	case *syntax.Subshell:
		return sh.subshell(func() Status { return sh.statements(cmd.Stmts) })
	case *syntax.BinaryCmd:
		return sh.binary(cmd)
	case *syntax.IfClause:
		return sh.ifClause(cmd)
	case *syntax.CaseClause:
		return sh.caseArms(sh.word(cmd.Word), cmd.Items)
	case *syntax.ForClause:
		sh.forLoop(cmd)
	case *syntax.WhileClause:
		sh.whileLoop(cmd)
	case *syntax.TestClause:
		return StatusOf(sh.extendedTest(cmd.X))
	case *syntax.ArithmCmd:
		return StatusOf(sh.nonZero(cmd.X))
	case *syntax.LetClause:
		for _, e := range cmd.Exprs {
			sh.arithmetic(e)
		}
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			return sh.statement(cmd.Stmt)
		}
	case *syntax.FuncDecl:
		if sh.functions == nil {
			sh.functions = map[string]function{}
		}
		if cmd.Name != nil {
			sh.functions[cmd.Name.Value] = function{cmd.Body, sh.script}
		}
	}
	return Presumed
}

func (sh *shell) subshell(run func() Status) (status Status) {
	mode, locals := sh.mode, sh.locals
	sh.locals = nil
	sh.vars.try(func() { status = run() })
	sh.flow, sh.mode, sh.locals = onward, mode, locals
	return status
}

// capture returns what run prints.
func (sh *shell) capture(run func()) value.Text {
	outer := sh.out
	sh.out = new(value.Builder)
	run()
	captured := sh.out.Text()
	sh.out = outer
	return sh.Keep(captured, sh.at)
}

func (sh *shell) pipe(cmd *syntax.BinaryCmd) Status {
	stdin := sh.stdin
	defer func() { sh.stdin = stdin }()
	sh.stdin = sh.capture(func() { sh.subshell(func() Status { return sh.statement(cmd.X) }) })
	return sh.subshell(func() Status { return sh.statement(cmd.Y) })
}

func (sh *shell) redirected(s *syntax.Stmt) (status Status) {
	stdin, out := sh.stdin, sh.out
	target, appending, fed := "", false, false
	for _, r := range s.Redirs {
		if r.N != nil && r.N.Value != "0" && r.N.Value != "1" {
			continue
		}
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			sh.stdin, fed = sh.heredoc(r), true
		case syntax.WordHdoc:
			sh.stdin, fed = value.Concat(sh.word(r.Word), value.Plain("\n")), true
		case syntax.RdrIn:
			sh.stdin, fed = sh.read(sh.word(r.Word)), true
		case syntax.DplOut:
			if r.Word.Lit() != "1" {
				sh.out, target = nil, ""
			}
		case syntax.RdrOut, syntax.RdrAll, syntax.RdrClob, syntax.AppOut, syntax.AppAll:
			sh.out, target = nil, Resolve(sh.dir(), sh.word(r.Word).String())
			appending = r.Op == syntax.AppOut || r.Op == syntax.AppAll
		}
	}
	switch {
	case s.Cmd == nil && fed && sh.out != nil:
		sh.out.Add(sh.stdin) // $(< file)
	case target == "" || strings.HasPrefix(target, "/dev/"):
		status = sh.compound(s.Cmd)
	default:
		sh.Host.Write(target, sh.capture(func() { status = sh.compound(s.Cmd) }), appending, sh.mode)
	}
	if sh.out = out; fed {
		sh.stdin = stdin
	}
	return status
}

func (sh *shell) read(name value.Text) value.Text {
	if content, ok := sh.Host.Read(Resolve(sh.dir(), name.String())); ok {
		return content
	}
	return value.UnknownText(name)
}

func (sh *shell) call(call *syntax.CallExpr) Status {
	outer := sh.at
	defer func() { sh.at = outer }()
	if at := sh.script.SpanAt(int(call.Pos().Offset()), int(call.End().Offset())); at.File != nil {
		sh.at = at
	}
	args := sh.fields(call.Args)
	if len(args) == 0 {
		sh.substituted = Succeeded
		for _, a := range call.Assigns {
			sh.assign(a, false)
		}
		return sh.substituted
	}
	if len(call.Assigns) == 0 {
		return sh.dispatch(args)
	}
	// Assignments before a command hold for that command alone.
	hidden := map[string]variable{}
	for _, a := range call.Assigns {
		if a.Name != nil {
			hidden[a.Name.Value] = sh.vars.get(a.Name.Value)
			sh.assign(a, true)
		}
	}
	defer sh.restore(hidden)
	return sh.dispatch(args)
}

func (sh *shell) restore(hidden map[string]variable) {
	for name, previous := range hidden {
		sh.vars.put(name, previous)
	}
}

func (sh *shell) dispatch(args []value.Text) Status {
	name := args[0].String()
	if f, ok := sh.functions[name]; ok {
		return sh.within("function", name, args[1:], func() Status {
			script, locals := sh.script, sh.locals
			sh.script, sh.locals = f.script, map[string]variable{}
			status := sh.statement(f.body)
			sh.restore(sh.locals)
			sh.script, sh.locals = script, locals
			return status
		})
	}
	if status, ok := sh.builtin(name, args[1:]); ok {
		return status
	}
	return sh.Host.Exec(sh.command(args))
}

// within runs a function's body or a sourced file, with its own arguments unless
// they are nil.
func (sh *shell) within(kind, name string, args []value.Text, body func() Status) Status {
	mode, ok := sh.mode.Enter(kind, name, sh.at)
	if !ok {
		sh.command(args).PrintUnknown()
		return Presumed
	}
	outer, forks, returned := sh.mode, sh.forks, sh.returned
	sh.returned = false
	if sh.mode = mode; args != nil {
		defer sh.vars.put(argsName, sh.vars.get(argsName))
		sh.vars.put(argsName, variable{items: args})
	}
	status := body()
	if sh.mode = outer; sh.flow == returning || sh.flow == exiting && sh.returned {
		sh.flow = onward
	}
	sh.returned = returned
	if sh.forks != forks && status != Presumed {
		// An earlier branch may have returned something else.
		return Undecided
	}
	return status
}
