package report

import (
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/judge/result"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
)

var sarifLevels = map[rule.Severity]string{rule.Error: "error", rule.Warning: "warning", rule.Notice: "note"}

// In a message, brackets make a link and braces a placeholder.
var sarifEscapes = strings.NewReplacer("[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func sarif(w io.Writer, r *result.Result, o Options) {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	run.Tool.Driver.Name, run.Tool.Driver.Version, run.Tool.Driver.InformationURI = "matrixvet", o.Version, homePage
	for _, own := range rule.All {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, o.sarifRule(own))
	}
	// Code scanning shows every result, even one marked as suppressed, so silenced findings are left out.
	// So are fingerprints: upload-sarif computes its own, and warns of any that differ.
	for _, f := range r.Findings {
		entry := o.sarifResult(f)
		if r.Compared {
			entry.BaselineState = map[bool]string{true: "unchanged", false: "new"}[f.Old]
		}
		run.Results = append(run.Results, entry)
	}
	writeJSON(w, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

func (o Options) sarifRule(r *rule.Rule) sarifRule {
	// Code scanning takes no longer description.
	const mostDescription = 1024
	first, _, _ := strings.Cut(r.Doc, "\n\n")
	described := sarifRule{
		ID: r.ID, ShortDescription: sarifText{Text: r.Summary},
		FullDescription: sarifText{Text: shorten(first, mostDescription)},
		Help:            sarifText{r.Doc, o.withFullLinks(RulePage(r))}, HelpURI: o.ruleAddress(r),
	}
	described.DefaultConfiguration.Level = sarifLevels[r.Severity]
	return described
}

func (o Options) sarifResult(f *rule.Finding) sarifResult {
	// Code scanning shows no property, so the message names the jobs too.
	text := f.Text()
	if len(f.Jobs) > 0 {
		text += "\nJobs: " + rule.List(f.Jobs)
	}
	at := f.Span
	if !isOwn(at) {
		text += "\nIt is at " + place(at, nil) + "."
		at = f.Workflow.Line(1)
	}
	entry := sarifResult{
		RuleID: f.Rule.ID, RuleIndex: slices.Index(rule.All, f.Rule), Level: sarifLevels[f.Severity],
		Message: sarifText{Text: sarifEscapes.Replace(text)}, Locations: []sarifLocation{o.sarifLocation(at)},
	}
	entry.Properties.Jobs = f.Jobs
	for i, related := range f.Related {
		if isOwn(related.Span) {
			location := o.sarifLocation(related.Span)
			location.ID, location.Message = i+1, &sarifText{Text: related.Label + " here"}
			entry.RelatedLocations = append(entry.RelatedLocations, location)
		}
	}
	// A viewer applies a fix at a click, so a mere suggestion stays in the message.
	var changes []sarifChange
	for _, edit := range f.Fix {
		at := o.sarifLocation(edit.Span).PhysicalLocation
		i := slices.IndexFunc(changes, func(c sarifChange) bool { return c.ArtifactLocation == at.ArtifactLocation })
		if i < 0 {
			i, changes = len(changes), append(changes, sarifChange{ArtifactLocation: at.ArtifactLocation})
		}
		changes[i].Replacements = append(changes[i].Replacements, sarifReplacement{at.Region, sarifText{Text: edit.New}})
	}
	if changes != nil {
		entry.Fixes = []sarifFix{{sarifText{Text: sarifEscapes.Replace(f.Advice)}, changes}}
	}
	return entry
}

// isOwn reports whether a span is in the user's repository. Code scanning rejects a file with any other location.
func isOwn(span source.Span) bool { return span.File != nil && span.File.URL == "" }

func (o Options) sarifLocation(span source.Span) (location sarifLocation) {
	start, end := positions(span)
	location.PhysicalLocation.ArtifactLocation.URI = (&url.URL{Path: o.workspacePath(span.File)}).String()
	location.PhysicalLocation.Region = sarifRegion{start.Line, start.Column, end.Line, end.Column}
	return location
}
