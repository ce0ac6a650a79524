// Package compilers observes whether the compiler, standard, build type or target that a job takes
// from its matrix is the one that make, CMake or Cargo builds with.
package compilers

import (
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/memo"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/work"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Library holds what has been read of one repository. It is safe for concurrent use.
type Library struct {
	lists memo.Table[*source.File, *cmakeLists]
}

// Observer reads one job's events.
type Observer struct {
	make  makeObserver
	cmake cmakeObserver
	rust  rustObserver
	// readers is the code, other than CMake and what the job has built, that may read a variable.
	readers work.Readers
	// hasMatrix means that the job is given values, and so may lose some.
	hasMatrix bool
}

// Observer returns an observer for one job, whose work is charged to a budget.
func (l *Library) Observer(budget *limit.Budget) *Observer {
	return &Observer{cmake: cmakeObserver{library: l, budget: budget}}
}

// Observe takes the next event.
func (o *Observer) Observe(event world.Event) {
	if start, is := event.(*world.JobStarted); is {
		note := func(v value.Value) { o.hasMatrix = o.hasMatrix || hasKey(v.Text) }
		start.Matrix.Leaves(note)
		start.Inputs.Leaves(note)
		o.rust.host = hostTargets[start.Runner]
		o.rust.unclear = slices.ContainsFunc(start.Containers, func(c world.Container) bool { return !c.Service })
	}
	if !o.hasMatrix {
		return
	}
	o.rust.observe(event)
	o.cmake.observe(event)
	c, isCommand := event.(*world.Command)
	if isCommand {
		o.make.command(c)
	}
	if work.IsUnreadable(event) && (!isCommand || !readsNoSettings(c)) {
		o.readers.Add(event.Where())
	}
}

// readsNoSettings reports whether a program takes no compiler or flags from its environment.
func readsNoSettings(c *world.Command) bool {
	wasBuilt := !c.OnPath() && c.Args[0].Known() && c.Stat(c.Path(c.Arg(0))).Lacking()
	return wasBuilt || isCompiler(c) || world.Names("cmake ctest ninja ar ranlib strip").Has(programOf(c))
}

// Losses returns the values that were overruled, or that no build got.
func (o *Observer) Losses(done *work.Facts) []world.Loss {
	unread := func(lost lostVariable) bool { return !o.readers.MayRead(lost.name, lost.Value.Key()) }
	losses := slices.Concat(o.cmake.overruled, o.cmake.buildTypeLosses(), o.rust.losses())
	for _, lost := range o.make.losses(done) {
		if unread(lost) && !o.cmake.readers.MayRead(lost.name, lost.Value.Key()) {
			losses = append(losses, lost.Loss)
		}
	}
	for _, lost := range o.cmake.ignored {
		if unread(lost) && !o.make.arrived[lost.Value.Key()] {
			losses = append(losses, lost.Loss)
		}
	}
	return losses
}

// Unread lists where it could not be seen whether a value is used.
func (o *Observer) Unread() []*world.NotFollowed {
	return slices.Concat(o.cmake.unread, o.rust.unread())
}

// lostVariable is a loss that holds only if no other code reads the variable.
type lostVariable struct {
	name string
	world.Loss
}

func programOf(c *world.Command) string { return strings.TrimSuffix(c.Name(), ".exe") }

// isCompiler reports whether a program is one of C or C++, also with a target before its name or a version after it.
func isCompiler(c *world.Command) bool {
	return slices.ContainsFunc(strings.Split(programOf(c), "-"), world.Names("cc c++ gcc g++ clang clang++").Has)
}

func hasKey(text value.Text) bool { return text.Key() != "" }

// isSameProgram reports whether two settings name one thing, with or without its folder.
func isSameProgram(a, b string) bool { return strings.EqualFold(path.Base(a), path.Base(b)) }
