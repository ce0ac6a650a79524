package writes

import (
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// trigger is one kind of run: an event, and how its ref starts.
type trigger struct{ event, ref string }

const (
	branchRef = "refs/heads/"
	tagRef    = "refs/tags/"
	pullRef   = "refs/pull/"
)

// triggersOf lists the kinds of run that a workflow can have.
func triggersOf(def *workflow.Workflow) (triggers []trigger) {
	for _, event := range def.Triggers() {
		filter := def.Root.Get("on").Get(event)
		byBranch := filter.Get("branches") != nil || filter.Get("branches-ignore") != nil
		byTag := filter.Get("tags") != nil || filter.Get("tags-ignore") != nil
		switch event {
		case "push":
			if byBranch || !byTag {
				triggers = append(triggers, trigger{event, branchRef})
			}
			if byTag || !byBranch {
				triggers = append(triggers, trigger{event, tagRef})
			}
		case "release":
			triggers = append(triggers, trigger{event, tagRef})
		case "pull_request", "pull_request_target":
			// docker/metadata-action takes the pull request's ref for both.
			triggers = append(triggers, trigger{event, pullRef})
		case "create":
			triggers = append(triggers, trigger{event, branchRef}, trigger{event, tagRef})
		case "workflow_call":
			triggers = append(triggers, trigger{value.Hole, branchRef}, trigger{value.Hole, tagRef})
		default:
			triggers = append(triggers, trigger{event, branchRef})
		}
	}
	return triggers
}

// scope knows the event and the kind of ref, and nothing else.
func (t trigger) scope(context string) value.Value {
	switch context {
	case expr.Status:
		return value.OfString("success")
	case "github":
		fields := []value.Field{{Key: "ref", Value: value.OfText(value.Concat(value.Plain(t.ref), value.UnknownText()))}}
		if t.event != value.Hole {
			fields = append(fields, value.Field{Key: "event_name", Value: value.OfString(t.event)})
		}
		refType := "branch"
		if t.ref == tagRef {
			refType = "tag"
		}
		return value.Open(value.UnknownKey, append(fields, value.Field{Key: "ref_type", Value: value.OfString(refType)})...)
	}
	return value.Anything()
}

// pushesOn reports whether a step of docker/build-push-action pushes in some runs of a kind.
// Few jobs do so for a pull request, so that counts only where it is sure.
func (o *Observer) pushesOn(t trigger, a *world.ActionUsed) bool {
	var engine expr.Engine
	conditions := []*source.Node{o.job.Node.Get("if")}
	for step := a.Step; step != nil; step = step.Caller {
		conditions = append(conditions, step.If)
	}
	pushes := value.Yes
	for _, condition := range conditions {
		pushes = pushes.And(engine.If(condition, t.scope).Truth())
	}
	if !a.Input("push").Known() {
		pushes = pushes.And(engine.Node(a.Step.With.Get("push"), t.scope).Truth())
	}
	return pushes == value.Yes || pushes == value.Maybe && t.ref != pullRef
}

// tagsPushed returns the tags that an earlier step of docker/metadata-action gives in the runs that push.
func (o *Observer) tagsPushed(stepID string, a *world.ActionUsed) (tags []tag) {
	described := o.metadata[stepID]
	if described == nil {
		return nil
	}
	for _, t := range triggersOf(o.job.Workflow) {
		if !o.pushesOn(t, a) {
			continue
		}
		for _, own := range described.tags(t) {
			own.occasion = t.event + t.ref
			tags = append(tags, own)
		}
	}
	return tags
}
