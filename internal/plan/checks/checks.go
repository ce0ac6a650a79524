// Package checks names the status checks that a workflow's jobs report. The names and their
// length follow JobNameBuilder.cs in actions/runner. A skipped job keeps its name as it is
// written (actions/runner issue 1215, and orwa-mahmoud/adapttable pull request 104).
package checks

import (
	"cmp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
	"github.com/matrixvet/matrixvet/matrix"
)

// Name is the name of one status check.
type Name struct {
	// Text has a value.Hole for each stretch that is not known before the run.
	Text     string
	Workflow *plan.Workflow
	Job      *plan.Job
	// Leg is nil where the job's legs are not known, and for an Unexpanded name.
	Leg *plan.Leg
	// Unexpanded marks the one name that a skipped job reports in place of its legs'
	// names, or of those of the workflow that it calls.
	Unexpanded bool
	// Reported says whether a run for a pull request reports the name, where no job fails.
	Reported value.Truth
	// Runs says whether the job runs there. A job with a plain name reports it even when it is skipped.
	Runs value.Truth
	// SkippedBy is the job whose `if` keeps the name from being reported, always or at times.
	SkippedBy *plan.Job

	// pattern is Text, with a hole wherever GitHub's spelling is in doubt.
	pattern string
	// stem is what the name keeps when the job's matrix changes.
	stem string
	// caller is the name of the leg that calls the job's workflow.
	caller *Name
}

// separator stands between the names of a calling job and a called one.
const separator = " / "

// Names lists the checks of a workflow in file order, whatever events start it.
func Names(w *plan.Workflow) []*Name {
	if w.Def == nil {
		return nil
	}
	n := namer{workflow: w, templates: expr.Cache{}, events: pullRequestEvents(w.Def, ""), verdicts: map[*plan.Job]verdicts{}}
	n.jobs(w.Jobs, nil)
	return n.names
}

// Known reports whether all of the name is known.
func (n *Name) Known() bool { return !strings.Contains(n.Text, value.Hole) }

// Root returns the job of the workflow's own that is, or calls, the name's job.
func (n *Name) Root() *plan.Job {
	for n.caller != nil {
		n = n.caller
	}
	return n.Job
}

// namer has a cache of its own, since the workflow's may be in use elsewhere.
type namer struct {
	workflow  *plan.Workflow
	templates expr.Cache
	events    []string
	verdicts  map[*plan.Job]verdicts
	names     []*Name
}

func (n *namer) jobs(jobs []*plan.Job, caller *Name) {
	byID := make(map[string]*plan.Job, len(jobs))
	for _, job := range jobs {
		byID[strings.ToLower(job.ID)] = job
	}
	for _, job := range jobs {
		n.job(job, caller, n.runs(job, byID).own)
	}
}

func (n *namer) job(job *plan.Job, caller *Name, runs verdict) {
	written := writtenName(job)
	whole := Name{Workflow: n.workflow, Job: job, Reported: value.Yes, Runs: runs.truth, stem: n.stemOf(job), caller: caller}
	if caller != nil {
		whole.Reported, whole.SkippedBy = caller.Reported, caller.SkippedBy
	}
	calls := job.Node.Get("uses") != nil
	if expands := job.Matrix != nil || calls || expr.IsDynamic(job.Node.Get("name")); expands && runs.truth != value.Yes {
		skipped := whole.spelt(shortened(written), n.skippedPattern(job))
		skipped.Unexpanded, skipped.Reported = true, whole.Reported.And(runs.truth.Not())
		n.names = append(n.names, skipped)
		if whole.Reported != value.No {
			whole.Reported, whole.SkippedBy = whole.Reported.And(runs.truth), runs.by
		}
	}
	for _, name := range n.legs(whole) {
		switch {
		case !calls:
			n.names = append(n.names, name)
		case name.Leg != nil && len(name.Leg.Called) > 0:
			n.jobs(name.Leg.Called, name)
		default:
			name.Text, name.pattern = name.Text+separator+value.Hole, name.pattern+separator+value.Hole
			n.names = append(n.names, name)
		}
	}
}

// skippedPattern allows for any spelling of the expressions in the name of a skipped job
// without a matrix. One with a matrix keeps them as they are written.
func (n *namer) skippedPattern(job *plan.Job) string {
	if job.Matrix == nil && job.Node.Get("uses") == nil {
		return n.stemOf(job)
	}
	return shortened(writtenName(job))
}

// legs names each leg of a job that runs.
func (n *namer) legs(whole Name) (names []*Name) {
	job := whole.Job
	dynamic := expr.IsDynamic(job.Node.Get("name"))
	if m := job.Matrix; len(job.Actual) == 0 || m != nil && (m.Open || m.Assumed) {
		text := whole.stem
		if !dynamic {
			text += value.Hole
		}
		whole.Reported = whole.Reported.And(value.Maybe)
		return []*Name{whole.spelt(text, text)}
	}
	for _, leg := range job.Actual {
		text := withHoles(leg.Combination).Name(writtenName(job))
		pattern := text
		if dynamic {
			text, pattern = n.evaluated(leg)
		}
		name := whole.spelt(text, pattern)
		name.Leg = leg
		if leg.Combination.Uncertain {
			name.Reported = name.Reported.And(value.Maybe)
		}
		names = append(names, name)
	}
	return names
}

// spelt returns a copy with the job's own part of the name. GitHub cuts each part on its own
// (kata-containers/kata-containers issue 11176).
func (n Name) spelt(text, pattern string) *Name {
	n.Text, n.pattern = text, pattern
	if n.caller != nil {
		n.Text, n.pattern = n.caller.Text+separator+text, n.caller.pattern+separator+pattern
	}
	return &n
}

// evaluated names a leg whose `name` has an expression. Reports differ on whether such a
// name is cut short, and on whether one that does not read the matrix is followed by its values.
func (n *namer) evaluated(leg *plan.Leg) (text, pattern string) {
	template := n.templates.Template(leg.Job.Node.Get("name"))
	name := new(expr.Engine).Parsed(template, func(context string) value.Value { return scopeOf(leg, context) })
	full := strings.TrimSpace(name.Text.String())
	if name.Assumed {
		full = n.stemOf(leg.Job)
	}
	if full == "" {
		full = withHoles(leg.Combination).Name(leg.Job.ID)
	}
	text = shortened(full)
	switch {
	case text != full:
		return text, strings.TrimSuffix(text, ellipsis) + value.Hole
	case leg.Job.Matrix != nil && len(template.Reads("matrix"))+len(template.Reads("strategy")) == 0:
		return text, text + value.Hole
	}
	return text, text
}

// scopeOf leaves out the results of other jobs, which differ from run to run.
func scopeOf(leg *plan.Leg, context string) value.Value {
	if context == "needs" {
		return value.Anything()
	}
	return leg.Scope(context)
}

// stemOf returns the job's name as it is written, with a hole for each expression.
func (n *namer) stemOf(job *plan.Job) string {
	written := job.Node.Get("name")
	if !expr.IsDynamic(written) {
		return writtenName(job)
	}
	var stem strings.Builder
	for _, segment := range n.templates.Template(written).Segments {
		if segment.Dynamic {
			stem.WriteString(value.Hole)
		} else {
			stem.WriteString(segment.Text.String())
		}
	}
	return strings.TrimSpace(stem.String())
}

func writtenName(job *plan.Job) string {
	return cmp.Or(strings.TrimSpace(job.Node.Get("name").String()), job.ID)
}

const ellipsis = "..."

func shortened(name string) string { return matrix.Job{}.Name(name) }

// withHoles returns a combination whose unknown values print as holes.
func withHoles(combination matrix.Job) matrix.Job {
	combination.Cells = slices.Clone(combination.Cells)
	for i := range combination.Cells {
		combination.Cells[i].Value = holed(combination.Cells[i].Value)
	}
	return combination
}

func holed(v matrix.Value) matrix.Value {
	if v.Kind == matrix.Unknown {
		return matrix.Value{Kind: matrix.String, Text: value.Hole}
	}
	v.Items, v.Fields = slices.Clone(v.Items), slices.Clone(v.Fields)
	for i := range v.Items {
		v.Items[i] = holed(v.Items[i])
	}
	for i := range v.Fields {
		v.Fields[i].Value = holed(v.Fields[i].Value)
	}
	return v
}
