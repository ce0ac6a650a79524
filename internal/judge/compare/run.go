package compare

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/plan"
)

// group is one matrix, with the jobs that it expands to.
type group struct {
	file, id string
	job      *plan.Job
	runs     []*run
}

// run is one job that GitHub starts.
type run struct {
	*plan.Leg
	// values are its matrix values, with each field of an object on its own.
	values []Value
	// successor is the job that took its place, if one did.
	successor *run
}

// Value is one value of one key.
type Value struct{ Key, Text string }

func groupsOf(workflows []*plan.Workflow) (groups []*group) {
	for _, w := range workflows {
		byID := map[string]*group{}
		var add func(jobs []*plan.Job, prefix string)
		add = func(jobs []*plan.Job, prefix string) {
			for _, job := range jobs {
				id := prefix + job.ID
				if byID[id] == nil {
					byID[id] = &group{file: w.File.Name, id: id, job: job}
					// A called workflow's matrix is compared in its own file, unless the caller fills it.
					if job.Matrix != nil && (prefix == "" || strings.Contains(job.Matrix.Node.Span.Text(), "inputs.")) {
						groups = append(groups, byID[id])
					}
				}
				for _, leg := range job.Actual {
					if !leg.Skipped {
						byID[id].runs = append(byID[id].runs, &run{Leg: leg, values: Values(leg.Matrix)})
						add(leg.Called, id+" / ")
					}
				}
			}
		}
		add(w.Jobs, "")
	}
	return groups
}

// Values lists a job's matrix values. A field of an object has a key such as "setup.os".
func Values(matrix value.Value) (values []Value) {
	var add func(prefix string, object value.Value)
	add = func(prefix string, object value.Value) {
		for _, field := range object.Fields {
			if field.Value.Kind == value.Object && len(field.Value.Fields) > 0 {
				add(prefix+field.Key+".", field.Value)
			} else {
				values = append(values, Value{prefix + field.Key, value.Show(field.Value)})
			}
		}
	}
	if matrix.Kind == value.Object {
		add("", matrix)
	}
	return values
}

// Runner returns the labels of a job's runner as one text.
func Runner(leg *plan.Leg) string { return strings.Join(leg.LabelNames(), ", ") }

func (g *group) hasID(id string) bool {
	if g == nil {
		return false
	}
	own, _, _ := strings.Cut(g.id, " / ")
	return strings.EqualFold(own, id)
}

// unknown reports whether the group may have other jobs than its runs.
func (g *group) unknown() bool {
	return g != nil && (g.job.Matrix.Dynamic || len(g.job.Actual) == 0)
}

// standsIn reports whether a run only takes the place of any number of jobs that are not known.
func (g *group) standsIn(r *run) bool {
	return g.unknown() && !slices.ContainsFunc(r.values, func(v Value) bool { return !strings.Contains(v.Text, "${{") })
}

func (g *group) all() []*run {
	if g == nil {
		return nil
	}
	return g.runs
}

func (r *run) get(key string) (text string, found bool) {
	if i := slices.IndexFunc(r.values, func(v Value) bool { return strings.EqualFold(v.Key, key) }); i >= 0 {
		return r.values[i].Text, true
	}
	return "", false
}

// signature is the same for two jobs that have the same values and runner.
func (r *run) signature() string {
	parts := make([]string, len(r.values))
	for i, v := range r.values {
		parts[i] = strings.ToLower(v.Key) + "\x00" + v.Text
	}
	slices.Sort(parts)
	return Runner(r.Leg) + "\x00" + strings.Join(parts, "\x00")
}

// systems lists what the job runs on. One that calls a workflow may have several.
func (r *run) systems() (machines []runner.Machine) {
	for leg := range r.All() {
		if !leg.Skipped && len(leg.Called) == 0 {
			machines = append(machines, leg.Machine)
		}
	}
	return distinct(machines)
}

// isLabel reports whether a value picks the runner of the job, or of one that it calls.
func (r *run) isLabel(v Value) bool {
	for leg := range r.All() {
		if slices.ContainsFunc(leg.Labels, func(label value.Text) bool { return strings.EqualFold(label.Key(), v.Key) }) {
			return true
		}
	}
	return runner.IsHosted(v.Text)
}
