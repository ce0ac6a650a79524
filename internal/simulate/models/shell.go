package models

import (
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/powershell"
	"github.com/matrixvet/matrixvet/internal/simulate/shell"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// The runner's ScriptHandlerHelpers turns these names into command lines.
var namedShells = map[string]string{"bash": "bash --noprofile --norc -e -o pipefail {0}", "sh": "sh -e {0}"}

// Script runs a step's script with a step's `shell`.
func (t *Table) Script(m *world.Machine, c *world.Command, template string, script value.Text) world.Status {
	if named := namedShells[strings.ToLower(template)]; named != "" {
		template = named
	}
	words := value.Plain(template).Fields()
	name, rest := shellIn(words)
	what := "a step's script"
	if name == "" {
		program, _, _ := strings.Cut(strings.TrimSpace(template), " ")
		c = c.With([]value.Text{value.Plain(program)})
		if program == "pwsh" || program == "powershell" {
			return powershell.Run(m, c, powershell.Script{Text: script, Legacy: program == "powershell"})
		}
		if program == "cmd" && isPlain(script.String()) {
			return t.shell.Run(m, c, shell.Script{Text: script, What: what})
		}
		m.SkipCode("a step for "+strings.ReplaceAll(program, value.Hole, "an unknown shell"), world.OtherLanguage, script, c)
		return world.Presumed
	}
	c = c.With([]value.Text{value.Plain(name)})
	line := readShellLine(name, rest)
	if !line.understood {
		m.SkipCode(what+", whose shell has an option that is not known", world.Unsupported, script, c)
		return world.Presumed
	}
	return t.shell.Run(m, c, shell.Script{Text: script, What: what, Options: line.options})
}

// ownWords mean one thing to bash, and another to cmd.
const ownWords world.Names = `. call copy del dir echo export for goto if md mkdir move pushd rd rem rmdir set
	setlocal sort source start test type`

// isPlain reports whether each line of a script only runs a program with plain words,
// which means the same in cmd as in bash.
func isPlain(script string) bool {
	for line := range strings.Lines(script) {
		words := strings.Fields(line)
		if len(words) == 0 {
			continue
		}
		hasSyntax := strings.ContainsAny(line, "$%`^\\(){}[]<>|&;@*?!~#'") || strings.ContainsAny(words[0], `=":`)
		if hasSyntax || ownWords.Has(strings.ToLower(words[0])) {
			return false
		}
	}
	return true
}

// shellLine is the command line of sh or bash.
type shellLine struct {
	options shell.Options
	// letters holds the c, s and n that are given.
	letters    string
	operands   []value.Text
	understood bool
}

func readShellLine(name string, args []value.Text) (line shellLine) {
	if name != "bash" {
		line.options = shell.Posix
	}
	for len(args) > 0 && world.Names("--noprofile --norc --login --verbose").Has(args[0].String()) {
		args = args[1:]
	}
	var n int
	n, line.letters, line.understood = line.options.Apply(args, "csnli")
	if n < len(args) && (args[n].String() == "--" || args[n].String() == "-") {
		n++
	} else if n < len(args) && strings.HasPrefix(args[n].String(), "--") {
		line.understood = false
	}
	line.operands = args[n:]
	return line
}

// interpreter is the model of `bash script`, `bash -c text` and a script given as input.
func (t *Table) interpreter(m *world.Machine, c *world.Command) world.Status {
	line := readShellLine(c.Name(), c.Args[1:])
	script, args := shell.Script{What: "what " + c.Name() + " is given", Options: line.options}, line.operands
	switch {
	case !line.understood:
		return Opaque(m, c)
	case strings.Contains(line.letters, "n"):
		return world.Presumed
	case strings.Contains(line.letters, "c") && len(args) > 0:
		script.Text, args = args[0], args[1:]
		if len(args) == 0 {
			args = c.Args[:1]
		}
		c = c.With(args)
	case strings.Contains(line.letters, "s") || len(args) == 0:
		script.Text, c = c.Stdin, c.With(slices.Concat(c.Args[:1], args))
		c.Stdin = value.UnknownText()
	default:
		name := c.Path(args[0].String())
		code, _ := m.Read(name, &c.Site)
		if code.TrimSpace().Empty() == value.Maybe && !code.HasChoice() {
			return skipScript(m, c.With(args), args[0], m.Expect("script", c.Dir, args[0], &c.Site))
		}
		if knowledge.IsWrapper(path.Base(name)) {
			return m.Exec(c.With(args))
		}
		return t.follow(m, c.With(args), name, code, line.options)
	}
	if script.Text.TrimSpace().Empty() == value.Maybe && !script.Text.HasChoice() {
		m.SkipCode(script.What, world.UnknownCode, script.Text, c)
		return world.Presumed
	}
	return t.shell.Run(m, c, script)
}

// scriptFile runs a file as its first line says.
func (t *Table) scriptFile(
	m *world.Machine, c *world.Command, name string, code value.Text, interpreter string, options []value.Text,
) world.Status {
	line := readShellLine(interpreter, options)
	if !line.understood {
		m.SkipCode("the script "+world.Shown(name)+", whose shell has an option that is not known", world.Unsupported, code, c)
		return world.Presumed
	}
	return t.follow(m, c, name, code, line.options)
}

// follow runs the script at an absolute path. c.Args are its $0 and arguments.
func (t *Table) follow(m *world.Machine, c *world.Command, name string, code value.Text, options shell.Options) world.Status {
	inner := c.With(slices.Clone(c.Args))
	inner.Args[0] = value.Plain(c.Arg(0))
	if c.OnPath() && c.Path(c.Arg(0)) != name {
		inner.Args[0] = value.Plain(name)
	}
	for i, arg := range c.Args[1:] {
		inner.Args[i+1] = arg.Through("argument of", path.Base(name), c.At)
	}
	var ok bool
	inner.Mode, ok = m.Enter(&c.Site, "script", world.Shown(name), c.Args[1:])
	if !ok {
		return Reader(m, c)
	}
	return t.shell.Run(m, inner, shell.Script{Text: code, What: "the script " + world.Shown(name), Options: options})
}

func echo(m *world.Machine, c *world.Command) world.Status {
	m.Print(c, shell.Echo(c.Args[1:], false, c.Stdout.Read()))
	return world.Succeeded
}

func printf(m *world.Machine, c *world.Command) world.Status {
	m.Print(c, shell.Printf(m, c.Args[1:], &c.Site))
	return world.Presumed
}
