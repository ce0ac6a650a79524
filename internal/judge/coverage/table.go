// Package coverage makes the one table of what a repository tests and promises.
//
// A version is tested on a platform if a job that tests runs under it, in a workflow that
// starts without a person. It is promised if a manifest admits it.
package coverage

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/read/manifest"
	"github.com/matrixvet/matrixvet/internal/read/repo"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Table is what some workflows test.
type Table struct {
	Repos []*repo.Repo
	// Jobs lists all that run steps, whether or not they test.
	Jobs []*Job
	// Runs lists the versions of all those jobs.
	Runs     []Run
	Promises []manifest.Promise
	// Doubts are the places that may test more than the table shows.
	Doubts []Doubt
	// UnclearPromises are written in a way that cannot be read.
	UnclearPromises []source.Span
}

// Job is one job that GitHub starts.
type Job struct {
	*plan.Leg
	// Workflow is the one whose triggers start it.
	Workflow *plan.Workflow
	Start    Start
}

// Run is one version under which a job works.
type Run struct {
	*Job
	Language *knowledge.Language
	// Version is as the job gives it. It is empty where the job names none.
	Version value.Text
	// Series is "" for an alias, another implementation, or a version that is not known.
	Series string
	// Tests is whether the project's tests run under it.
	Tests value.Truth
	// MayFail means that their failure is let pass.
	MayFail bool
}

// Of makes the table of some workflows.
func Of(workflows []*plan.Workflow) *Table {
	t := &Table{Repos: repositories(workflows)}
	for _, w := range workflows {
		t.addWorkflow(w)
	}
	for _, r := range t.Repos {
		t.doubtUnchecked(r, workflows)
		for _, dir := range t.testedFolders(r) {
			promises, unclear := manifest.Read(r, dir)
			t.Promises = append(t.Promises, promises...)
			t.UnclearPromises = append(t.UnclearPromises, unclear...)
		}
	}
	// A tool that only some chore may use is not worth a doubt.
	shown := t.Languages()
	t.Doubts = slices.DeleteFunc(t.Doubts, func(d Doubt) bool { return d.Language != nil && !slices.Contains(shown, d.Language) })
	return t
}

// testedFolders lists a repository's root, and the folders in which tests run. A manifest elsewhere may be a sample's.
func (t *Table) testedFolders(r *repo.Repo) []string {
	dirs := []string{"."}
	for _, job := range t.Jobs {
		for _, test := range job.Work.TestRuns {
			dir, inside := strings.CutPrefix(test.Dir, world.Workspace+"/")
			if inside && job.Workflow.Repo == r && test.Tests == value.Yes && !slices.Contains(dirs, dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}

func repositories(workflows []*plan.Workflow) (repos []*repo.Repo) {
	for _, w := range workflows {
		if w.Repo != nil && !slices.Contains(repos, w.Repo) {
			repos = append(repos, w.Repo)
		}
	}
	return repos
}

func (t *Table) addWorkflow(w *plan.Workflow) {
	if w.Repo == nil {
		return
	}
	if w.Def == nil || len(w.Jobs) < len(w.Def.Jobs) {
		t.Doubts = append(t.Doubts, Doubt{Kind: Unreadable, At: w.File.Line(1), Job: JobID{File: w.File.Name}, Text: w.File.Text})
		return
	}
	t.addJobs(w, w.Jobs, unattendedEvents(w.Def))
}

// addJobs adds the jobs of a workflow that the events start or call.
func (t *Table) addJobs(w *plan.Workflow, jobs []*plan.Job, events []string) {
	starts := newStarts(jobs, events)
	for _, job := range jobs {
		own := starts.of(job)
		if len(own) > 0 {
			t.doubtMatrix(w, job)
		}
		for _, leg := range job.Actual {
			switch {
			case leg.Skipped:
			case job.Node.Get("uses") == nil:
				t.addJob(&Job{Leg: leg, Workflow: w, Start: startOf(own)})
			case leg.Called != nil:
				t.addJobs(w, leg.Called, own)
			case len(own) > 0:
				t.doubt(Doubt{Kind: NotFollowed, At: job.Node.Get("uses").Span}, w, job)
			}
		}
	}
}

func (t *Table) addJob(job *Job) {
	t.Jobs = append(t.Jobs, job)
	for _, run := range runsOf(job) {
		t.Runs = append(t.Runs, run)
		if !run.Version.Known() && run.MayTest() {
			doubt := Doubt{Kind: UnknownVersion, Language: run.Language, At: job.Job.Key.Span, Computed: !run.isUnexplained()}
			t.doubt(doubt, job.Workflow, job.Job)
		}
	}
}

// MayTest reports whether tests run, or may run, under the version without a person's help.
func (r Run) MayTest() bool { return r.Start != ByHand && r.Tests != value.No }

// IsTested reports whether they surely do.
func (r Run) IsTested() bool { return r.Start != ByHand && r.Tests == value.Yes }

// Counts reports whether the version is taken for tested. Code that cannot be judged
// counts where a matrix picks the version, since a matrix is there to try each one.
func (r Run) Counts() bool { return r.IsTested() || r.MayTest() && r.Version.Key() != "" }

// Name is the series, or else the alias. It is "" where the version is not known.
func (r Run) Name() string {
	switch {
	case r.Series != "":
		return r.Series
	case !r.Version.Known():
		return ""
	case r.Version.Len() == 0:
		return Unnamed
	}
	return r.Version.String()
}

// Unnamed is the name of a version that the job does not ask for, such as the one that its runner comes with.
const Unnamed = "not named"

// Written returns the place that decides the version, which is nowhere for an unnamed one.
func (r Run) Written() (value.Part, bool) { return plan.Blame(r.Version, 0, r.Version.Len()) }

// Tested lists the series of a language that are tested, in ascending order.
func (t *Table) Tested(language *knowledge.Language) (series []string) {
	for _, run := range t.Runs {
		if run.Language == language && run.Series != "" && run.IsTested() {
			series = append(series, run.Series)
		}
	}
	slices.SortFunc(series, knowledge.CompareSeries)
	return slices.Compact(series)
}

// RunsOf lists the runs of a language that test, or may.
func (t *Table) RunsOf(language *knowledge.Language) []Run {
	return slices.DeleteFunc(slices.Clone(t.Runs), func(r Run) bool { return r.Language != language || !r.MayTest() })
}

// Promising lists the promises that admit a series.
func (t *Table) Promising(language *knowledge.Language, series string) (promises []manifest.Promise) {
	for _, p := range t.Promises {
		if p.Language == language && p.Admits(series) {
			promises = append(promises, p)
		}
	}
	return promises
}

// Languages lists those that are tested or promised.
func (t *Table) Languages() []*knowledge.Language {
	present := map[*knowledge.Language]bool{}
	for _, run := range t.Runs {
		present[run.Language] = present[run.Language] || run.Counts()
	}
	for _, promise := range t.Promises {
		present[promise.Language] = true
	}
	return slices.DeleteFunc(slices.Clone(knowledge.Languages), func(l *knowledge.Language) bool { return !present[l] })
}
