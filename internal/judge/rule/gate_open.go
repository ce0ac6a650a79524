package rule

import (
	"fmt"
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/plan/requirement"
)

const gateOpenJobs = `
test:
  runs-on: ubuntu-latest
  strategy:
    matrix:
      node: [22, 24]
  steps:
    - run: ./test.sh ${{ matrix.node }}
all-green:
  needs: [test]
  runs-on: ubuntu-latest`

var gateOpen = &Rule{
	ID: "gate-open", Severity: Warning, Online: true,
	Summary: "a summary job that does not fail when its matrix does",
	Doc: "Many branches require one summary job, such as `all-green`, in place of each job of a matrix. When a job on " +
		"its chain of `needs` fails, GitHub skips the summary job, and a skipped job counts as passed. So it needs " +
		"both `if: always()` and a step that fails it.\n\n" +
		"matrixvet simulates such a job once for each matrix before it, with that matrix failing. It reports the job " +
		"if it is skipped, or if it surely passes. One that leaves the decision to a program which cannot be " +
		"followed is reported only if it is skipped. Which jobs it looks at depends on whether it knows the " +
		"[required checks](#required-check):\n\n" +
		"- If it does, it looks at the jobs that are required. A matrix is left out if one of its own checks is " +
		"required too, or if another required job may fail with it.\n" +
		"- If it does not, it looks at each job that needs others, does no work of its own and is needed by none, " +
		"whatever its name. It also looks at any job that starts with `re-actors/alls-green`. It leaves out a job " +
		"that only shows results or outputs, runs only for some branches, or holds the place of a later stage such " +
		"as `deploy`.",
	Wrong: gateOpenJobs + `
  steps:
    - run: echo "all tests passed"`,
	Right: gateOpenJobs + `
  if: always()
  steps:
    - run: test "${{ needs.test.result }}" = success`,
	run: func(p *pass) {
		if job := p.required.Untried; job != nil {
			p.report(job, Finding{
				Severity: Notice, Span: job.Key.Span, Message: "trying the summary jobs goes " + limit.GateTrials.Error(),
				Effect: "they were not tried with this matrix failing, or a later one",
			})
		}
		guarded := guardedMatrices(p.required.Gates)
		for _, g := range p.required.Gates {
			open := openTrials(g, requirement.Skipped, guarded)
			if len(open) == 0 {
				open = openTrials(g, requirement.Passes, guarded)
			}
			if len(open) > 0 {
				p.report(g.Job, gateFinding(g, open))
			}
		}
	},
}

// guardedMatrices returns the matrices with which some required job may fail, so that the branch is safe.
func guardedMatrices(gates []*requirement.Gate) map[*plan.Job]bool {
	guarded := map[*plan.Job]bool{}
	for _, g := range gates {
		for _, trial := range g.Trials {
			if g.Required && (trial.Ending == requirement.Fails || trial.Ending == requirement.Unknown && g.Looks) {
				guarded[trial.Failing] = true
			}
		}
	}
	return guarded
}

// openTrials returns the trials in which a gate has an ending that it is not meant to have.
func openTrials(g *requirement.Gate, ending requirement.Ending, guarded map[*plan.Job]bool) []requirement.Trial {
	closes := slices.ContainsFunc(g.Trials, func(trial requirement.Trial) bool { return trial.Ending == requirement.Fails })
	return slices.DeleteFunc(slices.Clone(g.Trials), func(trial requirement.Trial) bool {
		// A job that fails for one matrix and only prints the result of another means that one to be optional.
		optional := ending == requirement.Passes && closes && g.Names(trial.Failing)
		// Where the requirements are not known, a matrix further back may well be required itself.
		distant := !g.Required && !trial.Direct && (trial.BehindSkip || ending == requirement.Passes)
		return trial.Ending != ending || guarded[trial.Failing] || optional || distant
	})
}

const failingStep = "a step that runs `exit 1` under " +
	"`if: contains(needs.*.result, 'failure') || contains(needs.*.result, 'cancelled')`"

func gateFinding(g *requirement.Gate, open []requirement.Trial) Finding {
	place := g.Job.Node.Pair("if")
	if place.Key == nil {
		place = g.Job.Node.Pair("needs")
	}
	var ids []string
	for _, trial := range open {
		ids = append(ids, trial.Failing.ID)
	}
	f := Finding{
		Span: place.Key.Span, Value: g.Job.ID,
		Message: fmt.Sprintf("the job %s passes when %s fails", g.Job.ID, either(ids)),
		Effect:  "a pull request whose tests fail can be merged", Advice: "add " + failingStep,
	}
	skipped := open[0].Ending == requirement.Skipped
	if skipped {
		f.Message = fmt.Sprintf("the job %s is skipped when %s fails", g.Job.ID, either(ids))
		f.Effect = "GitHub counts a skipped job as passed, so " + f.Effect
		f.Advice = "give it `if: always()`, and " + failingStep
		if g.CanFail && g.ReadsNeeds() {
			f.Advice = "give it `if: always()`, so that its steps get to look at the results"
		}
	}
	switch {
	case slices.ContainsFunc(open, func(trial requirement.Trial) bool { return trial.Direct }):
	case skipped:
		f.Advice = "add " + List(ids) + " to its needs, then " + f.Advice
	default:
		f.Advice = "add " + List(ids) + " to its needs and check the result there, since the jobs in between do not fail"
	}
	if !g.Required {
		f.Effect += " if the branch requires only this job"
	}
	return f
}
