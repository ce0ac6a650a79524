package writes

import "github.com/matrixvet/matrixvet/internal/simulate/world"

// Effort observes whether a job does any work of its own, or only looks at values and prints them.
type Effort struct{ Works bool }

const (
	idlePrograms world.Names = "echo printf true false test [ sleep date cat tee jq grep tr cut sort wc head tail sed awk bash sh env"
	idleActions  world.Names = "actions/checkout step-security/harden-runner re-actors/alls-green"
)

// Observe takes the next event.
func (e *Effort) Observe(event world.Event) {
	switch event := event.(type) {
	case *world.Command:
		e.Works = e.Works || !idlePrograms.Has(event.Name())
	case *world.ActionUsed:
		e.Works = e.Works || !idleActions.Has(event.Name) && event.Knowledge != world.Followed
	case *world.NotFollowed:
		e.Works = e.Works || event.Reason != world.Unreached && event.Reason != world.Remote
	}
}
