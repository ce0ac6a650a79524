package lsp

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/tell/report"
)

// hover lists the jobs of the matrix at a position. It is nil elsewhere, and for a file that is no workflow.
func (s *snapshot) hover(at position) *hover {
	if s == nil {
		return nil
	}
	s.using.Lock()
	defer s.using.Unlock()
	found, err := s.result()
	if err != nil {
		return nil
	}
	for _, w := range found.Workflows {
		for _, job := range w.Jobs {
			if job.Matrix != nil && s.isOnMatrix(job, at) {
				h := new(hover)
				h.Contents.Kind = "markdown"
				h.Contents.Value = report.CodeBlock(report.JobsOf(job)) + "\nThis workflow: " + report.LastLine(found)
				return h
			}
		}
	}
	return nil
}

// isOnMatrix holds for the lines of a job's key and of its strategy.
func (s *snapshot) isOnMatrix(job *plan.Job, at position) bool {
	spans := []source.Span{job.Key.Span}
	for _, pair := range job.Node.Entries() {
		if pair.Key.Text == "strategy" {
			spans = append(spans, pair.Key.Span, pair.Value.Span)
		}
	}
	return slices.ContainsFunc(spans, func(span source.Span) bool {
		return span.File != nil && s.locate(span).Range.overlaps(textRange{at, at})
	})
}
