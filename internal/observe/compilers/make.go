package compilers

import (
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/work"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// An assignment in a makefile outranks the environment (GNU make's manual, "Variables from the
// Environment"). make hands the assigned value to its recipes under the same name, so their events show it.
var compileVariables = strings.Fields("CC CXX CFLAGS CXXFLAGS CPPFLAGS")

type makeObserver struct {
	// run is the last command that a step or a script started make with.
	run       *world.Command
	overruled []lostVariable
	// compiledWith holds the matrix keys that have reached a compiler's command line.
	compiledWith map[string]bool
}

func (o *makeObserver) command(c *world.Command) {
	inRecipe := o.run != nil && startedBy(c, o.run)
	if !inRecipe && world.Names("make gmake").Has(programOf(c)) {
		o.run = c
	}
	if !inRecipe || !isCompiler(c) && !hasKey(c.Args[0]) {
		return
	}
	if o.compiledWith == nil {
		o.compiledWith = map[string]bool{}
	}
	for _, arg := range c.Args {
		for part := range arg.Parts() {
			o.compiledWith[part.Key] = true
		}
	}
	for _, name := range compileVariables {
		if !slices.ContainsFunc(o.overruled, func(lost lostVariable) bool { return lost.name == name }) {
			o.compare(name, c)
		}
	}
}

func startedBy(c, caller *world.Command) bool {
	for frame := c.Stack; frame != nil; frame = frame.Caller {
		if frame.At == caller.At {
			return true
		}
	}
	return false
}

// compare looks at what became of a variable on its way from make to a compiler.
func (o *makeObserver) compare(name string, compiler *world.Command) {
	given, got := variable(&o.run.Site, name), variable(&compiler.Site, name)
	assigned := got.At()
	if !hasKey(given) || !given.Known() || given.Len() == 0 || hasKey(got) || !got.Known() || assigned.File == nil {
		return
	}
	isUsed := slices.ContainsFunc(compiler.Args, func(arg value.Text) bool { return arg.At().Overlaps(assigned) })
	alike := isSameProgram(given.String(), got.String()) || strings.HasSuffix(name, "FLAGS") && strings.Contains(got.String(), given.String())
	if !isUsed || alike || isReadBefore(name, assigned) || !work.IsSure(&compiler.Site) {
		return
	}
	o.overruled = append(o.overruled, lostVariable{name, world.Loss{
		Value: given, At: work.WhereSet(name, given, &o.run.Site), By: assigned, ByLabel: "the makefile assigns it",
		Why:    fmt.Sprintf("the assignment to %s in %s outranks the environment", name, assigned.File.Path),
		Effect: fmt.Sprintf("make builds with %s, whatever the matrix says", got.TrimSpace()),
		Cure:   fmt.Sprintf(`pass it as an argument, as in make %s="$%[1]s"`, name),
		Proved: true,
	}})
}

// isReadBefore reports whether a makefile may choose by a variable before it assigns to it.
func isReadBefore(name string, assigned source.Span) bool {
	before := assigned.File.Text[:assigned.Start]
	return strings.Contains(before, "$("+name+")") || strings.Contains(before, "${"+name+"}")
}

func (o *makeObserver) losses() []lostVariable {
	return slices.DeleteFunc(o.overruled, func(lost lostVariable) bool { return o.compiledWith[lost.Value.Key()] })
}
