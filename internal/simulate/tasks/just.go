package tasks

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/shell"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// justRun is one run of just. Its behaviour was run with just 1.48.
type justRun struct {
	*Runners
	*world.Machine
	file *justfile
	dir  string
	// options are those of the shell that runs each line.
	options shell.Options
	globals map[string]value.Text
	done    map[*recipe]bool
}

type justCall struct {
	name string
	args []value.Text
}

func (r *Runners) just(m *world.Machine, c *world.Command) world.Program {
	o := world.Syntax{Switches: "-v,--verbose -q,--quiet --yes --unstable", Leading: true}.Parse(c.Args[1:])
	run, calls := &justRun{Runners: r, Machine: m, globals: map[string]value.Text{}, done: map[*recipe]bool{}}, []justCall(nil)
	if f, found := nearest(m, &c.Site, c.Dir, "justfile", "Justfile", ".justfile", "JUSTFILE"); found && !o.Unlisted {
		run.file, run.dir = parsed(m, &c.Site, &r.justfiles, f, parseJustfile), f.dir
	}
	if run.file != nil {
		calls = run.read(o.Operands)
	}
	if calls == nil {
		notFollowed(m, c, "this use of just", c.Args[1:])
		return nil
	}
	return func(_ *world.Machine, c *world.Command) world.Status {
		c = c.With(c.Args)
		c.Env = run.define(run.globals, run.file.variables, c.Env)
		status := world.Presumed
		for _, call := range calls {
			if status != world.Failed {
				status = status.Then(run.recipe(c, call))
			}
		}
		return status
	}
}

// read takes the overrides, and returns the recipes that are asked for, or nil if one is not plain.
func (j *justRun) read(words []value.Text) (calls []justCall) {
	if j.file.shell != "" {
		options := shebangOptions(j.file.shell)
		if options == nil {
			return nil
		}
		j.options = *options
	}
	for len(words) > 0 && strings.Contains(words[0].String(), "=") {
		name, given, _ := words[0].Cut("=")
		j.globals[name.String()], words = given, words[1:]
	}
	if len(words) == 0 {
		words = []value.Text{value.Plain(j.file.first)}
	}
	seen := map[string]bool{}
	for len(words) > 0 {
		name := words[0].String()
		if !j.file.isPlain(name, seen) {
			return nil
		}
		parameters, count := j.file.recipes[name].parameters, len(words)-1
		if len(parameters) == 0 || !parameters[len(parameters)-1].variadic {
			count = min(count, len(parameters))
		}
		calls, words = append(calls, justCall{name, words[1 : 1+count]}), words[1+count:]
	}
	return calls
}

// shebangOptions returns the options in a line that starts sh or bash, or nil for any other line.
func shebangOptions(line string) *shell.Options {
	words := value.Plain(line).Fields()
	i := slices.IndexFunc(words, func(word value.Text) bool { return world.Names("sh bash").Has(path.Base(word.String())) })
	if i < 0 {
		return nil
	}
	var options shell.Options
	if _, _, understood := options.Apply(words[i+1:], "c"); !understood {
		return nil
	}
	return &options
}

// define works out the variables that scope lacks, and returns the environment with those that are exported.
func (j *justRun) define(scope map[string]value.Text, variables []justVariable, env world.Env) world.Env {
	given := env
	for _, v := range variables {
		if _, overridden := scope[v.name]; !overridden {
			scope[v.name] = j.evaluate(v.expression, scope, given)
		}
		if v.exported || j.file.exportsAll {
			env = env.Set(v.name, scope[v.name])
		}
	}
	return env
}

var (
	justString = regex.Lazy(`^(?:'[^']*'|"[^"\\]*")$`)
	justGetenv = regex.Lazy(`^env(?:_var|_var_or_default)?\( *["'](\w+)["'] *(?:, *(.*))?\)$`)
	justWord   = regex.Lazy(justName)
)

// evaluate follows a string, a variable and a read of the environment. Any other expression is unknown.
func (j *justRun) evaluate(expression value.Text, scope map[string]value.Text, env world.Env) value.Text {
	expression = expression.TrimSpace()
	flat := expression.String()
	if known, isVariable := scope[flat]; isVariable || flat == "" {
		return known
	}
	if justString().MatchString(flat) {
		return expression.Slice(1, len(flat)-1)
	}
	if at := justGetenv().FindStringSubmatchIndex(flat); at != nil {
		switch text, set := env.Get(flat[at[2]:at[3]], j.Guard); {
		case set == value.Yes:
			return text
		case set == value.No && at[4] >= 0 && justString().MatchString(flat[at[4]:at[5]]):
			return expression.Slice(at[4]+1, at[5]-1)
		}
	}
	var inputs []value.Text
	for _, word := range justWord().FindAllString(flat, -1) {
		inherited, _ := env.Get(word, j.Guard)
		inputs = append(inputs, scope[word], inherited)
	}
	return value.UnknownText(inputs...)
}

func (j *justRun) recipe(c *world.Command, call justCall) world.Status {
	r := j.file.recipes[call.name]
	inner, ok := enter(j.Machine, c, "recipe", call.name, j.dir)
	if !ok || j.done[r] && len(call.args) == 0 {
		return world.Presumed
	}
	j.done[r] = true
	status := world.Presumed
	for _, dependency := range r.dependencies {
		status = status.Then(j.recipe(c, justCall{name: dependency}))
		if status == world.Failed {
			return status
		}
	}
	j.Spend(len(j.globals)/4, &c.Site)
	scope := maps.Clone(j.globals)
	for i, p := range r.parameters {
		switch {
		case i >= len(call.args):
			scope[p.name] = j.evaluate(p.expression, j.globals, c.Env)
		case p.variadic:
			scope[p.name] = value.Join(call.args[i:], " ")
		default:
			scope[p.name] = call.args[i]
		}
	}
	inner.Env = j.define(scope, r.parameters, c.Env)
	if j.file.positional {
		inner.Args = slices.Concat(inner.Args, call.args)
		for _, p := range r.parameters[min(len(call.args), len(r.parameters)):] {
			if p.expression.Len() > 0 {
				inner.Args = append(inner.Args, scope[p.name])
			}
		}
	}
	return status.Then(j.body(inner, r, scope, "the recipe "+call.name))
}

func (j *justRun) body(c *world.Command, r *recipe, scope map[string]value.Text, what string) world.Status {
	fill := func(line value.Text) value.Text {
		return j.Keep(interpolate(line, func(inside value.Text) value.Text { return j.evaluate(inside, scope, c.Env) }), &c.Site)
	}
	if r.hasShebang() {
		indent := r.lines[0].Len() - r.lines[0].TrimSpace().Len()
		var script value.Builder
		for _, line := range r.lines {
			script.Add(fill(line.From(min(indent, line.Len()))), value.Plain("\n"))
		}
		return j.run(j.Machine, c, shell.Script{Text: script.Text(), What: what, Options: *shebangOptions(r.lines[0].String())})
	}
	status, pending := world.Presumed, value.Text{}
	for _, written := range r.lines {
		line := value.Concat(pending, written.TrimSpace())
		if strings.HasSuffix(line.String(), `\`) {
			pending = line.Slice(0, line.Len()-1)
			continue
		}
		pending = value.Text{}
		marks := line.Len() - len(strings.TrimLeft(line.String(), "@-"))
		inner := c.With(c.Args)
		ignored := strings.Contains(line.String()[:marks], "-")
		inner.Tolerated = c.Tolerated || ignored
		own := j.run(j.Machine, inner, shell.Script{Text: fill(line.From(marks)), What: what, Options: j.options})
		if !ignored {
			status = status.Then(own)
		}
		if status == world.Failed {
			break
		}
	}
	return status
}

// interpolate replaces each {{ }} by what a function makes of the text inside.
func interpolate(text value.Text, evaluate func(value.Text) value.Text) value.Text {
	var filled value.Builder
	for {
		before, rest, opened := text.Cut("{{")
		inside, after, closed := rest.Cut("}}")
		if !opened || !closed {
			filled.Add(text)
			return filled.Text()
		}
		filled.Add(before, evaluate(inside))
		text = after
	}
}
