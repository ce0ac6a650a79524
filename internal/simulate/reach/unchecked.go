package reach

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// goingOn says after which failures a shell goes on.
type goingOn uint8

const (
	// beforeAnd is a shell with -e, which still goes on after a failure before && or before a pipe.
	beforeAnd goingOn = iota
	// withinLine is a recipe, each line of which has a shell of its own without -e.
	withinLine
	always
)

func goingOnIn(script string) goingOn {
	first, _, _ := strings.Cut(script, "\n")
	setsIt := strings.Contains(script, "\nset -e") || strings.Contains(script, "\nset -o errexit")
	if setsIt || strings.Contains(first, " -e") {
		return beforeAnd
	}
	return always
}

// uncheckedPart returns the start of a line, as far as a failure in it would be forgotten.
func uncheckedPart(line string, shell goingOn) string {
	end := max(0, strings.LastIndex(line, "| tee"), strings.LastIndex(line, "|tee"))
	and := strings.LastIndex(line, "&&")
	switch {
	case shell == always && and >= 0 && actsOnAnswer(line[and+len("&&"):]) && !strings.Contains(line, ";"):
	case shell == always:
		return line
	case shell == withinLine:
		end = max(end, strings.LastIndexByte(line, ';'))
	case and > strings.LastIndex(line, "||") && !actsOnAnswer(line[and+len("&&"):]):
		end = max(end, and)
	}
	return line[:end]
}

// capturing matches a line that is one assignment of a command's output.
var capturing = regex.Lazy(`^\s*@?\w+="?\$\$?\(.*\)"?\s*$`)

func actsOnAnswer(command string) bool {
	fields := strings.Fields(command)
	return len(fields) > 0 && (enders.Has(fields[0]) || len(fields) == 1 && strings.Contains(fields[0], "="))
}

// withoutSentences drops the quoted texts that hold a space, as messages do.
func withoutSentences(line string) string {
	pieces := strings.Split(line, `"`)
	for i := 1; i < len(pieces)-1; i += 2 {
		if strings.Contains(pieces[i], " ") {
			pieces[i] = ""
		}
	}
	return strings.Join(pieces, "")
}

const (
	// openers stand before a command.
	openers world.Names = "then else do { ! time sudo env exec command"
	// ownCommands start no program whose failure could matter, or ask for the status.
	ownCommands world.Names = `if elif while until for case test [ [[ . source
		echo printf cd export local set rm mkdir cp mv cat grep`
	// enders stand after && where the failure is what the script hopes for.
	enders world.Names = "exit return break continue die"
)

// commandsIn returns the words of each command in a text, from its program on. It leaves out those
// before || and in a pipe that does more than log, whose failure is not meant to count.
func commandsIn(text string) (commands [][]string) {
	separates := func(r rune) bool { return r == ';' || r == '&' }
	isProgram := func(field string) bool { return !openers.Has(field) && !strings.Contains(field, "=") }
	for command := range strings.FieldsFuncSeq(text, separates) {
		command, _, _ = strings.Cut(strings.ReplaceAll(command, "|tee", "| tee"), "| tee")
		if strings.Contains(command, "|") {
			continue
		}
		fields := strings.Fields(strings.TrimLeft(command, " \t@-+("))
		if start := slices.IndexFunc(fields, isProgram); start >= 0 {
			commands = append(commands, fields[start:])
		}
	}
	return commands
}

// purposeOf returns the words of a command that may say that it is a test.
func purposeOf(command []string, shell goingOn) []string {
	program := command[0]
	isTool := knowledge.IsTestProgram(program) || knowledge.IsTaskRunner(program) || knowledge.OfProgram(program) != nil
	switch {
	case strings.Contains(program, "$"), program == "sh", program == "bash":
		return command
	case shell == always && !isTool && !strings.ContainsAny(program, "/."):
		// If it is a function, its own lines are unchecked too.
		return nil
	}
	return command[:1]
}

// addUnchecked marks the words of a line's commands whose failure is forgotten. rest is the code after the line.
func (w words) addUnchecked(line, rest string, shell goingOn) {
	const near = 400
	if uncheckedPart(line, shell) == "" {
		return
	}
	// A failure is not forgotten where the status is read, and does not count where the output is.
	isCaptured := capturing().MatchString(line)
	if isCaptured || strings.Contains(line+rest[:min(near, len(rest))], "$?") {
		return
	}
	line = withoutSentences(line)
	next, _, _ := strings.Cut(strings.TrimSpace(rest), "\n")
	all := commandsIn(line + ";" + withoutSentences(next))
	for i, command := range commandsIn(uncheckedPart(line, shell)) {
		if ownCommands.Has(command[0]) || command[len(command)-1] == "clean" {
			continue
		}
		isAgain := func(later []string) bool { return later[0] == command[0] }
		if strings.ContainsAny(command[0], "/$") && slices.ContainsFunc(all[min(i+1, len(all)):], isAgain) {
			w[Repeated] |= unchecked
		}
		own := words{}
		own.addLine(strings.Join(purposeOf(command, shell), " "), 0)
		for word, how := range own {
			if how&named != 0 {
				w[word] |= unchecked
			}
		}
	}
}

// addScript adds the words of a script's lines.
func (w words) addScript(script string, ofVariables role, shell goingOn) {
	rest := strings.ReplaceAll(script, "\\\n", " ")
	for line := range strings.Lines(rest) {
		rest = rest[len(line):]
		if !isComment(line) {
			w.addLine(line, ofVariables)
			w.addUnchecked(line, rest, shell)
		}
	}
}
