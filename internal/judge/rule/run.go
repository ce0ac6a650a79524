package rule

import (
	"cmp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/ask"
	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/judge/coverage"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/plan/requirement"
)

// Facts are all that the rules know. No rule reads a file, plans, or simulates.
type Facts struct {
	Workflows []*plan.Workflow
	Answers   ask.Answers
	// Required may leave out a workflow of which nothing is required.
	Required map[*plan.Workflow]*requirement.Facts
	Floors   []coverage.UntestedFloor
}

// Run applies every rule. One cause gives one finding, however many jobs and
// workflows it reaches, and its consequences give none. Those that silenced
// picks are dropped before others are merged into them. Any more findings join the rules' own.
func Run(facts Facts, silenced func(*Finding) bool, more ...*Finding) []*Finding {
	each := plan.InParallel(facts.Workflows, func(w *plan.Workflow) []*Finding {
		p := &pass{
			floors:   facts.Floors,
			Workflow: w, verdicts: facts.Answers.Verdicts, answers: facts.Answers, all: facts.Workflows,
			required: cmp.Or(facts.Required[w], &requirement.Facts{}), limitRule: limitRule,
		}
		var findings []*Finding
		if w.Crash == nil {
			w.Contain(func() { findings = p.judge(more) })
		}
		return findings
	})
	return Merge(slices.DeleteFunc(append(slices.Concat(each...), more...), silenced))
}

// judge applies every rule to one workflow. It leaves out what follows from its own
// findings, or from some that were made elsewhere.
func (p *pass) judge(elsewhere []*Finding) []*Finding {
	p.admit()
	for _, p.rule = range All {
		if p.rule.run != nil && len(p.findings) <= limit.Findings.Max {
			p.rule.run(p)
		}
	}
	return withoutConsequences(p.findings, elsewhere)
}

// Merge makes one finding of those that have one cause, and sorts them by place.
func Merge(findings []*Finding) []*Finding {
	all := &pass{}
	for _, f := range findings {
		all.add(f)
	}
	Sort(all.findings)
	return all.findings
}

// Sort orders findings by place.
func Sort(findings []*Finding) {
	slices.SortStableFunc(findings, func(a, b *Finding) int {
		return cmp.Or(strings.Compare(a.Span.File.Name, b.Span.File.Name), a.Span.Start-b.Span.Start,
			strings.Compare(a.Rule.ID, b.Rule.ID), strings.Compare(a.Message, b.Message))
	})
}

// report records a finding of the current rule, for the legs that it touches.
func (p *pass) report(job *plan.Job, f Finding, legs ...*plan.Leg) {
	f.Rule, f.Workflow, f.Severity = p.rule, p.File, cmp.Or(f.Severity, p.rule.Severity)
	f.Value = cmp.Or(f.Value, f.Span.Text())
	if job != nil {
		f.Job = job.Root().ID
	}
	for _, leg := range legs {
		if name := leg.Root().Name; name != "" && !slices.Contains(f.Jobs, name) {
			f.Jobs = append(f.Jobs, name)
		}
	}
	p.bringHome(&f)
	switch {
	case f.Span.File == nil:
	case len(p.findings) < limit.Findings.Max:
		p.add(&f)
	case len(p.findings) == limit.Findings.Max:
		p.add(&Finding{
			Rule: p.limitRule, Severity: Error, Span: f.Span, Workflow: p.File,
			Message: "no more findings are listed: " + limit.Findings.Error(),
		})
	}
}

func (p *pass) add(f *Finding) {
	if first := p.index[f.identity()]; first != nil {
		first.absorb(f)
		return
	}
	if p.index == nil {
		p.index = map[identity]*Finding{}
	}
	p.index[f.identity()], p.findings = f, append(p.findings, f)
}
