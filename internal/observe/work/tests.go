package work

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/models"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Verdict says whether a command or an action runs the project's tests.
type Verdict struct {
	// Tests is No for what only installs, lints, documents or publishes, and Maybe where that cannot be told.
	// For Rust, a build or a check is a test too.
	Tests value.Truth
	// Tool is the ID of the language that the tests run under, or "" where the command does not say.
	Tool string
}

func (o *Observer) noteTest(verdict Verdict, dir string, at *world.Site) {
	for step := at.Step; step != nil; step = step.Caller {
		if step.AfterFailure {
			return
		}
		if step.Aside {
			verdict = Verdict{Tests: verdict.Tests.And(value.Maybe)}
		}
	}
	o.facts.Tests = o.facts.Tests.Or(verdict.Tests)
	if verdict.Tests == value.Yes && verdict.Tool != "" && !slices.Contains(o.facts.Tested, verdict.Tool) {
		o.facts.Tested = append(o.facts.Tested, verdict.Tool)
	}
	run := TestRun{Verdict: verdict, At: at.At, Dir: dir, Tolerated: at.Tolerated}
	most := maxTestRuns
	if verdict.Tests == value.Yes {
		// Doubtful runs must leave room for sure ones.
		most *= 2
	}
	if verdict.Tests != value.No && len(o.facts.TestRuns) < most && !slices.Contains(o.facts.TestRuns, run) {
		o.facts.TestRuns = append(o.facts.TestRuns, run)
	}
}

// IsTestAction judges an action. One that is followed is no test itself, since its steps have events.
func IsTestAction(a *world.ActionUsed) Verdict {
	switch {
	case knowledge.IsTestAction(a.Name):
		return Verdict{Tests: value.Yes}
	case a.Name == "actions-rs/cargo":
		return IsTestLine(append([]string{"cargo"}, strings.Fields(a.Input("command").String())...))
	case a.Knowledge == world.Followed || knowledge.IsChoreAction(a.Name) || knowledge.IsSetupAction(a.Name):
		return Verdict{Tests: value.No}
	}
	return Verdict{Tests: value.Maybe}
}

// IsTest judges a command. Of a script that is followed it judges only the name, since its commands have events.
func IsTest(c *world.Command) Verdict {
	isPlumbing := c.Knowledge == world.Modelled && models.IsPlumbing(c.Name())
	if isPlumbing && !knowledge.IsTaskRunner(c.Name()) && knowledge.OfProgram(c.Name()) == nil {
		return Verdict{Tests: value.No}
	}
	words := make([]string, min(len(c.Args), maxWords))
	for i := range words {
		words[i] = c.Args[i].String()
	}
	verdict := IsTestLine(withDefaultTask(words, c))
	// What a model of plumbing starts has events of its own.
	if verdict.Tests == value.Maybe && (c.Knowledge == world.Followed || isPlumbing) {
		verdict.Tests = value.No
	}
	return verdict
}

// The words of a command after these say nothing of its purpose.
const maxWords = 24

// IsTestLine judges the words of a command line, of which there must be at least one.
func IsTestLine(words []string) Verdict {
	if knowledge.SkipsTests(words) {
		return Verdict{Tests: value.No}
	}
	command := append(make([]string, 0, len(words)), words[0])
	for _, word := range words[1:] {
		// Build tools take clean before the task that matters.
		if word != "" && word != "clean" && word[0] != '-' && word[0] != '+' && !strings.Contains(word, "=") {
			command = append(command, word)
		}
	}
	if slices.Contains(words, "--test") && programName(words[0]) == "node" {
		return Verdict{value.Yes, knowledge.Node.ID}
	}
	if len(words) == 2 && len(command) == 1 && knowledge.IsChoreVerb(words[1]) {
		return Verdict{Tests: value.No}
	}
	return judge(command)
}

// judge takes a program and its operands.
func judge(command []string) Verdict {
	written := strings.ReplaceAll(command[0], `\`, "/")
	program, operands := programName(written), command[1:]
	command = append([]string{program}, operands...)
	tool := ""
	if language := knowledge.OfProgram(program); language != nil {
		tool = language.ID
	}
	if language := knowledge.TestedBy(command); language != nil {
		return Verdict{value.Yes, language.ID}
	}
	if _, launches := knowledge.Launched(command); launches || runsOperand(program) {
		return judgeLaunched(command, tool)
	}
	isChore := knowledge.IsChore(command)
	if task, runs := knowledge.ScriptRun(command); runs && !isChore && !knowledge.IsChoreVerb(operands[0]) {
		return Verdict{judgeTasks(task[:1], value.Maybe), tool}
	}
	switch {
	case knowledge.IsTestProgram(program), written != program && knowledge.NamesTest(program), knowledge.IsTestRunner(written):
		return Verdict{value.Yes, tool}
	case knowledge.IsEnvironmentRunner(program):
		return Verdict{judgeTasks(operands, value.Yes), knowledge.Python.ID}
	case knowledge.IsTaskRunner(program):
		return Verdict{judgeTasks(operands, value.Maybe), tool}
	case isChore:
		return Verdict{Tests: value.No}
	case tool != "" && slices.ContainsFunc(operands, isTestTask):
		return Verdict{value.Yes, tool}
	case knowledge.IsChoreProgram(program), len(operands) > 0 && knowledge.IsChoreVerb(operands[0]):
		return Verdict{Tests: value.No}
	}
	return Verdict{value.Maybe, tool}
}

// isTestTask picks the task among the operands of a command such as `mvn clean test` or `gradle :core:unitTest`.
func isTestTask(operand string) bool {
	return !strings.ContainsAny(operand, "/.") && knowledge.NamesTest(operand)
}

// programName leaves out a program's folder, its Windows extension, and the version in a name such as python3.12.
func programName(written string) string {
	name := path.Base(written)
	for _, extension := range []string{".exe", ".bat", ".cmd"} {
		name = strings.TrimSuffix(name, extension)
	}
	if bare := knowledge.WithoutVersion(name); knowledge.OfProgram(bare) != nil {
		return bare
	}
	return name
}

// runsOperand reports whether a program's first operand is a script or a module for it to run.
func runsOperand(program string) bool {
	return world.Names("python pypy pypy3 ruby node php perl bash sh pwsh").Has(program)
}

// judgeLaunched judges what a launcher starts. The values of the launcher's options may stand before that.
func judgeLaunched(command []string, tool string) Verdict {
	rest, launches := knowledge.Launched(command)
	if !launches {
		rest = command[1:]
	}
	if len(rest) == 0 {
		return Verdict{value.Maybe, tool}
	}
	if knowledge.NamesTest(rest[0]) {
		return Verdict{value.Yes, tool}
	}
	if tool == knowledge.Python.ID && rest[0] == "build" {
		// That is the module which builds a package.
		return Verdict{Tests: value.No}
	}
	verdict := judge(rest)
	for i := 1; launches && verdict.Tests == value.Maybe && i < len(rest); i++ {
		if language := knowledge.TestedBy(rest[i:]); language != nil {
			return Verdict{value.Yes, language.ID}
		}
		if knowledge.IsEnvironmentRunner(rest[i]) {
			return judge(rest[i:])
		}
	}
	verdict.Tool = cmp.Or(verdict.Tool, tool)
	return verdict
}

// judgeTasks judges the names of some tasks. otherwise is the answer where they say nothing.
func judgeTasks(tasks []string, otherwise value.Truth) value.Truth {
	tasks = slices.DeleteFunc(slices.Clone(tasks), func(task string) bool { return task == "run" })
	other := func(task string) bool { return !knowledge.NamesChore(task) }
	switch {
	case slices.ContainsFunc(tasks, isTestTask):
		return value.Yes
	case len(tasks) > 0 && !slices.ContainsFunc(tasks, other):
		return value.No
	}
	return otherwise
}
