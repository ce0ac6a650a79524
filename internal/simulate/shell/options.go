package shell

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Options is a set of the shell's options.
type Options uint16

// The options.
const (
	ErrExit Options = 1 << iota
	PipeFail
	// Posix means that the shell is sh, which may be dash or bash. What only one of
	// them understands has an unknown result.
	Posix
	allExport
	noGlob
	noClobber
	nullGlob
	lastPipe
	inheritErrExit
	aliases
	// expectsFailures means that the script has turned -e off, and so expects failures.
	expectsFailures
	// These stand for options that are not implemented, by what they make unknown.
	oddGlobs
	oddMatching
	oddEcho
	harmless Options = 0
)

func (sh *shell) has(option Options) bool { return sh.options&option != 0 }

var setLetters = map[rune]string{
	'e': "errexit", 'a': "allexport", 'f': "noglob", 'C': "noclobber", 'u': "nounset", 'x': "xtrace", 'v': "verbose",
	'E': "errtrace", 'T': "functrace", 'h': "hashall", 'm': "monitor", 'b': "notify", 'H': "histexpand", 'P': "physical", 'p': "privileged",
}

// An unset variable is presumed to be set out of sight, so nounset ends no script.
var setOptions = map[string]Options{
	"errexit": ErrExit, "pipefail": PipeFail, "allexport": allExport, "noglob": noGlob, "noclobber": noClobber, "posix": inheritErrExit,
	"nounset": harmless, "xtrace": harmless, "verbose": harmless, "errtrace": harmless, "functrace": harmless, "hashall": harmless,
	"monitor": harmless, "notify": harmless, "histexpand": harmless, "history": harmless, "physical": harmless, "privileged": harmless,
	"igncr": harmless,
}

// A pattern with extglob's brackets is unknown whether or not the option is on.
var shoptOptions = map[string]Options{
	"nullglob": nullGlob, "lastpipe": lastPipe, "inherit_errexit": inheritErrExit, "expand_aliases": aliases,
	"dotglob": oddGlobs, "globstar": oddGlobs, "nocaseglob": oddGlobs, "failglob": oddGlobs, "nocasematch": oddMatching, "xpg_echo": oddEcho,
	"extglob": harmless, "extdebug": harmless, "checkwinsize": harmless, "histappend": harmless, "huponexit": harmless, "shift_verbose": harmless,
}

func (o Options) set(option Options, on bool) Options {
	switch {
	case option == ErrExit && on:
		return o&^expectsFailures | ErrExit
	case option == ErrExit:
		return o&^ErrExit | expectsFailures
	case on:
		return o | option
	case option >= oddGlobs:
		return o // another option may have set it too
	}
	return o &^ option
}

// Apply reads the flags that set and the shell's own command line share, such as
// -euo pipefail. It returns how many arguments they take, and fails at one that is
// not implemented. The letters in own are left to the caller, and returned in seen.
func (o *Options) Apply(args []value.Text, own string) (n int, seen string, ok bool) {
	for n < len(args) {
		flag := args[n].String()
		if len(flag) < 2 || flag[0] != '-' && flag[0] != '+' || flag[1] == '-' {
			break
		}
		n++
		for _, letter := range flag[1:] {
			name := setLetters[letter]
			if letter == 'o' && n < len(args) {
				name, n = args[n].String(), n+1
			}
			option, known := setOptions[name]
			switch {
			case known:
				*o = o.set(option, flag[0] == '-')
			case strings.ContainsRune(own, letter):
				seen += string(letter)
			default:
				return n, seen, false
			}
		}
	}
	return n, seen, true
}

func (sh *shell) setBuiltin(args []value.Text) world.Status {
	n, listing, ok := sh.options.Apply(args, "o")
	args = args[n:]
	switch {
	case !ok:
		return sh.abandon("an option of set that is not known")
	case n == 0 && len(args) == 0, listing != "":
		sh.print(value.UnknownText())
	case len(args) > 0 && args[0].String() == "--":
		sh.args = &list{items: args[1:]}
	case len(args) == 1 && args[0].String() == value.Hole:
		// Most often this restores options that were saved.
		sh.args = vagueList(args...)
	case len(args) > 0:
		sh.args = &list{items: args}
	}
	return world.Succeeded
}

func (sh *shell) shopt(args []value.Text) world.Status {
	flags, names := flagsOf(args)
	if !strings.ContainsAny(flags, "su") {
		sh.print(value.UnknownText())
		return world.Undecided
	}
	table := shoptOptions
	if strings.Contains(flags, "o") {
		table = setOptions
	}
	for _, name := range names {
		option, known := table[name.String()]
		if !known {
			return sh.abandon("shopt " + name.Display())
		}
		sh.options = sh.options.set(option, strings.Contains(flags, "s"))
	}
	return world.Succeeded
}

// eitherOptions joins the options of two ways.
func eitherOptions(a, b Options) Options {
	joined := a&b | (a|b)&(expectsFailures|allExport|noClobber|aliases|oddGlobs|oddMatching|oddEcho)
	if (a^b)&(noGlob|nullGlob) != 0 {
		joined |= oddGlobs
	}
	return joined
}

// flagsOf splits a builtin's arguments into the letters of its flags and its operands.
func flagsOf(args []value.Text) (flags string, operands []value.Text) {
	options := world.ParseLeadingOptions(args, "")
	return options.Letters(), options.Operands
}

// IsShell reports whether a program's name is that of a shell which is followed.
func IsShell(name string) bool {
	return name == "bash" || name == "sh" || name == "dash" || name == "ash"
}
