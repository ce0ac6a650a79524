package libraries

import (
	"fmt"

	"github.com/matrixvet/matrixvet/internal/observe/work"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// noteCleanInstall reads `npm ci`, which removes node_modules and installs what is locked (npm-ci(1)).
func (o *Observer) noteCleanInstall(c *world.Command) {
	if c.Name() != "npm" || !world.Names("ci clean-install").Has(c.Arg(1)) {
		return
	}
	// With another option, it may leave this folder's libraries alone.
	options := world.ParseOptions(c.Args[2:], "")
	if options.Operands != nil || !options.Only(npmSaveOptions, "--ignore-scripts --no-fund --prefer-offline") {
		return
	}
	for _, w := range o.replaceable(c) {
		if !w.unsaved || w.environment != (environment{installer: npm, folder: c.Dir}) {
			continue
		}
		w.replaced = &world.Loss{
			Value: w.Range, At: work.LineOf(&c.Site), By: work.LineOf(w.at), ByLabel: "the matrix's version is installed",
			Why:    fmt.Sprintf("`npm ci` removes the %s that was installed with --no-save", w.Name),
			Effect: "the tests run with the locked version, whatever the matrix says",
			Cure:   fmt.Sprintf("install the matrix's version of %s after this command", w.Name),
		}
	}
}
