// Package explain finds a job by the name that GitHub shows, and tells how it comes about.
package explain

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Job is one job that GitHub starts.
type Job struct {
	// Name starts with the names of the jobs that call it.
	Name    string
	Leg     *plan.Leg
	Origins []Origin
	// Skipped holds the steps that an ordinary run skips, and Undecided those that some runs skip.
	Skipped, Undecided []Step
}

// Origin is where one matrix value comes from: an axis, or else an include entry.
type Origin struct {
	Key      string
	Value    value.Value
	Included bool
	At       source.Span
}

// Step is a step of the job itself, with its `if`.
type Step struct {
	Name, Condition string
	At              source.Span
}

// eventSuffix ends a name in a pull request's list of checks, as in "CI / test (3.12) (push)".
var eventSuffix = regex.Lazy(` \([a-z_]+\)$`)

// Named explains each job that GitHub shows under a name, in a run or on a pull request.
func Named(workflows []*plan.Workflow, wanted string) (jobs []Job) {
	spellings := []string{wanted, eventSuffix().ReplaceAllString(wanted, "")}
	for _, w := range workflows {
		for name, leg := range shown(w.Jobs, "") {
			title := cmp.Or(w.Def.Root.Get("name").String(), w.File.Path)
			listed := slices.ContainsFunc(spellings, func(s string) bool { return strings.EqualFold(s, title+" / "+name) })
			if listed || strings.EqualFold(wanted, name) {
				jobs = append(jobs, explain(w, name, leg))
			}
		}
	}
	return jobs
}

// Names lists the names of all jobs.
func Names(workflows []*plan.Workflow) (names []string) {
	for _, w := range workflows {
		for name := range shown(w.Jobs, "") {
			names = append(names, name)
		}
	}
	return names
}

func shown(jobs []*plan.Job, callers string) iter.Seq2[string, *plan.Leg] {
	return func(yield func(string, *plan.Leg) bool) {
		for _, job := range jobs {
			for _, leg := range job.Actual {
				if !yield(callers+leg.Name, leg) {
					return
				}
				for name, called := range shown(leg.Called, callers+leg.Name+" / ") {
					if !yield(name, called) {
						return
					}
				}
			}
		}
	}
}

func explain(w *plan.Workflow, name string, leg *plan.Leg) Job {
	job := Job{Name: name, Leg: leg}
	for i, cell := range leg.Combination.Cells {
		v := leg.Matrix.Fields[i].Value
		job.Origins = append(job.Origins, Origin{Key: cell.Key, Value: v, Included: cell.Included, At: v.Where()})
	}
	if leg.Skipped {
		return job
	}
	started := map[*workflow.Step]*world.Step{}
	w.Replay(leg, nil, func(event world.Event) {
		if e, is := event.(*world.StepStarted); is {
			started[e.Step.Step] = e.Step
		}
	})
	for _, def := range leg.Job.Steps {
		command, _, _ := strings.Cut(strings.TrimSpace(def.Run.String()), "\n")
		step := Step{cmp.Or(def.Node.Get("name").String(), def.Uses.String(), command), def.If.String(), def.Node.Span}
		switch run := started[def]; {
		case run == nil || run.Aside || run.AfterFailure:
			job.Skipped = append(job.Skipped, step)
		case run.Condition.Len() > 0:
			job.Undecided = append(job.Undecided, step)
		}
	}
	return job
}
