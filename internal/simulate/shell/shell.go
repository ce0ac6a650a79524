// Package shell works out what bash would do with a script, over values that may be
// unknown. It runs nothing: programs and files are those of a world.Machine. What it
// does not implement makes unknown whatever that could affect.
package shell

import (
	"errors"

	"mvdan.cc/sh/v3/syntax"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Script is a text for a new shell.
type Script struct {
	Text value.Text
	// What names it in a report, such as "the script hack/up.sh".
	What    string
	Options Options
}

// Run follows a script in a new shell. c.Args are its $0 and arguments.
func (in *Interpreter) Run(m *world.Machine, c *world.Command, s Script) world.Status {
	// An alternative may hold any syntax, so the choice is made before the parsing.
	s.Text = s.Text.Under(m.Guard)
	if ways := value.Ways(m.Guard, s.Text); ways != nil {
		return m.Fork(ways, &c.Site, func(int) world.Status { return in.Run(m, c, s) })
	}
	if file := s.Text.WholeFile(); file != nil && m.Declines(c, file) {
		return world.Presumed
	}
	sh := &shell{Machine: m, in: in, site: c.Site, name: c.Args[0], file: c.Args[0], stdout: c.Stdout, stderr: c.Stderr}
	sh.state = state{env: c.Env, stdin: c.Stdin, options: s.Options, args: &list{items: c.Args[1:]}, dir: value.Plain(c.Dir), last: world.Succeeded}
	sh.exitIsFatal = !c.Tolerated
	unit, ok := sh.parse(s.Text, s.What, c)
	if !ok {
		return world.Presumed
	}
	status := sh.process(func() world.Status {
		if sh.env.Has(exportedFunctions) && !sh.has(Posix) {
			definitions, _ := sh.env.Get(exportedFunctions, m.Guard)
			sh.eval(definitions, false)
		}
		if startup, set := sh.env.Get("BASH_ENV", m.Guard); set == value.Yes && startup.Len() > 0 && !sh.has(Posix) {
			sh.sourceFile([]value.Text{startup})
		}
		return sh.include(unit)
	})
	if status == world.Failed && sh.misses > 0 {
		// It is likelier that we missed who sets a variable than that the script always fails.
		return world.Undecided
	}
	return status
}

type shell struct {
	*world.Machine
	state
	in   *Interpreter
	site world.Site
	// unit is the script that the running statement is part of, and file its name.
	unit
	name, file     value.Text
	stdout, stderr world.Stream

	flow flow
	// left holds the ways that have left the running statement, until a loop, a
	// function or the shell takes them in again.
	left []way
	// inCondition means that a condition is running, so -e does not apply; mustHold, that the
	// script fails if the condition does.
	inCondition, mustHold bool
	// exitIsFatal means that if this shell fails, so does the job.
	exitIsFatal bool
	// loops and calls count those that are running.
	loops, calls int
	tally
	// uncertain is set while an operand is evaluated that may not be reached.
	uncertain bool
	// reads lists the variables read while a loop of unknown length is followed.
	reads []read
	// roundStart is where the innermost such loop's reads start.
	roundStart int
	openLoops  int
	// substituted is the status of the last command substitution.
	substituted world.Status
}

// tally counts what conditions have rested on.
type tally struct {
	// openOnMatrix counts the tests that a matrix value keeps open, and variations those of
	// what differs from run to run.
	openOnMatrix, variations int
	// misses counts the uses of a value that may be another in a real run: an unset
	// variable or an input's default.
	misses int
}

// state is the part of a shell that a branch forks. It is immutable.
type state struct {
	vars      world.Table[variable]
	functions world.Table[function]
	// env is what a program gets: the variables that are inherited or exported.
	env     world.Env
	hidden  *hidden
	args    *list
	dir     value.Text
	stdin   value.Text
	options Options
	last    world.Status
	// presumesSuccess means that -e would have ended the shell if an ordinary program had failed.
	presumesSuccess bool
}

// function is a definition. One with no body differs from way to way.
type function struct {
	body *syntax.Stmt
	unit unit
	file value.Text
}

// here returns the site of the running statement.
func (sh *shell) here() *world.Site {
	sh.site.Env = sh.env
	return &sh.site
}

func (sh *shell) spend(n int) bool { return sh.Spend(n, &sh.site) }

func (sh *shell) keep(t value.Text) value.Text { return sh.Keep(t, &sh.site) }

func (sh *shell) folder() string { return sh.dir.Under(sh.Guard).String() }

func (sh *shell) path(name value.Text) string { return world.Resolve(sh.folder(), name.String()) }

func (sh *shell) command(args []value.Text) *world.Command {
	c := &world.Command{Site: *sh.here(), Args: args, Dir: sh.folder(), Stdin: sh.stdin, Stdout: sh.stdout, Stderr: sh.stderr}
	c.Tolerated = c.Tolerated || sh.has(expectsFailures)
	return c
}

func (sh *shell) print(t value.Text) { sh.Send(sh.stdout, t, sh.here()) }

// parse reads a script for c, or says why it cannot.
func (sh *shell) parse(script value.Text, what string, c *world.Command) (unit, bool) {
	// Parsing costs far more for each byte than copying does, and is done once.
	cost := min(script.Len(), limit.ScriptSize.Max) / 8
	if sh.Budget.Again(script.String()) {
		cost /= 512
	}
	if !sh.spend(2 + cost) {
		return unit{}, false
	}
	parsed, err := sh.in.parse(script.String())
	var exceeded *limit.Limit
	switch {
	case errors.As(err, &exceeded):
		sh.Exceeded(exceeded, sh.here())
		sh.SkipCode(what, world.UnknownCode, script, c)
	case err != nil:
		sh.SkipCode(what, world.Unparsed, script, c)
	}
	return unit{script, parsed}, err == nil
}

// include follows a script in this shell.
func (sh *shell) include(u unit) world.Status {
	outer := sh.unit
	sh.unit = u
	status := sh.statements(u.statements)
	sh.unit = outer
	return status
}

// abandon gives up on the rest of the shell's work, at a feature that changes how all of it is read.
func (sh *shell) abandon(feature string) world.Status {
	sh.SkipCode("the script after "+feature, world.Unsupported, sh.script, sh.command([]value.Text{sh.name}))
	sh.flow = flow{kind: exiting}
	return world.Presumed
}
