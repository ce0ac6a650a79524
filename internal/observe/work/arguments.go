package work

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// readsArguments matches each way in which a shell script can get at its arguments, or hand them to other code.
var readsArguments = regex.Lazy(
	`(?m)\$\{?[!#]?[1-9@*#]|\$\{!|BASH_ARG|\b(getopts|shift|source|eval)\b|(^|[\s;&|(])\.\s|\b(for|select) +\w+ *(;|$|do\b)`)

// noteDroppedArguments marks as traced the matrix values that a script is given and cannot read.
func (o *Observer) noteDroppedArguments(c *world.Command) {
	script := 0
	if world.Names("bash sh").Has(c.Name()) {
		script = 1
	}
	given := c.Args[min(script+1, len(c.Args)):]
	isScript := script == 1 || c.Knowledge == world.Followed
	if !isScript || !slices.ContainsFunc(given, func(arg value.Text) bool { return arg.Key() != "" }) {
		return
	}
	text := c.Stat(c.Path(c.Arg(script))).Content()
	reads := func() bool { return readsArguments().MatchString(text.String()) }
	if !text.Known() || o.library.readsArguments.Get(text.String(), reads) {
		return
	}
	for _, arg := range given {
		o.trace(arg, false)
	}
}
