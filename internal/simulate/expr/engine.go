package expr

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
)

// Engine is the one entry to the evaluator. It parses each scalar of a workflow
// once, and charges all evaluation to one budget. It is not safe for concurrent use.
// The zero Engine keeps nothing and has no budget, for work that is bounded elsewhere.
type Engine struct {
	Cache
	Budget *limit.Budget
	// Exceeded is told of each place where a limit makes a value unknown. It may be nil.
	Exceeded func(*limit.Limit, source.Span)
}

// NewEngine returns an engine with a full budget.
func NewEngine() *Engine { return &Engine{Cache: Cache{}, Budget: limit.NewBudget(limit.Evaluation)} }

// Result is what an evaluation comes to. Where GitHub would fail, it is unknown.
type Result struct {
	value.Value
	// Assumed means that other inputs than the workflow's defaults may give another result.
	Assumed bool
}

// Spend charges for work on the workflow's own text, and reports whether to go on.
func (e *Engine) Spend(n int, at source.Span) bool {
	ok := e.Budget == nil || e.Budget.Spend(n)
	if !ok && e.Exceeded != nil {
		e.Exceeded(limit.Evaluation, at)
	}
	return ok
}

func (e *Engine) run(cost int, at source.Span, scope Scope, evaluate func(*evaluator) value.Value) Result {
	if !e.Spend(cost, at) {
		return Result{Value: value.Anything()}
	}
	ev := evaluator{Scope: scope}
	v := evaluate(&ev)
	e.Spend(ev.Cost+v.Text.Cost(), at)
	if e.Exceeded != nil && (ev.Overflowed || v.Text.Overflowed()) {
		e.Exceeded(limit.Growth, at)
	}
	return Result{v, ev.Assumed}
}

// Node evaluates a YAML value with every expression in it. An absent one is null.
func (e *Engine) Node(n *source.Node, scope Scope) Result {
	switch {
	case n == nil:
		return Result{}
	case n.IsScalar() && !IsDynamic(n):
		return Result{Value: value.OfNode(n)}
	}
	return e.run(n.Weight(), n.Span, scope, func(ev *evaluator) value.Value { return ev.Node(n, e.Cache) })
}

// Text evaluates a stretch of a file that is not a YAML value, such as a comment.
func (e *Engine) Text(at source.Span, scope Scope) Result {
	return e.run(at.Len(), at, scope, func(ev *evaluator) value.Value {
		return ev.Template(ParseTemplate(value.Written(at.Text(), at)))
	})
}

// Parsed evaluates a template.
func (e *Engine) Parsed(t *Template, scope Scope) Result {
	return e.run(1, source.Span{}, scope, func(ev *evaluator) value.Value { return ev.Template(t) })
}

// Expr evaluates one expression, which may be a part of a larger one.
func (e *Engine) Expr(x *Expr, scope Scope) Result {
	return e.run(1, x.Span(), scope, func(ev *evaluator) value.Value {
		v, _ := ev.Eval(x) // one that fails is unknown
		return v
	})
}

// If evaluates the `if` of a job or step. As on GitHub, one that asks for no status
// holds only if the scope's is success.
func (e *Engine) If(n *source.Node, scope Scope) Result {
	written := n.Is(source.String) && strings.TrimSpace(n.Text) != ""
	asksStatus := written && e.Condition(n).AsksStatus()
	switch {
	case !asksStatus && scope(Status).Text.String() != "success":
		return Result{Value: value.OfBool(false)}
	case n.Is(source.Bool):
		return Result{Value: value.OfNode(n)}
	case !written:
		return Result{Value: value.OfBool(true)}
	}
	t := e.Condition(n)
	return e.run(1+len(n.Text)/32, n.Span, scope, func(ev *evaluator) value.Value {
		v := ev.Template(t)
		if t.Whole() == nil && len(strings.Fields(v.Text.String())) == 1 {
			// `if: |` around one ${{ }}. Whether the line break makes it always true is unconfirmed.
			return value.Anything()
		}
		return v
	})
}

var statusFunctions = []string{"success", "failure", "cancelled", "always"}

// AsksStatus reports whether the template calls success, failure, cancelled or always.
func (t *Template) AsksStatus() bool {
	asks := t.Broken
	t.Walk(func(e *Expr) bool {
		asks = asks || e.Op == Call && slices.Contains(statusFunctions, e.Name)
		return !asks
	})
	return asks
}
