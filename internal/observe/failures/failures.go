// Package failures observes the tests of a job whose failure cannot fail it.
package failures

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/models"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Hidden is a test, or a build that is there to be checked, whose failure a shell forgets.
type Hidden struct {
	// At is where the command is written, and By where the one is whose status counts instead.
	At, By source.Span
	// Command is its first words.
	Command string
	Cause   world.LossCause
	// Others holds the later commands of the step that are lost in the same way.
	Others []source.Span
}

// Observer reads one job's events. Its zero value is ready.
type Observer struct {
	// commands holds those of the running step, by where they start and by where the calls that led to them do.
	commands map[start][]*world.Command
	suspects []*suspect
	// latest is the last command of any kind.
	latest *world.Command
	// excused means that the job may fail, or that something else in it judges the results of tests.
	excused bool
}

type start struct {
	file   *source.File
	offset int
}

func startOf(at source.Span) start { return start{at.File, at.Start} }

type suspect struct {
	Hidden
	step *world.Step
	// traces are the words by which a later command would use its result, and so notice the failure.
	traces []string
}

// Beyond this many, a job's suspects say nothing new.
const maxSuspects = 100

// Observe takes the next event.
func (o *Observer) Observe(event world.Event) {
	switch e := event.(type) {
	case *world.JobStarted:
		lenient := e.Job.Node.Get("continue-on-error")
		o.excused = lenient != nil && lenient.Text == "true"
	case *world.StepStarted:
		clear(o.commands)
	case *world.ActionUsed:
		o.excused = o.excused || reporters.Has(e.Name)
	case *world.Command:
		o.command(e)
	case *world.NotFollowed:
		o.acquit(e.Inputs)
	case *world.FailureLost:
		o.lose(e)
	}
}

func (o *Observer) command(c *world.Command) {
	o.latest = c
	o.acquit(c.Args)
	if models.IsPlumbing(c.Name()) && c.Knowledge != world.Followed && !starters.Has(c.Name()) || c.Tolerated {
		return
	}
	if o.commands == nil {
		o.commands = map[start][]*world.Command{}
	}
	o.commands[startOf(c.At)] = append(o.commands[startOf(c.At)], c)
	for frame := c.Stack; frame != nil; frame = frame.Caller {
		o.commands[startOf(frame.At)] = append(o.commands[startOf(frame.At)], c)
	}
}

// acquit drops the suspects whose results some texts name.
func (o *Observer) acquit(texts []value.Text) {
	o.suspects = slices.DeleteFunc(o.suspects, func(s *suspect) bool {
		return slices.ContainsFunc(s.traces, func(trace string) bool {
			return slices.ContainsFunc(texts, func(t value.Text) bool { return strings.Contains(t.String(), trace) })
		})
	})
}

func (o *Observer) lose(e *world.FailureLost) {
	commands, next := o.commands[startOf(e.Command)], o.commands[startOf(e.At)]
	delete(o.commands, startOf(e.Command))
	var by *world.Command
	if len(next) > 0 {
		by = next[0]
	}
	for _, c := range commands {
		traces, matters := judge(c, by, e.Cause)
		if !matters || len(o.suspects) >= maxSuspects {
			continue
		}
		if e.Cause == world.Piped {
			traces = append(traces, operandsOf(o.latest)...)
		}
		hidden := Hidden{At: placeOf(c, e.Command), By: e.At, Command: title(c), Cause: e.Cause}
		o.suspects = append(o.suspects, &suspect{hidden, e.Step, traces})
		return
	}
}

// placeOf returns where to point for a command. A program's name may come from a variable that is set far away.
func placeOf(c *world.Command, start source.Span) source.Span {
	isOnlyName := len(c.Args) > 1 && start.Text() == c.Arg(0)
	if isOnlyName && c.Args[1].At().File != nil {
		return c.Args[1].At().FirstLine()
	}
	return start.FirstLine()
}

// Suspects reports whether Facts would have an entry now.
func (o *Observer) Suspects() bool { return !o.excused && len(o.suspects) > 0 }

// Facts returns one entry for each step and cause.
func (o *Observer) Facts() (facts []Hidden) {
	if o.excused {
		return nil
	}
	for i, s := range o.suspects {
		if i == 0 || s.step != o.suspects[i-1].step || s.Cause != o.suspects[i-1].Cause {
			facts = append(facts, s.Hidden)
		} else if first := &facts[len(facts)-1]; s.At != first.At && !slices.Contains(first.Others, s.At) {
			first.Others, first.By = append(first.Others, s.At), s.By
		}
	}
	return facts
}
