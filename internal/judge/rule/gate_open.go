package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/observe/writes"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/plan/checks"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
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
	Doc: "Many branches require one summary job, such as `all-green`, in place of each job of a matrix. When a job that it needs fails, GitHub skips the summary job, and a skipped job counts as passed. So the summary job must always run, and must fail by itself.\n\n" +
		"If matrixvet knows which checks the branch requires, it looks at those jobs. Otherwise it looks at each job that does no work of its own, and whose name or steps show that it stands for the others. [Required checks](required-checks.md#one-check-for-the-whole-matrix) has the details.",
	Wrong: gateOpenJobs + `
  steps:
    - run: echo "all tests passed"`,
	Right: gateOpenJobs + `
  if: always()
  steps:
    - run: test "${{ needs.test.result }}" = success`,
	run: func(p *pass) {
		if !slices.ContainsFunc(p.Jobs, hasMatrix) || !checks.OnPullRequests(p.Workflow, p.answers.Required.Branch.Name) {
			return
		}
		required, graph := p.requirements(), needsOf(p.Jobs)
		gates := p.gates(required, graph)
		budget := limit.NewBudget(limit.GateTrials)
		for _, failing := range p.Jobs {
			if gates == nil || !mustPass(failing) || required.touched[failing] {
				continue
			}
			if !budget.Spend(len(gates)) {
				p.report(failing, Finding{
					Severity: Notice, Span: failing.Key.Span, Message: "trying the summary jobs goes " + limit.GateTrials.Error(),
					Effect: "they were not tried with this matrix failing, or a later one",
				})
				break
			}
			p.tryGates(gates, failing, graph)
		}
		for _, g := range gates {
			// A job that fails for one matrix and only prints the result of another means that one to be optional.
			g.passedBy = slices.DeleteFunc(g.passedBy, func(job *plan.Job) bool {
				return g.closes && strings.Contains(strings.ToLower(g.text), "needs."+strings.ToLower(job.ID)+".result")
			})
			if len(g.skippedBy)+len(g.passedBy) > 0 {
				p.report(g.job, g.finding())
			}
		}
	},
}

func hasMatrix(job *plan.Job) bool {
	return job.Matrix != nil || slices.ContainsFunc(job.Legs, func(leg *plan.Leg) bool { return slices.ContainsFunc(leg.Called, hasMatrix) })
}

// mustPass reports whether a job is a matrix that runs and is not allowed to fail.
func mustPass(job *plan.Job) bool {
	return hasMatrix(job) && len(job.Legs) > 0 && !job.Legs[0].Skipped && job.Node.Get("continue-on-error").String() != "true"
}

// tryGates notes the gates that stay open when a job fails. If a required one may close, the branch is safe.
func (p *pass) tryGates(gates []*gate, failing *plan.Job, graph needsGraph) {
	results, handlers := graph.after(failing, p.Templates)
	var skipped, passed []*gate
	for _, g := range gates {
		// Where the requirements are not known, a matrix further back may well be required itself.
		direct := needs(g.job, failing)
		if later := results[g.job.ID] != "" || slices.Contains(handlers, g.job); !later || !direct && !g.required {
			continue
		}
		// A job in between that runs after a failure may be a gate itself, and may end in any way.
		unclear := slices.ContainsFunc(handlers, func(job *plan.Job) bool { return needs(g.job, job) }) && (!direct || g.looks)
		var effort writes.Effort
		outcome := p.Replay(g.job.Legs[0], results, effort.Observe)
		g.closes = g.closes || outcome.Status == world.Failed
		switch {
		case outcome.Skipped && (!unclear || g.job.Node.Get("if") == nil && direct):
			skipped = append(skipped, g)
		case !unclear && !effort.Works && (outcome.Status == world.Succeeded || outcome.Status == world.Presumed && !g.looks):
			passed = append(passed, g)
		case g.required && (g.looks || outcome.Status == world.Failed):
			return
		}
	}
	for _, g := range skipped {
		g.skippedBy = append(g.skippedBy, failing)
	}
	for _, g := range passed {
		g.passedBy = append(g.passedBy, failing)
	}
}

func (g *gate) finding() Finding {
	skippedBy, passedBy := g.skippedBy, g.passedBy
	place := g.job.Node.Pair("if")
	if place.Key == nil {
		place = g.job.Node.Pair("needs")
	}
	what, by := "is skipped", skippedBy
	if skippedBy == nil {
		what, by = "passes", passedBy
	}
	var ids []string
	for _, job := range by {
		ids = append(ids, job.ID)
	}
	const step = "a step that runs `exit 1` under `if: contains(needs.*.result, 'failure') || contains(needs.*.result, 'cancelled')`"
	f := Finding{
		Span: place.Key.Span, Value: g.job.ID,
		Message: fmt.Sprintf("the job %s %s when %s fails", g.job.ID, what, either(ids)),
		Effect:  "a pull request whose tests fail can be merged", Advice: "add " + step,
	}
	if skippedBy != nil {
		f.Effect = "GitHub counts a skipped job as passed, so " + f.Effect
		// In a step, failure() is about the job's own steps, so always() alone would make it pass.
		if f.Advice = "give it `if: always()`, and " + step; g.canFail && readsNeeds.MatchString(g.text) {
			f.Advice = "give it `if: always()`, so that its steps get to look at the results"
		}
	}
	if !slices.ContainsFunc(by, func(job *plan.Job) bool { return needs(g.job, job) }) {
		f.Advice = "add " + List(ids) + " to its needs, then " + f.Advice
		if skippedBy == nil {
			f.Advice = "add " + List(ids) + " to its needs and check the result there, since the jobs in between are only skipped"
		}
	}
	if !g.required {
		f.Effect += " if the branch requires only this job"
	}
	return f
}
