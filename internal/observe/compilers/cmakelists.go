package compilers

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// cmakeLists is what the top CMakeLists.txt says of CMake's own variables. It follows cmake-language(7).
type cmakeLists struct {
	file *source.File
	// fixed holds the variables that are surely set to one value before the first target.
	fixed map[string]assignment
	// includes are the arguments of its include commands.
	includes []string
}

type assignment struct {
	value string
	at    source.Span
}

// cmakeCommand is one command, with its name in lower case.
type cmakeCommand struct {
	name string
	args []string
	at   source.Span
}

// A token is a comment, a quoted or bracketed argument, a parenthesis or a word.
var cmakeToken = regex.Lazy(`(?s)#\[=*\[.*?\]=*\]|#[^\n]*|\[=*\[.*?\]=*\]|` +
	`"(?:[^"\\]|\\.)*"|[()]|(?:[^\s()#"\\]|\\.)+`)

func cmakeCommands(file *source.File) (commands []cmakeCommand) {
	var current cmakeCommand
	depth := 0
	for _, place := range cmakeToken().FindAllStringIndex(file.Text, -1) {
		switch token := file.Text[place[0]:place[1]]; {
		case token[0] == '#':
		case token == "(":
			depth++
		case token == ")":
			depth--
			if depth == 0 {
				current.at.End = place[1]
				commands = append(commands, current)
			}
		case depth == 0:
			current = cmakeCommand{name: strings.ToLower(token), at: source.Span{File: file, Start: place[0]}}
		default:
			current.args = append(current.args, strings.Trim(token, `"`))
		}
	}
	return commands
}

const (
	blockStarts world.Names = "if foreach while function macro block"
	// lastChances make a target, or end the file, with the variables as they are.
	lastChances world.Names = "add_executable add_library add_subdirectory return"
)

var cmakeVariable = regex.Lazy(`\bCMAKE_\w+`)

func parseCMakeLists(file *source.File) *cmakeLists {
	lists := &cmakeLists{file: file, fixed: map[string]assignment{}}
	mentioned := map[string]bool{}
	depth, early := 0, true
	for _, command := range cmakeCommands(file) {
		switch closed, isEnd := strings.CutPrefix(command.name, "end"); {
		case blockStarts.Has(command.name):
			depth++
		case isEnd && blockStarts.Has(closed):
			depth--
		case lastChances.Has(command.name):
			early = false
		case len(command.args) == 0:
		case command.name == "include":
			lists.includes = append(lists.includes, command.args[0])
		case command.name == "set" || command.name == "unset":
			name := command.args[0]
			delete(lists.fixed, name)
			if depth == 0 && early && !mentioned[name] && command.hidesOption() {
				lists.fixed[name] = assignment{command.args[1], command.at.FirstLine()}
			}
		}
		// What reads a variable before it is set may choose by it.
		for _, name := range cmakeVariable().FindAllString(strings.Join(command.args, " "), -1) {
			mentioned[name] = true
		}
	}
	return lists
}

// hidesOption reports whether a set command gives a fixed value that outranks -D: a plain one, or one with FORCE.
func (c cmakeCommand) hidesOption() bool {
	if c.name != "set" || len(c.args) < 2 || c.args[1] == "" || strings.Contains(c.args[1], "$") {
		return false
	}
	return len(c.args) == 2 || c.args[2] == "CACHE" && slices.Contains(c.args, "FORCE")
}
