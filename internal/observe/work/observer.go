package work

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/memo"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Library holds what has been read of one repository. It is safe for concurrent use.
type Library struct {
	// reads holds those of each job and step.
	reads    memo.Table[*source.Node, []read]
	listings memo.Table[listingKey, *Listing]
	// mentions holds the words of each tree's workflows.
	mentions memo.Table[world.Tree, map[string]bool]
	// readsArguments is keyed by a script's text, and mentioned by a step's script and a variable.
	readsArguments memo.Table[string, bool]
	mentioned      memo.Table[scriptVariable, bool]
}

// Observer reads one job's events.
type Observer struct {
	library *Library
	facts   Facts
	digest  digest

	job *world.JobStarted
	// values holds the matrix values that the job is given, by their keys in lower case.
	values map[string]string
	// inputs holds what each step that uses a composite action gives it.
	inputs map[*world.Step]value.Value
	// env is the environment of the latest work. Only its changes are new.
	env     world.Env
	changed map[string]bool
	seen    map[stopKey]bool
	objects map[objectUse]bool
	// untraced holds what the running step's script reads, until an event shows where that goes.
	untraced []scriptRead
	// traced holds the keys whose values an event of the running step has shown.
	traced map[string]bool
	// unused holds what the running step may leave over, and leftovers what the earlier ones did.
	unused, leftovers []leftover
	// target follows a processor that the matrix names and that the runner lacks.
	target *target
	// dir is the folder of the latest command, and folderTries counts the paths that were looked up.
	dir         string
	folderTries int
}

type stopKey struct {
	key  string
	flow Flow
	// at is empty in the entry that stands for any place.
	at source.Span
}

type scriptRead struct {
	text value.Text
	at   source.Span
}

// Observer returns an observer for one job.
func (l *Library) Observer() *Observer {
	return &Observer{
		library: l, facts: Facts{Tests: value.No}, env: world.RunnerEnv, changed: map[string]bool{},
		values: map[string]string{}, inputs: map[*world.Step]value.Value{},
		seen: map[stopKey]bool{}, traced: map[string]bool{}, objects: map[objectUse]bool{},
	}
}

// Observe takes the next event.
func (o *Observer) Observe(event world.Event) {
	switch e := event.(type) {
	case *world.JobStarted:
		o.startJob(e)
	case *world.StepStarted:
		o.endStep()
		o.startStep(e)
	case *world.ActionUsed:
		o.action(e)
	case *world.Command:
		o.command(e)
	case *world.Builtin:
		o.builtin(e)
	case *world.Compared:
		o.comparison(e)
	case *world.FileChanged:
		o.fileChange(e)
	case *world.NotFollowed:
		o.gap(e)
	case *world.ValueLost:
		o.facts.Lose(e.Loss)
	}
}

// Facts returns what the job does, after its last event.
func (o *Observer) Facts() Facts {
	o.endStep()
	o.facts.Digest = uint64(o.digest)
	if o.facts.Incomplete {
		o.facts.Tests = o.facts.Tests.Or(value.Maybe)
	} else {
		o.loseLeftovers()
		o.loseTarget()
	}
	return o.facts
}

// work records a text as a part of the job's work.
func (o *Observer) work(text value.Text, where Stop) {
	o.digest.addText(text, o.valueOf)
	where.Flow = Work
	o.target.notice(text, where)
	o.arrive(text, where)
}

func (o *Observer) valueOf(key string) string { return o.values[strings.ToLower(key)] }

// arrive records that the matrix values in a text get to a place.
func (o *Observer) arrive(text value.Text, where Stop) {
	if text.Key() == "" {
		return
	}
	o.trace(text, where.Flow != Label)
	for part := range text.Parts() {
		if part.Key == "" {
			continue
		}
		kind, place := stopKey{key: part.Key, flow: where.Flow}, stopKey{part.Key, where.Flow, where.At}
		if o.seen[place] || o.seen[kind] && len(o.facts.Stops) >= maxStops {
			continue
		}
		o.seen[kind], o.seen[place] = true, true
		stop := where
		stop.Key = part.Key
		if part.Number {
			stop.Number = value.Concat(text)
		}
		o.facts.Stops = append(o.facts.Stops, stop)
	}
}

// trace notes that an event shows where the matrix values in a text go. used means that they are more than shown.
func (o *Observer) trace(text value.Text, used bool) {
	for key := range text.Keys() {
		o.traced[key] = true
		if used {
			o.use(key)
		}
	}
}
