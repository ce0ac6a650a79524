package rule

import (
	"fmt"
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/work"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
)

// untestedValues reports, for value-ignored, a version that falls between the conditions by
// which several test steps share out the versions. Its job sets up, runs no test and passes.
// That may be meant, so it is a notice.
func (p *pass) untestedValues(job *plan.Job) {
	tests := func(leg *plan.Leg) bool { return leg.Work.Tests == value.Yes }
	testing := slices.DeleteFunc(slices.Clone(job.Legs), func(leg *plan.Leg) bool { return !tests(leg) })
	if len(testing) == len(job.Legs) || 2*len(testing) <= len(job.Legs) {
		return
	}
	steps := slices.DeleteFunc(slices.Clone(job.Steps), func(step *workflow.Step) bool { return !runsTests(step, testing) })
	if len(steps) < 2 {
		return
	}
	s := p.survey(job)
	for _, key := range s.keys {
		if !key.flow.Has(work.Work) || !areVersions(key.valuesIn(s.legs)) || !sharesOut(job, steps, key) {
			continue
		}
		for _, leg := range s.legs {
			own, set := key.values[leg]
			if tests(leg) || !set || hasOwnWork(leg, testing) {
				continue
			}
			p.report(job, Finding{
				Span: own.Where().FirstLine(), Value: job.ID + " " + key.path + " " + canonical(own), standsAlone: true,
				Severity: Notice,
				Message:  fmt.Sprintf("no test step's condition holds where matrix.%s is %s", key.path, value.Show(own)),
				Effect:   fmt.Sprintf("the job %s runs no tests, and passes", quote(leg.Name)),
				Advice:   "widen one of the conditions, or leave the job out",
				Related:  []Related{{"one test step asks", steps[0].If.Span}, {"another asks", steps[1].If.Span}},
				causes:   []source.Span{own.Where(), steps[0].If.Span, steps[1].If.Span},
			}, leg)
		}
	}
}

func runsTests(step *workflow.Step, legs []*plan.Leg) bool {
	isOwn := func(run work.TestRun) bool { return run.Tests == value.Yes && step.Node.Span.Contains(run.At) }
	return slices.ContainsFunc(legs, func(leg *plan.Leg) bool { return slices.ContainsFunc(leg.Work.TestRuns, isOwn) })
}

// sharesOut reports whether each of some steps has a condition on one key alone, and not all the same one.
func sharesOut(job *plan.Job, steps []*workflow.Step, key *surveyedKey) bool {
	differ := false
	for _, step := range steps {
		isElsewhere := func(r plan.Read) bool { return r.Step != step.Node || r.Key != "if" }
		reads := slices.DeleteFunc(slices.Clone(job.Reads()), isElsewhere)
		if len(reads) == 0 || slices.ContainsFunc(reads, func(r plan.Read) bool { return r.Path() != key.path }) {
			return false
		}
		differ = differ || step.If.Text != steps[0].If.Text
	}
	return differ
}

// hasOwnWork reports whether a leg runs something that may test, and that none of some other legs runs.
func hasOwnWork(leg *plan.Leg, others []*plan.Leg) bool {
	return slices.ContainsFunc(leg.Work.TestRuns, func(run work.TestRun) bool {
		return !slices.ContainsFunc(others, func(other *plan.Leg) bool { return slices.Contains(other.Work.TestRuns, run) })
	})
}
