package rule

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/expand/checks"
	"github.com/matrixvet/matrixvet/internal/expand/plan"
	"github.com/matrixvet/matrixvet/internal/observe/writes"
	"github.com/matrixvet/matrixvet/internal/read/source"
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
	Summary: "a job that sums up a matrix does not fail when the matrix does",
	Doc: "Many branches require one summary job in place of each job of a matrix. When a job that it needs fails, GitHub skips the summary job, and a skipped job counts as passed. " +
		"So the summary job must always run, and must fail by itself. matrixvet simulates it with each matrix failing in turn. " +
		"A job counts as a summary job if the branch requires it. Where the required checks are not known, it counts if it does no work of its own, and its name or its steps show that it stands for the others. " +
		"[Required checks](required-checks.md) has the details.",
	Wrong: gateOpenJobs + `
  steps:
    - run: echo "all tests passed"`,
	Right: gateOpenJobs + `
  if: always()
  steps:
    - run: test "${{ needs.test.result }}" = success`,
	run: func(p *pass) {
		required := p.requirements()
		if !slices.ContainsFunc(p.Jobs, hasMatrix) || !checks.OnPullRequests(p.Workflow, p.answers.Required.Branch.Name) {
			return
		}
		var names []*checks.Name
		for _, job := range p.Jobs {
			if len(job.Needs) == 0 || job.Matrix != nil || len(job.Legs) != 1 || job.Node.Get("uses") != nil {
				continue
			}
			g := gate{p, job, required.jobs[job]}
			if !g.required && (len(required.checks) > 0 || !g.looksLikeOne()) {
				continue
			}
			if names == nil {
				names = checks.Names(p.Workflow)
			}
			if standsAlone(job, names) {
				g.judge(required)
			}
		}
	},
}

// gate is a job that may stand for the jobs that it needs.
type gate struct {
	*pass
	job      *plan.Job
	required bool
}

var (
	gateWords = regexp.MustCompile(`(?i)\b(green|gate|gatekeeper|required|success(ful)?|succeeded|pass(ed|es)?|ok|conclusion|mergeable|` +
		`(all|ci|tests?|checks?|matrix|builds?|jobs) (done|complete(d)?|finished|status|results?|summary|checks|tests|jobs))\b`)
	readsResults = regexp.MustCompile(`(?i)needs(\.[\w*-]+|\[[^\]]*\])\.result|toJSON\(\s*needs\s*\)|\b(failure|success|cancelled)\(\)`)
	canFail      = regexp.MustCompile(`(?m)\bexit\b|(^|[\s;&|])(false|test|\[\[?)(\s|$)|alls-green`)
)

// stepsMatch reports whether anything in the job's steps or variables matches.
func (g gate) stepsMatch(pattern *regexp.Regexp) (found bool) {
	for _, key := range []string{"steps", "env"} {
		g.job.Node.Get(key).Scalars(func(n *source.Node) { found = found || pattern.MatchString(n.Text) })
	}
	return found
}

func (g gate) namedAsOne() bool {
	return gateWords.MatchString(strings.NewReplacer("-", " ", "_", " ").Replace(g.job.ID + " | " + g.job.Node.Get("name").String()))
}

// looksLikeOne reports whether a job that is not known to be required exists only to sum up others.
func (g gate) looksLikeOne() bool {
	// A job that others wait for is meant to be skipped, and to hold them back.
	awaited := slices.ContainsFunc(g.Jobs, func(other *plan.Job) bool { return needs(other, g.job) })
	if awaited || g.job.Node.Get("environment") != nil || !g.namedAsOne() && !(g.stepsMatch(readsResults) && g.stepsMatch(canFail)) {
		return false
	}
	var effort writes.Effort
	g.Replay(g.job.Legs[0], map[string]string{}, effort.Observe)
	// A job that always runs and writes a table of results is there to be read.
	return !effort.Works && (g.stepsMatch(canFail) || !g.stepsMatch(readsResults))
}

func needs(job, other *plan.Job) bool {
	return slices.ContainsFunc(job.Needs, func(id string) bool { return strings.EqualFold(id, other.ID) })
}

// standsAlone reports whether a job runs for pull requests, and has no twin of the same
// name that reports a failure in its place.
func standsAlone(job *plan.Job, names []*checks.Name) bool {
	i := slices.IndexFunc(names, func(n *checks.Name) bool { return n.Job == job && !n.Unexpanded })
	return i >= 0 && !slices.ContainsFunc(names, func(n *checks.Name) bool { return n.Job != job && n.Text == names[i].Text }) &&
		(names[i].Runs != value.No || strings.Contains(job.Node.Get("if").String(), "failure"))
}

func hasMatrix(job *plan.Job) bool {
	return job.Matrix != nil || slices.ContainsFunc(job.Legs, func(leg *plan.Leg) bool { return slices.ContainsFunc(leg.Called, hasMatrix) })
}

func (g gate) judge(required *requirements) {
	var skippedBy, passedBy []*plan.Job
	closes := false
	for _, failing := range g.Jobs {
		if !hasMatrix(failing) || failing.Node.Get("continue-on-error").String() == "true" || required.requiresALeg(failing) || failing.Legs == nil || failing.Legs[0].Skipped {
			continue
		}
		results, reaches := g.resultsAfter(failing)
		// Where the requirements are not known, a matrix further back may well be required itself.
		if !reaches || !g.required && !needs(g.job, failing) {
			continue
		}
		var effort writes.Effort
		switch outcome := g.Replay(g.job.Legs[0], results, effort.Observe); {
		case outcome.Skipped:
			skippedBy = append(skippedBy, failing)
		case effort.Works:
		case outcome.Status == world.Succeeded || outcome.Status == world.Presumed && !g.stepsMatch(readsResults):
			passedBy = append(passedBy, failing)
		case outcome.Status == world.Failed:
			closes = true
		}
	}
	// A job that fails for one matrix and only prints the result of another means that one to be optional.
	passedBy = slices.DeleteFunc(passedBy, func(job *plan.Job) bool {
		return closes && g.stepsMatch(regexp.MustCompile(`(?i)needs\.`+regexp.QuoteMeta(job.ID)+`\.result`))
	})
	if len(skippedBy)+len(passedBy) > 0 {
		g.report(g.job, g.finding(skippedBy, passedBy))
	}
}

// resultsAfter returns how the jobs before the gate end when one of them fails, and
// whether that one is among them. It leaves out a failure that a job between them
// handles, since that job may be a gate itself.
func (g gate) resultsAfter(failing *plan.Job) (results map[string]string, reaches bool) {
	results = map[string]string{failing.ID: "failure"}
	queue := []*plan.Job{failing}
	handled := map[*plan.Job]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, job := range g.Jobs {
			switch condition := job.Node.Get("if"); {
			case results[job.ID] != "" || !needs(job, queue[0]):
			case job == g.job:
				reaches = true
			case condition.Is(source.String) && g.Templates.Condition(condition).AsksStatus():
				handled[job] = true
			default:
				results[job.ID], queue = "skipped", append(queue, job)
			}
		}
	}
	for job := range handled {
		reaches = reaches && (needs(g.job, failing) && !g.stepsMatch(readsResults) || !needs(g.job, job))
	}
	return results, reaches
}

func (g gate) finding(skippedBy, passedBy []*plan.Job) Finding {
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
		Message: fmt.Sprintf("the job %s %s when a job of %s fails", g.job.ID, what, either(ids)),
		Effect:  "a pull request whose tests fail can be merged", Advice: "add " + step,
	}
	if skippedBy != nil {
		f.Effect = "GitHub counts a skipped job as passed, so " + f.Effect
		if f.Advice = "give it `if: always()`, and " + step; g.stepsMatch(readsResults) && g.stepsMatch(canFail) {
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
