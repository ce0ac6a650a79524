package checks

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/read/protection"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
)

// OnPullRequests reports whether the workflow may put its checks on a pull request
// into a branch. An empty branch is the default one.
func OnPullRequests(w *plan.Workflow, branch string) bool {
	return w.Def != nil && len(pullRequestEvents(w.Def, branch)) > 0
}

// eventsWithChecks are the events besides push whose runs put their checks on a pull request.
var eventsWithChecks = strings.Fields(`pull_request pull_request_target pull_request_review pull_request_review_comment
	merge_group deployment deployment_status`)

// pullRequestEvents lists the triggers whose runs may count for a pull request.
func pullRequestEvents(def *workflow.Workflow, branch string) []string {
	return slices.DeleteFunc(def.Triggers(), func(event string) bool {
		if event == "push" {
			return !takesOtherBranches(def.Root.Get("on").Get("push"), branch)
		}
		return !slices.Contains(eventsWithChecks, event)
	})
}

// takesOtherBranches reports whether a push to the branch of a pull request may pass the filter.
func takesOtherBranches(push *source.Node, base string) (takes bool) {
	branches := push.Get("branches")
	if branches == nil {
		return push.Get("branches-ignore") != nil || push.Get("tags") == nil && push.Get("tags-ignore") == nil
	}
	branches.Scalars(func(n *source.Node) { takes = takes || n.Text != base && !protection.IsUsualDefault(n.Text) })
	return takes
}

// verdict says whether a job runs for a pull request, and whose `if` decides that it may not.
type verdict struct {
	truth value.Truth
	by    *plan.Job
}

// and returns the less sure of two verdicts.
func (v verdict) and(other verdict) verdict {
	if v.truth.And(other.truth) != v.truth {
		return other
	}
	return v
}

// verdicts are a job's own, and the one for it with all the jobs on its chain of needs.
type verdicts struct{ own, chain verdict }

// runs judges a job. A skip passes along the whole chain of needs, also through a job that runs under always().
func (n *namer) runs(job *plan.Job, byID map[string]*plan.Job) verdicts {
	if known, ok := n.verdicts[job]; ok {
		return known
	}
	n.verdicts[job] = verdicts{} // ends a cycle of needs
	before := verdict{truth: value.Yes}
	for _, id := range job.Needs {
		if needed := byID[strings.ToLower(id)]; needed != nil {
			before = before.and(n.runs(needed, byID).chain)
		}
	}
	own := verdict{truth: n.condition(job, "success")}
	if own.truth != value.Yes {
		own.by = job
	}
	if before.truth != value.Yes && n.condition(job, "skipped") == value.No {
		own = own.and(before)
	}
	n.verdicts[job] = verdicts{own, own.and(before)}
	return n.verdicts[job]
}

// condition evaluates a job's `if` for each event that counts, after earlier jobs that end with a status.
func (n *namer) condition(job *plan.Job, status string) (truth value.Truth) {
	events := n.events
	if len(events) == 0 {
		events = []string{""}
	}
	for i, event := range events {
		runs := (&expr.Engine{Cache: n.templates}).If(job.Node.Get("if"), func(context string) value.Value {
			switch {
			case context == expr.Status:
				return value.OfString(status)
			case event == "" || len(job.Actual) == 0:
				return value.Anything()
			case context == "github":
				return githubFor(event)
			}
			return scopeOf(job.Actual[0], context)
		})
		if runs.Assumed || i > 0 && runs.Truth() != truth {
			return value.Maybe
		}
		truth = runs.Truth()
	}
	return truth
}

// githubFor is the github context for a pull request that is ready to merge, and so no draft.
func githubFor(event string) value.Value {
	fields := []value.Field{{Key: "event_name", Value: value.OfString(event)}}
	if strings.HasPrefix(event, "pull_request") {
		request := value.Open(value.UnknownKey, value.Field{Key: "draft", Value: value.OfBool(false)})
		payload := value.Open(value.UnknownKey, value.Field{Key: "pull_request", Value: request})
		fields = append(fields, value.Field{Key: "event", Value: payload})
	}
	return value.Open(value.UnknownKey, fields...)
}
