package images

import (
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/shell"
)

var shells = map[string]bool{"sh": true, "bash": true, "dash": true, "ash": true, "zsh": true}

// interpreter follows `bash script`, `bash -c text` and a script on standard input.
func (r *run) interpreter(c *shell.Command) shell.Status {
	i, inline := 1, false
	for ; strings.HasPrefix(c.Arg(i), "-") || strings.HasPrefix(c.Arg(i), "+"); i++ {
		switch flag := c.Arg(i); {
		case flag == "-s" || flag == "-":
			return r.piped(c, c.Args[i+1:])
		case strings.HasPrefix(flag, "--"):
		case strings.Contains(flag, "n"):
			return shell.Presumed
		case strings.HasSuffix(flag, "o"):
			i++
		default:
			inline = inline || strings.Contains(flag, "c")
		}
	}
	switch {
	case i >= len(c.Args):
		return r.piped(c, nil)
	case inline && i+1 < len(c.Args):
		return r.runScript(c.Args[i], c.With(c.Args[i+1:]))
	case inline:
		return r.runScript(c.Args[i], c.With(c.Args[:1]))
	}
	if status, ok := r.scriptFile(c.With(c.Args[i:]), true); ok {
		return status
	}
	return r.unreadableProgram(c.With(c.Args[i:]))
}

func (r *run) piped(c *shell.Command, args []value.Text) shell.Status {
	if c.Stdin.TrimSpace().Empty() != value.No {
		return r.unreadableProgram(c)
	}
	inner := c.With(slices.Concat(c.Args[:1], args))
	inner.Stdin = value.UnknownText()
	return r.runScript(c.Stdin, inner)
}

// scriptFile follows the shell script that a command names. It fails for any
// other file.
func (r *run) scriptFile(c *shell.Command, byShell bool) (shell.Status, bool) {
	name := c.Path(c.Arg(0))
	text, ok := r.Read(name)
	if !ok || text.TrimSpace().Empty() == value.Maybe || !byShell && !isShellScript(name, text.String()) {
		return 0, false
	}
	// A script that stands in for a program, such as a bin/kind that installs
	// kind first, is better understood as that program.
	if !byShell && programs[c.Name()] != nil {
		return 0, false
	}
	inner := *c
	if inner.Mode, ok = c.Enter("script", strings.TrimPrefix(name, workspace+"/"), c.At); !ok {
		c.PrintUnknown()
		return shell.Presumed, true
	}
	// With an absolute $0, a script finds its neighbours from any folder.
	inner.Args = slices.Clone(c.Args)
	inner.Args[0] = value.Plain(name)
	for i, arg := range c.Args[1:] {
		inner.Args[i+1] = arg.Through("argument of", path.Base(name), c.At)
	}
	lostBefore := r.lost
	r.lost = false
	status := r.runScript(text, &inner)
	lost := r.lost
	if r.lost = lost || lostBefore; lost {
		// The script may hand an argument on in a way that we lost.
		for _, arg := range c.Args[1:] {
			r.fallBackOn(arg, Handed, c.At, c.Mode)
		}
	}
	if status == shell.Succeeded {
		// Any of its commands may have ended it.
		status = shell.Presumed
	}
	return status, true
}

func isShellScript(name, text string) bool {
	first, _, _ := strings.Cut(text, "\n")
	if interpreter, ok := strings.CutPrefix(first, "#!"); ok {
		return isShell(interpreter)
	}
	return slices.Contains([]string{"", ".sh", ".bash"}, path.Ext(name))
}
