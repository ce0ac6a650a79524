package rule

import (
	"regexp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/writes"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/plan/checks"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
)

// gate is a job that stands for the jobs that it needs.
type gate struct {
	job      *plan.Job
	required bool
	// text is all that its steps and variables say.
	text string
	// looks means that it reads the results of other jobs, and canFail that it has a way to fail on purpose.
	looks, canFail bool
	// skippedBy and passedBy are the matrices whose failure leaves it open. closes means that another fails it.
	skippedBy, passedBy []*plan.Job
	closes              bool
}

var (
	gateWords = regexp.MustCompile(`(?i)\b(green|gate|gatekeeper|required|success(ful)?|succeeded|pass(ed|es)?|ok|conclusion|mergeable|` +
		`(all|ci|tests?|checks?|matrix|builds?|jobs) (done|complete(d)?|finished|status|results?|summary|checks|tests|jobs))\b`)
	readsNeeds   = regexp.MustCompile(`(?i)needs(\.[\w*-]+|\[[^\]]*\])\.result|toJSON\(\s*needs\s*\)`)
	readsResults = regexp.MustCompile(readsNeeds.String() + `|\b(failure|success|cancelled)\(\)`)
	// failsAtWill leaves out a test after `if`, which may only choose what to print.
	failsAtWill = regexp.MustCompile(`(?m)\bexit [^0]|^\s*(false$|test |\[\[? )|(&&|\|\||then) '?false\b|\bjq\b.*( -e |--exit-status|\ball\b)|alls-green`)
)

// gates lists the workflow's required jobs that need others. Where the requirements are
// not known, it lists the jobs that look as if they were made to be required.
func (p *pass) gates(required *requirements, graph needsGraph) (gates []*gate) {
	for _, job := range p.Jobs {
		if len(job.Needs) == 0 || job.Matrix != nil || len(job.Legs) != 1 || job.Node.Get("uses") != nil {
			continue
		}
		var text strings.Builder
		for _, key := range []string{"steps", "env"} {
			job.Node.Get(key).Scalars(func(n *source.Node) { text.WriteString(n.Text + "\n") })
		}
		g := &gate{job: job, required: required.jobs[job], text: text.String()}
		g.looks, g.canFail = readsResults.MatchString(g.text), failsAtWill.MatchString(g.text)
		// A job that others wait for is meant to be skipped, and to hold them back.
		if g.required || len(required.checks) == 0 && (usesAllsGreen(job) || graph[job] == nil && p.onlySumsUp(g)) {
			gates = append(gates, g)
		}
	}
	if gates == nil {
		return nil
	}
	names := checks.Names(p.Workflow)
	return slices.DeleteFunc(gates, func(g *gate) bool { return !standsAlone(g.job, names) })
}

// usesAllsGreen reports whether a job starts with the action that is made for summary jobs.
func usesAllsGreen(job *plan.Job) bool {
	return len(job.Steps) > 0 && strings.HasPrefix(strings.ToLower(job.Steps[0].Uses.String()), "re-actors/alls-green@")
}

func (p *pass) onlySumsUp(g *gate) bool {
	named := gateWords.MatchString(strings.NewReplacer("-", " ", "_", " ").Replace(g.job.ID + " | " + g.job.Node.Get("name").String()))
	// One that looks at results and cannot fail writes a table for people to read.
	if g.job.Node.Get("environment") != nil || g.looks && !g.canFail || !g.looks && !named {
		return false
	}
	var effort writes.Effort
	p.Replay(g.job.Legs[0], map[string]string{}, effort.Observe)
	return !effort.Works
}

// standsAlone reports whether a job runs for pull requests, and has no twin of the same
// name that reports a failure in its place.
func standsAlone(job *plan.Job, names []*checks.Name) bool {
	i := slices.IndexFunc(names, func(n *checks.Name) bool { return n.Job == job && !n.Unexpanded })
	return i >= 0 && !slices.ContainsFunc(names, func(n *checks.Name) bool { return n.Job != job && n.Text == names[i].Text }) &&
		(names[i].Runs != value.No || strings.Contains(job.Node.Get("if").String(), "failure"))
}

// needsGraph maps a job to those that need it.
type needsGraph map[*plan.Job][]*plan.Job

func needsOf(jobs []*plan.Job) needsGraph {
	byID, graph := map[string]*plan.Job{}, needsGraph{}
	for _, job := range jobs {
		byID[strings.ToLower(job.ID)] = job
	}
	for _, job := range jobs {
		for _, id := range job.Needs {
			needed := byID[strings.ToLower(id)]
			graph[needed] = append(graph[needed], job)
		}
	}
	return graph
}

func needs(job, other *plan.Job) bool {
	return slices.ContainsFunc(job.Needs, func(id string) bool { return strings.EqualFold(id, other.ID) })
}

// after returns how jobs end once one has failed, by their ids, and the later jobs that may run all the same.
func (graph needsGraph) after(failing *plan.Job, templates expr.Cache) (results map[string]string, handlers []*plan.Job) {
	results = map[string]string{failing.ID: "failure"}
	seen := map[*plan.Job]bool{failing: true}
	for queue := []*plan.Job{failing}; len(queue) > 0; queue = queue[1:] {
		for _, job := range graph[queue[0]] {
			if seen[job] {
				continue
			}
			seen[job], queue = true, append(queue, job)
			if condition := job.Node.Get("if"); condition.Is(source.String) && templates.Condition(condition).AsksStatus() {
				handlers = append(handlers, job)
			} else {
				results[job.ID] = "skipped"
			}
		}
	}
	return results, handlers
}
