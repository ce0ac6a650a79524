// Package plan lists every job that a workflow will run, with its values and images.
package plan

import (
	"iter"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/images"
	"github.com/matrixvet/matrixvet/internal/observe/tools"
	"github.com/matrixvet/matrixvet/internal/observe/writes"
	"github.com/matrixvet/matrixvet/internal/read/repo"
	"github.com/matrixvet/matrixvet/internal/read/source"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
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
	// Templates holds the expressions that have been parsed for this workflow.
	Templates expr.Cache
	Limits    []images.Exceeded
}

// Job is one entry of a workflow's jobs, expanded.
type Job struct {
	*workflow.Job
	// Caller is set in a called workflow.
	Caller *Leg
	// Matrix is nil for a job without one.
	Matrix *Matrix
	// Legs are the jobs that were meant: a merged entry counts as its parts.
	// Actual are those that GitHub runs.
	Legs, Actual []*Leg

	templates expr.Cache
	needs     []*Job
	outputs   value.Value
	reads     []Read
	readsDone bool
}

// Leg is one job that runs: a combination of a matrix, or a job without one.
type Leg struct {
	Job  *Job
	Name string
	// Size measures the leg's values, for budgets.
	Size int
	// Combination says where each value comes from.
	Combination matrix.Job
	images.Contexts
	*images.Result
	Tools  tools.Facts
	Writes writes.Facts
	// Called holds the jobs of the local workflow that the leg calls.
	Called []*Job
	// Images are the leg's own pulls that are to be checked.
	Images []*Image
}

// Build plans the workflows of some repositories, in their order. It fails where
// a workflow cannot be read.
func Build(repos []*repo.Repo) ([]*Workflow, error) { return buildFor(repos, 0) }

func buildFor(repos []*repo.Repo, purpose images.Purpose) ([]*Workflow, error) {
	type task struct {
		library *images.Library
		file    string
	}
	type outcome struct {
		workflow *Workflow
		err      error
	}
	var tasks []*task
	for _, r := range repos {
		library := &images.Library{Repo: r}
		for _, file := range r.Workflows {
			tasks = append(tasks, &task{library, file})
		}
	}
	outcomes := InParallel(tasks, func(t *task) outcome {
		// A library is freed with its last task.
		defer func() { t.library = nil }()
		file, err := t.library.Repo.File(t.file)
		if err != nil {
			return outcome{err: err}
		}
		return outcome{workflow: build(t.library, file, purpose)}
	})
	workflows := make([]*Workflow, len(outcomes))
	for i, o := range outcomes {
		if o.err != nil {
			return nil, o.err
		}
		workflows[i] = o.workflow
	}
	return workflows, nil
}

func build(library *images.Library, file *source.File, purpose images.Purpose) *Workflow {
	tracer := images.NewTracer(library)
	defer tracer.Forget()
	w := &Workflow{Repo: library.Repo, File: file, Templates: tracer.Templates}
	doc, err := library.Repo.Parse(file)
	if w.Err = err; err != nil {
		return w
	}
	w.Def = workflow.New(doc)
	p := planner{Tracer: tracer, root: w, purpose: purpose}
	w.Jobs = p.jobs(w.Def, ownInputs(w.Def), nil)
	for _, job := range w.Jobs {
		p.followVersions(job)
		p.chooseImages(job.Legs)
		if job.Matrix != nil && len(job.Matrix.Merges) > 0 {
			p.chooseImages(job.Actual)
		}
	}
	return w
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

// AllImages returns the leg's images, with those of the workflows that it calls.
func (l *Leg) AllImages() []*Image {
	var images []*Image
	for leg := range l.All() {
		images = append(images, leg.Images...)
	}
	return images
}

// Legs yields every leg that was meant, with those of called workflows.
func (w *Workflow) Legs() iter.Seq[*Leg] {
	return func(yield func(*Leg) bool) {
		for _, job := range w.Jobs {
			for _, leg := range job.Legs {
				if !leg.walk(yield) {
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
