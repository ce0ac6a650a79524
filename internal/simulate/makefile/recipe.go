package makefile

import (
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/shell"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// step is one line of an expanded recipe.
type step struct {
	text value.Text
	// prefix holds the @, - and + that stood before it.
	prefix string
	guard  *value.Guard
}

func cutPrefix(line value.Text) (prefix string, rest value.Text) {
	n := line.Len() - len(strings.TrimLeft(line.String(), "@-+ \t"))
	return line.String()[:n], line.From(n)
}

// recipe runs a recipe in the scope s, of which own holds the target's own variables.
func (m *run) recipe(recipe []recipeLines, s, own *scope) {
	m.ran++
	// make expands every line before it runs the first.
	var steps []step
	for _, part := range recipe {
		m.under(part.guard, func() {
			for i := range part.lines {
				prefix, written := cutPrefix(part.lines[i].right)
				text := m.expand(written, s)
				for start := 0; start < text.Len(); {
					end := logicalEnd(text.String(), start)
					more, line := cutPrefix(text.Slice(start, end))
					// An unknown that stands before a command is most often $(Q), which is @ or nothing.
					line = withoutQuietMark(line)
					if line.Len() > 0 {
						steps = append(steps, step{line, prefix + more, part.guard})
					}
					start = end + 1
				}
			}
		})
	}
	if len(steps) == 0 || m.status == world.Failed {
		return
	}
	env, program := m.recipeEnv(s, own), m.shellWords(s)
	if m.oneShell {
		var lines []value.Text
		for _, own := range steps {
			lines = append(lines, own.text)
			if m.holds(own.guard) == value.Maybe {
				lines[len(lines)-1] = value.Concat(value.Plain("if "+value.Hole+"; then "), own.text, value.Plain("\nfi"))
			}
		}
		steps = []step{{value.Join(lines, "\n"), steps[0].prefix, nil}}
	}
	for i := 0; i < len(steps) && m.status != world.Failed; i++ {
		m.under(steps[i].guard, func() { m.runStep(steps[i], program, env) })
	}
}

// withoutQuietMark drops a leading unknown all of whose alternatives are only a prefix,
// or before which the line could not be parsed.
func withoutQuietMark(line value.Text) value.Text {
	if rest, unknown := strings.CutPrefix(line.String(), value.Hole); unknown {
		if word, _, _ := strings.Cut(strings.TrimLeft(rest, " \t"), " "); world.Names("for if while until case").Has(word) {
			return line.From(1).Trim(" \t")
		}
	}
	if !strings.HasPrefix(line.String(), value.Hole) || !line.HasChoice() {
		return line
	}
	head := line.Slice(0, 1).Each(nil, func(t value.Text, _ *value.Guard) value.Text {
		_, rest := cutPrefix(t)
		return rest
	})
	return value.Concat(head, line.From(1)).Trim(" \t")
}

// under does something in the runs in which a guard holds.
func (m *run) under(g *value.Guard, do func()) {
	switch m.holds(g) {
	case value.Yes:
		do()
	case value.Maybe:
		m.split(m.openCondition(g), func() { m.under(g, do) })
	}
}

func (m *run) runStep(line step, program []value.Text, env world.Env) {
	if !strings.Contains(line.prefix, "@") && !m.has("s") {
		m.Println(m.command, line.text)
	}
	c := m.shellCommand(line.text, env)
	ignored := strings.Contains(line.prefix, "-") || m.has("i")
	c.Tolerated, c.Stdout = c.Tolerated || ignored, m.command.Stdout
	status := m.runShell(program, line.text, c)
	switch {
	case ignored:
	case status == world.Failed && m.misses > 0:
		m.status = m.status.Then(world.Undecided)
	default:
		m.status = m.status.Then(status)
	}
}

func (m *run) shellCommand(script value.Text, env world.Env) *world.Command {
	c := &world.Command{Site: m.site, Args: shellArgs, Dir: m.dir, Stdin: value.UnknownText(), Stderr: m.command.Stderr}
	c.Env = env
	if script.At().File != nil {
		c.At = script.At()
	}
	return c
}

var (
	shellArgs    = []value.Text{value.Plain("sh")}
	defaultShell = []value.Text{defaults["SHELL"].text, defaults[".SHELLFLAGS"].text}
)

// shellWords returns the program that runs a line, with its flags.
func (m *run) shellWords(s *scope) []value.Text {
	program, flags := m.lookUp("SHELL", s), m.lookUp(".SHELLFLAGS", s)
	if program.String() == defaultShell[0].String() && flags.String() == defaultShell[1].String() {
		return defaultShell
	}
	return slices.Concat(program.Fields(), flags.Fields())
}

func (m *run) runShell(program []value.Text, script value.Text, c *world.Command) world.Status {
	options := shell.Posix
	// An unknown SHELL is most often the path of bash.
	i := slices.IndexFunc(program, func(t value.Text) bool {
		return shell.IsShell(path.Base(t.String())) || strings.HasSuffix(t.String(), value.Hole)
	})
	if i >= 0 && strings.HasSuffix(program[i].String(), "bash") {
		options = 0
	}
	if _, _, ok := options.Apply(program[i+1:], "cl"); i < 0 || !ok {
		m.SkipCode("a recipe for another shell", world.OtherLanguage, script, c)
		return world.Presumed
	}
	return m.in.Shell.Run(m.Machine, c, shell.Script{Text: script, What: "a recipe line", Options: options})
}

// shellOutput is $(shell). Before make 4.4, that gets make's own environment.
func (m *run) shellOutput(script value.Text, s *scope) value.Text {
	c := m.shellCommand(script, m.command.Env)
	c.Stdout, c.Stderr, c.Tolerated = world.Stream{Captured: true}, world.Stream{}, true
	program := m.shellWords(s)
	output := m.Capture(&m.site, func() { m.runShell(program, script, c) })
	oneLine := func(t value.Text, _ *value.Guard) value.Text {
		return t.Slice(0, len(strings.TrimRight(t.String(), "\n"))).Replace("\n", value.Plain(" "), -1)
	}
	return oneLine(output, nil).Each(m.Guard, oneLine)
}
