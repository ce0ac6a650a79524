// Package makefile works out which recipes GNU make 4.3 would run, over values that
// may be unknown, and hands them to the shell package. It runs nothing. What it does
// not implement makes unknown whatever that could affect.
package makefile

import (
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/matrixvet/matrixvet/internal/base/memo"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/shell"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Interpreter parses each makefile once. It is safe for concurrent use.
type Interpreter struct {
	Shell  *shell.Interpreter
	parsed memo.Table[*source.File, []statement]
	// evaluated holds the same for what $(eval) is given, and evaluatedSize counts its bytes.
	evaluated     memo.Table[string, *parsedText]
	evaluatedSize atomic.Int64
}

// run is one run of make.
type run struct {
	*world.Machine
	*database
	in      *Interpreter
	command *world.Command
	site    world.Site
	request
	// base is the guard that make itself runs under.
	base *value.Guard

	// made lists, for each target, the guards under which it has been made.
	made   map[string][]*attempt
	status world.Status
	// ran counts the recipes; misses, the tests of a value that may be another in a real run.
	ran, misses int
	// reportedNoRule means that a target with no rule in sight has been reported.
	reportedNoRule bool
	// expanding holds the recursive variables that are being expanded.
	expanding []*variable
	environment
}

// request is what the command line asks for.
type request struct {
	dir          string
	files, goals []value.Text
	assignments  []value.Text
	includeDirs  []string
	// flags holds the letters of the options that matter, with w where the folder is announced.
	flags string
}

func (r *request) has(flag string) bool { return strings.Contains(r.flags, flag) }

// Run is the model of make.
func (in *Interpreter) Run(machine *world.Machine, c *world.Command) world.Status {
	m := &run{Machine: machine, in: in, command: c, site: c.Site, base: machine.Guard, status: world.Succeeded}
	m.made = map[string][]*attempt{}
	if !m.readArguments() {
		return m.giveUp("an option of make", world.Unsupported)
	}
	if m.has("n") {
		m.PrintUnknown(c)
		return world.Undecided
	}
	if m.isDeclined() {
		return world.Presumed
	}
	m.announce()
	m.database = spareDatabases.Get().(*database)
	defer m.release()
	if !m.readAll() {
		return m.giveUp("the makefile in "+world.Shown(m.dir), world.UnknownCode)
	}
	if m.remakeIncludes() {
		clear(m.made)
		m.readAll()
	}
	if m.unsupported != "" {
		return m.giveUp(m.unsupported, world.Unsupported)
	}
	goals := m.goals
	if len(goals) == 0 {
		goals = m.lookUp(".DEFAULT_GOAL", nil).Fields()
	}
	for _, goal := range goals {
		ran := m.ran
		m.unlessFailed(func() { m.makeGoal(goal) })
		if m.ran == ran && !m.has("s") {
			m.Println(c, value.UnknownText())
		}
	}
	m.announce()
	return m.status
}

// unlessFailed makes something, unless there has been a failure and make is not told to keep going.
func (m *run) unlessFailed(work func()) {
	switch {
	case m.status != world.Failed:
		work()
	case m.has("k"):
		m.status = world.Succeeded
		work()
		m.status = world.Failed
	}
}

// announce prints the line about entering or leaving the folder.
func (m *run) announce() {
	if m.has("w") && !m.has("s") && !m.has("W") {
		m.Println(m.command, value.UnknownText())
	}
}

func (m *run) giveUp(what string, why world.Reason) world.Status {
	m.SkipCode(what, why, value.Text{}, m.command)
	return world.Presumed
}

func (m *run) spend(n int) bool { return m.Spend(n, &m.site) }

// A sub-make inherits its flags, its depth and the command line's variables under these names.
const (
	flagsName      = world.Hidden + "make flags"
	assignmentName = world.Hidden + "make argument "
)

// commandLine follows "Summary of Options" in GNU make's manual. Options with the same effect here
// are spellings of one: -n runs no recipe, -w announces the folder, and -r changes nothing.
var commandLine = world.Syntax{
	Valued:  "-C,--directory -f,--file,--makefile -I,--include-dir",
	Counted: "-j,--jobs -l,--load-average -O,--output-sync",
	Switches: `-B,--always-make -e,--environment-overrides -i,--ignore-errors -k,--keep-going -s,--silent,--quiet
		-n,--dry-run,--just-print,--recon,-q,--question,-v,--version,-h,--help
		-w,--print-directory,--debug,--trace --no-print-directory
		-r,--no-builtin-rules,-R,--no-builtin-variables,--warn-undefined-variables,-S,--no-keep-going,-d`,
}

// readArguments reads the command line. It fails at an option that is not implemented.
func (m *run) readArguments() bool {
	c := m.command
	m.dir = c.Dir
	if flags, inherited := c.Getenv(flagsName); inherited {
		m.flags = flags.String() + "w"
	}
	for i := 0; ; i++ {
		text, inherited := c.Getenv(assignmentName + strconv.Itoa(i))
		if !inherited || !c.Env.Has(assignmentName+strconv.Itoa(i)) {
			break
		}
		m.assignments = append(m.assignments, text)
	}
	args := c.Args[1:]
	if flags, set := c.Getenv("MAKEFLAGS"); set && flags.Known() {
		args = slices.Concat(flagWords(flags), args)
	}
	return m.readWords(args)
}

// flagWords splits MAKEFLAGS, whose first word needs no dash.
func flagWords(flags value.Text) []value.Text {
	words := flags.Fields()
	if len(words) > 0 && !strings.ContainsAny(words[0].String(), "-=") {
		words[0] = value.Concat(value.Plain("-"), words[0])
	}
	return words
}

func (m *run) readWords(args []value.Text) bool {
	options := commandLine.Parse(args)
	for _, operand := range options.Operands {
		if strings.Contains(operand.String(), "=") {
			m.assignments = append(m.assignments, operand)
		} else if operand.Len() > 0 {
			m.goals = append(m.goals, operand)
		}
	}
	for _, option := range options.Given {
		m.takeOption(option)
	}
	return !options.Unlisted
}

func (m *run) takeOption(option world.Option) {
	switch option.Name {
	case "-C":
		m.Expect("folder", m.dir, option.Value, &m.site)
		m.dir = world.Resolve(m.dir, option.Value.String())
		m.flags += "w"
	case "-f":
		m.files = append(m.files, option.Value)
	case "-I":
		m.includeDirs = append(m.includeDirs, option.Value.String())
	case "-j", "-l", "-O":
	case "--no-print-directory":
		m.flags += "W"
	default:
		m.flags += option.Name[1:]
	}
}
