package job

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
)

// question names an undecided `if`. Steps that ask the same one get the same answer.
type question struct {
	// scope tells the lists of steps apart, since each has its own steps and inputs.
	scope *finished
	text  string
}

// arms returns the guards under which the running step runs and does not. One of
// them is nil where the guard in force has answered the same question.
func (r *run) arms(f *frame, scope expr.Scope) (taken, passed *value.Guard) {
	var whole *expr.Expr
	if r.Step.If.Is(source.String) {
		whole = r.Engine.Condition(r.Step.If).Whole()
	}
	parts := r.undecidedParts(whole, scope)
	if len(parts) == 1 {
		whole = parts[0]
	}
	q, runs := f.question(whole)
	if identity, shared := r.Step.Condition.Identity(); q.text == "" && shared {
		q.text = identity
	}
	c := r.questions[q]
	if c == nil {
		c = &value.Condition{
			At: r.Step.If.Span, Keyed: r.Step.Condition.Key() != "",
			Varies: r.Step.Condition.Varies() || slices.ContainsFunc(parts, readsResults),
		}
		if r.questions == nil {
			r.questions = map[question]*value.Condition{}
		}
		if q.text != "" {
			r.questions[q] = c
		}
	}
	switch arm, answered := r.Guard.Takes(c); {
	case !answered:
		return r.implied(f, parts, c).With(c, runs), r.Guard.With(c, 1-runs)
	case arm == runs:
		return r.Guard, nil
	}
	return nil, r.Guard
}

// undecidedParts returns the operands of a row of && that are not known to hold.
func (r *run) undecidedParts(e *expr.Expr, scope expr.Scope) (parts []*expr.Expr) {
	switch {
	case e == nil:
		return nil
	case e.Op != expr.And:
		return []*expr.Expr{e}
	}
	for _, operand := range e.Args {
		if holds := r.Engine.Expr(operand, scope); holds.Truth() != value.Yes || holds.Assumed {
			parts = append(parts, r.undecidedParts(operand, scope)...)
		}
	}
	return parts
}

// implied returns the guard in force, with the answers to those parts of a question that earlier steps have asked.
func (r *run) implied(f *frame, parts []*expr.Expr, whole *value.Condition) *value.Guard {
	g := r.Guard
	for _, part := range parts {
		q, arm := f.question(part)
		if c := r.questions[q]; c != nil && c != whole {
			if _, answered := g.Takes(c); !answered {
				g = g.With(c, arm)
			}
		}
	}
	return g
}

// question returns an expression's question without its negations, and the arm in which
// the expression holds. The text is empty where the answer may change as the job goes on.
func (f *frame) question(e *expr.Expr) (q question, arm int) {
	if e == nil || !isSteady(e) {
		return q, 0
	}
	for e.Op == expr.Not {
		e, arm = e.Args[0], 1-arm
	}
	if e.Op != expr.Compare || e.Name != "==" && e.Name != "!=" {
		return question{f.finished, e.Source()}, arm
	}
	if e.Name == "!=" {
		arm = 1 - arm
	}
	return question{f.finished, e.Args[0].Source() + "\x00" + e.Args[1].Source()}, arm
}

// readsResults reports whether an expression asks what an earlier step or job found,
// such as which files have changed. A step is made to depend on that because it varies.
func readsResults(e *expr.Expr) (reads bool) {
	e.Walk(func(part *expr.Expr) bool {
		reads = reads || part.Op == expr.Context && (part.Name == "steps" || part.Name == "needs")
		return !reads
	})
	return reads
}

func isSteady(e *expr.Expr) bool {
	steady := true
	e.Walk(func(part *expr.Expr) bool {
		steady = steady && part.Name != "env" && part.Name != "job" && part.Name != "hashfiles"
		return steady
	})
	return steady
}
