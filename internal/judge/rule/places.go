package rule

import (
	"iter"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
)

const rejectsWorkflow = "GitHub rejects the workflow, so none of its jobs runs"

// placedExpression is one expression, as it is written in a place of the workflow.
type placedExpression struct {
	expr.Segment
	workflow.Place
	job *plan.Job
}

// matrixExpressions yields the expressions that stand in a strategy, and the others that may read a matrix.
func (p *pass) matrixExpressions() iter.Seq[placedExpression] {
	return func(yield func(placedExpression) bool) {
		if p.Def == nil {
			return
		}
		jobs := map[*workflow.Job]*plan.Job{}
		for _, job := range p.Workflow.Jobs {
			jobs[job.Job] = job
		}
		for _, place := range p.Def.Places() {
			for _, segment := range p.expressionsIn(place) {
				if !yield(placedExpression{segment, place, jobs[place.Job]}) {
					return
				}
			}
		}
	}
}

func (p *pass) expressionsIn(place workflow.Place) (segments []expr.Segment) {
	matters := func(text string) bool { return isStrategy(place) || strings.Contains(strings.ToLower(text), "matrix") }
	place.Node.Scalars(func(n *source.Node) {
		if n.Kind != source.String || !place.Condition && !expr.IsDynamic(n) || !matters(n.Text) {
			return
		}
		// For a scalar with ${{ }}, a condition is parsed as any other is.
		for _, segment := range p.Templates.Condition(n).Segments {
			if segment.Dynamic && matters(segment.Text.String()) {
				segments = append(segments, segment)
			}
		}
	})
	return segments
}

func isStrategy(place workflow.Place) bool {
	return place.Job != nil && place.Node == place.Job.Node.Get("strategy")
}
