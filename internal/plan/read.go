package plan

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
)

// Read is one place where a job reads the matrix context.
type Read struct {
	expr.Read
	// Template is the whole scalar.
	Template *expr.Template
	// Section is the job's key under which it stands, such as "runs-on" or "steps".
	// Parent and Key are the two nearest keys above it, such as "with" and "go-version".
	Section, Parent, Key string
	// Step is set in a step.
	Step *source.Node
}

// Path returns the keys that are read, such as "setup.os"; "" for the whole matrix.
func (r Read) Path() string {
	keys := make([]string, len(r.Keys))
	for i, key := range r.Keys {
		keys[i] = key.Value.Text.String()
	}
	return strings.Join(keys, ".")
}

// Touches reports whether the read takes in the value at a path, or a part of it.
func (r Read) Touches(path string) bool {
	own, other := strings.ToLower(r.Path())+".", strings.ToLower(path)+"."
	return own == "." || strings.HasPrefix(own, other) || strings.HasPrefix(other, own)
}

// IsLabel reports whether the value only names the job or a step.
func (r Read) IsLabel() bool { return r.Key == "name" && (r.Parent == "" || r.Parent == "steps") }

// Action returns the action of the read's step, in lower case and without its ref.
func (r Read) Action() string {
	name, _ := workflow.ActionOf(r.Step)
	return name
}

// OnlyNames reports whether the value only names something: the job, a step, a cache, an upload or a report.
func (r Read) OnlyNames() bool {
	return r.IsLabel() || r.Section == "concurrency" ||
		r.Parent == "with" && knowledge.IsLabelInput(r.Action(), r.Key) ||
		r.Parent == "env" && knowledge.IsLabelVariable(r.Key)
}

// IsSetupVersion reports whether the value stands in the version input of a setup action.
func (r Read) IsSetupVersion() bool { return r.Parent == "with" && namesSetupVersion(r.Key) }

// IsGuarded reports whether the value is tested, or has a fallback, so that it may be empty.
func (r Read) IsGuarded() bool {
	return r.Key == "if" || r.Read.Parent != nil && (r.Read.Parent.Op != expr.Call || r.Read.Parent.Name != "format")
}

// HasFallback reports whether something else stands in for an empty value, as in
// `matrix.x || 'y'` and `matrix.x && 'a' || 'b'`. In a condition, only a literal does.
func (r Read) HasFallback() bool {
	parent := r.Read.Parent
	if parent == nil || parent.Op != expr.Or && parent.Op != expr.And {
		return false
	}
	last := parent.Args[len(parent.Args)-1]
	return last != r.Expr && (r.Key != "if" || parent.Op == expr.Or && last.Op == expr.Literal)
}

// Reads lists where the job's own keys read the matrix.
func (j *Job) Reads() []Read {
	if !j.readsDone {
		j.reads, j.readsDone = j.ReadsIn(j.Node), true
	}
	return j.reads
}

// ReadsIn lists where a mapping, such as an action's metadata, reads the matrix.
func (j *Job) ReadsIn(root *source.Node) []Read {
	var reads []Read
	var visit func(n *source.Node, at Read)
	visit = func(n *source.Node, at Read) {
		for _, item := range n.Items {
			if at.Key == "steps" || at.Key == "parallel" {
				at.Step = item
			}
			visit(item, at)
		}
		for _, pair := range n.Pairs {
			inner := Read{Section: at.Section, Parent: at.Key, Key: pair.Key.Text, Step: at.Step}
			if at.Section == "" {
				inner.Section = pair.Key.Text
			}
			visit(pair.Key, inner)
			visit(pair.Value, inner)
		}
		if n.Kind != source.String || !strings.Contains(n.Text, "atrix") && !strings.Contains(n.Text, "ATRIX") {
			return
		}
		switch {
		case at.Key == "if" && at.Parent != "with" && at.Parent != "env":
			at.Template = j.templates.Condition(n)
		case expr.IsDynamic(n):
			at.Template = j.templates.Template(n)
		default:
			return
		}
		if at.Template.Broken {
			// What we cannot parse may read anything.
			reads = append(reads, at)
		}
		for _, at.Read = range at.Template.Reads("matrix") {
			reads = append(reads, at)
		}
	}
	visit(root, Read{})
	return reads
}
