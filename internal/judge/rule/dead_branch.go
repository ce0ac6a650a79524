package rule

import (
	"fmt"
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/texts"
	"github.com/matrixvet/matrixvet/internal/plan"
)

// reportDeadBranches finds, for dead-condition, a script's test for a word that no job has,
// beside a value that is one slip away from it and that no test names.
func (p *pass) reportDeadBranches(job *plan.Job) {
	words := map[string]bool{}
	for _, leg := range job.Legs {
		for _, c := range comparisonsOf(leg) {
			words[c.Word] = true
		}
	}
	for _, leg := range job.Legs {
		for _, c := range comparisonsOf(leg) {
			if c.Equal || words[c.Own] || !isOneSlipApart(c.Own, c.Word) || c.At.File == nil {
				continue
			}
			isWord := func(v value.Value) bool { return v.Text.String() == c.Word }
			if slices.ContainsFunc(valuesAt(job.Legs, c.Key), isWord) || commentedOut(job, c.Word) {
				continue
			}
			p.report(job, Finding{
				Span: c.Value, Related: []Related{{"the test is", c.At}}, causes: []source.Span{c.Value},
				Message: fmt.Sprintf("the matrix has %s, but a script tests for %s", quote(c.Own), quote(c.Word)),
				Effect:  "no job takes that branch", Advice: "spell the two alike", explains: keyIneffective.of(job, c.Key),
			}, leg)
		}
	}
}

// comparisonsOf lists the tests in a leg's scripts, and in those of the workflows that it calls.
func comparisonsOf(root *plan.Leg) (comparisons []texts.Comparison) {
	for leg := range root.All() {
		comparisons = append(comparisons, leg.Texts.Comparisons...)
	}
	return comparisons
}
