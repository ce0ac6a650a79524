package texts

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/shell"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// scriptInputs take commands in the actions that wrap a step, as those that retry it or start an emulator do.
const scriptInputs world.Names = "script run command"

// noteScriptsIn looks at the shell scripts that an action is told to run.
func (o *Observer) noteScriptsIn(commands value.Text, at *world.Site) {
	for line := range strings.Lines(commands.String()) {
		words := strings.Fields(line)
		if len(words) > 1 && world.Names("bash sh").Has(words[0]) {
			words = words[1:]
		}
		if len(words) > 0 && strings.HasSuffix(words[0], ".sh") {
			o.noteUnexpanded(at.Stat(world.Resolve(world.Workspace, words[0])).Content())
		}
	}
}

var matrixReference = regex.Lazy(`\$\{\{\s*matrix\.[\w.-]+\s*\}\}`)

// noteUnexpanded notes the first reference to the matrix that a shell stumbles over. One in
// a comment or in single quotes does no harm, as in a script that writes workflows.
func (o *Observer) noteUnexpanded(script value.Text) {
	if !strings.Contains(script.String(), "${{") {
		return
	}
	offset, fails := shell.FirstSyntaxError(script.String())
	for _, match := range matrixReference().FindAllStringIndex(script.String(), maxFacts) {
		at := script.SpanAt(match[0], match[1])
		if fails && match[0] <= offset && offset < match[1] && at.File != nil && !source.IsYAMLName(at.File.Path) {
			add(&o.facts.Unexpanded, at)
		}
	}
}
