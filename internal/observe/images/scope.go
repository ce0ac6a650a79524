package images

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/source"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
	"github.com/matrixvet/matrixvet/internal/simulate/shell"
)

// Contexts are what a job's expressions can read before its first step.
type Contexts struct {
	Matrix, Strategy, Needs, Inputs value.Value
	// Jobs is read by a called workflow's outputs.
	Jobs value.Value
	// ID is the job's id.
	ID string
}

// Scope returns the scope of a job's own keys, such as its name.
func (c Contexts) Scope(name string) value.Value {
	switch name {
	case "matrix":
		return c.Matrix
	case "strategy":
		return c.Strategy
	case "needs":
		return c.Needs
	case "inputs":
		return c.Inputs
	case "jobs":
		return c.Jobs
	case "github":
		return c.github()
	case "vars", "secrets":
		return value.Shared(name)
	}
	return value.Anything()
}

// The places on the runner that scripts commonly build paths from.
const (
	workspace = "/home/runner/work/repo/repo"
	tempDir   = "/home/runner/work/_temp"
)

func (c Contexts) github() value.Value {
	return value.Open(func(key string) value.Value {
		switch strings.ToLower(key) {
		case "workspace":
			return value.OfString(workspace)
		case "job":
			return value.OfString(c.ID)
		case "event":
			return value.Open(c.eventKey)
		}
		return githubKey(key)
	})
}

// eventKey knows github.event.inputs, the older name of inputs, which holds strings.
func (c Contexts) eventKey(key string) value.Value {
	if !strings.EqualFold(key, "inputs") {
		return githubKey("event." + key)
	}
	return value.Open(func(name string) value.Value {
		if input := c.Inputs.Get(name); input.Text.Assumed() {
			return value.OfText(input.Text)
		}
		return githubKey("event.inputs." + name)
	})
}

func githubKey(key string) value.Value { return value.Shared("github." + strings.ToLower(key)) }

func emptyKey(string) value.Value { return value.Value{Text: value.Absent()} }

// frame is a list of steps: a job's own, or a composite action's.
type frame struct {
	env           shell.Env
	inputs, steps value.Value
	// actionPath is set inside a composite action.
	actionPath string
	mode       shell.Mode
}

func (r *run) scope(f *frame, status string) expr.Scope {
	return func(name string) value.Value {
		switch name {
		case expr.Status:
			return value.OfString(status)
		case "inputs":
			return f.inputs
		case "steps":
			return f.steps
		case "env":
			return value.Open(func(key string) value.Value {
				if text, ok := f.env.Lookup(key); ok {
					return value.OfText(text)
				}
				return emptyKey(key)
			})
		case "runner":
			return value.Open(r.runnerKey)
		case "github":
			if f.actionPath != "" {
				return value.Open(r.contexts.github().Get, value.Field{Key: "action_path", Value: value.OfString(f.actionPath)})
			}
		}
		return r.contexts.Scope(name)
	}
}

func (r *run) runnerKey(key string) value.Value {
	known := ""
	switch strings.ToLower(key) {
	case "os":
		known = r.Machine.OS
	case "arch":
		known = r.Machine.Arch
	case "temp":
		known = tempDir
	}
	if known == "" {
		return value.Anything()
	}
	return value.OfString(known)
}

func (r *run) eval(n *source.Node, f *frame) value.Value {
	switch {
	case n == nil:
		return value.Value{}
	case n.IsScalar() && !expr.IsDynamic(n):
		return value.OfNode(n)
	case !r.spend(n.Weight(), n.Span):
		return value.Anything()
	}
	ev := expr.Evaluator{Scope: r.scope(f, "success")}
	v := ev.Node(n, r.Templates)
	r.spend(ev.Cost, n.Span)
	if r.spend(v.Text.Cost(), n.Span); ev.Overflowed || v.Text.Overflowed() {
		r.Exceeded(limit.Growth, n.Span)
	}
	return v
}

// verdict is what an `if` comes to.
type verdict struct {
	truth value.Truth
	// assumed means that other inputs may give another answer.
	assumed bool
	text    value.Text
}

func (r *run) condition(n *source.Node, f *frame, status string) verdict {
	if !n.Is(source.String) || strings.TrimSpace(n.Text) == "" {
		return verdict{truth: value.TruthOf(!n.Is(source.Bool) || value.OfNode(n).Truth() == value.Yes)}
	}
	if !r.spend(1+len(n.Text)/32, n.Span) {
		return verdict{text: value.UnknownText()}
	}
	ev := expr.Evaluator{Scope: r.scope(f, status)}
	v := ev.Template(r.Templates.Condition(n))
	if v.Kind == value.String && r.Templates.Condition(n).Whole() == nil && len(strings.Fields(v.Text.String())) == 1 {
		// `if: |` around one ${{ }}. Whether the line break makes it always true is unconfirmed.
		return verdict{text: value.UnknownText()}
	}
	r.spend(ev.Cost, n.Span)
	return verdict{v.Truth(), ev.Assumed, v.Text}
}
