package lsp

import (
	"cmp"
	"maps"
	"slices"

	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/tell/report"
	"github.com/matrixvet/matrixvet/internal/tell/safe"
)

// diagnosticsOf returns the findings of all open workflows, by the URI of the file that each is in.
// Every open workflow has an entry.
func diagnosticsOf(snapshots map[string]*snapshot) map[string]published {
	files := map[string]published{}
	for _, s := range snapshots {
		doc := s.documents[s.name]
		files[doc.uri] = published{URI: doc.uri, Version: &doc.version, Diagnostics: []diagnostic{}}
	}
	for _, name := range slices.Sorted(maps.Keys(snapshots)) {
		for uri, found := range snapshots[name].diagnostics() {
			file := files[uri]
			file.URI = uri
			// Several workflows may lead to one fault in a script.
			earlier := file.Diagnostics
			for _, d := range found {
				same := func(other diagnostic) bool { return other.Range == d.Range && other.Message == d.Message }
				if !slices.ContainsFunc(earlier, same) {
					file.Diagnostics = append(file.Diagnostics, d)
				}
			}
			files[uri] = file
		}
	}
	return files
}

func (s *snapshot) diagnostics() map[string][]diagnostic {
	s.using.Lock()
	defer s.using.Unlock()
	own := s.documents[s.name].uri
	found, err := s.result()
	if err != nil {
		message := safe.Text("this workflow could not be checked: " + err.Error())
		return map[string][]diagnostic{own: {{Severity: severities[rule.Error], Source: "matrixvet", Message: message}}}
	}
	byURI := map[string][]diagnostic{}
	for _, f := range found.Findings {
		uri := cmp.Or(s.locate(f.Span).URI, own)
		byURI[uri] = append(byURI[uri], s.diagnostic(f))
	}
	return byURI
}

func (s *snapshot) diagnostic(f *rule.Finding) diagnostic {
	d := diagnostic{
		Range:    s.locate(f.Span).Range,
		Severity: severities[f.Severity],
		Code:     f.Rule.ID,
		Source:   "matrixvet",
		Message:  safe.Text(f.Text()),
	}
	d.CodeDescription.Href = report.RuleAddress(f.Rule, s.options.Version)
	for _, other := range f.Related {
		if at := s.locate(other.Span); at.URI != "" {
			d.Related = append(d.Related, related{at, safe.Text(other.Label + " here")})
		}
	}
	return d
}
