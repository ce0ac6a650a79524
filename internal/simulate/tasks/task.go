package tasks

import (
	"maps"
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/shell"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// taskfile is a Taskfile as it is committed. The behaviour here was run with Task 3.51.
type taskfile struct{ root *source.Node }

// The keys that are followed, or that do not change what runs on a fresh machine.
const (
	plainFileKeys    world.Names = "version tasks vars env silent output"
	plainTaskKeys    world.Names = "cmds cmd deps dir vars env desc summary silent internal aliases label prefix"
	plainCommandKeys world.Names = "cmd task vars silent ignore_error"
)

// templateLogic finds the actions of a template that choose among pieces of text.
var templateLogic = regex.Lazy(`\{\{(?:-|\s*(?:if|range|with|define)\b)|-\}\}`)

func parseTaskfile(text value.Text) *taskfile {
	from := text.WholeFile()
	if from == nil {
		return nil
	}
	document, err := source.Parse(from)
	if err != nil || !hasOnly(document.Root, plainFileKeys) {
		return nil
	}
	return &taskfile{document.Root}
}

func hasOnly(n *source.Node, keys world.Names) bool {
	return !slices.ContainsFunc(n.Entries(), func(pair source.Pair) bool { return !keys.Has(pair.Key.Text) })
}

// entry returns the value of a key, whose case counts.
func entry(n *source.Node, key string) *source.Node {
	for _, pair := range n.Entries() {
		if pair.Key.Text == key {
			return pair.Value
		}
	}
	return nil
}

// taskStep is a command, or else a call of a task.
type taskStep struct {
	command, vars *source.Node
	task          string
	ignoresError  bool
}

// steps returns what a task does, its dependencies first. It fails for a form that is not plain.
func (f *taskfile) steps(name string) (steps []taskStep, plain bool) {
	task := entry(f.root.Get("tasks"), name)
	commands := task.Get("cmds").List()
	switch {
	case task.IsScalar():
		commands = []*source.Node{task}
	case task.Is(source.Sequence):
		commands = task.Items
	case task.Get("cmd") != nil:
		commands = []*source.Node{task.Get("cmd")}
	}
	plain = task != nil && hasOnly(task, plainTaskKeys)
	dependencies := task.Get("deps").List()
	for i, n := range slices.Concat(dependencies, commands) {
		step := taskStep{command: n.Get("cmd"), vars: n.Get("vars"), ignoresError: n.Get("ignore_error") != nil}
		switch {
		case n.Get("task") != nil:
			step.task = n.Get("task").Text
		case n.IsScalar() && i < len(dependencies):
			step.task = n.Text
		case n.IsScalar():
			step.command = n
		}
		readable := step.task != "" || step.command.IsScalar() && !templateLogic().MatchString(step.command.Text)
		steps, plain = append(steps, step), plain && readable && hasOnly(n, plainCommandKeys)
	}
	return steps, plain
}

// isPlain reports whether a task and all that it calls can be followed.
func (f *taskfile) isPlain(name string, seen map[string]bool) bool {
	if seen[name] {
		return true
	}
	seen[name] = true
	steps, plain := f.steps(name)
	return plain && !slices.ContainsFunc(steps, func(s taskStep) bool { return s.task != "" && !f.isPlain(s.task, seen) })
}

// taskRun is one run of Task.
type taskRun struct {
	*Runners
	*world.Machine
	file    *taskfile
	dir     string
	command *world.Command
	globals map[string]value.Text
}

func (r *Runners) task(m *world.Machine, c *world.Command) world.Program {
	t := &taskRun{Runners: r, Machine: m, command: c, globals: map[string]value.Text{}}
	names := t.read(c.Args[1:])
	f, found := nearest(m, &c.Site, c.Dir, "Taskfile.yml", "taskfile.yml", "Taskfile.yaml", "taskfile.yaml")
	if found && names != nil {
		t.file, t.dir = parsed(m, &c.Site, &r.taskfiles, f, parseTaskfile), f.dir
	}
	seen := map[string]bool{}
	if t.file == nil || slices.ContainsFunc(names, func(name string) bool { return !t.file.isPlain(name, seen) }) {
		notFollowed(m, c, "this use of task", c.Args[1:])
		return nil
	}
	return func(*world.Machine, *world.Command) world.Status {
		given := maps.Clone(t.globals)
		for _, pair := range t.file.root.Get("vars").Entries() {
			if _, overridden := given[pair.Key.Text]; !overridden {
				t.globals[pair.Key.Text] = t.evaluate(pair.Value, t.globals)
			}
		}
		status := world.Presumed
		for _, name := range names {
			if status != world.Failed {
				status = status.Then(t.perform(c, name, nil))
			}
		}
		return status
	}
}

// read takes the variables of a command line, and returns its tasks, or nil for a form that is not plain.
func (t *taskRun) read(args []value.Text) (names []string) {
	t.globals["CLI_ARGS"] = value.Text{}
	if end := slices.IndexFunc(args, func(arg value.Text) bool { return arg.String() == "--" }); end >= 0 {
		t.globals["CLI_ARGS"], args = value.Join(shell.QuotedWords(args[end+1:]), " "), args[:end]
	}
	o := world.Syntax{Switches: "-v,--verbose -s,--silent -y,--yes -f,--force"}.Parse(args)
	for _, word := range o.Operands {
		if name, given, assigns := word.Cut("="); assigns {
			t.globals[name.String()] = given
		} else {
			names = append(names, word.String())
		}
	}
	switch {
	case o.Unlisted:
		return nil
	case names == nil:
		return []string{"default"}
	}
	return names
}

var (
	taskVariable = regex.Lazy(`^\.(\w+)(?: *\| *default +"([^"\\]*)")?$`)
	taskWord     = regex.Lazy(`\w+`)
)

// evaluate fills in a template. Of its actions, only a variable with or without a default is followed.
func (t *taskRun) evaluate(n *source.Node, scope map[string]value.Text) value.Text {
	lookUp := func(name string) (value.Text, bool) {
		if text, defined := scope[name]; defined {
			return text, true
		}
		text, set := t.command.Env.Get(name, t.Guard)
		return text, set != value.No
	}
	unknown := func(code string) value.Text {
		var inputs []value.Text
		for _, word := range taskWord().FindAllString(code, -1) {
			text, _ := lookUp(word)
			inputs = append(inputs, text)
		}
		return value.UnknownText(inputs...)
	}
	if !n.IsScalar() || templateLogic().MatchString(n.Text) {
		return unknown(n.Span.Text())
	}
	return t.Keep(interpolate(value.OfScalar(n), func(action value.Text) value.Text {
		action = action.TrimSpace()
		at := taskVariable().FindStringSubmatchIndex(action.String())
		if at == nil {
			return unknown(action.String())
		}
		text, defined := lookUp(action.String()[at[2]:at[3]])
		switch {
		case at[4] >= 0 && text.Empty() == value.Yes:
			return action.Slice(at[4], at[5])
		case !defined || at[4] >= 0 && text.Empty() == value.Maybe:
			// Task has variables of its own.
			return value.UnknownText(text)
		}
		return text
	}), &t.command.Site)
}

func (t *taskRun) perform(c *world.Command, name string, given map[string]value.Text) world.Status {
	inner, ok := enter(t.Machine, c, "task", name, t.dir)
	if !ok {
		return world.Presumed
	}
	task, scope := entry(t.file.root.Get("tasks"), name), maps.Clone(t.globals)
	maps.Copy(scope, given)
	t.Spend(len(scope)/4+task.Weight(), &c.Site)
	for _, pair := range task.Get("vars").Entries() {
		scope[pair.Key.Text] = t.evaluate(pair.Value, scope)
	}
	if dir := task.Get("dir"); dir != nil {
		inner.Dir = world.Resolve(t.dir, t.evaluate(dir, scope).String())
	}
	// The caller's environment outranks the file's.
	inner.Env = t.command.Env
	for _, pair := range slices.Concat(t.file.root.Get("env").Entries(), task.Get("env").Entries()) {
		if _, set := t.command.Env.Get(pair.Key.Text, t.Guard); set != value.Yes {
			inner.Env = inner.Env.Set(pair.Key.Text, t.evaluate(pair.Value, scope))
		}
	}
	steps, _ := t.file.steps(name)
	status := world.Presumed
	for _, step := range steps {
		if status != world.Failed {
			status = status.Then(t.step(inner, step, scope, "the task "+name))
		}
	}
	return status
}

func (t *taskRun) step(c *world.Command, step taskStep, scope map[string]value.Text, what string) world.Status {
	if step.task != "" {
		given := map[string]value.Text{}
		for _, pair := range step.vars.Entries() {
			given[pair.Key.Text] = t.evaluate(pair.Value, scope)
		}
		return t.perform(c, step.task, given)
	}
	inner := c.With(c.Args)
	inner.Tolerated = c.Tolerated || step.ignoresError
	status := t.run(t.Machine, inner, shell.Script{Text: t.evaluate(step.command, scope), What: what, Options: shell.ErrExit})
	if step.ignoresError {
		return world.Presumed
	}
	return status
}
