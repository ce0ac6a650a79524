package report

import (
	"io"

	"github.com/matrixvet/matrixvet/internal/ask/verify"
	"github.com/matrixvet/matrixvet/internal/judge/result"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
)

// jsonVersion is the version of every JSON document. Fields may be added within it.
const jsonVersion = 1

type jsonDocument struct {
	Version  int           `json:"version"`
	Findings []jsonFinding `json:"findings"`
	Images   []jsonImage   `json:"images"`
	Tools    []jsonTool    `json:"tools"`
	Silenced []jsonFinding `json:"silenced"`
	jsonComparison
	Summary jsonSummary `json:"summary"`
}

type jsonFinding struct {
	Rule       string        `json:"rule"`
	Severity   string        `json:"severity"`
	File       string        `json:"file"`
	Line       int           `json:"line"`
	Column     int           `json:"column"`
	EndLine    int           `json:"endLine"`
	EndColumn  int           `json:"endColumn"`
	Job        string        `json:"job"`
	Jobs       []string      `json:"jobs"`
	Message    string        `json:"message"`
	Suggestion string        `json:"suggestion,omitempty"`
	Fixable    bool          `json:"fixable"`
	New        *bool         `json:"new,omitempty"`
	Withheld   string        `json:"notFixedBecause,omitempty"`
	SilencedBy rule.Silencer `json:"silencedBy,omitempty"`
	Reason     string        `json:"reason,omitempty"`
}

type jsonImage struct {
	Ref    string        `json:"ref"`
	Status verify.Status `json:"status"`
}

type jsonTool struct {
	Tool     string        `json:"tool"`
	Asked    string        `json:"asked"`
	Runs     string        `json:"runs,omitempty"`
	Platform string        `json:"platform"`
	Status   verify.Status `json:"status,omitempty"`
}

type jsonSummary struct {
	Files       int `json:"files"`
	Matrices    int `json:"matrices"`
	Jobs        int `json:"jobs"`
	Errors      int `json:"errors"`
	Warnings    int `json:"warnings"`
	Notices     int `json:"notices"`
	Silenced    int `json:"silenced"`
	NotFollowed int `json:"notFollowed"`
	Ignored     int `json:"ignored"`
}

func jsonReport(w io.Writer, r *result.Result, _ Options) {
	t := r.Totals()
	doc := jsonDocument{
		Version:  jsonVersion,
		Findings: findingsJSON(r.Findings, r.Compared, t.Files > 0),
		Silenced: findingsJSON(r.Silenced, false, false),
		Images:   []jsonImage{}, Tools: []jsonTool{}, jsonComparison: comparisonJSON(r.Comparison),
		Summary: jsonSummary{
			Files: t.Files, Matrices: t.Matrices, Jobs: t.Jobs,
			Errors: t.Errors, Warnings: t.Warnings, Notices: t.Notices,
			Silenced: len(r.Silenced), NotFollowed: len(r.Gaps), Ignored: r.Ignored,
		},
	}
	for _, image := range r.Images {
		doc.Images = append(doc.Images, jsonImage(image))
	}
	for _, tool := range r.Tools {
		doc.Tools = append(doc.Tools, jsonTool(tool))
	}
	writeJSON(w, doc)
}

func findingsJSON(findings []*rule.Finding, compared, editable bool) []jsonFinding {
	all := make([]jsonFinding, len(findings))
	for i, f := range findings {
		start, end := positions(f.Span)
		all[i] = jsonFinding{
			Rule: f.Rule.ID, Severity: f.Severity.String(), File: f.Span.File.Name,
			Line: start.Line, Column: start.Column, EndLine: end.Line, EndColumn: end.Column,
			Job: f.Job, Jobs: orEmpty(f.Jobs), Message: f.Text(), Suggestion: f.Suggestion,
			Fixable: len(f.Fix) > 0 && editable, Withheld: f.Withheld,
		}
		if compared {
			all[i].New = new(!f.Old)
		}
		if f.Silenced != nil {
			all[i].SilencedBy, all[i].Reason = f.Silenced.By, f.Silenced.Reason
		}
	}
	return all
}
