package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/judge/result"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
)

var sarifLevels = map[rule.Severity]string{rule.Error: "error", rule.Warning: "warning", rule.Notice: "note"}

var sarifSilencers = map[rule.Silencer]string{rule.ByComment: "inSource", rule.ByConfig: "external"}

// In a message, brackets make a link and braces a placeholder.
var sarifEscapes = strings.NewReplacer("[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func sarif(w io.Writer, r *result.Result, o Options) {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	run.Tool.Driver.Name, run.Tool.Driver.Version, run.Tool.Driver.InformationURI = "matrixvet", o.Version, homePage
	for _, own := range rule.All {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, o.sarifRule(own))
	}
	repeats := map[string]int{}
	for _, f := range slices.Concat(r.Findings, r.Silenced) {
		entry := o.sarifResult(f)
		// No line number goes in, so an alert survives edits above it.
		hash := fmt.Sprintf("%.8x", sha256.Sum256([]byte(f.Rule.ID+"\x00"+o.workspacePath(f.Span.File)+"\x00"+f.Value)))
		repeats[hash]++
		entry.PartialFingerprints.LineHash = fmt.Sprintf("%s:%d", hash, repeats[hash])
		if f.Silenced != nil {
			entry.Suppressions = []sarifSuppression{{sarifSilencers[f.Silenced.By], f.Silenced.Reason}}
			// Code scanning ignores suppressions, and would fail a pull request for a silenced error.
			entry.Level = sarifLevels[rule.Notice]
		} else if r.Compared {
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
		ID: r.ID, ShortDescription: sarifText{Text: r.Summary}, FullDescription: sarifText{Text: shorten(first, mostDescription)},
		Help: sarifText{r.Doc, o.withFullLinks(RulePage(r))}, HelpURI: o.ruleAddress(r),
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
	result := sarifResult{
		RuleID: f.Rule.ID, RuleIndex: slices.Index(rule.All, f.Rule), Level: sarifLevels[f.Severity],
		Message: sarifText{Text: sarifEscapes.Replace(text)}, Locations: []sarifLocation{o.sarifLocation(f.Span)},
	}
	result.Properties.Jobs = f.Jobs
	for i, related := range f.Related {
		if related.Span.File != nil {
			location := o.sarifLocation(related.Span)
			location.ID, location.Message = i+1, &sarifText{Text: related.Label + " here"}
			result.RelatedLocations = append(result.RelatedLocations, location)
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
	if changes != nil && f.Silenced == nil {
		result.Fixes = []sarifFix{{sarifText{Text: sarifEscapes.Replace(f.Advice)}, changes}}
	}
	return result
}

func (o Options) sarifLocation(span source.Span) (location sarifLocation) {
	start, end := positions(span)
	location.PhysicalLocation.ArtifactLocation.URI = cmp.Or(span.File.URL, (&url.URL{Path: o.workspacePath(span.File)}).String())
	location.PhysicalLocation.Region = sarifRegion{start.Line, start.Column, end.Line, end.Column}
	return location
}
