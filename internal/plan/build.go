package plan

import (
	"maps"
	"sync/atomic"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/observe"
	"github.com/matrixvet/matrixvet/internal/read/repo"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
	simulation "github.com/matrixvet/matrixvet/internal/simulate/job"
	"github.com/matrixvet/matrixvet/internal/simulate/models"
)

// library holds what the workflows of one repository share: files that are parsed,
// and never a result. So no workflow's plan depends on another's.
type library struct {
	files     *simulation.Files
	models    *models.Table
	observers *observe.Library
	unplanned atomic.Int64
}

// done frees what was parsed once the last workflow is planned, for a run over many repositories.
func (l *library) done() {
	if l.unplanned.Add(-1) == 0 {
		l.observers = observe.NewLibrary(l.files.Repo)
		l.models.Forget()
	}
}

// Build plans the workflows of some repositories, in their order. It fails where
// a workflow cannot be read.
func Build(repos []*repo.Repo) ([]*Workflow, error) {
	var unplanned []*Workflow
	for _, r := range repos {
		shared := &library{files: simulation.FilesOf(r), models: observe.Models(), observers: observe.NewLibrary(r)}
		shared.unplanned.Store(int64(len(r.Workflows)))
		for _, name := range r.Workflows {
			file, err := r.File(name)
			if err != nil {
				return nil, err
			}
			unplanned = append(unplanned, &Workflow{Repo: r, File: file, library: shared})
		}
	}
	return InParallel(unplanned, func(w *Workflow) *Workflow {
		defer w.library.done()
		return w.plan(nil)
	}), nil
}

// With plans the workflow again, with more files of other repositories in hand.
func (w *Workflow) With(files simulation.Remote) *Workflow {
	all := simulation.Remote{}
	maps.Copy(all, w.simulator.Remote)
	maps.Copy(all, files)
	return w.plan(all)
}

func (w *Workflow) plan(remote simulation.Remote) *Workflow {
	engine := expr.NewEngine()
	planned := &Workflow{
		Repo: w.Repo, File: w.File, Templates: engine.Cache, library: w.library, replays: limit.NewBudget(limit.Work),
		simulator: &simulation.Simulator{Files: w.library.files, Remote: remote, Models: w.library.models, Engine: engine},
	}
	planned.Contain(planned.planJobs)
	if planned.Crash != nil {
		// Half a plan would be taken for a whole one.
		planned.Def, planned.Jobs = nil, nil
		planned.Err = &source.Error{Span: source.Span{File: w.File}, Message: planned.Crash.Error()}
	}
	return planned
}

func (w *Workflow) planJobs() {
	doc, err := w.Repo.Parse(w.File)
	if err != nil {
		w.Err = err
		return
	}
	w.Def = workflow.New(doc)
	p := &planner{
		Simulator: w.simulator, root: w, observers: w.library.observers,
		heavy: map[*source.Node]bool{}, counts: map[*limit.Limit]int{},
		work: limit.NewBudget(limit.Work).Reserving(limit.Work.Max / 4), observation: limit.NewBudget(limit.Observation),
	}
	p.Engine.Exceeded = p.exceeded
	w.Jobs = p.jobs(w.Def, ownInputs(w.Def), nil)
	for _, job := range w.Jobs {
		keepGaps(job.Legs)
		p.chooseImages(job.Legs)
		if job.Matrix != nil && len(job.Matrix.Merges) > 0 {
			p.chooseImages(job.Actual)
		}
	}
	p.Engine.Exceeded = nil
}
