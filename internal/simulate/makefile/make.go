// Package makefile works out which recipes GNU make would run, over values that
// may be unknown, and hands them to the shell package. It runs nothing.
package makefile

import (
	"maps"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/repo"
	"github.com/matrixvet/matrixvet/internal/read/source"
	"github.com/matrixvet/matrixvet/internal/simulate/shell"
)

// run is one run of make.
type run struct {
	*shell.Machine
	*database
	cache   *Cache
	command *shell.Command
	dir     string
	at      source.Span

	// given holds the command line's variables and make's own.
	given map[string]*variable
	// values holds the simple variables that have been expanded.
	values    map[*variable]value.Text
	gists     *repo.Memo[*target, string]
	made      map[string]bool
	generated map[*generator]bool
	// outsiders holds the answers of outside.
	outsiders map[string]*variable
	// shared means that the database is in the cache; lost, that a rule is missing.
	shared, lost bool

	// These are set while the makefiles are read.
	applies   value.Truth
	loading   map[string]bool
	consulted map[string]*variable
	texts     map[string]string
}

// Run follows a make command. It returns false where some of what make would do
// is not to be found in the repository.
func Run(machine *shell.Machine, cache *Cache, c *shell.Command) bool {
	m := &run{
		Machine: machine, cache: cache, command: c, dir: c.Dir, at: c.At, applies: value.Yes,
		given: map[string]*variable{}, values: map[*variable]value.Text{}, loading: map[string]bool{}, made: map[string]bool{},
		generated: map[*generator]bool{}, outsiders: map[string]*variable{},
	}
	for _, name := range c.Env.Names() {
		if own, inherited := strings.CutPrefix(name, overridePrefix); inherited {
			text, _ := c.Env.Lookup(name)
			m.given[own] = constant(text, fromCommandLine)
		}
	}
	files, goals, dry := m.arguments()
	if dry {
		return true
	}
	m.given["CURDIR"] = constant(value.Plain(m.dir), fromFile)
	m.given["MAKECMDGOALS"] = constant(value.Join(goals, " "), "default")
	m.read(files)
	if len(goals) == 0 {
		if goals = m.lookUp(".DEFAULT_GOAL", latest).Fields(); len(goals) == 0 || !goals[0].Known() {
			goals = []value.Text{value.Plain(m.firstGoal)}
		}
	}
	for _, goal := range goals {
		if !m.found || !m.make(goal, latest, c.Mode, c.At) {
			m.lost = true
		}
	}
	return !m.lost
}

var valuedOptions = []string{"-C", "--directory", "-f", "--file", "--makefile", "-I", "-o", "-W"}

func (m *run) arguments() (files []string, goals []value.Text, dry bool) {
	c := m.command
	for i := 1; i < len(c.Args); i++ {
		arg := c.Arg(i)
		if !strings.HasPrefix(arg, "-") {
			if s, _ := parseLine(c.Args[i]); s.kind == assignment {
				name := s.left.String()
				m.given[name] = &variable{text: s.right.Through("make argument", name, c.At), origin: fromCommandLine, op: "="}
			} else if previous := c.Arg(i - 1); previous != "-j" && previous != "--jobs" || strings.Trim(arg, "0123456789"+value.Hole) != "" {
				goals = append(goals, c.Args[i])
			}
			continue
		}
		option, given, _ := strings.Cut(arg, "=")
		if len(arg) > 2 && arg[1] != '-' {
			option, given = arg[:2], arg[2:]
		}
		if given == "" && slices.Contains(valuedOptions, option) {
			i++
			given = c.Arg(i)
		}
		switch option {
		case "-C", "--directory":
			m.dir = shell.Resolve(m.dir, given)
		case "-f", "--file", "--makefile":
			files = append(files, given)
		case "-n", "--dry-run", "--just-print", "-q", "-v", "--version":
			dry = true
		}
	}
	return files, goals, dry
}

// make runs a target's prerequisites and recipe. It reports whether it has a rule.
func (m *run) make(goal value.Text, s *scope, mode shell.Mode, at source.Span) bool {
	name := goal.String()
	if m.made[name] {
		return true
	}
	m.made[name] = true
	m.generate(name)
	rules, stem := m.rulesFor(goal)
	mode, ok := mode.Enter("make", name, at)
	if len(rules) == 0 || !ok || !m.Spend(1+len(m.patterns)/8, m.at) {
		return len(rules) > 0
	}
	for _, t := range rules {
		if t.variable != nil {
			s = m.ownVariable(t.variable, s)
		}
	}
	var prerequisites []value.Text
	for _, t := range rules {
		written := m.expand(t.prerequisites, &scope{time: t.time})
		if stem.Len() > 0 {
			written = written.Replace("%", stem, -1)
		}
		prerequisites = append(prerequisites, m.words(written.Replace("|", value.Plain(" "), 1))...)
	}
	for _, prerequisite := range prerequisites {
		if !m.make(prerequisite, s, mode, prerequisite.At()) && m.incomplete && m.Host.Exists(shell.Resolve(m.dir, prerequisite.String())) != value.Yes {
			m.lost = true
		}
	}
	// A target's own variables are not in the gist.
	if s == latest && !slices.ContainsFunc(rules, m.matters) {
		return true
	}
	s = s.with("@", constant(goal, "automatic")).with("*", constant(stem, "automatic"))
	s = s.with("^", constant(value.Join(prerequisites, " "), "automatic"))
	s = s.with("<", constant(value.Concat(prerequisites[:min(1, len(prerequisites))]...), "automatic"))
	for _, t := range rules {
		m.recipe(t.recipe, s, mode)
	}
	return true
}

func (m *run) matters(t *target) bool {
	if len(t.recipe) == 0 {
		return false
	}
	c := *m.command
	c.Dir = m.dir
	// The command line's variables are not in the gist, so they go along as arguments.
	c.Args = []value.Text{{}}
	for _, name := range slices.Sorted(maps.Keys(m.given)) {
		if m.given[name].origin == fromCommandLine {
			c.Args = append(c.Args, m.given[name].text)
		}
	}
	gist := m.gist(t)
	return gist == "" || !m.Host.Skips(value.Plain(gist), &c)
}

// rulesFor returns a target's own rules, and a pattern rule if they have no recipe.
func (m *run) rulesFor(goal value.Text) (rules []*target, stem value.Text) {
	rules = m.targets[goal.String()]
	hasRecipe := false
	for _, t := range rules {
		if hasRecipe = hasRecipe || len(t.recipe) > 0; t.pattern != "" {
			stem, _ = match(t.pattern, goal)
		}
	}
	var best *target
	for _, p := range m.patterns {
		own, ok := match(p.pattern, goal)
		switch {
		case !ok || own.Len() == 0 || !goal.Known():
		case p.variable != nil:
			rules = append(slices.Clip(rules), p.target)
		case hasRecipe || p.pattern == "%" && (len(rules) > 0 || len(m.made) > 1 && m.Host.Exists(shell.Resolve(m.dir, goal.String())) == value.Yes):
		case best == nil || own.Len() < stem.Len():
			best, stem = p.target, own
		}
	}
	if best != nil {
		rules = append(slices.Clip(rules), best)
	}
	return rules, stem
}

func (m *run) recipe(lines []recipeLine, s *scope, mode shell.Mode) {
	// make expands every line before it runs the first.
	var commands []recipeLine
	for _, line := range lines {
		text := m.expand(line.text, s)
		for start := 0; start < text.Len(); {
			end := logicalEnd(text.String(), start)
			commands = append(commands, recipeLine{text.Slice(start, end), line.maybe})
			start = end + 1
		}
	}
	var whole value.Builder
	for _, line := range commands {
		flat := line.text.String()
		prefix := flat[:len(flat)-len(strings.TrimLeft(flat, "@-+ \t"))]
		if m.oneShell {
			whole.Add(line.text.From(len(prefix)), value.Plain("\n"))
			continue
		}
		own := mode
		own.Maybe, own.Tolerated = mode.Maybe || line.maybe, mode.Tolerated || strings.Contains(prefix, "-")
		m.shell(line.text.From(len(prefix)), environment{m, s}, own, m.command.Out)
	}
	if m.oneShell {
		m.shell(whole.Text(), environment{m, s}, mode, m.command.Out)
	}
}

func (m *run) shell(script value.Text, env shell.Env, mode shell.Mode, out *value.Builder) {
	at := script.At()
	if at.File == nil {
		at = m.at
	}
	m.Run(script, &shell.Command{Args: []value.Text{value.Plain("sh")}, Env: env, Dir: m.dir, Stdin: value.UnknownText(), Out: out, At: at, Mode: mode})
}

func (m *run) shellOutput(script value.Text) value.Text {
	var out value.Builder
	m.shell(script, shellEnvironment{m}, m.command.Mode, &out)
	return value.Join(m.words(out.Text()), " ")
}
