package requirement

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/plan/checks"
)

// Gate is a job that stands for the jobs that it needs.
type Gate struct {
	Job *plan.Job
	// Required means that the branch is known to require it. Otherwise it has the shape of such a job.
	Required bool
	// Looks means that its steps ask how anything has ended, and CanFail that they have a way to fail on purpose.
	Looks, CanFail bool
	// Trials say how it ends when each matrix on its chain of needs fails.
	Trials []Trial

	// text is all that its steps and variables say.
	text string
}

var (
	readsNeeds   = regex.Lazy(`(?i)needs(\.[\w*-]+|\[[^\]]*\])\.result|toJSON\(\s*needs\s*\)`)
	readsResults = regex.Lazy(readsNeeds().String() + `|\b(failure|success|cancelled)\(\)`)
	// failsAtWill leaves out a test after `if`, which may only choose what to print.
	failsAtWill = regex.Lazy(`(?m)\bexit [^0]|^\s*(false$|test |\[\[? )|(&&|\|\||then) '?false\b|` +
		`\bjq\b.*( -e |--exit-status|\ball\b)|` + allsGreen)
	// showsSomething matches what a job does to tell people of a run, and not to stand for it.
	// One fixed line in the summary tells them nothing.
	showsSomething = regex.Lazy(`(?s)(\$\{\{|GITHUB_STEP_SUMMARY).*GITHUB_STEP_SUMMARY|\.outputs\b`)
	// picksRuns matches a condition that keeps a job for some branches, events or inputs.
	picksRuns = regex.Lazy(`(?i)\b(github\.(ref|ref_name|ref_type|head_ref|event)|inputs|outputs|vars)\b`)
)

func newGate(job *plan.Job) *Gate {
	var text strings.Builder
	for _, key := range []string{"steps", "env"} {
		job.Node.Get(key).Scalars(func(n *source.Node) { text.WriteString(n.Text + "\n") })
	}
	g := &Gate{Job: job, text: text.String()}
	g.Looks, g.CanFail = readsResults().MatchString(g.text), failsAtWill().MatchString(g.text)
	return g
}

// ReadsNeeds reports whether its steps read the results of other jobs. In a step, failure() does not.
func (g *Gate) ReadsNeeds() bool { return readsNeeds().MatchString(g.text) }

// Names reports whether its steps read the result of a job by name.
func (g *Gate) Names(job *plan.Job) bool {
	return strings.Contains(strings.ToLower(g.text), strings.ToLower("needs."+job.ID+".result"))
}

// gatesOf lists the workflow's required jobs that need others, each with its trials. Where the
// requirements are not known, it lists the jobs that can only be there to be required.
func (r *repository) gatesOf(w *plan.Workflow) (gates []*Gate, untried *plan.Job) {
	if !slices.ContainsFunc(w.Jobs, hasMatrix) || !checks.OnPullRequests(w, r.branch.Name) {
		return nil, nil
	}
	awaited := map[*plan.Job]bool{}
	for _, job := range w.Jobs {
		for _, needed := range job.Needed {
			awaited[needed] = true
		}
	}
	for _, job := range w.Jobs {
		if len(job.Needed) == 0 || !isSingle(job) {
			continue
		}
		g := newGate(job)
		g.Required = r.required[job]
		// A job that others wait for is meant to be skipped, and to hold them back.
		if g.Required || len(r.checks) == 0 && (startsWithAllsGreen(job) || !awaited[job] && g.onlySumsUp(w)) {
			gates = append(gates, g)
		}
	}
	if gates == nil {
		return nil, nil
	}
	names := checks.Names(w)
	gates = slices.DeleteFunc(gates, func(g *Gate) bool { return !g.standsAlone(names) })
	return gates, r.try(w, gates)
}

func hasMatrix(job *plan.Job) bool {
	callsOne := func(leg *plan.Leg) bool { return slices.ContainsFunc(leg.Called, hasMatrix) }
	return job.Matrix != nil || slices.ContainsFunc(job.Legs, callsOne)
}

// isSingle reports whether a job runs its own steps, once.
func isSingle(job *plan.Job) bool {
	return job.Matrix == nil && len(job.Legs) == 1 && job.Node.Get("uses") == nil
}

func startsWithAllsGreen(job *plan.Job) bool {
	if len(job.Steps) == 0 {
		return false
	}
	action, _ := job.Steps[0].Action()
	return action == allsGreen
}

// onlySumsUp reports whether the job does nothing but pass or fail.
func (g *Gate) onlySumsUp(w *plan.Workflow) bool {
	switch {
	case g.Job.Node.Get("environment") != nil:
		return false
	case g.Looks && !g.CanFail:
		// It writes a table for people to read.
		return false
	case !g.Looks && (g.Job.Legs[0].Work.Busy || !g.CanFail && g.hasAnotherUse()):
		return false
	}
	_, works := replay(w, g.Job, plan.Results{})
	return !works
}

// laterStages are the words for a stage after the tests. An idle job of that name holds a place for it.
var laterStages = []string{"deploy", "deployment", "release", "publish", "notify", "notification", "cleanup"}

// hasAnotherUse reports whether a job that only prints has a reason to, besides being required.
func (g *Gate) hasAnotherUse() bool {
	node := g.Job.Node
	condition := node.Get("if").String()
	return len(g.Job.Steps) == 0 || node.Get("outputs") != nil || showsSomething().MatchString(g.text) ||
		picksRuns().MatchString(condition) || knowledge.HasWord(g.Job.ID+" "+node.Get("name").String(), laterStages...)
}

// standsAlone reports whether the job runs for pull requests, and has no twin of the same
// name that reports a failure in its place.
func (g *Gate) standsAlone(names []*checks.Name) bool {
	i := slices.IndexFunc(names, func(n *checks.Name) bool { return n.Job == g.Job && !n.Unexpanded })
	if i < 0 || slices.ContainsFunc(names, func(n *checks.Name) bool { return n.Job != g.Job && n.Text == names[i].Text }) {
		return false
	}
	runsToFail := strings.Contains(g.Job.Node.Get("if").String(), "failure") && (g.Required || g.CanFail)
	return names[i].Runs != value.No || runsToFail
}
