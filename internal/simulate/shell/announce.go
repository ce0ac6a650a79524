package shell

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// announce tells the observers what the shell itself does with some operands, if they hold a matrix value.
func (sh *shell) announce(name string, operands ...value.Text) {
	if slices.ContainsFunc(operands, func(t value.Text) bool { return t.Key() != "" }) {
		sh.Emit(&world.Builtin{Site: *sh.here(), Name: name, Operands: slices.Clone(operands)})
	}
}
