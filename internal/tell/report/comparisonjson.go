package report

import "github.com/matrixvet/matrixvet/internal/judge/compare"

// jsonComparison holds the fields that --against adds to a document.
type jsonComparison struct {
	Dropped       []jsonDropped `json:"noLongerTested,omitzero"`
	Gained        []jsonDropped `json:"newlyTested,omitzero"`
	Changes       []jsonChange  `json:"changes,omitzero"`
	AddedChecks   []string      `json:"addedChecks,omitzero"`
	RemovedChecks []string      `json:"removedChecks,omitzero"`
	NotCompared   []string      `json:"notCompared,omitzero"`
}

type jsonDropped struct {
	Text       string      `json:"text"`
	Tool       string      `json:"tool,omitempty"`
	Subject    string      `json:"subject"`
	Value      string      `json:"value"`
	Systems    []string    `json:"systems"`
	StillNamed []jsonPlace `json:"stillNamed"`
}

type jsonPlace struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

type jsonChange struct {
	File          string      `json:"file"`
	Job           string      `json:"job"`
	OldFile       string      `json:"oldFile,omitempty"`
	OldJob        string      `json:"oldJob,omitempty"`
	AddedJobs     []string    `json:"addedJobs"`
	RemovedJobs   []string    `json:"removedJobs"`
	AddedValues   []jsonValue `json:"addedValues"`
	RemovedValues []jsonValue `json:"removedValues"`
	Started       []string    `json:"startedJobs"`
	Stopped       []string    `json:"stoppedJobs"`
	Edits         []jsonEdit  `json:"changedValues"`
}

type jsonValue struct {
	Key  string `json:"key"`
	Text string `json:"value"`
}

type jsonEdit struct {
	Key  string   `json:"key"`
	From string   `json:"from"`
	To   string   `json:"to"`
	Jobs []string `json:"jobs"`
}

func comparisonJSON(c *compare.Comparison) jsonComparison {
	if c == nil {
		return jsonComparison{}
	}
	doc := jsonComparison{
		droppedJSON(c.Dropped), droppedJSON(c.Gained), []jsonChange{},
		orEmpty(c.AddedChecks), orEmpty(c.RemovedChecks), orEmpty(c.NotCompared),
	}
	for _, m := range c.Changes {
		edits := make([]jsonEdit, len(m.Edits))
		for i, e := range m.Edits {
			edits[i] = jsonEdit(e)
		}
		doc.Changes = append(doc.Changes, jsonChange{
			m.File, m.Job, m.OldFile, m.OldJob, orEmpty(m.AddedJobs), orEmpty(m.RemovedJobs), jsonValues(m.AddedValues), jsonValues(m.RemovedValues),
			orEmpty(m.Started), orEmpty(m.Stopped), edits,
		})
	}
	return doc
}

func jsonValues(values []compare.Value) []jsonValue {
	converted := make([]jsonValue, len(values))
	for i, v := range values {
		converted[i] = jsonValue(v)
	}
	return converted
}

func droppedJSON(all []compare.Dropped) []jsonDropped {
	converted := make([]jsonDropped, len(all))
	for i, d := range all {
		converted[i] = jsonDropped{d.String(), d.Tool, d.Subject, d.Value, orEmpty(d.Systems), promisesJSON(d.Promises)}
	}
	return converted
}
