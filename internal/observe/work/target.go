package work

import (
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// target is a matrix value that names another processor than the runner's.
type target struct {
	value     value.Text
	processor *knowledge.Processor
	runner    string
	// builtAt is the first command that builds for the runner's own processor, unless it is told otherwise.
	builtAt source.Span
	// served means that some work may choose the processor.
	served bool
}

// What follows this option of a compiler only names the result.
const outputOption = "-o"

// targetOf returns the job's target, or nil. Of a private runner or a container, the processor is not sure.
func targetOf(job *world.JobStarted) (found *target) {
	if len(job.Labels) != 1 || !runner.IsHosted(job.Labels[0].String()) || job.Job.Node.Get("container") != nil {
		return nil
	}
	isRunners := func(p *knowledge.Processor) bool { return p.Runner == job.Runner.Arch }
	job.Matrix.Leaves(func(v value.Value) {
		named := knowledge.ProcessorsIn(v.Text.String())
		if found == nil && len(named) == 1 && !isRunners(named[0]) && v.Text.At().File != nil {
			found = &target{value: v.Text, processor: named[0], runner: job.Labels[0].String()}
		}
	})
	return found
}

// notice takes a piece of the job's work. The target may be nil.
func (t *target) notice(text value.Text, where Stop) {
	if t == nil || t.served || knowledge.IsPacker(where.Receiver) || where.Slot == outputOption {
		return
	}
	// Any matrix value that gets further than the runner or a setup step may stand for a processor.
	carries := text.Key() != "" && where.Slot != "runs-on" && !knowledge.IsVersionInput(where.Receiver, where.Slot)
	flat := text.String()
	t.served = carries || slices.Contains(knowledge.ProcessorsIn(flat), t.processor) ||
		knowledge.HintsAtOtherProcessors(flat) || flat == "actions/download-artifact"
}

func (o *Observer) noteBuild(c *world.Command) {
	if o.target != nil && o.target.builtAt.File == nil && knowledge.IsNativeBuild(c.Name(), c.Arg(1)) {
		o.target.builtAt = c.At
	}
}

// loseTarget reports a processor for which nothing builds, in a job that builds for its runner's.
func (o *Observer) loseTarget() {
	t := o.target
	if t == nil || t.served || t.builtAt.File == nil {
		return
	}
	if flow := o.facts.FlowOf(t.value.Key()); flow.Has(Choice) {
		return
	}
	own := knowledge.ProcessorsIn(strings.ToLower(o.job.Runner.Arch))[0]
	o.facts.Lose(world.Loss{
		Value: t.value, At: t.value.At().FirstLine(), By: t.builtAt, ByLabel: "the job builds for its runner",
		Why: fmt.Sprintf("%q names a processor for which nothing in the job builds", t.value.String()),
		Effect: fmt.Sprintf("the runner %s is %s, so the job builds for %[2]s and not for %s",
			t.runner, own.Title, t.processor.Title),
		Cure: "give the processor to the compiler, or choose a runner that has it",
	})
}
