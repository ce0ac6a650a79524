package report

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/drive/check"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/read/source"
)

type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver struct {
			Name    string      `json:"name"`
			Version string      `json:"version"`
			Rules   []sarifRule `json:"rules"`
		} `json:"driver"`
	} `json:"tool"`
	ColumnKind string        `json:"columnKind"`
	Results    []sarifResult `json:"results"`
}

type sarifText struct {
	Text     string `json:"text"`
	Markdown string `json:"markdown,omitempty"`
}

type sarifRule struct {
	ID                   string    `json:"id"`
	ShortDescription     sarifText `json:"shortDescription"`
	FullDescription      sarifText `json:"fullDescription"`
	Help                 sarifText `json:"help"`
	DefaultConfiguration struct {
		Level string `json:"level"`
	} `json:"defaultConfiguration"`
}

type sarifResult struct {
	RuleID              string          `json:"ruleId"`
	RuleIndex           int             `json:"ruleIndex"`
	Level               string          `json:"level"`
	Message             sarifText       `json:"message"`
	Locations           []sarifLocation `json:"locations"`
	RelatedLocations    []sarifLocation `json:"relatedLocations,omitempty"`
	PartialFingerprints struct {
		LineHash string `json:"primaryLocationLineHash"`
	} `json:"partialFingerprints"`
	BaselineState string     `json:"baselineState,omitempty"`
	Fixes         []sarifFix `json:"fixes,omitempty"`
}

type sarifLocation struct {
	ID               int `json:"id,omitempty"`
	PhysicalLocation struct {
		ArtifactLocation sarifArtifact `json:"artifactLocation"`
		Region           sarifRegion   `json:"region"`
	} `json:"physicalLocation"`
	Message *sarifText `json:"message,omitempty"`
}

type sarifArtifact struct {
	URI string `json:"uri"`
}

type sarifRegion struct {
	StartLine   int `json:"startLine"`
	StartColumn int `json:"startColumn"`
	EndLine     int `json:"endLine"`
	EndColumn   int `json:"endColumn"`
}

type sarifFix struct {
	Description     sarifText     `json:"description"`
	ArtifactChanges []sarifChange `json:"artifactChanges"`
}

type sarifChange struct {
	ArtifactLocation sarifArtifact      `json:"artifactLocation"`
	Replacements     []sarifReplacement `json:"replacements"`
}

type sarifReplacement struct {
	DeletedRegion   sarifRegion `json:"deletedRegion"`
	InsertedContent sarifText   `json:"insertedContent"`
}

var sarifLevels = map[rule.Severity]string{rule.Error: "error", rule.Warning: "warning", rule.Notice: "note"}

// In a message, brackets make a link and braces a placeholder.
var sarifEscapes = strings.NewReplacer("[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func sarif(w io.Writer, r *check.Result, o Options) {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	run.Tool.Driver.Name, run.Tool.Driver.Version = "matrixvet", o.Version
	for _, own := range rule.All {
		first, _, _ := strings.Cut(own.Doc, "\n\n")
		described := sarifRule{ID: own.ID, ShortDescription: sarifText{Text: own.Summary}, FullDescription: sarifText{Text: first}, Help: sarifText{own.Doc, RulePage(own)}}
		described.DefaultConfiguration.Level = sarifLevels[own.Severity]
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, described)
	}
	repeats := map[string]int{}
	for _, f := range r.Findings {
		result := o.sarifResult(f)
		// No line number goes in, so an alert survives edits above it.
		hash := fmt.Sprintf("%.8x", sha256.Sum256([]byte(f.Rule.ID+"\x00"+o.workspacePath(f.Span.File)+"\x00"+f.Value)))
		repeats[hash]++
		result.PartialFingerprints.LineHash = fmt.Sprintf("%s:%d", hash, repeats[hash])
		if r.Compared {
			result.BaselineState = map[bool]string{true: "unchanged", false: "new"}[f.Old]
		}
		run.Results = append(run.Results, result)
	}
	writeJSON(w, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

func (o Options) sarifResult(f *rule.Finding) sarifResult {
	result := sarifResult{
		RuleID: f.Rule.ID, RuleIndex: slices.Index(rule.All, f.Rule), Level: sarifLevels[f.Severity],
		Message: sarifText{Text: sarifEscapes.Replace(f.Text())}, Locations: []sarifLocation{o.sarifLocation(f.Span)},
	}
	for i, related := range f.Related {
		if related.Span.File != nil {
			location := o.sarifLocation(related.Span)
			location.ID, location.Message = i+1, &sarifText{Text: related.Label + " here"}
			result.RelatedLocations = append(result.RelatedLocations, location)
		}
	}
	edits := f.Fix
	if edits == nil && f.Suggestion != "" {
		edits = []source.Edit{{Span: f.Span, New: f.Suggestion}}
	}
	var changes []sarifChange
	for _, edit := range edits {
		at := o.sarifLocation(edit.Span).PhysicalLocation
		i := slices.IndexFunc(changes, func(c sarifChange) bool { return c.ArtifactLocation == at.ArtifactLocation })
		if i < 0 {
			i, changes = len(changes), append(changes, sarifChange{ArtifactLocation: at.ArtifactLocation})
		}
		changes[i].Replacements = append(changes[i].Replacements, sarifReplacement{at.Region, sarifText{Text: edit.New}})
	}
	if changes != nil {
		result.Fixes = []sarifFix{{sarifText{Text: sarifEscapes.Replace(f.Advice)}, changes}}
	}
	return result
}

func (o Options) sarifLocation(span source.Span) (location sarifLocation) {
	start, end := positions(span)
	location.PhysicalLocation.ArtifactLocation.URI = (&url.URL{Path: o.workspacePath(span.File)}).String()
	location.PhysicalLocation.Region = sarifRegion{start.Line, start.Column, end.Line, end.Column}
	return location
}
