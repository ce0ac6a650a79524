// Package plan drives the rooms below it: it expands each job of a workflow, simulates
// each leg once, and keeps what the observers make of it.
package plan

import (
	"iter"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/expand"
	"github.com/matrixvet/matrixvet/internal/observe"
	"github.com/matrixvet/matrixvet/internal/read/repo"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
	simulation "github.com/matrixvet/matrixvet/internal/simulate/job"
	"github.com/matrixvet/matrixvet/matrix"
)

// Workflow is the plan of one workflow file.
type Workflow struct {
	Repo *repo.Repo
	File *source.File
	// Def is nil where the file could not be parsed, and Err says why.
	Def  *workflow.Workflow
	Err  *source.Error
	Jobs []*Job
	// Crash is set where a bug of ours ended the work on the file. It then has no findings.
	Crash error
	// Templates holds the expressions that have been parsed for this workflow.
	Templates expr.Cache
	Limits    []Exceeded

	library   *library
	simulator *simulation.Simulator
	replays   *limit.Budget
}

// Job is one entry of a workflow's jobs, expanded.
type Job struct {
	*workflow.Job
	// Caller is set in a called workflow.
	Caller *Leg
	// Needed are the jobs that its Needs name.
	Needed []*Job
	// Matrix is nil for a job without one.
	Matrix *Matrix
	// Legs are the jobs that were meant: a merged entry counts as its parts.
	// Actual are those that GitHub runs.
	Legs, Actual []*Leg

	templates expr.Cache
	afterSkip bool
	outputs   value.Value
	reads     []Read
	readsDone bool
}

// Settled reports whether the job's legs are all that it can have in any run.
func (j *Job) Settled() bool {
	return len(j.Legs) > 0 && (j.Matrix == nil || !j.Matrix.Dynamic && !j.Matrix.Assumed)
}

// Root returns the job of the checked workflow that is, or leads to, this one.
func (j *Job) Root() *Job {
	for j.Caller != nil {
		j = j.Caller.Job
	}
	return j
}

// Matrix is a job's matrix, with the entries that its legs show to be merged.
type Matrix struct {
	*expand.Matrix
	Merges []Merge
}

// Axis is one axis of a matrix.
type Axis = expand.Axis

// Leg is one job that runs: a combination of a matrix, or a job without one.
type Leg struct {
	Job  *Job
	Name string
	// Size measures the leg's values, for budgets.
	Size int
	// Combination says where each value comes from.
	Combination matrix.Job
	simulation.Contexts
	simulation.Outcome
	observe.Facts
	// Called holds the jobs of the workflow that the leg calls.
	Called []*Job
	// Images are the leg's own pulls that are to be checked.
	Images []*Image
}

// Exceeded is a place where a limit cut the work short.
type Exceeded struct {
	Limit *limit.Limit
	At    source.Span
}

// All yields the leg, and the legs of the workflows that it calls.
func (l *Leg) All() iter.Seq[*Leg] {
	return func(yield func(*Leg) bool) { l.walk(yield) }
}

func (l *Leg) walk(yield func(*Leg) bool) bool {
	if !yield(l) {
		return false
	}
	for _, job := range l.Called {
		for _, leg := range job.Legs {
			if !leg.walk(yield) {
				return false
			}
		}
	}
	return true
}

// AddedBy returns the include entry that made the leg, whose Combination must be Added.
func (l *Leg) AddedBy() value.Value { return l.Job.Matrix.Include[l.Combination.Cells[0].Entry] }

// Root returns the leg of the checked workflow that leads to this one.
func (l *Leg) Root() *Leg {
	for l.Job.Caller != nil {
		l = l.Job.Caller
	}
	return l
}

// LabelNames returns the labels of the leg's runner, with each unknown as it is written.
func (l *Leg) LabelNames() []string {
	names := make([]string, len(l.Labels))
	for i, label := range l.Labels {
		names[i] = label.Display()
	}
	return names
}

// AllImages returns the leg's images, with those of the workflows that it calls.
func (l *Leg) AllImages() []*Image {
	var images []*Image
	for leg := range l.All() {
		images = append(images, leg.Images...)
	}
	return images
}

// AllLegs yields the job's legs, each with those of the workflows that it calls.
func (j *Job) AllLegs() iter.Seq[*Leg] {
	return func(yield func(*Leg) bool) {
		for _, leg := range j.Legs {
			if !leg.walk(yield) {
				return
			}
		}
	}
}

// Legs yields every leg that was meant, with those of called workflows.
func (w *Workflow) Legs() iter.Seq[*Leg] {
	return func(yield func(*Leg) bool) {
		for _, job := range w.Jobs {
			for leg := range job.AllLegs() {
				if !yield(leg) {
					return
				}
			}
		}
	}
}

// Images yields every image that is to be checked, once for each leg that uses it.
func (w *Workflow) Images() iter.Seq[*Image] {
	return func(yield func(*Image) bool) {
		for leg := range w.Legs() {
			for _, image := range leg.Images {
				if !image.Ignored && !yield(image) {
					return
				}
			}
		}
	}
}
