package plan

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/images"
	"github.com/matrixvet/matrixvet/internal/read/source"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
	"github.com/matrixvet/matrixvet/matrix"
)

type planner struct {
	*images.Tracer
	root    *Workflow
	legs    int
	purpose images.Purpose
}

// jobs plans a workflow's jobs, each after those it needs, since one job's output
// may be the next one's matrix. It returns them in file order.
func (p *planner) jobs(def *workflow.Workflow, inputs value.Value, caller *Leg) []*Job {
	jobs := make([]*Job, len(def.Jobs))
	byID := make(map[string]*Job, len(def.Jobs))
	for i, job := range def.Jobs {
		jobs[i] = &Job{Job: job, Caller: caller, templates: p.Templates}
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
			if needed := byID[strings.ToLower(id)]; needed != nil && !slices.Contains(job.needs, needed) {
				visit(needed)
				job.needs = append(job.needs, needed)
			}
		}
		p.job(job, images.Contexts{ID: job.ID, Inputs: inputs, Needs: resultsOf("needs", job.needs)})
	}
	for _, job := range jobs {
		visit(job)
	}
	return jobs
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
		return value.Open(func(key string) value.Value { return value.Shared(name + "." + key) }, value.Field{Key: "outputs", Value: outputs})
	})
}

func (p *planner) eval(n *source.Node, contexts images.Contexts) (v value.Value, assumed bool) {
	if n == nil {
		return value.Value{}, false
	}
	if !p.spend(n.Weight(), n.Span) {
		return value.Anything(), false
	}
	ev := expr.Evaluator{Scope: contexts.Scope}
	v = ev.Node(n, p.Templates)
	p.spend(ev.Cost, n.Span)
	return v, ev.Assumed
}

func (p *planner) spend(n int, at source.Span) bool {
	ok := p.Own.Spend(n)
	if !ok {
		p.exceeded(limit.Evaluation, at)
	}
	return ok
}

func (p *planner) exceeded(l *limit.Limit, at source.Span) {
	if !slices.ContainsFunc(p.root.Limits, func(e images.Exceeded) bool { return e.Limit == l }) {
		p.root.Limits = append(p.root.Limits, images.Exceeded{Limit: l, At: at.FirstLine()})
	}
}

func (p *planner) job(job *Job, contexts images.Contexts) {
	contexts.Strategy = value.Anything()
	if job.Job.Matrix.Key == nil {
		contexts.Matrix = value.Open(unset)
		contexts.Matrix.Partial = false
		job.Legs = p.trace(job, []*Leg{{Job: job, Contexts: contexts}})
		job.Actual = job.Legs
	} else {
		contexts.Matrix = value.Anything()
		job.Matrix = p.readMatrix(job.Job, contexts)
		job.Actual = p.trace(job, p.expand(job, contexts))
		job.Legs = job.Actual
		if job.findMerges() {
			job.Legs = p.trace(job, p.expand(job, contexts))
		}
	}
	job.outputs = p.commonOutputs(job.Legs)
}

// unset answers for a key that a job's matrix lacks.
func unset(key string) value.Value {
	return value.Value{Text: value.Absent().Marked(func(o *value.Origin) { o.Key = key })}
}

func (p *planner) expand(job *Job, contexts images.Contexts) []*Leg {
	combinations := job.Matrix.expand(p.Own)
	legs := make([]*Leg, len(combinations))
	for i, combination := range combinations {
		contexts.Matrix = job.Matrix.values(combination)
		if !job.Matrix.Dynamic {
			contexts.Strategy = value.Open(value.UnknownKey,
				value.Field{Key: "job-index", Value: value.OfNumber(float64(i))},
				value.Field{Key: "job-total", Value: value.OfNumber(float64(len(legs)))})
		}
		legs[i] = &Leg{Job: job, Combination: combination, Contexts: contexts}
	}
	return legs
}

func (p *planner) trace(job *Job, legs []*Leg) []*Leg {
	if p.legs += len(legs); p.legs > limit.Jobs.Max {
		p.exceeded(limit.Jobs, job.Key.Span)
		return nil
	}
	for _, leg := range legs {
		leg.Size = size(leg.Matrix, limit.Evaluation.Max)
		if !p.spend(leg.Size, job.Key.Span) {
			return nil
		}
		leg.Name = p.name(leg)
		p.traceFor(leg, p.purpose)
		if job.Calls() != "" && !leg.Skipped {
			p.call(leg)
		}
	}
	return legs
}

// traceFor traces a leg, unless that was done in a way that serves the purpose.
func (p *planner) traceFor(leg *Leg, purpose images.Purpose) {
	if leg.Result != nil && leg.Serves(purpose) {
		return
	}
	leg.Result = p.Job(leg.Job.Job, leg.Contexts, purpose)
	for _, e := range leg.Limits {
		p.exceeded(e.Limit, e.At)
	}
}

func (p *planner) name(leg *Leg) string {
	written := leg.Job.Node.Get("name")
	if expr.IsDynamic(written) {
		name, _ := p.eval(written, leg.Contexts)
		return matrix.Job{}.Name(name.Text.Display())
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
		p.traceFor(leg, images.ForOutputs)
		output := leg.Outputs.Get(key)
		if !p.spend(1, leg.Job.Key.Span) || i > 0 && output.Text.String() != common.Text.String() || !output.Text.Known() && len(legs) > 1 {
			return value.Anything()
		}
		common = output
	}
	return common
}

// followVersions finds out where a matrix's Kubernetes versions go, if the node
// images don't show it. One leg tells as much as all.
func (p *planner) followVersions(job *Job) {
	if job.Matrix == nil || len(job.Legs) == 0 || !slices.ContainsFunc(job.Legs, func(l *Leg) bool { return l.Versioned }) {
		return
	}
	started := map[string]bool{}
	sample := job.Legs[0]
	for _, root := range slices.Backward(job.Legs) {
		for leg := range root.All() {
			for _, cluster := range leg.Clusters {
				if started[cluster.Image.String()], sample = true, root; cluster.Image.Key() != "" || len(started) > 1 {
					return
				}
			}
		}
	}
	for leg := range sample.All() {
		p.traceFor(leg, images.ForAll)
	}
}
