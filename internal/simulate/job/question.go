package job

import (
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/source"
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
func (r *run) arms(f *frame) (taken, passed *value.Guard) {
	q, negated := r.question(f)
	c := r.questions[q]
	if c == nil {
		c = &value.Condition{At: r.Step.If.Span, Keyed: r.Step.Condition.Key() != "", Varies: r.Step.Condition.Varies()}
		if r.questions == nil {
			r.questions = map[question]*value.Condition{}
		}
		if q.text != "" {
			r.questions[q] = c
		}
	}
	runs := 0
	if negated {
		runs = 1
	}
	switch arm, answered := r.Guard.Takes(c); {
	case !answered:
		return r.Guard.With(c, runs), r.Guard.With(c, 1-runs)
	case arm == runs:
		return r.Guard, nil
	}
	return nil, r.Guard
}

// question returns the running step's question without its negations. Its text is
// empty where the answer may change as the job goes on.
func (r *run) question(f *frame) (q question, negated bool) {
	var e *expr.Expr
	if r.Step.If.Is(source.String) {
		e = r.Engine.Condition(r.Step.If).Whole()
	}
	if e == nil || !isSteady(e) {
		if identity, shared := r.Step.Condition.Identity(); shared {
			q.text = identity
		}
		return q, false
	}
	for e.Op == expr.Not {
		e, negated = e.Args[0], !negated
	}
	if e.Op == expr.Compare && (e.Name == "==" || e.Name == "!=") {
		return question{f.finished, e.Args[0].Source() + "\x00" + e.Args[1].Source()}, negated != (e.Name == "!=")
	}
	return question{f.finished, e.Source()}, negated
}

func isSteady(e *expr.Expr) bool {
	steady := true
	e.Walk(func(part *expr.Expr) bool {
		steady = steady && part.Name != "env" && part.Name != "job" && part.Name != "hashfiles"
		return steady
	})
	return steady
}
