package report

import (
	"encoding/json"
	"io"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/expand/plan"
	"github.com/matrixvet/matrixvet/internal/judge/compare"
)

type jsonMatrices struct {
	Version  int          `json:"version"`
	Matrices []jsonMatrix `json:"matrices"`
	Changes  []jsonChange `json:"changes,omitzero"`
}

type jsonMatrix struct {
	File    string    `json:"file"`
	Job     string    `json:"job"`
	Dynamic bool      `json:"dynamic"`
	Jobs    []jsonJob `json:"jobs"`
}

type jsonJob struct {
	Name   string          `json:"name"`
	Values json.RawMessage `json:"values"`
	Images []string        `json:"images"`
	Routes []jsonRoute     `json:"routes,omitzero"`
}

type jsonRoute struct {
	Image string `json:"image"`
	Hops  []hop  `json:"hops"`
}

type jsonChange struct {
	File          string      `json:"file"`
	Job           string      `json:"job"`
	AddedJobs     []string    `json:"addedJobs"`
	RemovedJobs   []string    `json:"removedJobs"`
	AddedValues   []jsonValue `json:"addedValues"`
	RemovedValues []jsonValue `json:"removedValues"`
}

type jsonValue struct {
	Key  string `json:"key"`
	Text string `json:"value"`
}

// JobsJSON prints the matrices as JSON, with the changes unless those are nil.
func JobsJSON(w io.Writer, workflows []*plan.Workflow, changes []compare.Change, explain bool) {
	doc := jsonMatrices{Version: jsonVersion, Matrices: []jsonMatrix{}}
	for _, l := range listings(workflows) {
		m := jsonMatrix{l.file, l.ID, l.dynamic(), []jsonJob{}}
		for _, leg := range l.legs {
			job := jsonJob{Name: leg.Name, Values: json.RawMessage("{}"), Images: imageNames(leg)}
			if values := displayed(leg.Matrix).JSON(""); values.Known() {
				job.Values = json.RawMessage(values.String())
			}
			if explain {
				job.Routes = []jsonRoute{}
				for _, image := range distinctImages(leg) {
					job.Routes = append(job.Routes, jsonRoute{image.Ref.String(), route(image)})
				}
			}
			m.Jobs = append(m.Jobs, job)
		}
		doc.Matrices = append(doc.Matrices, m)
	}
	if changes != nil {
		doc.Changes = []jsonChange{}
	}
	for _, c := range changes {
		doc.Changes = append(doc.Changes, jsonChange{c.File, c.Job, orEmpty(c.AddedJobs), orEmpty(c.RemovedJobs), jsonValues(c.AddedValues), jsonValues(c.RemovedValues)})
	}
	writeJSON(w, doc)
}

func jsonValues(values []compare.Value) []jsonValue {
	converted := make([]jsonValue, len(values))
	for i, v := range values {
		converted[i] = jsonValue(v)
	}
	return converted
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
