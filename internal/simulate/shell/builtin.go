package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

// builtin runs a command that reads or changes the shell's own state.
func (sh *shell) builtin(name string, args []value.Text) (Status, bool) {
	first := ""
	if len(args) > 0 {
		first = args[0].String()
	}
	switch name {
	case "true", ":", "trap", "shopt", "umask", "ulimit":
	case "false":
		return Failed, true
	case "[":
		return StatusOf(sh.test(args[:max(0, len(args)-1)])), true
	case "test":
		return StatusOf(sh.test(args)), true
	case "exit", "return":
		return sh.leave(name, first), true
	case "exec":
		if len(args) == 0 {
			break
		}
		defer func() { sh.flow = exiting }()
		return sh.Host.Exec(sh.command(append(one(value.Plain(name)), args...))), true
	case "break":
		sh.flow = breaking
	case "continue":
		sh.flow = continuing
	case "cd", "pushd", "popd":
		sh.changeDir(name, operands(args))
	case "pwd":
		sh.command(nil).Println(value.Plain(sh.dir()))
	case "set":
		sh.setOptions(args)
	case "shift":
		sh.shift(first)
	case "unset":
		for _, name := range operands(args) {
			sh.setNamed(name, variable{})
		}
	case "source", ".":
		return sh.sourceFile(args), true
	case "eval":
		return sh.eval(value.Join(args, " ")), true
	case "read":
		return sh.readLine(args), true
	case "mapfile", "readarray":
		lines := vague(sh.stdin)
		if sh.stdin.Known() {
			lines = sh.withItems(variable{}, sh.stdin.Lines())
		}
		sh.setNamed(value.Concat(args[max(0, len(args)-1):]...), lines)
	case "getopts":
		return sh.getopts(args), true
	case "printf":
		if first != "-v" || len(args) < 2 {
			return 0, false
		}
		sh.setNamed(args[1], scalar(sh.capture(func() { sh.Host.Exec(sh.command(slices.Concat(one(value.Plain(name)), args[2:]))) })))
	default:
		return 0, false
	}
	return Succeeded, true
}

func operands(args []value.Text) []value.Text {
	for len(args) > 0 && args[0].Len() > 1 && args[0].String()[0] == '-' {
		args = args[1:]
	}
	return args
}

func (sh *shell) setNamed(name value.Text, to variable) {
	if syntax.ValidName(name.String()) {
		sh.vars.set(name.String(), to)
	}
}

func (sh *shell) leave(how, code string) Status {
	if sh.flow = exiting; how == "return" {
		sh.flow = returning
	}
	switch {
	case code == "":
		return sh.last
	case strings.Contains(code, value.Hole):
		return Undecided
	}
	return StatusOf(value.TruthOf(code == "0"))
}

func (sh *shell) changeDir(how string, args []value.Text) {
	from, stack := value.Plain(sh.dir()), sh.vars.get(dirsName).items
	to := value.Hole
	switch {
	case how == "popd" && len(stack) > 0:
		to = stack[len(stack)-1].String()
		sh.vars.put(dirsName, variable{items: stack[:len(stack)-1]})
	case len(args) > 0 && args[0].String() == "-":
		to = value.Concat(sh.vars.get("OLDPWD").items...).String()
	case len(args) > 0:
		to = args[0].String()
	}
	if how == "pushd" {
		sh.vars.put(dirsName, sh.withItems(variable{items: stack}, one(from)))
	}
	if to = Resolve(from.String(), to); len(to) > maxEdited {
		to = value.Hole
	}
	sh.vars.put("OLDPWD", scalar(from))
	sh.vars.put(dirName, scalar(value.Plain(to)))
}

func (sh *shell) setOptions(args []value.Text) {
	for i := 0; i < len(args); i++ {
		arg := args[i].String()
		if arg == "--" || arg == "" || arg[0] != '-' && arg[0] != '+' {
			if arg == "--" {
				i++
			}
			sh.vars.put(argsName, sh.withItems(variable{}, args[i:]))
			return
		}
		long := ""
		if strings.HasSuffix(arg, "o") && i+1 < len(args) {
			i++
			long = args[i].String()
		}
		if strings.Contains(arg, "e") || long == "errexit" {
			sh.vars.setFlag(laxName, arg[0] == '+')
		}
		if strings.Contains(arg, "a") || long == "allexport" {
			sh.vars.setFlag(exportAllName, arg[0] == '-')
		}
	}
}

func (sh *shell) shift(count string) {
	args := sh.vars.get(argsName)
	n, err := strconv.Atoi(count)
	switch {
	case args.vague:
	case count == "":
		args.items = args.items[min(1, len(args.items)):]
	case err == nil && n >= 0:
		args.items = args.items[min(n, len(args.items)):]
	default:
		args = vague(args.items...)
	}
	sh.vars.put(argsName, args)
}

func (sh *shell) sourceFile(args []value.Text) Status {
	if len(args) == 0 {
		return Failed
	}
	name := Resolve(sh.dir(), args[0].String())
	script, ok := sh.Host.Read(name)
	if !ok || script.TrimSpace().Empty() == value.Maybe {
		// These set a toolchain's variables, not the project's.
		if !strings.HasSuffix(name, "/activate") && !strings.HasPrefix(name, Home+"/.") {
			sh.loadUnknown()
		}
		return Presumed
	}
	var own []value.Text
	if len(args) > 1 {
		own = args[1:]
	}
	defer sh.vars.put("BASH_SOURCE", sh.vars.get("BASH_SOURCE"))
	sh.vars.put("BASH_SOURCE", scalar(value.Plain(name)))
	return sh.within("source", path.Base(name), own, func() Status { return sh.include(script) })
}

func (sh *shell) eval(script value.Text) Status {
	if script.TrimSpace().Empty() == value.Maybe {
		sh.loadUnknown()
		return Presumed
	}
	return sh.include(script)
}

func (sh *shell) readLine(args []value.Text) Status {
	names, array := operands(args), slices.ContainsFunc(args, func(t value.Text) bool { return Glob("-*a", t.String()) })
	line, rest, _ := sh.stdin.Cut("\n")
	fields := line.Fields()
	separator := " "
	if ifs := sh.vars.get("IFS").items; len(ifs) > 0 && ifs[0].Len() == 1 && ifs[0].String() != " " {
		separator = ifs[0].String()
		fields = line.Split(separator)
	}
	known, empty := line.Known(), sh.stdin.Len() == 0
	sh.Spend(len(fields)+rest.Cost()/16, sh.at)
	sh.stdin = rest
	for i, name := range names {
		own := fields[min(i, len(fields)):]
		switch {
		case !known:
			sh.setNamed(name, vague(line))
		case array:
			sh.setNamed(name, sh.withItems(variable{}, fields))
		case i == len(names)-1:
			sh.setNamed(name, scalar(value.Join(own, separator)))
		default:
			sh.setNamed(name, scalar(value.Concat(own[:min(1, len(own))]...)))
		}
	}
	if !known {
		return Undecided
	}
	return StatusOf(value.TruthOf(!empty))
}

func (sh *shell) getopts(args []value.Text) Status {
	given := sh.vars.get(argsName)
	next := sh.operandValue(value.Plain("OPTIND"))
	if len(args) < 2 {
		return Failed
	}
	i := max(next.value, 1) - 1
	if next.known && !given.vague && (i >= len(given.items) || !strings.HasPrefix(given.items[i].String(), "-")) {
		sh.vars.set("OPTIND", scalar(integer{i + 1, true}.text()))
		return Failed
	}
	if !next.known || given.vague || given.items[i].Len() < 2 {
		sh.setNamed(args[1], vague())
		sh.vars.set("OPTARG", vague())
		return Undecided
	}
	option, argument := given.items[i].Slice(1, 2), given.items[i].From(2)
	if strings.Contains(args[0].String(), option.String()+":") && argument.Len() == 0 && i+1 < len(given.items) {
		i++
		argument = given.items[i]
	}
	sh.setNamed(args[1], scalar(option))
	sh.vars.set("OPTARG", scalar(argument))
	sh.vars.set("OPTIND", scalar(integer{i + 2, true}.text()))
	return Succeeded
}
