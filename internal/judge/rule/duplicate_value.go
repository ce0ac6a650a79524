package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
)

var duplicateValue = &Rule{
	ID: "duplicate-value", Severity: Warning,
	Summary: "a value or an `include` entry that is listed twice",
	Doc: "GitHub runs the same job twice when a value is listed twice. Most often, a line was copied for the next version and never edited. That version is then not tested.\n\n" +
		"A list of three or more values that are all the same is taken to be a deliberate repeat. Values that come from expressions are left alone too.",
	Wrong: `
test:
  strategy:
    matrix:
      python: ['3.12', '3.13', '3.13']
  steps:
    - run: tox -e ${{ matrix.python }}`,
	Right: `
test:
  strategy:
    matrix:
      python: ['3.12', '3.13', '3.14']
  steps:
    - run: tox -e ${{ matrix.python }}`,
	run: func(p *pass) {
		for _, job := range p.matrices() {
			for _, axis := range job.Matrix.Axes {
				if axis.Node == nil || len(axis.Values) > 2 && len(shown(axis.Values)) == 1 {
					continue
				}
				p.duplicates(job, axis.Values, axis.Node, axis.Key+" lists ", func(v value.Value) []*plan.Leg {
					return legsWith(job.Legs, axis.Key, v.Text.String())
				})
			}
			var added []value.Value
			for _, leg := range job.Legs {
				if leg.Combination.Added && !leg.Combination.Uncertain {
					added = append(added, leg.AddedBy())
				}
			}
			if len(added) > 2 && len(added) == len(job.Legs) && !slices.ContainsFunc(added, func(v value.Value) bool { return canonical(v) != canonical(added[0]) }) {
				continue
			}
			p.duplicates(job, added, job.Matrix.Node.Get("include"), "include adds the job ", func(value.Value) []*plan.Leg { return nil })
		}
	},
}

func (p *pass) duplicates(job *plan.Job, values []value.Value, list *source.Node, lists string, legs func(value.Value) []*plan.Leg) {
	if len(values) < 2 || !list.Is(source.Sequence) {
		return
	}
	computed := false
	list.Scalars(func(n *source.Node) { computed = computed || expr.IsDynamic(n) })
	seen := make(map[string]value.Value, len(values))
	for _, v := range values {
		key := canonical(v)
		first, repeated := seen[key]
		at := v.Where()
		if !repeated {
			seen[key] = v
		} else if v.Known() && (!computed || list.Span.Contains(at) && list.Span.Contains(first.Where()) && !strings.Contains(at.Before()+at.Text(), "${{")) {
			p.report(job, Finding{
				Span: at.FirstLine(), Value: key, Message: lists + value.Show(v) + " twice",
				Effect: "GitHub runs the same job twice", Advice: "change one to the value that was meant, or remove it",
				Related: []Related{{"first listed", first.Where()}}, causes: placesOf(v, first),
			}, legs(v)...)
		}
	}
}

// canonical prints a value so that the order of keys does not matter.
func canonical(v value.Value) string {
	if v.Collection == nil {
		return fmt.Sprintf("%t%q", v.Kind == value.Bool, v.Text.String())
	}
	var members []string
	for _, field := range v.Fields {
		members = append(members, strings.ToLower(field.Key)+":"+canonical(field.Value))
	}
	slices.Sort(members)
	for _, item := range v.Items {
		members = append(members, canonical(item))
	}
	return "{" + strings.Join(members, ",") + "}"
}
