// Package textutil works out what the common text programs would print, such as
// echo, cut and sed. For a form that it does not know, the output is unknown.
package textutil

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/shell"
)

// call is one run of a program.
type call struct {
	*shell.Command
	machine *shell.Machine
}

// A program returns false where it cannot tell the output.
var programs = map[string]func(call) bool{
	"echo": echo, "printf": printf, "cat": cat, "tee": tee, "cp": copyFile, "mv": copyFile,
	"dirname": pathPart(path.Dir), "basename": pathPart(path.Base), "realpath": realpath, "readlink": realpath,
	"cut": cut, "tr": tr, "head": headOrTail, "tail": headOrTail, "awk": awk, "xargs": xargs,
	"sed": sed, "gsed": sed, "envsubst": envsubst, "jq": query, "yq": query,
}

// Run handles c if it is one of the programs, and reports whether it was.
func Run(m *shell.Machine, c *shell.Command) (shell.Status, bool) {
	name := c.Name()
	if name == "grep" {
		return grep(call{c, m}), true
	}
	program := programs[name]
	if program == nil {
		return 0, false
	}
	if !program(call{c, m}) {
		c.PrintUnknown()
	}
	if name == "echo" || name == "printf" {
		return shell.Succeeded, true
	}
	return shell.Presumed, true
}

// options holds a command's short options by letter, and long ones by name.
type options map[string][]value.Text

func (o options) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return o[name] != nil })
}

func (o options) last(name string) string {
	if given := o[name]; given != nil {
		return given[len(given)-1].String()
	}
	return ""
}

// only reports whether no other options than the named ones are given.
func (o options) only(names string) bool {
	for name := range o {
		if !slices.Contains(strings.Fields(names), name) {
			return false
		}
	}
	return true
}

// parse splits the arguments. The letters in valued take a value.
func (c call) parse(valued string) (o options, operands []value.Text) {
	o = options{}
	for i := 1; i < len(c.Args); i++ {
		arg := c.Args[i].String()
		switch {
		case arg == "--":
			return o, append(operands, c.Args[i+1:]...)
		case len(arg) < 2 || arg[0] != '-':
			operands = append(operands, c.Args[i])
		case arg[1] == '-':
			name, given, _ := c.Args[i].From(2).Cut("=")
			o[name.String()] = append(o[name.String()], given)
		default:
			for j := 1; j < len(arg); j++ {
				letter, given := arg[j:j+1], value.Text{}
				if strings.Contains(valued, letter) {
					if given = c.Args[i].From(j + 1); given.Len() == 0 && i+1 < len(c.Args) {
						i++
						given = c.Args[i]
					}
					j = len(arg)
				}
				o[letter] = append(o[letter], given)
			}
		}
	}
	return o, operands
}

// input returns the named files' content, or standard input if there are none.
func (c call) input(files []value.Text) value.Text {
	if len(files) == 0 {
		return c.machine.Keep(c.Stdin, c.At)
	}
	var b value.Builder
	for _, name := range files {
		if name.String() == "-" {
			b.Add(c.Stdin)
		} else if content, ok := c.machine.Host.Read(c.Path(name.String())); ok {
			b.Add(content)
		} else {
			b.Add(value.UnknownText(name), value.Plain("\n"))
		}
	}
	return c.machine.Keep(b.Text(), c.At)
}

// lines returns the input's lines, if they are known and worth the work.
func (c call) lines(files []value.Text) ([]value.Text, bool) {
	if c.Out == nil {
		return nil, false
	}
	input := c.input(files)
	if !input.Known() || !c.machine.Spend(strings.Count(input.String(), "\n")+input.Len()/32, c.At) {
		return nil, false
	}
	return input.Lines(), true
}

func (c call) write(name value.Text, content value.Text, appending bool) {
	c.machine.Host.Write(c.Path(name.String()), content, appending, c.Mode)
}

func echo(c call) bool {
	if c.Out == nil {
		return true
	}
	args, flags := c.Args[1:], ""
	for len(args) > 0 && args[0].Len() > 1 && strings.TrimRight(args[0].String(), "neE") == "-" {
		flags, args = flags+args[0].String(), args[1:]
	}
	line := value.Join(args, " ")
	if strings.Contains(flags, "e") {
		line = shell.Escapes(line)
	}
	if c.Print(line); !strings.Contains(flags, "n") {
		c.Print(value.Plain("\n"))
	}
	return true
}

func printf(c call) bool {
	args := c.Args[1:]
	if c.Arg(1) == "--" {
		args = args[1:]
	}
	if c.Out == nil || len(args) == 0 {
		return false
	}
	pieces, args := shell.Escapes(args[0]).Split("%"), args[1:]
	for left := -1; left != 0 && left != len(args) && c.machine.Spend(len(pieces), c.At); {
		left = len(args)
		c.Print(pieces[0])
		for i := 1; i < len(pieces); i++ {
			switch piece := pieces[i]; {
			case piece.Len() == 0 && i+1 < len(pieces):
				i++
				c.Print(value.Plain("%"), pieces[i])
			case piece.Len() == 0 || !strings.Contains("sdb", piece.String()[:1]):
				return false
			case len(args) > 0:
				c.Print(args[0], piece.From(1))
				args = args[1:]
			default:
				c.Print(piece.From(1))
			}
		}
		if len(args) == 0 {
			break
		}
	}
	return true
}

func cat(c call) bool {
	o, files := c.parse("")
	if c.Out != nil && len(o) == 0 {
		c.Print(c.input(files))
	}
	return len(o) == 0
}

func tee(c call) bool {
	o, files := c.parse("")
	for _, name := range files {
		c.write(name, c.Stdin, o.has("a", "append"))
	}
	c.Print(c.Stdin)
	return true
}

// Only what a later step may run or read is worth copying.
var copied = []string{"", ".sh", ".bash", ".yaml", ".yml", ".json", ".env", ".mk", ".tpl", ".tmpl", ".template", ".in"}

func copyFile(c call) bool {
	_, names := c.parse("")
	if len(names) != 2 || !slices.Contains(copied, path.Ext(names[0].String())) {
		return true
	}
	target := names[1]
	if _, isFile := c.machine.Host.Read(c.Path(target.String())); strings.HasSuffix(target.String(), "/") || path.Base(target.String()) == "." || !isFile && c.machine.Host.Exists(c.Path(target.String())) == value.Yes {
		target = value.Plain(target.String() + "/" + path.Base(names[0].String()))
	}
	c.write(target, c.input(names[:1]), false)
	return true
}

func pathPart(part func(string) string) func(call) bool {
	return func(c call) bool {
		_, names := c.parse("")
		if len(names) != 1 || !names[0].Known() {
			return false
		}
		c.Println(value.Plain(part(strings.TrimSuffix(names[0].String(), "/"))))
		return true
	}
}

func realpath(c call) bool {
	o, names := c.parse("")
	if len(names) != 1 || !o.only("f e m s") {
		return false
	}
	c.Println(value.Plain(c.Path(names[0].String())))
	return true
}

// xargs with no command only trims and joins its input.
func xargs(c call) bool {
	if len(c.Args) == 1 && c.Out != nil {
		c.Println(value.Join(c.input(nil).Fields(), " "))
	}
	return len(c.Args) == 1
}

func headOrTail(c call) bool {
	o, files := c.parse("n")
	count, err := strconv.Atoi(o.last("n"))
	if o.has("1") {
		count, err = 1, nil
	}
	lines, ok := c.lines(files)
	if !ok || err != nil || len(o) != 1 || count < 0 || strings.HasPrefix(o.last("n"), "+") {
		return false
	}
	if count = min(count, len(lines)); c.Name() == "tail" {
		lines = lines[len(lines)-count:]
	}
	for _, line := range lines[:count] {
		c.Println(line)
	}
	return true
}
