package work

import (
	"path"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// A Rakefile is Ruby, so only the usual line is read: `task default: :test`, or a list that holds such a task.
var testsByDefault = regex.Lazy(`(?m)^\s*task\W+default\b[^#\n]*\b(test|spec)\b`)

// withDefaultTask spells out the task of a bare `rake`, where its Rakefile says that it tests.
func withDefaultTask(words []string, c *world.Command) []string {
	if path.Base(words[len(words)-1]) != "rake" || !testsByDefault().MatchString(c.Stat(c.Path("Rakefile")).Content().String()) {
		return words
	}
	return append(words, "test")
}
