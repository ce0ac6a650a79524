package rule

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
)

// stepCondition is the `if` of a step, where it reads the matrix.
type stepCondition struct {
	job      *plan.Job
	step     *source.Node
	template *expr.Template
	// whole is nil where the condition is not one expression.
	whole *expr.Expr
}

func conditionsOf(job *plan.Job) (conditions []stepCondition) {
	var previous *expr.Template
	for _, read := range job.Reads() {
		isCondition := read.Key == "if" && read.Step != nil && read.Parent != "with" && read.Parent != "env"
		if isCondition && read.Template != previous {
			conditions = append(conditions, stepCondition{job, read.Step, read.Template, read.Template.Whole()})
			previous = read.Template
		}
	}
	return conditions
}

// isDecidable reports whether the condition is one expression, in a job whose legs are all known.
func (c stepCondition) isDecidable() bool {
	return c.whole != nil && c.job.Matrix != nil && c.job.Settled()
}

func (c stepCondition) isDead() bool { return c.isDecidable() && neverHolds(c.job, c.whole) }

func truthWith(matrix value.Value, e *expr.Expr) value.Truth {
	return new(expr.Engine).Expr(e, func(name string) value.Value {
		if name == "matrix" {
			return matrix
		}
		return value.Anything()
	}).Truth()
}

func holdsEverywhere(job *plan.Job, e *expr.Expr, truth value.Truth) bool {
	return !slices.ContainsFunc(job.Legs, func(leg *plan.Leg) bool { return truthWith(leg.Matrix, e) != truth })
}

// neverHolds reports whether the matrix alone makes an expression false in every leg.
func neverHolds(job *plan.Job, e *expr.Expr) bool {
	return holdsEverywhere(job, e, value.No) && truthWith(value.Anything(), e) != value.No
}

// oneLine returns an expression as a message quotes it.
func oneLine(e *expr.Expr) string { return "`" + strings.Join(strings.Fields(e.Source()), " ") + "`" }

// matrixKey returns the key that an expression reads, such as "setup.os", or "".
func matrixKey(e *expr.Expr) string {
	context, keys, whole := e.Path()
	if context != "matrix" || !whole {
		return ""
	}
	return plan.Read{Read: expr.Read{Keys: keys}}.Path()
}

// valueTest is a comparison of one matrix key with one literal.
type valueTest struct {
	*expr.Expr
	key     string
	literal *expr.Expr
}

// fault names what is wrong if no job has the value.
func (t valueTest) fault(job *plan.Job) []fault {
	return valueAbsent.of(job, t.key+"="+t.literal.Value.Text.String())
}

func asValueTest(e *expr.Expr) (valueTest, bool) {
	if e.Op != expr.Compare {
		return valueTest{}, false
	}
	for i, side := range e.Args {
		other := e.Args[1-i]
		if key := matrixKey(side); key != "" && other.Op == expr.Literal {
			return valueTest{e, key, other}, true
		}
	}
	return valueTest{}, false
}

func valueTestsIn(whole *expr.Expr) (tests []valueTest) {
	whole.Walk(func(e *expr.Expr) bool {
		if test, ok := asValueTest(e); ok {
			tests = append(tests, test)
		}
		return true
	})
	return tests
}

// leftover is a test for a value that no job has.
type leftover struct {
	valueTest
	values []value.Value
	// meant is the value that the literal very likely stands for, or "".
	meant string
}

// leftovers lists the tests with an operator whose literal is a slip, or a runner or a
// version that the matrix lacks. Any other word may be kept for a value that comes and goes.
func (c stepCondition) leftovers(operator string) (found []leftover) {
	tests := valueTestsIn(c.whole)
	for _, test := range tests {
		literal := test.literal.Value
		values := definedAt(c.job, test.key)
		isListed := slices.ContainsFunc(values, func(v value.Value) bool { return expr.Equal(v, literal) != value.No })
		if test.Name != operator || len(values) == 0 || isListed || commentedOut(c.job, literal.Text.String()) {
			continue
		}
		meant := evidentlyMeant(literal, &plan.Axis{Values: values})
		if slices.ContainsFunc(tests, func(t valueTest) bool { return t.key == test.key && t.literal.Value.Text.String() == meant }) {
			meant = ""
		}
		if meant != "" || isVersionValue(literal) || runner.IsHosted(literal.Text.String()) {
			found = append(found, leftover{test, values, meant})
		}
	}
	return found
}

// finding words a leftover. Its level is a notice where nothing shows that a job is hit.
func (l leftover) finding(job *plan.Job, message, effect string) Finding {
	f := Finding{
		Span: l.Span(), Message: message, Value: job.ID + " " + message,
		causes: append(placesOf(l.values...), l.Span()),
	}
	if l.meant == "" {
		f.Severity, f.restsOn, f.once = Notice, l.fault(job), job.Workflow.File.Name+" "+f.Value
		f.Advice = "if the value was renamed, test for " + either(shown(l.values)) + "; if it is gone, remove the test"
		return f
	}
	f.Effect, f.Advice = effect, "did you mean "+l.meant+"?"
	if at := l.literal.Value.Where(); at.Text() == l.literal.Value.Text.String() {
		f.Span, f.Suggestion = at, l.meant
	}
	return f
}

// definedAt returns the values that the job's legs have for a key.
func definedAt(job *plan.Job, key string) []value.Value {
	return slices.DeleteFunc(valuesAt(job.Legs, key), func(v value.Value) bool { return v.Kind == value.Null })
}

// liveElsewhere reports whether another job has the same condition, and a leg for which a
// part of it holds. The steps were then copied to a job with a shorter list.
func (p *pass) liveElsewhere(c stepCondition, holds func(other *plan.Job) bool) bool {
	return slices.ContainsFunc(p.Jobs, func(other *plan.Job) bool {
		return other != c.job && slices.ContainsFunc(conditionsOf(other), func(o stepCondition) bool {
			same := o.whole != nil && o.whole.Source() == c.whole.Source()
			return same && (!o.isDecidable() || holds(other))
		})
	})
}

// reportLeftover reports a leftover, as a notice where a sibling job has the value.
func (p *pass) reportLeftover(c stepCondition, l leftover, message, effect string) {
	hasValue := func(other *plan.Job) bool {
		return slices.ContainsFunc(valuesAt(other.Legs, l.key), func(v value.Value) bool {
			return expr.Equal(v, l.literal.Value) != value.No
		})
	}
	misspelt := l.meant != "" && !runner.IsHosted(l.meant)
	if !misspelt && p.liveElsewhere(c, hasValue) {
		l.meant = ""
	}
	p.report(c.job, l.finding(c.job, message, effect))
}
