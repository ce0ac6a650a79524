package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
)

var deadCondition = &Rule{
	ID: "dead-condition", Severity: Warning,
	Summary: "a test of the matrix that is false in every job",
	Doc: "A step whose `if` is false in every job never runs, and nobody notices because a skipped step does not fail. " +
		"It happens when a matrix value is renamed or dropped, or when the value `true` is compared with the text `'true'`. " +
		"The rule also reports one alternative of an `if`, or a test in a script, that misspells a value.\n\n" +
		"It is a notice where another job runs the same step. It is one too where a version or a platform is gone, and only one alternative or an install step is left of it.\n\n" +
		"These steps are meant not to run, and are left alone:\n\n" +
		"- The step tests a switch that is off in every job, such as `debug: [false]`.\n" +
		"- It only prints a message and fails, or it builds for CodeQL.\n" +
		"- It runs for any value but the only one that the key has.\n" +
		"- It waits for a pre-release or a newer version, and another step has the opposite test.\n" +
		"- It is one of several that test the same keys for different values.\n" +
		"- Its value is commented out in the matrix, as in `# - windows-2025`. A sentence that only mentions the value does not count.",
	Wrong: `
test:
  runs-on: ${{ matrix.os }}
  strategy:
    matrix:
      os: [ubuntu-24.04, windows-2025]
  steps:
    - if: matrix.os == 'ubuntu-latest'
      run: npm run coverage`,
	Right: `
test:
  runs-on: ${{ matrix.os }}
  strategy:
    matrix:
      os: [ubuntu-24.04, windows-2025]
  steps:
    - if: matrix.os == 'ubuntu-24.04'
      run: npm run coverage`,
	run: func(p *pass) {
		for _, job := range p.matrices() {
			for _, c := range conditionsOf(job) {
				switch {
				case c.isDead():
					p.reportDeadSteps(c)
				case c.isDecidable():
					p.reportDeadAlternatives(c)
				}
			}
			if job.Settled() {
				p.reportDeadBranches(job)
			}
		}
	},
}

func (p *pass) reportDeadAlternatives(c stepCondition) {
	for _, l := range c.leftovers("==") {
		effect := fmt.Sprintf("the test is false in the %s jobs too", l.meant)
		p.reportLeftover(c, l, oneLine(l.Expr)+" is false in every job", effect)
	}
}

// deadStep is a step that never runs, with the part of its condition that is to blame.
type deadStep struct {
	stepCondition
	culprit *expr.Expr
	// key is the last that the culprit reads, and values are those of all that it reads.
	key      string
	values   []value.Value
	literals []*expr.Expr
}

// culprits lists the parts of a dead condition that are each false by themselves, or else the whole.
func (c stepCondition) culprits() []*expr.Expr {
	dead := slices.DeleteFunc(slices.Clone(c.whole.Args), func(e *expr.Expr) bool { return !neverHolds(c.job, e) })
	if c.whole.Op != expr.And || len(dead) == 0 {
		return []*expr.Expr{c.whole}
	}
	return dead
}

func deadStepOf(c stepCondition, culprit *expr.Expr) deadStep {
	d := deadStep{stepCondition: c, culprit: culprit}
	d.culprit.Walk(func(e *expr.Expr) bool {
		if key := matrixKey(e); key != "" {
			d.key, d.values = key, append(d.values, valuesAt(c.job.Legs, key)...)
		}
		if e.Op == expr.Literal {
			d.literals = append(d.literals, e)
		}
		_, _, isPath := e.Path()
		return !isPath
	})
	return d
}

// reportDeadSteps gives each culprit a finding, since the step stays dead until all are mended.
func (p *pass) reportDeadSteps(c stepCondition) {
	var steps []deadStep
	for _, culprit := range c.culprits() {
		steps = append(steps, deadStepOf(c, culprit))
	}
	if slices.ContainsFunc(steps, deadStep.isMeantNotToRun) {
		return
	}
	for _, d := range steps {
		p.reportDeadStep(d)
	}
}

func (p *pass) reportDeadStep(d deadStep) {
	c := d.stepCondition
	alike := slices.DeleteFunc(conditionsOf(c.job), func(other stepCondition) bool {
		return other.whole == nil || other.whole.Source() != c.whole.Source()
	})
	if alike[0].template != c.template {
		return
	}
	f := d.finding()
	if test, isTest := asValueTest(d.culprit); isTest {
		f.explains = test.fault(c.job)
	}
	for _, other := range alike[1:] {
		f.Effect = Count(len(alike), "step") + " with this condition never run"
		f.Related = append(f.Related, Related{"the same condition is", other.whole.Span()})
	}
	holds := func(other *plan.Job) bool { return !neverHolds(other, c.whole) }
	if f.Suggestion == "" && p.liveElsewhere(c, holds) || p.isSharedWithLiveJob(c) {
		f.Severity, f.Effect = Notice, "the step never runs here, though it does in another job"
	}
	if d.preparesDroppedValue() {
		f.Severity, f.Suggestion = Notice, ""
		f.Advice = "the step only prepares for a value that is gone, so remove it"
	}
	p.report(c.job, f)
}

// isSharedWithLiveJob reports whether an anchor gives the step to a job in which it may run.
func (p *pass) isSharedWithLiveJob(c stepCondition) bool {
	return slices.ContainsFunc(p.Jobs, func(other *plan.Job) bool {
		return other != c.job && slices.ContainsFunc(conditionsOf(other), func(o stepCondition) bool {
			return o.template == c.template && !o.isDead()
		})
	})
}

func (d deadStep) finding() Finding {
	f := Finding{
		Span: d.culprit.Span(), Message: oneLine(d.culprit) + " is false in every job", Effect: "the step never runs",
		Advice: "test for a combination that the matrix has, or remove the step",
		causes: slices.Concat([]source.Span{d.culprit.Span()}, placesOf(d.values...), d.entriesWithLiteral()),
	}
	if d.culprit.Op == expr.Compare && len(d.literals) == 1 {
		d.advise(&f)
	}
	return f
}

// entriesWithLiteral returns the include entries that hold a value which is tested for.
// One may hold it under a misspelt key, which unused-key reports.
func (d deadStep) entriesWithLiteral() (entries []source.Span) {
	isTested := func(field value.Field) bool {
		return slices.ContainsFunc(d.literals, func(e *expr.Expr) bool { return e.Value.Text.String() == field.Value.Text.String() })
	}
	for _, entry := range d.job.Matrix.Include {
		if slices.ContainsFunc(entry.Fields, isTested) {
			entries = append(entries, entry.At)
		}
	}
	return entries
}

// comparesBoolWithText reports whether the culprit is like `matrix.x == 'true'`, where x is true.
func (d deadStep) comparesBoolWithText() bool {
	return slices.ContainsFunc(d.values, func(v value.Value) bool {
		return v.Kind == value.Bool && slices.ContainsFunc(d.literals, func(e *expr.Expr) bool {
			return e.Value.Kind == value.String && e.Value.Text.String() == v.Text.String()
		})
	})
}

// advise says what a comparison of one key with one literal should be.
func (d deadStep) advise(f *Finding) {
	literal, values := d.literals[0], definedAt(d.job, d.key)
	f.Value = d.job.ID + " " + f.Message
	if len(values) > 0 {
		f.Advice = fmt.Sprintf("test for a value that matrix.%s has (%s), or remove the step", d.key, either(shown(values)))
	}
	nearest := nearestValue(literal.Value, &plan.Axis{Values: values})
	switch {
	case d.comparesBoolWithText():
		f.Span, f.Suggestion = literal.Span(), strings.ToLower(literal.Value.Text.String())
		f.Advice = fmt.Sprintf("write %s without quotes, because a boolean never equals a string", f.Suggestion)
	case nearest != "" && literal.Value.Where().Text() == literal.Value.Text.String():
		f.Span, f.Suggestion, f.Advice = literal.Value.Where(), nearest, fmt.Sprintf("did you mean %s?", nearest)
		if !runner.IsHosted(nearest) {
			f.Advice += " If that is the misspelt one, correct it in the matrix"
		}
	}
}
