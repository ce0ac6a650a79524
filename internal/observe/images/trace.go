// Package images works out which images a job pulls. Each route that a value can
// take has a file here; scripts and makefiles are followed by packages of their own.
package images

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/repo"
	"github.com/matrixvet/matrixvet/internal/read/source"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
	"github.com/matrixvet/matrixvet/internal/simulate/makefile"
	"github.com/matrixvet/matrixvet/internal/simulate/shell"
)

// Library holds what has been parsed of one repository. It is safe for concurrent use.
type Library struct {
	Repo      *repo.Repo
	scripts   shell.Cache
	makefiles makefile.Cache
	reaches   repo.Memo[located, reach]
	scans     repo.Memo[string, scan]
	named     repo.Memo[located, []located]
	code      repo.Memo[codeFolder, folderCode]
}

// Tracer traces the jobs of one workflow.
type Tracer struct {
	*Library
	Templates expr.Cache
	// Budget is for scripts; Own, for the workflow's own text. So a heavy script
	// cannot keep a matrix from being checked.
	Budget, Own *limit.Budget
	// efforts holds what each job needed last, for its next leg to start from.
	efforts        map[*source.Node]reach
	recordings     map[*source.Node][]*recording
	knownCheckouts map[checkout]*checkout
	// heavy holds the jobs that have run out of budget, which get no more rations.
	heavy map[*source.Node]bool
}

// ration is what a leg may spend of the budget's reserve.
const ration = 10_000

// NewTracer returns a tracer with a full budget.
func NewTracer(library *Library) *Tracer {
	return &Tracer{
		Library: library, Templates: expr.Cache{},
		Budget: limit.NewBudget(limit.Work).Reserving(limit.Work.Max / 4), Own: limit.NewBudget(limit.Evaluation),
		efforts: map[*source.Node]reach{}, recordings: map[*source.Node][]*recording{},
		knownCheckouts: map[checkout]*checkout{}, heavy: map[*source.Node]bool{},
	}
}

// Forget frees what was kept to save work. The tracer can still be used.
func (t *Tracer) Forget() {
	t.Library, t.recordings = &Library{Repo: t.Repo}, map[*source.Node][]*recording{}
	t.Budget.Forget()
}

// run is the state of one job while its steps go by.
type run struct {
	*Tracer
	*Result
	def      *workflow.Job
	contexts Contexts
	machine  shell.Machine
	env      jobEnv
	disk     disk
	flags
	// fallbacks count as pulls only if no cluster's image is worked out.
	fallbacks   []Pull
	loads       []load
	kindVersion value.Text
}

// flags is the part of a job's state that any script can read and set.
type flags struct {
	effort
	// watching means that a Kubernetes version or node image is about, so the
	// environments of unreadable programs are worth searching.
	watching bool
	// lost means that a program could not be followed.
	lost bool
	// loaded means that images were loaded from a file; probed, that the job asks
	// a registry itself before it goes on.
	loaded, probed, emulates bool
	// openEnv means that a step may have set any variable.
	openEnv                bool
	mayBuild, mayBuildNode source.Span
	checkouts              *checkout
}

// Job traces one job of a matrix.
func (t *Tracer) Job(def *workflow.Job, contexts Contexts, purpose Purpose) *Result {
	wanted := t.efforts[def.Node] | reach(purpose)
	for {
		r := &run{Tracer: t, Result: &Result{}, def: def, contexts: contexts, flags: flags{effort: effort{wanted: wanted}}}
		if !t.heavy[def.Node] {
			t.Budget.TopUp(ration)
		}
		if r.job(); t.Budget.Left() < 0 {
			t.heavy[def.Node] = true
		}
		r.unfollowed, r.complete, r.Versioned = r.skipped, wanted == everything, r.watching
		needed := r.needed()
		if needed&^wanted == 0 || r.skipped == 0 || r.skipped&needed == 0 && !r.watching {
			if purpose == 0 {
				t.efforts[def.Node] = wanted
			}
			return r.Result
		}
		wanted |= needed
	}
}

func (r *run) job() {
	t, def, contexts := r.Tracer, r.def, r.contexts
	r.machine = shell.Machine{Host: r, Budget: t.Budget, Cache: &t.scripts}
	r.env = jobEnv{map[string]value.Text{}, &r.openEnv}
	for _, given := range []value.Value{contexts.Matrix, contexts.Inputs} {
		given.Leaves(func(v value.Value) {
			r.keyed = r.keyed || v.Text.Key() != ""
			r.watch(v.Text.Key(), v.Text)
		})
	}
	f := &frame{env: &r.env, inputs: contexts.Inputs, steps: value.Open(value.UnknownKey)}
	r.findRunner(f)

	runs := r.condition(def.Node.Get("if"), f, "success")
	if r.Skipped = runs.truth == value.No && !runs.assumed && r.condition(def.Node.Get("if"), f, "failure").truth == value.No; r.Skipped {
		r.Outputs = value.Open(emptyKey)
		return
	}
	r.Conditional = runs.truth != value.Yes || runs.assumed
	f.mode.Tolerated = r.eval(def.Node.Get("continue-on-error"), f).Truth() != value.No
	r.setEnv(r.env.vars, def.Workflow.Root.Get("env"), f)
	r.setEnv(r.env.vars, def.Node.Get("env"), f)
	r.containers(f)
	r.comments(f)
	r.steps(def.Steps, f)
	r.remoteCall(f)
	r.Outputs = r.outputs(def.Node.Get("outputs"), f, "job output")
	r.useFallbacks()
	r.markLoads()
	r.MayBuild, r.Emulates = r.mayBuild, r.emulates
	if runs.truth == value.No && runs.assumed {
		r.dropAssumed(0)
	}
}

func (r *run) findRunner(f *frame) {
	runsOn := r.eval(r.def.Node.Get("runs-on"), f)
	if runsOn.Kind == value.Object {
		runsOn = runsOn.Get("labels")
	}
	var labels []string
	runsOn.Leaves(func(label value.Value) {
		r.Labels, labels = append(r.Labels, label.Text), append(labels, label.Text.String())
	})
	r.Machine = runner.Describe(labels)
}

// outputs evaluates the outputs of a job, or of a composite action.
func (r *run) outputs(n *source.Node, f *frame, kind string) value.Value {
	outputs := value.Open(value.UnknownKey)
	for _, pair := range n.Entries() {
		written := pair.Value
		if written.Is(source.Mapping) {
			written = written.Get("value")
		}
		text := r.eval(written, f).Text.Through(kind, pair.Key.Text, pair.Key.Span)
		outputs.Fields = append(outputs.Fields, value.Field{Key: pair.Key.Text, Value: value.OfText(text)})
	}
	return outputs
}

// dropAssumed forgets the later pulls that rest on an input's default: they are
// in a job or step that does not run with that default.
func (r *run) dropAssumed(from int) {
	kept := slices.DeleteFunc(r.Pulls[from:], func(p Pull) bool { return p.Ref.Assumed() })
	r.Pulls = r.Pulls[:from+len(kept)]
}

// Exceeded implements shell.Host.
func (r *run) Exceeded(l *limit.Limit, at source.Span) {
	if at.File == nil {
		at = r.def.Key.Span
	}
	if !slices.ContainsFunc(r.Limits, func(e Exceeded) bool { return e.Limit == l }) {
		r.Limits = append(r.Limits, Exceeded{l, at})
	}
}

// spend charges for work on the workflow's own text, and reports whether to go on.
func (r *run) spend(n int, at source.Span) bool {
	ok := r.Own.Spend(n)
	if !ok {
		r.Exceeded(limit.Evaluation, at)
	}
	return ok
}
