package images

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/builds"
	"github.com/matrixvet/matrixvet/internal/simulate/models"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// otherUses holds the other places to which the value of a lost build argument may go.
type otherUses struct {
	// shaping lists the events that may put files into a build's context.
	shaping      []world.Event
	usedInBuilds []value.Text
}

func (o *Observer) noteShaping(e world.Event) {
	shapes := false
	switch e := e.(type) {
	case *world.FileChanged:
		shapes = e.Content.Key() != "" && strings.HasPrefix(e.Path, world.Workspace)
	case *world.ActionUsed:
		shapes = e.Knowledge != world.Followed && actions[e.Name] == nil && !strings.HasPrefix(e.Name, "actions/cache")
	case *world.Command:
		_, forImages := programs[e.Name()]
		// A program whose output is captured is there to answer a question.
		makes := !forImages && !e.Stdout.Captured && e.Knowledge != world.Followed && !models.IsPlumbing(e.Name())
		shapes = makes || world.Names("cp ln mv tar").Has(e.Name())
	}
	if shapes {
		o.shaping = append(o.shaping, e)
	}
}

// markOtherUses finds the lost build arguments whose value has some other effect.
func (o *Observer) markOtherUses() {
	for i := range o.Lost {
		lost := &o.Lost[i]
		carries := func(t value.Text) bool { return !o.budget.Spend(1) || builds.Carries(t, lost.Value.Key()) }
		takesIn := func(e world.Event) bool { return slices.ContainsFunc(givenTo(e), carries) }
		lost.UsedElsewhere = slices.ContainsFunc(o.usedInBuilds, carries) ||
			slices.ContainsFunc(o.Pulls, func(p Pull) bool { return p.InFile && carries(p.Ref) }) ||
			slices.ContainsFunc(o.shaping[:lost.after], takesIn)
	}
}

// givenTo returns what an event takes in.
func givenTo(e world.Event) (texts []value.Text) {
	switch e := e.(type) {
	case *world.FileChanged:
		return []value.Text{e.Content}
	case *world.ActionUsed:
		e.With.Leaves(func(v value.Value) { texts = append(texts, v.Text) })
	case *world.Command:
		texts = slices.Clone(e.Args)
		for _, text := range e.Env.All() {
			if text.Key() != "" {
				texts = append(texts, text)
			}
		}
	}
	return texts
}
