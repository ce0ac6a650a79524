package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// builtin runs a command that the shell does itself, and reports whether it is one.
func (sh *shell) builtin(name string, args []value.Text) (world.Status, bool) {
	first := ""
	if len(args) > 0 {
		first = args[0].String()
	}
	switch name {
	case "true", ":":
	case "false":
		return world.Failed, true
	case "echo":
		if strings.HasPrefix(first, world.SetOutputCommand) && !sh.stdout.Read() {
			sh.SetOutputFromLog(Echo(args, sh.has(Posix|oddEcho), true), sh.here())
		}
		sh.print(Echo(args, sh.has(Posix|oddEcho), sh.stdout.Read()))
	case "printf":
		return sh.printf(args), true
	case "[":
		if len(args) == 0 || args[len(args)-1].String() != "]" {
			return world.Undecided, true
		}
		return world.StatusOf(sh.test(args[:len(args)-1])), true
	case "test":
		return world.StatusOf(sh.test(args)), true
	case "exit":
		return sh.leave(exiting, first), true
	case "return":
		if sh.calls == 0 {
			return world.Undecided, true
		}
		return sh.leave(returning, first), true
	case "exec":
		return sh.exec(args), true
	case "command", "builtin":
		return sh.bypassFunctions(args), true
	case "break":
		return sh.leaveLoop(breaking, first), true
	case "continue":
		return sh.leaveLoop(continuing, first), true
	case "cd", "pushd", "popd":
		return sh.changeFolder(name, args), true
	case "pwd":
		sh.print(value.Plain(sh.folder() + "\n"))
	case "set":
		return sh.setBuiltin(args), true
	case "shopt":
		return sh.shopt(args), true
	case "shift":
		return sh.shift(first), true
	case "unset":
		return sh.unsetBuiltin(args), true
	case "source", ".":
		return sh.sourceFile(args), true
	case "eval":
		return sh.eval(value.Join(args, " "), true), true
	case "read":
		return sh.readLine(args), true
	case "mapfile", "readarray":
		return sh.mapfile(args), true
	case "getopts":
		return sh.getopts(args), true
	case "trap":
		return sh.trap(args), true
	case "alias":
		for _, arg := range args {
			if alias, _, defines := strings.Cut(arg.String(), "="); defines && sh.has(aliases|Posix) {
				sh.functions = sh.functions.With(alias, &function{})
			}
		}
	case "export", "local", "readonly", "declare", "typeset", "let":
		// The parser sees these only where they are written plainly.
		return sh.eval(value.Join(slices.Concat([]value.Text{value.Plain(name)}, QuotedWords(args)), " "), true), true
	case "umask", "ulimit", "wait", "jobs", "disown", "times", "dirs", "caller", "compgen", "unalias":
		sh.print(value.UnknownText())
		return world.Presumed, true
	case "type", "hash":
		sh.print(value.UnknownText())
		return world.Undecided, true
	default:
		return 0, false
	}
	return world.Succeeded, true
}

// QuotedWords returns each word as a shell reads it back.
func QuotedWords(words []value.Text) []value.Text {
	list := make([]value.Text, len(words))
	for i, word := range words {
		list[i] = value.Concat(value.Plain("'"), word.Replace("'", value.Plain(`'\''`), -1), value.Plain("'"))
	}
	return list
}

func (sh *shell) leave(how flowKind, code string) world.Status {
	sh.flow = flow{kind: how}
	n, err := strconv.Atoi(code)
	switch {
	case code == "":
		return sh.last
	case err != nil && sh.last == world.Failed && strings.Contains(code, value.Hole):
		// After a failure, an unknown code is presumed to be its status.
		return world.Failed
	case err != nil:
		return world.Undecided
	}
	return world.StatusOf(value.TruthOf(n%256 == 0))
}

func (sh *shell) exec(args []value.Text) world.Status {
	flags, operands := flagsOf(args)
	switch {
	case flags != "":
		return sh.abandon("an option of exec")
	case len(operands) == 0:
		return world.Succeeded
	}
	status := sh.Exec(sh.command(operands))
	sh.flow, sh.vars = flow{kind: exiting}, sh.vars.With(exitTrap, nil)
	return status
}

func (sh *shell) bypassFunctions(args []value.Text) world.Status {
	flags, operands := flagsOf(args)
	switch {
	case len(operands) == 0:
		return world.Succeeded
	case !strings.ContainsAny(flags, "vV"):
		return sh.builtinOrProgram(operands)
	}
	// The name stays at the end, so the program is still known when it is run by this path.
	sh.print(value.Concat(value.UnknownText(), value.Plain("/"+path.Base(operands[0].String())+"\n")))
	return world.Undecided
}

func (sh *shell) changeFolder(how string, args []value.Text) world.Status {
	flags, operands := flagsOf(args)
	from, stack := sh.folder(), sh.get(folderStack).items(sh.Guard)
	to, status := value.UnknownText(), world.Succeeded
	switch {
	case strings.Trim(flags, "LP") != "" || len(operands) > 1:
		stack = vagueList()
	case how == "popd" && len(stack.items) == 0:
		return world.Failed
	case how == "popd" && !stack.vague && len(operands) == 0:
		to, stack = stack.items[len(stack.items)-1], &list{items: stack.items[:len(stack.items)-1]}
	case how == "cd" && len(operands) == 0:
		to = sh.get("HOME").Text
	case len(operands) == 1 && operands[0].String() == "-":
		to = sh.get("OLDPWD").Text
	case len(operands) == 1:
		to = operands[0]
		switch sh.Expect("folder", from, to, sh.here()).Kind {
		case world.Folder:
		case world.Absent, world.Regular:
			to, status = value.UnknownText(), world.Undecided
		default:
			status = world.Presumed
		}
	}
	if how == "pushd" {
		stack = sh.withItems(stack, []value.Text{value.Plain(from)})
	}
	if how != "cd" {
		sh.put(folderStack, array(stack))
	}
	if how != "cd" || len(operands) == 1 && operands[0].String() == "-" {
		sh.print(value.Concat(value.UnknownText(), value.Plain("\n")))
	}
	sh.dir = value.Plain(world.Resolve(from, to.Under(sh.Guard).String()))
	sh.put("OLDPWD", scalar(value.Plain(from)))
	if sh.vars.Get("PWD") != nil {
		sh.vars = sh.vars.With("PWD", nil)
	}
	return status
}

func (sh *shell) shift(count string) world.Status {
	n, err := strconv.Atoi(count)
	if count == "" {
		n, err = 1, nil
	}
	switch l := sh.args; {
	case err != nil || n < 0 || l.vague && n > l.sure:
		sh.args = vagueList(l.items...)
		return world.Presumed
	case n > len(l.items):
		// An unknown argument may have been several.
		sh.misses++
		return world.Failed
	default:
		sh.args = &list{items: l.items[n:], vague: l.vague, sure: max(0, l.sure-n)}
	}
	return world.Succeeded
}

func (sh *shell) sourceFile(args []value.Text) world.Status {
	if len(args) == 0 {
		return world.Failed
	}
	name := sh.path(args[0])
	script, file := sh.Read(name, sh.here())
	what := "the sourced file " + world.Shown(name)
	if strings.HasPrefix(name, "/proc/self/fd/") {
		what = "the sourced output of a command"
	}
	switch {
	case script.TrimSpace().Empty() != value.Maybe:
	case file.Kind == world.Absent:
		sh.Expect("script", sh.folder(), args[0], sh.here())
		return world.Undecided
	case isToolchains(name):
		sh.env.Open = sh.env.Open || strings.HasPrefix(name, "/etc/")
		if strings.HasSuffix(name, "/activate") {
			sh.env = sh.env.Set("VIRTUAL_ENV", value.Plain(path.Dir(path.Dir(name))))
		}
		return world.Presumed
	// One that is missing and may be is a developer's local settings.
	case file.Kind == world.Unseen && (sh.Guard != nil || sh.site.Tolerated):
		return world.Presumed
	default:
		sh.skipUnknownCode(what, args[0])
		return world.Presumed
	}
	u, ok := sh.parse(script, what, sh.command(args))
	if !ok {
		sh.forgetVariables()
		return world.Presumed
	}
	if !isToolchains(name) && mayAssign(script) {
		sh.skipUnknownCode(what, args[0])
	}
	var own []value.Text
	if len(args) > 1 {
		own = args[1:]
	}
	outer := sh.file
	sh.file = args[0]
	status := sh.within("source", path.Base(name), own, func() world.Status { return sh.include(u) })
	sh.file = outer
	return status
}

// isToolchains reports whether a sourced file sets a toolchain's variables, not the project's.
func isToolchains(name string) bool {
	return strings.HasSuffix(name, "/activate") || strings.HasPrefix(name, world.Home+"/.") || strings.HasPrefix(name, "/etc/")
}

// mayAssign reports whether a line starts with an unknown, and so may be any assignment.
func mayAssign(script value.Text) bool {
	if script.Known() {
		return false
	}
	flat := script.String()
	return (strings.HasPrefix(flat, value.Hole) || strings.Contains(flat, "\n"+value.Hole)) && strings.ContainsAny(flat, "=\n")
}

// eval follows text in this shell. With mayAssignAny, text that is unknown may set any variable.
func (sh *shell) eval(script value.Text, mayAssignAny bool) world.Status {
	if script.TrimSpace().Empty() == value.Maybe {
		if mayAssignAny {
			sh.skipUnknownCode("what eval is given", script)
		}
		sh.MayCreate()
		return world.Presumed
	}
	u, ok := sh.parse(script, "what eval is given", sh.command([]value.Text{value.Plain("eval")}))
	if !ok {
		sh.forgetVariables()
		return world.Presumed
	}
	if mayAssignAny && mayAssign(script) {
		sh.skipUnknownCode("what eval is given", script)
	}
	return sh.include(u)
}

// trap keeps the EXIT and ERR traps. The other signals come only when something goes wrong.
func (sh *shell) trap(args []value.Text) world.Status {
	flags, operands := flagsOf(args)
	if flags != "" || len(operands) == 0 {
		sh.print(value.UnknownText())
		return world.Succeeded
	}
	action, signals := operands[0], operands[1:]
	if len(signals) == 0 || action.String() == "-" {
		action, signals = value.Text{}, operands
	}
	for _, signal := range signals {
		switch name := strings.ToUpper(signal.String()); {
		case name == "EXIT" || name == "0":
			sh.put(exitTrap, scalar(action))
		case name == "ERR":
			sh.put(errorTrap, scalar(action))
		case name == "DEBUG" && action.Len() > 0:
			return sh.abandon("a DEBUG trap")
		case name == "RETURN" && action.Len() > 0:
			sh.SkipCode("a RETURN trap", world.Unsupported, action, sh.command(one(value.Plain("trap"))))
		}
	}
	return world.Succeeded
}

func one(t value.Text) []value.Text { return []value.Text{t} }
