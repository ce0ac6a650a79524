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
	// run is the last command that a step or a script started make with, and given its variables with matrix values.
	run       *world.Command
	given     []string
	overruled []lostVariable
	// arrived holds the matrix keys that have reached the command line of a recipe's program.
	arrived map[string]bool
}

func (o *makeObserver) command(c *world.Command) {
	inRecipe := o.run != nil && startedBy(c, o.run)
	if !inRecipe && world.Names("make gmake").Has(programOf(c)) {
		o.run, o.given = c, nil
		for name, v := range c.Env.AllKeyed() {
			if v.Text.Known() && v.Text.Len() > 0 {
				o.given = append(o.given, name)
			}
		}
	}
	if !inRecipe || !work.IsUnreadable(c) {
		return
	}
	for _, arg := range c.Args {
		o.noteArrival(arg)
	}
	for _, name := range o.given {
		if !slices.ContainsFunc(o.overruled, func(lost lostVariable) bool { return lost.name == name }) {
			o.compare(name, c)
		}
	}
}

func (o *makeObserver) noteArrival(arg value.Text) {
	if !hasKey(arg) {
		return
	}
	if o.arrived == nil {
		o.arrived = map[string]bool{}
	}
	for part := range arg.Parts() {
		o.arrived[part.Key] = true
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

// compare looks at what became of a variable on its way from make to a recipe's program.
func (o *makeObserver) compare(name string, c *world.Command) {
	given, got := o.run.Given(name), c.Given(name)
	assigned := got.At()
	if hasKey(got) || !got.Known() || got.Len() == 0 || assigned.File == nil || !assigns(name, assigned) {
		return
	}
	isUsed := slices.ContainsFunc(c.Args, func(arg value.Text) bool { return comesFrom(arg, assigned) })
	alike := isSameProgram(given.String(), got.String()) || slices.Contains(strings.Fields(got.String()), given.String())
	if !isUsed || alike || isReadBefore(name, assigned) || !work.IsSure(&c.Site) {
		return
	}
	o.overruled = append(o.overruled, lostVariable{name, world.Loss{
		Value: given, At: work.WhereSet(name, given, &o.run.Site), By: assigned, ByLabel: "the makefile assigns it",
		Why:    fmt.Sprintf("the assignment to %s in %s outranks the environment", name, assigned.File.Path),
		Effect: fmt.Sprintf("its recipes use %s, whatever the matrix says", got.TrimSpace()),
		Cure:   fmt.Sprintf(`pass it as an argument, as in make %s="$%[1]s"`, name),
		Proved: slices.Contains(compileVariables, name),
	}})
}

// assigns reports whether a text stands in a makefile's assignment to a variable, and not in a recipe's.
func assigns(name string, text source.Span) bool {
	line := text.Before()
	target, _, _ := strings.Cut(line, "=")
	words := strings.Fields(strings.TrimRight(target, ":"))
	return !strings.HasPrefix(line, "\t") && len(words) > 0 && len(words) <= 2 && words[len(words)-1] == name
}

func comesFrom(text value.Text, at source.Span) bool {
	for part := range text.Parts() {
		if part.At.Overlaps(at) {
			return true
		}
	}
	return false
}

// isReadBefore reports whether a makefile may choose by a variable before it assigns to it.
func isReadBefore(name string, assigned source.Span) bool {
	before := assigned.File.Text[:assigned.Start]
	return strings.Contains(before, "$("+name+")") || strings.Contains(before, "${"+name+"}")
}

// losses leaves out a variable that is no compiler's if its value has some other use: the name may be a coincidence.
func (o *makeObserver) losses(done *work.Facts) []lostVariable {
	return slices.DeleteFunc(o.overruled, func(lost lostVariable) bool {
		key := lost.Value.Key()
		return o.arrived[key] || !lost.Proved && !done.WorksOnlyAs(lost.name, key)
	})
}
