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

// Triggers lists the events that start a workflow.
func Triggers(def *workflow.Workflow) (events []string) {
	on := def.Root.Get("on")
	if !on.Is(source.Mapping) {
		on.Scalars(func(n *source.Node) { events = append(events, n.Text) })
	}
	for _, pair := range on.Entries() {
		events = append(events, pair.Key.Text)
	}
	return events
}

// pullRequestEvents lists the triggers whose runs may count for a pull request.
func pullRequestEvents(def *workflow.Workflow, branch string) []string {
	return slices.DeleteFunc(Triggers(def), func(event string) bool {
		if event == "push" {
			return !takesOtherBranches(def.Root.Get("on").Get("push"), branch)
		}
		return !strings.HasPrefix(event, "pull_request") && !slices.Contains([]string{"merge_group", "deployment", "deployment_status"}, event)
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

func (n *namer) runs(job *plan.Job, byID map[string]*plan.Job) verdict {
	if known, ok := n.verdicts[job]; ok {
		return known
	}
	n.verdicts[job] = verdict{} // ends a cycle of needs
	own, readsStatus := n.condition(job)
	v := verdict{truth: own}
	if own != value.Yes {
		v.by = job
	}
	for _, id := range job.Needs {
		if needed := byID[strings.ToLower(id)]; needed != nil && !readsStatus {
			if before := n.runs(needed, byID); v.truth.And(before.truth) != v.truth {
				v = before
			}
		}
	}
	n.verdicts[job] = v
	return v
}

// condition evaluates a job's `if` for each event that counts. One that reads the
// status, as always() does, is not skipped with the jobs that it needs.
func (n *namer) condition(job *plan.Job) (truth value.Truth, readsStatus bool) {
	written := job.Node.Get("if")
	if written.Is(source.Bool) {
		return value.OfNode(written).Truth(), false
	}
	if strings.TrimSpace(written.String()) == "" {
		return value.Yes, false
	}
	template := n.templates.Condition(written)
	readsStatus = template.AsksStatus()
	if template.Whole() == nil || len(n.events) == 0 || len(job.Actual) == 0 {
		return value.Maybe, readsStatus
	}
	for i, event := range n.events {
		runs := new(expr.Engine).Parsed(template, func(context string) value.Value {
			switch context {
			case expr.Status:
				return value.OfString("success")
			case "github":
				return githubFor(event)
			}
			return scopeOf(job.Actual[0], context)
		})
		answer := runs.Truth()
		if runs.Assumed || i > 0 && answer != truth {
			return value.Maybe, readsStatus
		}
		truth = answer
	}
	return truth, readsStatus
}

// githubFor is the github context for a pull request that is ready to merge, and so no draft.
func githubFor(event string) value.Value {
	fields := []value.Field{{Key: "event_name", Value: value.OfString(event)}}
	if strings.HasPrefix(event, "pull_request") {
		request := value.Open(value.UnknownKey, value.Field{Key: "draft", Value: value.OfBool(false)})
		fields = append(fields, value.Field{Key: "event", Value: value.Open(value.UnknownKey, value.Field{Key: "pull_request", Value: request})})
	}
	return value.Open(value.UnknownKey, fields...)
}
