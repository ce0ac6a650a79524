package coverage

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
)

// Start is what makes a job run.
type Start uint8

// The starts.
const (
	// ByHand is any event but those below, such as a release or a comment.
	ByHand Start = iota
	OnSchedule
	OnChange
)

var changeEvents = []string{"push", "pull_request", "pull_request_target", "merge_group", "workflow_run"}

// unattendedEvents lists the triggers that need no person.
func unattendedEvents(def *workflow.Workflow) []string {
	return slices.DeleteFunc(def.Triggers(), func(event string) bool {
		return event != "schedule" && !slices.Contains(changeEvents, event)
	})
}

func startOf(events []string) Start {
	switch {
	case len(events) == 0:
		return ByHand
	case slices.Equal(events, []string{"schedule"}):
		return OnSchedule
	}
	return OnChange
}

// starts works out for which events each job of one workflow may run.
type starts struct {
	events []string
	byID   map[string]*plan.Job
	known  map[*plan.Job][]string
}

func newStarts(jobs []*plan.Job, events []string) starts {
	s := starts{events, map[string]*plan.Job{}, map[*plan.Job][]string{}}
	for _, job := range jobs {
		s.byID[strings.ToLower(job.ID)] = job
	}
	return s
}

func (s starts) of(job *plan.Job) []string {
	if events, done := s.known[job]; done {
		return events
	}
	s.known[job] = nil // ends a cycle of needs
	events, readsStatus := slices.Clone(s.events), false
	if written := job.Node.Get("if"); strings.TrimSpace(written.String()) != "" {
		condition := expr.Cache{}.Condition(written)
		readsStatus = condition.AsksStatus()
		events = slices.DeleteFunc(events, func(event string) bool { return evaluate(condition, event, job) == value.No })
	}
	for _, id := range job.Needs {
		// A job is skipped with those that it needs, unless it asks how they ended.
		if needed := s.byID[strings.ToLower(id)]; needed != nil && !readsStatus {
			earlier := s.of(needed)
			events = slices.DeleteFunc(events, func(event string) bool { return !slices.Contains(earlier, event) })
		}
	}
	s.known[job] = events
	return events
}

func evaluate(condition *expr.Template, event string, job *plan.Job) value.Truth {
	return new(expr.Engine).Parsed(condition, func(context string) value.Value {
		switch {
		case context == expr.Status:
			return value.OfString("success")
		case context == "github":
			return value.Open(value.UnknownKey, value.Field{Key: "event_name", Value: value.OfString(event)})
		case context == "inputs" && job.Caller == nil:
			// Only a person or a caller gives inputs.
			return value.OfFields()
		}
		return value.Anything()
	}).Truth()
}
