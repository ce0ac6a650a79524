package tools

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
)

// testWords mark the scripts and tasks that try a project out. Others, such as one that
// publishes, may want another version.
var testWords = []string{
	"test", "tests", "t", "spec", "specs", "unit", "unittest", "e2e", "ci", "check", "verify", "build", "compile",
	"cov", "cover", "coverage", "cucumber",
}

// plainCommand reads a command of a language that runs the version on PATH.
func (o *Observer) plainCommand(l *knowledge.Language, name string, args arguments, p place) {
	command := append([]string{name}, args.operands("").strings()...)
	tests := isTest(l, command)
	if l.IsChore(command...) || len(command) == 1 && !tests {
		return
	}
	o.ranIf(tests, l.ID, p.Site, o.onPath(l.ID, p))
	if l.RunsOn != "" {
		o.ranIf(tests, l.RunsOn, p.Site, o.onPath(l.RunsOn, p))
	}
	o.otherProgram(name, args, p)
}

// isTest reports whether a command, without its options, is or starts a test or a build.
func isTest(l *knowledge.Language, command []string) bool {
	if l.IsTest(command...) || slices.Contains(l.TestsByDefault, command[len(command)-1]) {
		return true
	}
	if len(command) > 1 && among(command[1], "publish pack") {
		return false
	}
	return slices.ContainsFunc(command[1:], func(operand string) bool {
		return slices.ContainsFunc(knowledge.Words(operand), func(word string) bool {
			return slices.Contains(testWords, word) || l.IsTest(word)
		})
	})
}
