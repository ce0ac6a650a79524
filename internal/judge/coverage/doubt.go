package coverage

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/read/repo"
)

// Doubt is a place where it could not be worked out what is tested.
type Doubt struct {
	Kind DoubtKind
	// Language is nil where it may be any.
	Language *knowledge.Language
	At       source.Span
	// Job is the job of the checked workflow that leads there. Its ID is "" for a whole file.
	Job JobID
	// Text is all that is written of it. It is the same in two revisions that do not change the place.
	Text string
	// Computed means that it rests on what is worked out when the workflow runs, which any file may change.
	Computed bool
}

// JobID names an entry of `jobs`, in any revision.
type JobID struct{ File, ID string }

func (id JobID) String() string { return id.File + ": " + id.ID }

// ID names the job of the checked workflow that is this one, or calls it.
func (j *Job) ID() JobID { return JobID{j.Workflow.File.Name, j.Root().Job.ID} }

// HasStepsOf reports whether two jobs, of any revisions, are written under the same id in the same file.
func (j *Job) HasStepsOf(other *Job) bool {
	return j.Job.ID == other.Job.ID && j.Job.Workflow.File.Name == other.Job.Workflow.File.Name
}

// DoubtKind is the reason for a doubt.
type DoubtKind uint8

// The reasons.
const (
	// Unreadable is a workflow that could not be parsed.
	Unreadable DoubtKind = iota
	// Unchecked is a workflow that the config ignores, or that the command's paths leave out.
	Unchecked
	// NotFollowed is a call of a workflow that could not be read.
	NotFollowed
	// NotExpanded is a matrix that GitHub rejects, or that is past a limit.
	NotExpanded
	// ComputedMatrix is one that is not wholly known before it runs, and UnknownVersion such a version.
	ComputedMatrix
	UnknownVersion
)

// String returns a clause that starts with the file.
func (d Doubt) String() string {
	job := d.Job.String()
	switch d.Kind {
	case Unreadable:
		return d.At.File.Name + " could not be parsed"
	case Unchecked:
		return d.At.File.Name + " is ignored, or was not named"
	case NotFollowed:
		return job + " calls a workflow that was not read"
	case NotExpanded:
		return job + " could not be expanded into jobs"
	case ComputedMatrix:
		return job + " has jobs that are not known before it runs"
	}
	return fmt.Sprintf("%s: the version of %s is not known in %s", d.Job.File, d.Language.Title, d.Job.ID)
}

// Clauses says some doubts briefly. The unknown versions of one file share a clause, and a computed matrix stands for its own.
func Clauses(doubts []Doubt) (clauses []string) {
	shared := map[Doubt]int{}
	for _, d := range doubts {
		explains := func(other Doubt) bool { return other.Kind == ComputedMatrix && other.Job == d.Job }
		key := Doubt{Language: d.Language, Job: JobID{File: d.Job.File}}
		switch i, seen := shared[key]; {
		case d.Kind != UnknownVersion:
			clauses = append(clauses, d.String())
		case slices.ContainsFunc(doubts, explains):
		case seen:
			clauses[i] += ", " + d.Job.ID
		default:
			shared[key], clauses = len(clauses), append(clauses, d.String())
		}
	}
	return clauses
}

// UnclearJobs lists the ids of the jobs that run code of which it cannot be told whether it tests,
// where no other job tests their version on their system.
func (t *Table) UnclearJobs() (ids []string) {
	type cell struct {
		language *knowledge.Language
		name     string
		platform Platform
	}
	tested := map[cell]bool{}
	for _, r := range t.Runs {
		own := cell{r.Language, r.Name(), r.Platform()}
		tested[own] = tested[own] || r.IsTested()
	}
	for _, r := range t.Runs {
		if r.MayTest() && !tested[cell{r.Language, r.Name(), r.Platform()}] && !slices.Contains(ids, r.ID().ID) {
			ids = append(ids, r.ID().ID)
		}
	}
	return ids
}

// Hides reports whether tests under a language may stand behind the doubt. A computed
// matrix hides none: each version that it decides has a doubt of its own.
func (d Doubt) Hides(language *knowledge.Language) bool {
	return d.Kind != ComputedMatrix && cmp.Or(d.Language, language) == language
}

// Hides reports whether tests under a language may stand behind any doubt.
func (t *Table) Hides(language *knowledge.Language) bool {
	return slices.ContainsFunc(t.Doubts, func(d Doubt) bool { return d.Hides(language) })
}

// doubt records a doubt about a job, once for each job of the checked workflow.
func (t *Table) doubt(d Doubt, w *plan.Workflow, job *plan.Job) {
	d.Text = job.Node.Span.Text()
	for job.Caller != nil {
		job = job.Caller.Job
		d.Text += job.Node.Span.Text()
	}
	d.Job = JobID{w.File.Name, job.ID}
	repeats := func(other Doubt) bool {
		return other.Job == d.Job && other.Kind == d.Kind && other.Language == d.Language
	}
	if !slices.ContainsFunc(t.Doubts, repeats) {
		t.Doubts = append(t.Doubts, d)
	}
}

func (t *Table) doubtMatrix(w *plan.Workflow, job *plan.Job) {
	switch {
	case len(job.Actual) == 0:
		t.doubt(Doubt{Kind: NotExpanded, At: job.Key.Span}, w, job)
	case job.Matrix != nil && job.Matrix.Dynamic:
		t.doubt(Doubt{Kind: ComputedMatrix, At: job.Matrix.Key.Span, Computed: true}, w, job)
	}
}

func (t *Table) doubtUnchecked(r *repo.Repo, checked []*plan.Workflow) {
	for _, name := range r.WorkflowsIn(repo.WorkflowDir) {
		if slices.ContainsFunc(checked, func(w *plan.Workflow) bool { return w.Repo == r && w.File.Path == name }) {
			continue
		}
		if file, err := r.Peek(name); err == nil {
			t.Doubts = append(t.Doubts, Doubt{Kind: Unchecked, At: file.Line(1), Job: JobID{File: file.Name}, Text: file.Text})
		}
	}
}
