package work

import (
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

func (o *Observer) action(a *world.ActionUsed) {
	o.noteAction(a)
	if a.Knowledge == world.Followed {
		o.inputs[a.Step] = a.With
		o.noteConditions(workflow.Steps(a.Metadata.Get("runs").Get("steps")), a.Step)
		return
	}
	o.noteTest(IsTestAction(a), "", &a.Site)
	o.facts.Busy = o.facts.Busy || !knowledge.IsPreludeAction(a.Name)
	o.begin(&a.Site, a.Name, a.Ref)
	o.target.notice(value.Plain(a.Name), Stop{})
	if !knowledge.IsRecordingAction(a.Name) {
		o.variables(&a.Site, a.Name)
	}
	for _, key := range knowledge.MatrixKeysReadBy(a.Name) {
		o.work(o.job.Matrix.Get(key).Text, Stop{At: a.At, Receiver: a.Name})
	}
	if a.With.Kind != value.Object {
		o.work(a.With.Text, Stop{At: a.At, Receiver: a.Name})
		return
	}
	for _, input := range a.With.Fields {
		where := Stop{At: a.At, Receiver: a.Name, Slot: input.Key, Flow: Label}
		if written := a.Step.With.Get(input.Key); written != nil {
			where.At = written.Span.FirstLine()
		}
		if knowledge.IsLabelInput(a.Name, input.Key) && !fetchesBuild(a) {
			o.arrive(input.Value.Text, where)
			continue
		}
		o.digest.add(input.Key)
		input.Value.Leaves(func(v value.Value) { o.work(v.Text, where) })
		o.noteFolders(input.Value.Text, world.Workspace, &a.Site)
	}
}

func (o *Observer) noteAction(a *world.ActionUsed) {
	if knowledge.IsRecordingAction(a.Name) || a.With.Kind == value.Unknown || len(o.facts.Actions) >= maxActions {
		return
	}
	used := Action{Name: a.Name, Step: a.Step.Step, Metadata: a.Metadata}
	for _, input := range a.Step.With.Entries() {
		if name := input.Key.Text; knowledge.IsVersionInput(a.Name, name) {
			if used.Versions == nil {
				used.Versions = map[string]string{}
			}
			used.Versions[name] = a.Input(name).String()
		}
	}
	o.facts.Actions = append(o.facts.Actions, used)
}

// fetchesBuild reports whether a cache stands in for an artifact: it must be there, or is this very run's.
func fetchesBuild(a *world.ActionUsed) bool {
	if a.Name != "actions/cache" && a.Name != "actions/cache/restore" {
		return false
	}
	ofThisRun := func(o *value.Origin) bool { return o.Identity == "github.sha" || o.Identity == "github.run_id" }
	return a.Input("fail-on-cache-miss").String() == "true" ||
		a.Input("key").Has(ofThisRun) && a.Input("restore-keys").Len() == 0
}

// begin starts a piece of work. It differs by the conditions under which it happens.
func (o *Observer) begin(at *world.Site, names ...string) {
	o.digest.add(names...)
	o.digest.add(strconv.Itoa(at.Guard.Depth()))
}

// A command's input may be large, and is rarely read. Its start and its matrix values tell it from others.
const inputSample = 1024

func (o *Observer) command(c *world.Command) {
	o.noteDroppedArguments(c)
	where := Stop{At: c.At, Receiver: c.Name(), Flow: Label}
	switch {
	case c.Knowledge == world.Followed:
		// Its own events come next.
		o.noteTest(IsTest(c), c.Dir, &c.Site)
		o.noteFolders(c.Args[0], c.Dir, &c.Site)
		return
	case c.Name() == "echo" || c.Name() == "printf":
		for _, arg := range c.Args {
			o.arrive(arg, where)
		}
		return
	}
	o.noteTest(IsTest(c), c.Dir, &c.Site)
	o.noteBuild(c)
	o.facts.Busy = o.facts.Busy || !knowledge.IsIdleProgram(c.Name())
	o.begin(&c.Site, c.Dir, c.Stdout.Path)
	for i, arg := range ownArguments(c) {
		where.Slot = ""
		if i > 0 && c.Arg(i-1) == outputOption {
			where.Slot = outputOption
		}
		o.work(arg, where)
		o.noteFolders(arg, c.Dir, &c.Site)
	}
	o.noteWorkingFolder(c)
	if c.Stdin.Key() != "" {
		o.work(c.Stdin, where)
	} else {
		o.digest.add(c.Stdin.String()[:min(c.Stdin.Len(), inputSample)])
	}
	o.variables(&c.Site, c.Name())
}

// ownArguments leaves out what a shell hands to a script, since the script's events show where that goes.
func ownArguments(c *world.Command) []value.Text {
	runsScript := c.Knowledge == world.Modelled && world.Names("bash sh").Has(c.Name()) && !strings.HasPrefix(c.Arg(1), "-")
	if runsScript && len(c.Args) > 2 {
		return c.Args[:2]
	}
	return c.Args
}

// variables records the variables that have changed since the last piece of work.
func (o *Observer) variables(at *world.Site, receiver string) {
	if at.Env == o.env {
		return
	}
	clear(o.changed)
	// The sum does not depend on the order of the names.
	var sum digest
	at.Env.Changes(o.env, func(name string) {
		variable := at.Env.Variable(name)
		if o.changed[name] || variable == o.env.Variable(name) {
			return
		}
		o.changed[name] = true
		text, _ := at.Getenv(name)
		where := Stop{At: at.At, Receiver: receiver, Slot: name, Variable: true, Flow: Label}
		if !knowledge.IsLabelVariable(name) {
			var own digest
			own.add(name)
			own.addText(text, o.valueOf)
			sum += own
			where.Flow = Work
			o.target.notice(text, where)
		}
		o.arrive(text, where)
	})
	o.env = at.Env
	o.digest = digest(Join(uint64(o.digest), uint64(sum)))
}

func (o *Observer) builtin(b *world.Builtin) {
	if left, is := o.library.leftoverOf(b); is && len(o.unused)+len(o.leftovers) < maxLosses {
		o.trace(left.value, false)
		o.unused = append(o.unused, left)
		return
	}
	where := Stop{At: b.At, Receiver: b.Name}
	switch b.Name {
	case "echo", "printf", ":", "true":
		where.Flow = Label
	case "[", "test":
		where.Flow = Choice
	case world.Assignment, "eval", "exec", "command", "builtin", "set", "read", "trap":
		// These hand the value on to later events.
		return
	}
	for _, operand := range b.Operands {
		if where.Flow == 0 {
			o.work(operand, where)
		} else {
			o.arrive(operand, where)
		}
	}
}

// comparison takes a test of a matrix value. Where its answer is not known, the value decides unseen.
func (o *Observer) comparison(c *world.Compared) {
	for _, side := range []value.Text{c.Subject, c.Against} {
		if c.Holds == value.Maybe {
			o.work(side, Stop{At: c.At})
		} else {
			o.arrive(side, Stop{At: c.At, Receiver: "test", Flow: Choice})
		}
	}
}

func (o *Observer) fileChange(f *world.FileChanged) {
	switch f.Path {
	case world.EnvFile, world.PathFile:
		// The variables of later work show it.
		o.trace(f.Content, true)
		return
	case world.OutputFile:
		if o.job.Job.Node.Get("outputs") == nil {
			o.trace(f.Content, true)
			return
		}
	}
	o.begin(&f.Site, f.Path, f.From, strconv.Itoa(int(f.Change)))
	o.work(f.Content, Stop{At: f.At, Slot: strings.TrimPrefix(f.Path, world.Workspace+"/")})
}

func (o *Observer) gap(gap *world.NotFollowed) {
	switch {
	case gap.Reason == world.PastLimit || gap.Reason == world.Unreached:
		o.facts.Incomplete = true
	case gap.Action != nil || gap.Reason == world.LargeText:
		// The action's own event has all that it is given.
	default:
		o.facts.Busy, o.unused, o.target = true, nil, nil
		o.facts.Tests = o.facts.Tests.Or(value.Maybe)
		o.begin(&gap.Site, gap.What)
		o.variables(&gap.Site, "")
		given := gap.Inputs
		if gap.Command != nil {
			o.digest.add(gap.Command.Dir)
			given = append(gap.Command.Args[:len(gap.Command.Args):len(gap.Command.Args)], given...)
		}
		for _, text := range given {
			o.work(text, Stop{At: gap.At})
		}
	}
}
