// Package makefile works out which recipes GNU make 4.3 would run, over values that
// may be unknown, and hands them to the shell package. It runs nothing. What it does
// not implement makes unknown whatever that could affect.
package makefile

import (
	"slices"
	"strconv"
	"strings"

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

	made   world.Table[result]
	status world.Status
	// ran counts the recipes; misses, the tests of a value that may be another in a real run.
	ran, misses int
	// lost means that a target with no rule in sight has been reported.
	lost bool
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
	if !m.readArguments() {
		return m.giveUp("an option of make", world.Unsupported)
	}
	if m.has("n") {
		m.PrintUnknown(c)
		return world.Undecided
	}
	m.announce()
	if !m.readAll() {
		return m.giveUp("the makefile in "+world.Shown(m.dir), world.UnknownCode)
	}
	if m.remakeIncludes() {
		m.made = world.Table[result]{}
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

var longOptions = map[string]string{
	"directory": "C", "file": "f", "makefile": "f", "include-dir": "I", "jobs": "j", "load-average": "l", "output-sync": "O",
	"always-make": "B", "environment-overrides": "e", "ignore-errors": "i", "keep-going": "k", "silent": "s", "quiet": "s",
	"dry-run": "n", "just-print": "n", "recon": "n", "question": "n", "version": "n", "help": "n", "print-directory": "w", "no-print-directory": "W",
	"no-builtin-rules": "r", "no-builtin-variables": "r", "warn-undefined-variables": "r", "debug": "w", "trace": "w", "no-keep-going": "r",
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
	for len(args) > 0 {
		arg := args[0]
		flat := arg.String()
		args = args[1:]
		letters, given := arg.From(min(1, arg.Len())), value.Text{}
		switch {
		case flat == "--" || flat == "":
			continue
		case flat[0] != '-' && strings.Contains(flat, "="):
			m.assignments = append(m.assignments, arg)
			continue
		case flat[0] != '-':
			m.goals = append(m.goals, arg)
			continue
		case strings.HasPrefix(flat, "--"):
			var name value.Text
			if name, given, _ = arg.From(2).Cut("="); longOptions[name.String()] == "" {
				return false
			}
			letters = value.Plain(longOptions[name.String()])
		}
		for i := 0; i < letters.Len(); i++ {
			letter := letters.String()[i : i+1]
			if strings.Contains("CfIjlO", letter) {
				if given.Len() == 0 {
					given = letters.From(i + 1)
				}
				if given.Len() == 0 && len(args) > 0 && (strings.Contains("CfI", letter) || strings.Trim(args[0].String(), "0123456789"+value.Hole) == "") {
					given, args = args[0], args[1:]
				}
				m.takeOption(letter, given)
				break
			}
			if !strings.Contains("BeikswnqvhrRSd", letter) && flat != "--no-print-directory" {
				return false
			}
			if strings.Contains("qvh", letter) {
				letter = "n"
			}
			m.flags += letter
		}
	}
	return true
}

func (m *run) takeOption(letter string, given value.Text) {
	switch letter {
	case "C":
		m.Expect("folder", m.dir, given, &m.site)
		m.dir, m.flags = world.Resolve(m.dir, given.String()), m.flags+"w"
	case "f":
		m.files = append(m.files, given)
	case "I":
		m.includeDirs = append(m.includeDirs, given.String())
	}
}
