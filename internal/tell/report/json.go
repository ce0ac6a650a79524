package report

import (
	"io"

	"github.com/matrixvet/matrixvet/internal/ask/verify"
	"github.com/matrixvet/matrixvet/internal/drive/check"
)

// jsonVersion is the version of every JSON document. Fields may be added within it.
const jsonVersion = 1

type jsonDocument struct {
	Version  int           `json:"version"`
	Findings []jsonFinding `json:"findings"`
	Images   []jsonImage   `json:"images"`
	Summary  jsonSummary   `json:"summary"`
}

type jsonFinding struct {
	Rule       string   `json:"rule"`
	Severity   string   `json:"severity"`
	File       string   `json:"file"`
	Line       int      `json:"line"`
	Column     int      `json:"column"`
	EndLine    int      `json:"endLine"`
	EndColumn  int      `json:"endColumn"`
	Job        string   `json:"job"`
	Jobs       []string `json:"jobs"`
	Message    string   `json:"message"`
	Suggestion string   `json:"suggestion,omitempty"`
	Fixable    bool     `json:"fixable"`
	New        *bool    `json:"new,omitempty"`
}

type jsonImage struct {
	Ref    string        `json:"ref"`
	Status verify.Status `json:"status"`
}

type jsonSummary struct {
	Files    int `json:"files"`
	Matrices int `json:"matrices"`
	Jobs     int `json:"jobs"`
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
	Notices  int `json:"notices"`
}

func jsonReport(w io.Writer, r *check.Result, _ Options) {
	t := r.Totals()
	doc := jsonDocument{jsonVersion, []jsonFinding{}, []jsonImage{}, jsonSummary{t.Files, t.Matrices, t.Jobs, t.Errors, t.Warnings, t.Notices}}
	for _, f := range r.Findings {
		start, end := positions(f.Span)
		finding := jsonFinding{
			Rule: f.Rule.ID, Severity: f.Severity.String(), File: f.Span.File.Name,
			Line: start.Line, Column: start.Column, EndLine: end.Line, EndColumn: end.Column,
			Job: f.Job, Jobs: orEmpty(f.Jobs), Message: f.Text(), Suggestion: f.Suggestion, Fixable: len(f.Fix) > 0 && t.Files > 0,
		}
		if r.Compared {
			finding.New = new(!f.Old)
		}
		doc.Findings = append(doc.Findings, finding)
	}
	for _, image := range r.Images {
		doc.Images = append(doc.Images, jsonImage{image.Ref, image.Status})
	}
	writeJSON(w, doc)
}
