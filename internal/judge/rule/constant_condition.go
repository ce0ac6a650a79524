package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
)

var constantCondition = &Rule{
	ID: "constant-condition", Severity: Warning,
	Summary: "a test of the matrix that is always true",
	Doc: "These forms look like a choice between jobs, and give every job the same answer:\n\n" +
		"- `if: ${{ matrix.a }} == 'b'` compares outside the braces. The result is a text, and any text but the empty one is true.\n" +
		"- `matrix.a == 'b' || 'c'` ends in such a text.\n" +
		"- `matrix.a != 'b' || matrix.a != 'c'` holds for any value.\n" +
		"- `matrix.a && '' || 'c'` is always `c`, because the empty text counts as false.\n" +
		"- `matrix.os != 'windows-latest'` is left behind when that runner is renamed, or it misspells a value.\n\n" +
		"A `!=` that names a version or a runner which is simply gone is a notice.",
	Wrong: `
test:
  strategy:
    matrix:
      rust: [stable, beta]
  steps:
    - run: cargo +${{ matrix.rust }} test
    - if: ${{ matrix.rust }} == 'stable'
      run: cargo publish`,
	Right: `
test:
  strategy:
    matrix:
      rust: [stable, beta]
  steps:
    - run: cargo +${{ matrix.rust }} test
    - if: matrix.rust == 'stable'
      run: cargo publish`,
	run: func(p *pass) {
		for _, job := range p.matrices() {
			for _, c := range conditionsOf(job) {
				if c.whole == nil {
					p.reportTextCondition(c)
					continue
				}
				p.reportTrueAlternatives(c, c.whole)
				p.reportStaleInequalities(c)
			}
			p.reportFalsyArms(job)
		}
	},
}

// reportTextCondition reports an `if` that mixes text with ${{ }}. GitHub joins the two into a string.
// Source: ConvertToIfCondition in actions/runner's WorkflowTemplateConverter.cs.
func (p *pass) reportTextCondition(c stepCondition) {
	var joined strings.Builder
	hasText := false
	for _, segment := range c.template.Segments {
		switch e := segment.Expr; {
		case e == nil:
			joined.WriteString(segment.Text.String())
			hasText = hasText || segment.Text.TrimSpace().Len() > 0
		case e.Op == expr.Or || e.Op == expr.And || e.Op == expr.Compare:
			joined.WriteString("(" + strings.TrimSpace(e.Source()) + ")")
		default:
			joined.WriteString(strings.TrimSpace(e.Source()))
		}
	}
	if !hasText || c.template.Broken {
		return
	}
	written := c.step.Get("if")
	f := Finding{
		Span: written.Inner(), Message: "a part of this condition stands outside ${{ }}, so it is always true",
		Effect: "GitHub joins the parts into a text, and the step runs in every job",
		Advice: "put the whole condition inside one ${{ }}",
	}
	meant := strings.Join(strings.Fields(joined.String()), " ")
	parsed, err := expr.Parse(value.Plain(meant), expr.Contexts)
	if err == nil && written.Inner().Text() == written.Text && !strings.Contains(meant, "'matrix.") {
		f.Suggestion = "${{ " + meant + " }}"
		f.Advice = "write " + f.Suggestion
		if c.job.Settled() && holdsEverywhere(c.job, parsed, value.Yes) {
			f.Severity, f.Effect = Notice, "today it would be true in every job anyway"
		}
	}
	p.report(c.job, f)
}

// reportTrueAlternatives looks through the parts of a condition that are only tested for truth.
func (p *pass) reportTrueAlternatives(c stepCondition, e *expr.Expr) {
	if e.Op != expr.Or && e.Op != expr.And && e.Op != expr.Not {
		return
	}
	for i, arg := range e.Args {
		p.reportTrueAlternatives(c, arg)
		if e.Op != expr.Or || i == 0 {
			continue
		}
		first, isTest := asValueTest(e.Args[i-1])
		if advice := cureForAlternative(first, arg); isTest && advice != "" {
			p.report(c.job, Finding{
				Span: e.Span(), Message: oneLine(e) + " is true for any value of matrix." + first.key,
				Effect: "it sets no job apart", Advice: advice,
			})
		}
	}
}

// cureForAlternative says how to mend `first || second`, or "" where that is not always true.
func cureForAlternative(first valueTest, second *expr.Expr) string {
	if first.Expr == nil {
		return ""
	}
	if second.Op == expr.Literal && second.Value.Kind == value.String && second.Value.Truth() == value.Yes {
		return fmt.Sprintf("name the key in each alternative, as in matrix.%s %s %s", first.key, first.Name, second.Source())
	}
	other, isTest := asValueTest(second)
	if isTest && first.Name == "!=" && other.Name == "!=" && strings.EqualFold(first.key, other.key) &&
		expr.Equal(first.literal.Value, other.literal.Value) == value.No {
		return "write && in place of ||"
	}
	return ""
}

func (p *pass) reportStaleInequalities(c stepCondition) {
	if !c.isDecidable() || c.isDead() {
		return
	}
	for _, l := range c.leftovers("!=") {
		effect := fmt.Sprintf("the test no longer sets the %s jobs apart", l.meant)
		p.reportLeftover(c, l, oneLine(l.Expr)+" is true in every job", effect)
	}
}

// reportFalsyArms reports `test && ” || other`, wherever the job has it.
func (p *pass) reportFalsyArms(job *plan.Job) {
	var previous *expr.Template
	for _, read := range job.Reads() {
		if read.Template == previous {
			continue
		}
		previous = read.Template
		read.Template.Walk(func(e *expr.Expr) bool {
			if f, found := falsyArm(job, e); found {
				if read.IsLabel() {
					f.Severity = Notice
				}
				p.report(job, f)
			}
			return true
		})
	}
}

func falsyArm(job *plan.Job, e *expr.Expr) (Finding, bool) {
	isFalsy := func(e *expr.Expr) bool { return e.Op == expr.Literal && e.Value.Truth() == value.No }
	if e.Op != expr.Or {
		return Finding{}, false
	}
	for i, arm := range e.Args[:len(e.Args)-1] {
		if arm.Op != expr.And || !isFalsy(arm.Args[len(arm.Args)-1]) {
			continue
		}
		tests, result := arm.Args[:len(arm.Args)-1], arm.Args[len(arm.Args)-1]
		// The arm matters in a leg that passes its tests, and gets something else from a later arm.
		misses := func(leg *plan.Leg) bool {
			fails := func(test *expr.Expr) bool { return truthWith(leg.Matrix, test) == value.No }
			return !slices.ContainsFunc(tests, fails) && slices.ContainsFunc(e.Args[i+1:], func(later *expr.Expr) bool { return !fails(later) })
		}
		if slices.ContainsFunc(tests, readsMatrix) && slices.ContainsFunc(job.Legs, misses) {
			return Finding{
				Span: arm.Span(), Message: fmt.Sprintf("%s counts as false, so %s never gives it", result.Source(), oneLine(e)),
				Effect: "the jobs that pass the test get what follows ||, like all the others",
				Advice: "turn the test round, so that " + result.Source() + " comes after ||",
			}, true
		}
	}
	return Finding{}, false
}

func readsMatrix(e *expr.Expr) (reads bool) {
	e.Walk(func(part *expr.Expr) bool {
		reads = reads || part.Op == expr.Context && part.Name == "matrix"
		return !reads
	})
	return reads
}
