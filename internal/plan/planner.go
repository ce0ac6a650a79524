package plan

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/expand"
	"github.com/matrixvet/matrixvet/internal/observe"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
	simulation "github.com/matrixvet/matrixvet/internal/simulate/job"
	"github.com/matrixvet/matrixvet/matrix"
)

type planner struct {
	*simulation.Simulator
	root      *Workflow
	observers *observe.Library
	// work is for scripts, and observation for their events. The workflow's own text has
	// the engine's budget, so a heavy script cannot keep a matrix from being checked.
	work, observation *limit.Budget
	// heavy holds the jobs of which a leg has run out of work.
	heavy map[*source.Node]bool
	// counts holds the number of legs and of calls so far. full means that one is past its limit.
	counts map[*limit.Limit]int
	full   bool
}

// jobs plans a workflow's jobs, each after those it needs, since one job's output
// may be the next one's matrix. It returns them in file order.
func (p *planner) jobs(def *workflow.Workflow, inputs value.Value, caller *Leg) []*Job {
	jobs := make([]*Job, len(def.Jobs))
	byID := make(map[string]*Job, len(def.Jobs))
	for i, job := range def.Jobs {
		jobs[i] = &Job{Job: job, Caller: caller, templates: p.Engine.Cache}
		byID[strings.ToLower(job.ID)] = jobs[i]
	}
	started := make(map[*Job]bool, len(jobs))
	var visit func(*Job)
	visit = func(job *Job) {
		if started[job] {
			return
		}
		started[job] = true
		for _, id := range job.Needs {
			if needed := byID[strings.ToLower(id)]; needed != nil && !slices.Contains(job.Needed, needed) {
				visit(needed)
				job.Needed = append(job.Needed, needed)
			}
		}
		job.afterSkip = slices.ContainsFunc(job.Needed, (*Job).passesOnASkip)
		p.job(job, simulation.Contexts{
			ID: job.ID, Inputs: inputs, Needs: resultsOf("needs", job.Needed),
			AfterSkip: job.afterSkip, Earlier: p.artifactsBefore(job),
		})
	}
	for _, job := range jobs {
		visit(job)
	}
	return jobs
}

// passesOnASkip reports whether the jobs that need this one come after a skip. That holds
// along the whole chain of needs, also through a job that runs under always().
func (j *Job) passesOnASkip() bool {
	return j.afterSkip || len(j.Legs) > 0 && j.Legs[0].Skipped
}

// resultsOf returns the needs or jobs context. A job's output is one value for all
// that read it, even where we don't know which.
func resultsOf(context string, jobs []*Job) value.Value {
	return value.Open(func(id string) value.Value {
		name := context + "." + strings.ToLower(id)
		outputs := value.Open(func(key string) value.Value {
			for _, job := range jobs {
				if !strings.EqualFold(job.ID, id) || job.outputs.Kind != value.Object {
					continue
				}
				if output := job.outputs.Get(key); output.Text.Empty() != value.Maybe {
					return output
				}
			}
			return value.Shared(name + ".outputs." + strings.ToLower(key))
		})
		unknown := func(key string) value.Value { return value.Shared(name + "." + key) }
		return value.Open(unknown, value.Field{Key: "outputs", Value: outputs})
	})
}

func (p *planner) eval(n *source.Node, contexts simulation.Contexts) expr.Result {
	return p.Engine.Node(n, contexts.Scope)
}

func (p *planner) exceeded(l *limit.Limit, at source.Span) {
	if at.File == nil {
		at = p.root.Def.Root.Span
	}
	if !slices.ContainsFunc(p.root.Limits, func(e Exceeded) bool { return e.Limit == l }) {
		p.root.Limits = append(p.root.Limits, Exceeded{Limit: l, At: at.FirstLine()})
	}
}

func (p *planner) job(job *Job, contexts simulation.Contexts) {
	contexts.Strategy = value.Anything()
	if job.Job.Matrix.Key == nil {
		contexts.Matrix = value.Open(expand.Unset)
		contexts.Matrix.Partial = false
		job.Legs = p.trace(job, []*Leg{{Job: job, Contexts: contexts}})
		job.Actual = job.Legs
	} else {
		contexts.Matrix = value.Anything()
		job.Matrix = &Matrix{Matrix: expand.Read(job.Job, p.Engine, contexts.Scope)}
		job.Actual = p.trace(job, p.expand(job, contexts))
		job.Legs = job.Actual
		if job.findMerges() {
			job.Legs = p.trace(job, p.expand(job, contexts))
		}
	}
	job.outputs = p.commonOutputs(job.Legs)
}

func (p *planner) expand(job *Job, contexts simulation.Contexts) []*Leg {
	combinations := job.Matrix.Expand(p.Engine.Budget)
	legs := make([]*Leg, len(combinations))
	for i, combination := range combinations {
		contexts.Matrix = job.Matrix.Context(combination)
		if !job.Matrix.Dynamic {
			contexts.Strategy = value.Open(value.UnknownKey,
				value.Field{Key: "job-index", Value: value.OfNumber(float64(i))},
				value.Field{Key: "job-total", Value: value.OfNumber(float64(len(legs)))})
		}
		legs[i] = &Leg{Job: job, Combination: combination, Contexts: contexts}
	}
	return legs
}

// trace simulates a job's legs, and plans the workflows that they call. It returns none for a
// job that is past a limit, so that a refused tree of calls holds no memory.
func (p *planner) trace(job *Job, legs []*Leg) []*Leg {
	if !p.count(limit.Jobs, len(legs), job) {
		return nil
	}
	for _, leg := range legs {
		leg.Size = expand.Size(leg.Matrix, limit.Evaluation.Max)
		if !p.Engine.Spend(leg.Size, job.Key.Span) {
			return nil
		}
		leg.Name = p.name(leg)
		p.simulate(leg)
		if leg.Callee != nil && p.count(limit.Calls, 1, job) {
			p.call(leg)
		}
		if p.full {
			return nil
		}
	}
	return legs
}

// count adds to the workflow's jobs or calls, and reports whether there is room for them.
func (p *planner) count(l *limit.Limit, n int, job *Job) bool {
	p.counts[l] += n
	if !p.full && p.counts[l] > l.Max {
		p.full = true
		p.exceeded(l, job.Root().Key.Span)
	}
	return !p.full
}

func (p *planner) name(leg *Leg) string {
	written := leg.Job.Node.Get("name")
	if expr.IsDynamic(written) {
		return matrix.Job{}.Name(p.eval(written, leg.Contexts).Text.Display())
	}
	if written.String() != "" {
		return leg.Combination.Name(written.Text)
	}
	return leg.Combination.Name(leg.Job.ID)
}

// commonOutputs returns a job's outputs. Where its legs differ, the last to finish wins.
// Each is worked out when it is first read.
func (p *planner) commonOutputs(legs []*Leg) value.Value {
	known := map[string]value.Value{}
	return value.Open(func(key string) value.Value {
		if _, done := known[key]; !done {
			known[key] = p.commonOutput(legs, key)
		}
		return known[key]
	})
}

func (p *planner) commonOutput(legs []*Leg, key string) value.Value {
	common := value.Anything()
	for i, leg := range legs {
		output := leg.Outputs.Get(key)
		mayDiffer := i > 0 && output.Text.String() != common.Text.String() || !output.Text.Known() && len(legs) > 1
		if !p.Engine.Spend(1, leg.Job.Key.Span) || mayDiffer {
			return value.Anything()
		}
		common = output
	}
	return common
}
