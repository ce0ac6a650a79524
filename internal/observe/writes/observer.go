package writes

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Actions and Programs are the models that this observer brings, by name.
var (
	Actions  = map[string]world.Action{}
	Programs = map[string]world.Program{}
)

// Observer reads one job's events.
type Observer struct {
	facts  Facts
	job    *workflow.Job
	runner runner.Machine
	aside  bool
	// built holds the images that the job has built or tagged, by their names' identities.
	built map[string]image
	// unpushed lists the names that the job surely gives, by repository, for a push of all tags.
	unpushed map[string][]value.Text
	// metadata holds what each step of docker/metadata-action is given, by its id.
	metadata map[string]*metadata
	// steered lists the matrix values that commands have been given so far.
	steered []string
	// unsharded is the latest environment, if it names no shard.
	unsharded world.Env
	// relocked means that a command may have rewritten the files that a cache key hashes.
	relocked bool
	// usedCargo, usedCMake and beam tell what kind of files a folder such as build holds.
	usedCargo, usedCMake bool
	beam                 string
	// missed means that a path was lacking, whether or not that became a fact.
	missed bool
	// makers counts the programs and actions so far that may have created a path in the workspace.
	// running is 1 if the latest event is one of them.
	makers, running int
	// choresDone means that dependencies have been installed, or code compiled.
	choresDone bool
}

// New returns an observer for one job.
func New() *Observer { return &Observer{} }

// Observe takes the next event.
func (o *Observer) Observe(event world.Event) {
	switch e := event.(type) {
	case *world.JobStarted:
		o.job, o.runner, o.aside = e.Job, e.Runner, e.Aside
	case *world.ActionUsed:
		o.expectGemfileOf(e)
		o.imageAction(e)
		o.releaseAction(e)
		o.cacheAction(e)
		o.shardAction(e)
	case *world.Command:
		o.imageCommand(e)
		o.releaseCommand(e)
		o.noteTools(e)
		o.noteSteering(e)
		o.shardCommand(e)
		o.expectProgram(e)
	case *world.FileChanged:
		o.noteChange(e)
	case *world.NotFollowed:
		o.unfollowed(e)
	case *world.PathMissed:
		o.pathMissed(e)
	}
	o.countMaker(event)
}

// unfollowed looks at a script in another language, such as PowerShell, word by word.
func (o *Observer) unfollowed(gap *world.NotFollowed) {
	if gap.Command == nil || len(gap.Inputs) == 0 {
		return
	}
	o.relocked = true
	for _, line := range gap.Inputs[0].Lines() {
		if words := line.Fields(); len(words) > 0 && !strings.HasPrefix(words[0].String(), "#") {
			o.shardWords(words, &gap.Site)
		}
	}
}

// Facts returns what the job does, after its last event.
func (o *Observer) Facts() Facts {
	facts := o.facts
	facts.Caches = o.builtCaches()
	return facts
}

// occasion returns a text that is equal for two jobs which both get to a site, or both
// don't. It fails where that may differ from job to job.
func (o *Observer) occasion(at *world.Site) (text string, ok bool) {
	for step := at.Step; step != nil; step = step.Caller {
		identity, shared := step.Condition.Identity()
		if !shared || step.Aside || step.AfterFailure {
			return "", false
		}
		text += identity
	}
	// Any further condition is a script's, of which nothing is known.
	return text, !o.aside && (at.Step == nil || at.Guard == at.Step.Guard)
}

// identityOf joins texts into one that two jobs share only if all are equal in every run.
func identityOf(texts ...value.Text) (identity string, ok bool) {
	for _, text := range texts {
		own, shared := text.Identity()
		// What is not set in sight may be set by an action, to anything.
		if !shared || text.Len() > 0 && text.Has(func(o *value.Origin) bool { return o.Absent && o.Key == "" }) {
			return "", false
		}
		identity += own + "\x00"
	}
	return identity, true
}

// items splits an action's list at line breaks and commas.
func items(list value.Text) (all []value.Text) {
	for _, line := range lines(list) {
		for _, item := range line.Split(",") {
			item = item.TrimSpace()
			if item.Len() > 0 {
				all = append(all, item)
			}
		}
	}
	return all
}

func lines(list value.Text) (all []value.Text) {
	for _, line := range list.Lines() {
		line = line.TrimSpace()
		if line.Len() > 0 && line.String()[0] != '#' {
			all = append(all, line)
		}
	}
	return all
}

// placeIn returns the line of an input on which a part of its text is written, or else its first line.
func placeIn(a *world.ActionUsed, input string, text value.Text) source.Span {
	written := a.Step.With.Get(input)
	if written == nil {
		return a.At
	}
	place := written.Inner()
	if written.Style == source.Block {
		for part := range text.Parts() {
			if part.At.Len() > 0 && place.Contains(part.At) {
				place = place.File.Line(part.At.Line())
				return place.Sub(place.Len()-len(strings.TrimLeft(place.Text(), " \t")), place.Len())
			}
		}
	}
	return place.FirstLine()
}

// lineOf returns a command's first line. The event's own span ends at its first expression.
func lineOf(c *world.Command) source.Span {
	at := c.At.FirstLine()
	if at.File != nil && strings.HasPrefix(at.File.Text[at.End:], "${{") {
		at.End = at.File.Line(at.Line()).End
	}
	return at
}
