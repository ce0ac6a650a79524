package powershell

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// verbs start the names of the everyday cmdlets. Source: Get-Verb.
const verbs world.Names = `add clear compare compress convertfrom convertto copy disable enable expand export find foreach
	format get import install invoke join measure mount move new out pop push register remove rename resolve restart select
	set sort split start stop tee test uninstall update wait where write`

// aliases hold on every system, and windowsAliases where no program has the name. Source: Get-Alias.
var (
	aliases = map[string]string{
		"echo": "write-output", "write": "write-output", "cd": "set-location", "chdir": "set-location",
		"pushd": "push-location", "popd": "pop-location", "pwd": "get-location", "copy": "copy-item", "move": "move-item",
		"del": "remove-item", "rd": "remove-item", "ren": "rename-item", "md": "new-item", "ni": "new-item",
		"dir": "get-childitem", "gci": "get-childitem", "gc": "get-content", "type": "get-content",
		"iwr": "invoke-webrequest", "irm": "invoke-restmethod", "select": "select-object", "where": "where-object",
		"set": "set-variable",
	}
	windowsAliases = map[string]string{
		"cat": "get-content", "cp": "copy-item", "mv": "move-item", "rm": "remove-item", "rmdir": "remove-item",
		"mkdir": "new-item", "ls": "get-childitem", "tee": "tee-object", "sort": "sort-object", "sleep": "start-sleep",
		"diff": "compare-object", "ps": "get-process", "kill": "stop-process", "start": "start-process",
	}
)

// cmdletNamed returns the cmdlet that a name in lower case stands for, or "".
func (sh *shell) cmdletNamed(name string) string {
	verb, noun, _ := strings.Cut(name, "-")
	switch {
	case aliases[name] != "":
		return aliases[name]
	case windowsAliases[name] != "" && sh.Runner.OS == runner.Windows:
		return windowsAliases[name]
	case sh.Legacy && (name == "curl" || name == "wget"):
		return "invoke-webrequest"
	case verbs.Has(verb) && noun != "" && !strings.ContainsAny(noun, `-./\`):
		return name
	}
	return ""
}

// binding is the words of a cmdlet, sorted into parameters and operands.
type binding struct {
	named    map[string]expression
	operands []expression
	// unlisted means that a parameter is not one of those below.
	unlisted bool
}

const (
	switches world.Names = "-append -force -nonewline"
	valued   world.Names = "-path -literalpath -filepath -value -inputobject -encoding -foregroundcolor"
)

func bind(words []expression) binding {
	b := binding{named: map[string]expression{}}
	for i := 0; i < len(words); i++ {
		p, isParameter := words[i].(parameter)
		switch name := strings.ToLower(p.text.String()); {
		case !isParameter:
			b.operands = append(b.operands, words[i])
		case switches.Has(name):
			b.named[name] = p
		case valued.Has(name) && i+1 < len(words):
			i++
			b.named[name] = words[i]
		default:
			b.unlisted = true
		}
	}
	return b
}

// take returns the word of one of some parameters, or else the next operand, or nil.
func (b *binding) take(names ...string) expression {
	for _, name := range names {
		if word := b.named[name]; word != nil {
			return word
		}
	}
	if len(b.operands) == 0 {
		return nil
	}
	word := b.operands[0]
	b.operands = b.operands[1:]
	return word
}

func (sh *shell) cmdlet(name string, words []expression, input value.Text) {
	b := bind(words)
	switch name {
	case "write-output":
		sh.print(sh.texts(words)...)
	case "write-host", "write-warning", "write-verbose", "write-debug":
		sh.log(value.Join(sh.texts(b.operands), " "))
	case "write-error":
		sh.texts(words)
		sh.failOnError(b)
	case "out-null", "start-sleep":
	case "set-location", "push-location", "pop-location":
		sh.move(name, b)
	case "out-file", "add-content", "set-content", "tee-object":
		sh.writeFile(name, b, input)
	default:
		sh.otherCmdlet(name, words, input)
	}
}

func (sh *shell) texts(words []expression) (texts []value.Text) {
	for _, word := range words {
		texts = append(texts, textsOf(sh.evaluate(word))...)
	}
	return texts
}

// print writes some lines to the output.
func (sh *shell) print(lines ...value.Text) {
	for _, line := range lines {
		if !sh.stdout.Read() {
			sh.log(line)
			continue
		}
		sh.tell("echo", line)
		sh.Send(sh.stdout, value.Concat(line, value.Plain("\n")), sh.here())
	}
}

// log writes a line that only the runner reads.
func (sh *shell) log(line value.Text) {
	sh.tell("echo", line)
	if strings.HasPrefix(line.String(), world.SetOutputCommand) {
		sh.SetOutputFromLog(line, sh.here())
	}
}

// failOnError ends the script, unless it has said how errors are handled.
func (sh *shell) failOnError(b binding) {
	if b.unlisted || sh.variables.Get("erroractionpreference") != nil {
		sh.status = sh.status.Either(world.Undecided)
		return
	}
	sh.status, sh.ended = world.Failed, true
}

func (sh *shell) move(cmdlet string, b binding) {
	from, to := sh.dir, b.take("-path", "-literalpath")
	switch last := len(sh.pushed) - 1; {
	case cmdlet == "pop-location" && last >= 0:
		sh.dir, sh.pushed = sh.pushed[last], sh.pushed[:last]
	case to == nil || b.unlisted:
		sh.dir = value.Hole
	default:
		folder := textOf(sh.evaluate(to))
		sh.tell("cd", folder)
		sh.reportMisreads()
		sh.dir = sh.path(folder)
	}
	if cmdlet == "push-location" {
		sh.pushed = append(slices.Clip(sh.pushed), from)
	}
}

func (sh *shell) writeFile(cmdlet string, b binding, content value.Text) {
	target := b.take("-path", "-literalpath", "-filepath")
	if cmdlet == "tee-object" {
		sh.Send(sh.stdout, content, sh.here())
	}
	if target == nil {
		sh.open = true
		return
	}
	if given := b.take("-value", "-inputobject"); given != nil {
		content = value.Concat(value.Join(textsOf(sh.evaluate(given)), "\n"), value.Plain("\n"))
	}
	if b.unlisted || b.named["-nonewline"] != nil {
		content = value.Concat(value.UnknownText(content), value.Plain("\n"))
	}
	sh.write(target, content, cmdlet == "add-content" || b.named["-append"] != nil)
}

// readers are the verbs of the cmdlets that change no file.
const readers world.Names = "compare convertfrom convertto format get join measure out resolve select sort split test where write"

// otherCmdlet runs a cmdlet as a program with no model. It leaves $LASTEXITCODE alone.
func (sh *shell) otherCmdlet(name string, words []expression, input value.Text) {
	c := sh.command(append([]value.Text{value.Plain(name)}, sh.arguments(words)...))
	c.Stdin = input
	if verb, _, _ := strings.Cut(name, "-"); readers.Has(verb) {
		sh.tell(world.Inquiry, append(c.Args, input)...)
		sh.PrintUnknown(c)
		return
	}
	sh.Exec(c)
	if name == "set-variable" || strings.Contains(strings.ToLower(value.Concat(c.Args...).String()), "env:") {
		sh.openVariables()
	}
	sh.status = sh.status.Either(world.Presumed)
}
