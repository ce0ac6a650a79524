package report

import (
	"io"

	"github.com/matrixvet/matrixvet/internal/ask/lifecycle"
	"github.com/matrixvet/matrixvet/internal/judge/coverage"
	"github.com/matrixvet/matrixvet/internal/read/manifest"
)

type jsonCoverage struct {
	Version  int           `json:"version"`
	Coverage []jsonSeries  `json:"coverage"`
	Aliases  []jsonTested  `json:"aliases"`
	NotKnown []jsonUnknown `json:"notKnown"`
}

type jsonTested struct {
	Tool    string `json:"tool"`
	Version string `json:"version"`
	// Tested holds Scheduled and MayFail, but not Maybe.
	Tested    []string `json:"tested"`
	Scheduled []string `json:"onlyScheduled,omitempty"`
	MayFail   []string `json:"onlyMayFail,omitempty"`
	Maybe     []string `json:"maybeTested,omitempty"`
}

type jsonSeries struct {
	jsonTested
	Promised []jsonPlace    `json:"promised"`
	Life     lifecycle.Life `json:"life"`
	Ends     string         `json:"ends,omitempty"`
}

type jsonUnknown struct {
	Text string `json:"text"`
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

func coverageJSON(w io.Writer, t *coverage.Table, lists lifecycle.Lists) {
	doc := jsonCoverage{jsonVersion, []jsonSeries{}, []jsonTested{}, orEmpty(unknownsOf(t))}
	for _, g := range t.Grids(lists) {
		for _, row := range g.Rows {
			doc.Coverage = append(doc.Coverage, jsonSeries{testedJSON(g, row), promisesJSON(row.Promises), row.Life, row.Ends})
		}
		for _, row := range g.Aliases {
			doc.Aliases = append(doc.Aliases, testedJSON(g, row))
		}
		if g.Undated != nil {
			doc.NotKnown = append(doc.NotKnown, jsonUnknown{Text: "the series of " + g.Language.Title + ": " + g.Undated.Error()})
		}
	}
	writeJSON(w, doc)
}

func testedJSON(g coverage.Grid, row coverage.Row) jsonTested {
	own := jsonTested{Tool: g.Language.ID, Version: row.Series, Tested: []string{}}
	for i, mark := range row.Marks {
		platform := g.Platforms[i].ID()
		switch mark {
		case coverage.Unsure:
			own.Maybe = append(own.Maybe, platform)
		case coverage.MayFail:
			own.MayFail = append(own.MayFail, platform)
		case coverage.Scheduled:
			own.Scheduled = append(own.Scheduled, platform)
		}
		if mark > coverage.Unsure {
			own.Tested = append(own.Tested, platform)
		}
	}
	if row.Doubtful && own.Maybe == nil {
		own.Maybe = []string{coverage.Platform{}.ID()}
	}
	return own
}

func promisesJSON(promises []manifest.Promise) []jsonPlace {
	places := make([]jsonPlace, len(promises))
	for i, p := range promises {
		places[i] = placeJSON(p.At)
	}
	return places
}

func unknownsOf(t *coverage.Table) (unknowns []jsonUnknown) {
	for _, d := range t.Doubts {
		unknowns = append(unknowns, jsonUnknown{d.String(), d.At.File.Name, d.At.Line()})
	}
	for _, at := range t.UnclearPromises {
		unknowns = append(unknowns, jsonUnknown{unclearPromise(at), at.File.Name, at.Line()})
	}
	return unknowns
}
