package rule

import (
	"fmt"
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/plan"
)

// Stranded returns the stray-include findings that only an earlier revision can show:
// an include entry extended a job then, and makes a job of its own now. It leaves out
// the entries that Run reports. The findings have not been silenced.
func Stranded(now, earlier []*plan.Workflow) []*Finding {
	before := map[string][]*plan.Job{}
	for _, w := range earlier {
		for _, job := range w.Jobs {
			if job.Matrix != nil && len(job.Matrix.Include) > 0 && job.Settled() {
				before[w.File.Name] = append(before[w.File.Name], job)
			}
		}
	}
	// A file that is gone may have been renamed.
	var moved []*plan.Job
	for _, w := range earlier {
		if !slices.ContainsFunc(now, func(n *plan.Workflow) bool { return n.File.Name == w.File.Name }) {
			moved = append(moved, before[w.File.Name]...)
		}
	}
	var findings []*Finding
	for _, w := range now {
		candidates := before[w.File.Name]
		if !slices.ContainsFunc(earlier, func(e *plan.Workflow) bool { return e.File.Name == w.File.Name }) {
			candidates = moved
		}
		p := &pass{Workflow: w, rule: strayInclude, limitRule: limitRule}
		p.admit()
		for _, job := range p.matrices() {
			if job.Settled() && len(job.Matrix.Include) > 0 {
				p.stranded(job, formerSelves(w, job, candidates))
			}
		}
		findings = append(findings, p.findings...)
	}
	Sort(findings)
	return findings
}

// formerSelves returns the earlier job with a job's id, or else those whose id is gone.
func formerSelves(w *plan.Workflow, job *plan.Job, candidates []*plan.Job) []*plan.Job {
	if i := slices.IndexFunc(candidates, func(c *plan.Job) bool { return c.ID == job.ID }); i >= 0 {
		return candidates[i : i+1]
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(c *plan.Job) bool {
		return w.Def.Root.Get("jobs").Get(c.ID) != nil
	})
}

func (p *pass) stranded(job *plan.Job, earlier []*plan.Job) {
	extended := map[string]*plan.Leg{}
	for _, old := range earlier {
		for i, legs := range old.Matrix.Expansion.Extended {
			if len(legs) > 0 && legs[0] < len(old.Legs) {
				extended[canonical(old.Matrix.Include[i])] = old.Legs[legs[0]]
			}
		}
	}
	m := job.Matrix
	for _, leg := range job.Legs {
		// With no axis left, the matrix was rewritten as a list of jobs.
		if !leg.Combination.Added || len(m.Axes) == 0 || leg.Skipped {
			continue
		}
		entry := leg.AddedBy()
		was := extended[canonical(entry)]
		if _, reported := strayEntry(leg); was == nil || reported || len(extrasOf(m, entry)) == 0 {
			continue
		}
		var lacking []string
		for _, field := range was.Matrix.Fields {
			if !has(entry, field.Key) && slices.ContainsFunc(job.Legs, func(l *plan.Leg) bool { return has(l.Matrix, field.Key) }) {
				lacking = append(lacking, field.Key)
			}
		}
		// Taking a value off one of several axes is the way to keep just its whole entries.
		if lacking == nil && len(m.Axes) > 1 {
			continue
		}
		f := Finding{
			Span: entry.At.FirstLine(), Value: canonical(entry),
			Message: "this include used to extend a job, but exclude now removes that job",
			Effect:  "GitHub turns the entry into " + jobWithout(lacking), Advice: "remove the entry, unless you want that job",
		}
		if missed := missedAxes(m, entry); len(missed) > 0 {
			f.Span = missed[0].Value.Where().FirstLine()
			f.Message = fmt.Sprintf("this include used to extend a job, but %s no longer lists %s", missed[0].Key, value.Show(missed[0].Value))
			f.Advice = cureForStray(leg, missed[0], lacking)
		}
		if lacking == nil {
			f.Effect = "GitHub turns the entry into a job of its own, so that job still runs"
		}
		p.report(job, f, leg)
	}
}
