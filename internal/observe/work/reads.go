package work

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
)

// place is what a key of a job or step does with its value.
type place uint8

const (
	// unfollowed is a key of which events show nothing, such as `environment` or `shell`.
	unfollowed place = iota
	// followed is a key whose value the events carry on.
	followed
	script
	condition
	label
)

var (
	jobPlaces = map[string]place{
		"name": label, "concurrency": label, "env": followed, "with": followed,
		"if": condition, "continue-on-error": condition, "timeout-minutes": condition,
	}
	stepPlaces = map[string]place{
		"name": label, "id": label, "env": followed, "with": followed, "run": script,
		"if": condition, "continue-on-error": condition, "timeout-minutes": condition,
	}
)

// read is one place where an expression reads the matrix, or the inputs that may hold its values.
type read struct {
	context string
	keys    []string
	at      source.Span
	// slot is the nearest key above it.
	slot  string
	place place
	// tested means that the expression only asks a question of the value.
	tested bool
	// mixed means that the expression reads another context too. Its result may then be an
	// unknown that hides the value.
	mixed bool
}

// readsOfJob lists the reads of a job's own keys. Its steps have theirs.
func readsOfJob(job *source.Node) (reads []read) {
	for _, pair := range job.Entries() {
		if pair.Key.Text != "steps" {
			reads = appendReads(reads, pair.Value, pair.Key.Text, jobPlaces[pair.Key.Text])
		}
	}
	return reads
}

func readsOfStep(step *source.Node) (reads []read) {
	action, _ := workflow.ActionOf(step)
	for _, pair := range step.Entries() {
		if pair.Key.Text != "with" || !pair.Value.Is(source.Mapping) {
			reads = appendReads(reads, pair.Value, pair.Key.Text, stepPlaces[pair.Key.Text])
			continue
		}
		for _, input := range pair.Value.Entries() {
			where := followed
			if knowledge.IsLabelInput(action, input.Key.Text) {
				where = label
			}
			reads = appendReads(reads, input.Value, input.Key.Text, where)
		}
	}
	return reads
}

func appendReads(reads []read, n *source.Node, slot string, where place) []read {
	for _, item := range n.List() {
		reads = appendReads(reads, item, slot, where)
	}
	for _, pair := range n.Entries() {
		reads = appendReads(reads, pair.Key, pair.Key.Text, unfollowed)
		reads = appendReads(reads, pair.Value, pair.Key.Text, where)
	}
	var template *expr.Template
	switch {
	case slot == "if" && where == condition && n.Is(source.String):
		template = expr.Cache(nil).Condition(n)
	case expr.IsDynamic(n):
		template = expr.Cache(nil).Template(n)
	default:
		return reads
	}
	for _, context := range []string{"matrix", "inputs"} {
		if template.Broken && where != label {
			// What cannot be parsed may read anything.
			reads = append(reads, read{context: context, at: n.Span.FirstLine(), slot: slot})
		}
		for _, segment := range template.Segments {
			reads = append(reads, readsIn(segment, read{context: context, slot: slot, place: where})...)
		}
	}
	return reads
}

// readsIn completes a pattern for each read of its context in one expression.
func readsIn(segment expr.Segment, pattern read) (reads []read) {
	if segment.Expr == nil {
		return nil
	}
	segment.Expr.Walk(func(e *expr.Expr) bool {
		pattern.mixed = pattern.mixed || e.Op == expr.Context && e.Name != pattern.context || e.Name == "hashfiles"
		return true
	})
	alone := expr.Template{Segments: []expr.Segment{segment}}
	for _, found := range alone.Reads(pattern.context) {
		r := pattern
		r.at, r.tested = found.Expr.Span(), IsTested(found)
		for _, key := range found.Keys {
			r.keys = append(r.keys, key.Value.Text.String())
		}
		reads = append(reads, r)
	}
	return reads
}

// IsTested reports whether an expression only asks a question of a value, and never gives the value itself.
func IsTested(r expr.Read) bool {
	switch parent := r.Parent; {
	case parent == nil:
		return false
	case parent.Op == expr.And:
		return parent.Args[len(parent.Args)-1] != r.Expr
	case parent.Op == expr.Call && parent.Name == "case":
		i := slices.Index(parent.Args, r.Expr)
		return i%2 == 0 && i < len(parent.Args)-1
	case parent.Op == expr.Call:
		return parent.Name == "contains" || parent.Name == "startswith" || parent.Name == "endswith"
	default:
		return parent.Op == expr.Compare || parent.Op == expr.Not
	}
}

// in returns the value that the read takes from its context.
func (r read) in(context value.Value) value.Value {
	for _, key := range r.keys {
		if context.Kind != value.Object {
			break
		}
		context = context.Get(key)
	}
	return context
}
