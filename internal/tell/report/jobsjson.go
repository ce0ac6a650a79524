package report

import (
	"encoding/json"
	"io"

	"github.com/matrixvet/matrixvet/internal/ask/releases"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/judge/compare"
	"github.com/matrixvet/matrixvet/internal/judge/result"
	"github.com/matrixvet/matrixvet/internal/plan"
)

type jsonMatrices struct {
	Version     int             `json:"version"`
	Matrices    []jsonMatrix    `json:"matrices"`
	NotFollowed []gap           `json:"notFollowed"`
	Explained   []jsonExplained `json:"explained,omitzero"`
	jsonComparison
}

type jsonMatrix struct {
	File    string    `json:"file"`
	Job     string    `json:"job"`
	Dynamic bool      `json:"dynamic"`
	Jobs    []jsonJob `json:"jobs"`
}

type jsonJob struct {
	Name   string          `json:"name"`
	Runner []string        `json:"runner"`
	Values json.RawMessage `json:"values"`
	Images []string        `json:"images"`
	Tools  []jsonTool      `json:"tools"`
	Routes []jsonRoute     `json:"routes,omitzero"`
}

type jsonRoute struct {
	Image string `json:"image"`
	Hops  []hop  `json:"hops"`
}

// JobsJSON prints the matrices as JSON, with the comparison unless that is nil.
func JobsJSON(w io.Writer, workflows []*plan.Workflow, c *compare.Comparison, routes bool, choice JobChoice) {
	only := choice.AllIDs()
	doc := jsonMatrices{
		Version: jsonVersion, Matrices: []jsonMatrix{}, NotFollowed: orEmpty(gapsIn(workflows, only)),
		Explained: explainedJSON(choice.Named), jsonComparison: comparisonJSON(c),
	}
	for _, l := range chosen(workflows, only) {
		m := jsonMatrix{l.file, l.ID, l.dynamic(), []jsonJob{}}
		for _, leg := range l.legs {
			job := jsonJob{Name: leg.Name, Values: json.RawMessage("{}"), Runner: leg.LabelNames(), Images: imageNames(leg), Tools: []jsonTool{}}
			for _, tool := range result.ToolsOf(leg, releases.Answers{}) {
				tool.Status = ""
				job.Tools = append(job.Tools, jsonTool(tool))
			}
			if values := displayed(leg.Matrix).JSON(""); values.Known() {
				job.Values = json.RawMessage(values.String())
			}
			if routes {
				job.Routes = []jsonRoute{}
				for _, image := range distinctImages(leg) {
					job.Routes = append(job.Routes, jsonRoute{image.Ref.String(), route(image)})
				}
			}
			m.Jobs = append(m.Jobs, job)
		}
		doc.Matrices = append(doc.Matrices, m)
	}
	writeJSON(w, doc)
}

// displayed returns a value with each unknown as its ${{ }} text.
func displayed(v value.Value) value.Value {
	switch v.Kind {
	case value.String, value.Unknown:
		return value.OfString(v.Text.Display())
	case value.Array:
		list := value.OfItems(nil)
		for _, item := range v.Items {
			list.Items = append(list.Items, displayed(item))
		}
		return list
	case value.Object:
		object := value.OfFields()
		for _, field := range v.Fields {
			object.Fields = append(object.Fields, value.Field{Key: field.Key, Value: displayed(field.Value)})
		}
		return object
	}
	return v
}
