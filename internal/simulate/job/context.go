package job

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Contexts are what a job starts with: what its expressions can read before its
// first step, and what the jobs before it have left.
type Contexts struct {
	Matrix, Strategy, Needs, Inputs value.Value
	// Jobs is read by a called workflow's outputs.
	Jobs value.Value
	// ID is the job's id.
	ID string
	// Status is how the needed jobs are assumed to end, such as "failure". It is ""
	// where nothing is assumed.
	Status string
	// AfterSkip means that a job on its chain of needs is skipped in every run, so success() is false.
	AfterSkip bool
	// Earlier lists the artifacts of the jobs before this one.
	Earlier []world.Artifact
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
		return value.Open(c.githubKey)
	case "vars", "secrets":
		return value.Varying(name)
	}
	return value.Anything()
}

func (c Contexts) githubKey(key string) value.Value {
	switch strings.ToLower(key) {
	case "workspace":
		return value.OfString(world.Workspace)
	case "env":
		return value.OfString(world.EnvFile)
	case "output":
		return value.OfString(world.OutputFile)
	case "path":
		return value.OfString(world.PathFile)
	case "job":
		return value.OfString(c.ID)
	case "event":
		return value.Open(c.eventKey)
	}
	return world.GitHubKey(key)
}

// eventKey knows github.event.inputs, the older name of inputs, which holds strings.
func (c Contexts) eventKey(key string) value.Value {
	if !strings.EqualFold(key, "inputs") {
		return world.GitHubKey("event." + key)
	}
	return value.Open(func(name string) value.Value {
		if input := c.Inputs.Get(name); input.Text.Assumed() {
			return value.OfText(input.Text)
		}
		return world.GitHubKey("event.inputs." + name)
	})
}

func emptyKey(string) value.Value { return value.Value{Text: value.Absent()} }

func (r *run) eval(n *source.Node, f *frame) value.Value {
	if n == nil {
		return value.Value{}
	}
	return r.Engine.Node(n, r.scope(f, "success")).Value
}

func (r *run) scope(f *frame, status string) expr.Scope {
	return func(name string) value.Value {
		switch name {
		case expr.Status:
			return value.OfString(status)
		case "inputs":
			return f.inputs
		case "steps":
			return value.Open(f.finished.get)
		case "env":
			return value.Open(func(key string) value.Value { return r.envKey(f, key) })
		case "runner":
			return value.Open(r.runnerKey)
		case "github":
			if f.actionPath != "" {
				return value.Open(r.contexts.githubKey, value.Field{
					Key: "action_path", Value: value.OfString(f.actionPath),
				})
			}
		}
		return r.contexts.Scope(name)
	}
}

func (r *run) envKey(f *frame, key string) value.Value {
	if text, set := f.variables.over(r.Env).Get(key, r.Guard); set != value.No {
		return value.OfText(text)
	}
	return emptyKey(key)
}

func (r *run) runnerKey(key string) value.Value {
	known := ""
	switch strings.ToLower(key) {
	case "os":
		known = r.Runner.OS
	case "arch":
		known = r.Runner.Arch
	case "temp":
		known = world.TempDir
	}
	if known == "" {
		return value.Anything()
	}
	return value.OfString(known)
}
