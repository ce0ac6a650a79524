package tasks

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/shell"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// The behaviour here was run with npm 11.19, pnpm 10.33 and Yarn 4.13. That of Yarn 1 was not run.

// manifest holds what a package.json says of scripts.
type manifest struct {
	scripts map[string]value.Text
	manager string
}

func parseManifest(text value.Text) *manifest {
	root, err := value.FromJSON(text)
	if err != nil || root.Get("scripts").Kind != value.Object {
		return nil
	}
	p := &manifest{map[string]value.Text{}, root.Get("packageManager").Text.String()}
	for _, script := range root.Get("scripts").Fields {
		p.scripts[script.Key] = script.Value.Text
	}
	return p
}

// request is a command line that asks for a script.
type request struct {
	name, dir value.Text
	args      []value.Text
	// settings are the options that npm takes for itself, and does not know.
	settings       []setting
	withoutPrePost bool
}

// ignoreScripts is how npm hands --ignore-scripts on to an npm that a script starts.
const ignoreScripts = "npm_config_ignore_scripts"

var npmSyntax = world.Syntax{
	Switches: `-s,--silent -q,--quiet -d --verbose --if-present --ignore-scripts --foreground-scripts --no-color --color
		--no-progress --no-audit --no-fund --offline --prefer-offline --force --legacy-peer-deps --unsafe-perm`,
	Valued: "--prefix,-C --loglevel --registry --cache",
}

// npmElsewhere are the options with which npm runs other scripts, or runs them in another way.
const npmElsewhere world.Names = "-w --workspace --workspaces --ws --script-shell --node-options -g --global -h --help"

func readNPM(args []value.Text) (q request, ok bool) {
	end := slices.IndexFunc(args, func(arg value.Text) bool { return arg.String() == "--" })
	if end < 0 {
		end = len(args)
	}
	o := npmSyntax.Parse(args)
	words := o.Operands
	switch {
	case len(words) == 0 || o.Has(npmElsewhere) || slices.ContainsFunc(args[:end], isShortCluster):
		return q, false
	case world.Names("test t tst").Has(words[0].String()):
		q.name, q.args = value.Plain("test"), words[1:]
	case world.Names("run run-script").Has(words[0].String()) && len(words) > 1:
		q.name, q.args = words[1], words[2:]
	default:
		return q, false
	}
	q.dir, q.withoutPrePost, q.settings = o.Last("--prefix"), o.Has("--ignore-scripts"), settingsIn(args[:end])
	return q, true
}

// isShortCluster picks a word such as -ws, which npm may take for one option.
func isShortCluster(arg value.Text) bool {
	flat := arg.String()
	return len(flat) > 2 && flat[0] == '-' && flat[1] != '-'
}

var managerSyntax = world.Syntax{Switches: "-s,--silent --if-present --frozen-lockfile", Valued: "-C,--dir,--cwd", Leading: true}

// ownCommands are those that pnpm or Yarn may run in place of a script of the same name.
const ownCommands world.Names = `add audit bin cache check config create dedupe deploy dlx doctor env exec fetch i import info init
	install licenses link list ls node outdated pack patch prune publish rebuild remove root setup store unlink up update
	upgrade version why workspace workspaces`

// readManager reads the line of pnpm or Yarn, which hand a script all the words after its name.
func readManager(args []value.Text) (q request, ok bool) {
	o := managerSyntax.Parse(args)
	q.dir = o.Last("-C")
	if len(o.Operands) == 0 || o.Unlisted || ownCommands.Has(o.Operands[0].String()) {
		return q, false
	}
	if o.Operands[0].String() == "run" {
		o = managerSyntax.Parse(o.Operands[1:])
	}
	if len(o.Operands) == 0 || o.Unlisted || o.Has("-C") && q.dir.Len() == 0 {
		return q, false
	}
	q.name, q.args = o.Operands[0], o.Operands[1:]
	return q, true
}

func (r *Runners) packageScript(m *world.Machine, c *world.Command) world.Program {
	read := readManager
	if c.Name() == "npm" {
		read = readNPM
	}
	q, ok := read(c.Args[1:])
	if !ok {
		return nil
	}
	f, ok := nearest(m, &c.Site, c.Path(q.dir.String()), "package.json")
	if !ok {
		return nil
	}
	p := parsed(m, &c.Site, &r.packages, f, parseManifest)
	if p == nil || p.scripts[q.name.String()].Len() == 0 {
		return nil
	}
	if inherited, _ := c.Getenv(ignoreScripts); inherited.String() == "true" && c.Name() == "npm" {
		q.withoutPrePost = true
	}
	if c.Name() == "yarn" {
		q.adaptToYarn(m, c, f.dir, p)
	}
	names := []string{"pre" + q.name.String(), q.name.String(), "post" + q.name.String()}
	if q.withoutPrePost {
		names = names[1:2]
	}
	if m.Runner.OS == runner.Windows && slices.ContainsFunc(names, p.needsCmd) {
		return nil
	}
	return func(m *world.Machine, c *world.Command) world.Status {
		m.MayCreate()
		reportSettings(m, c, q, f, p)
		return r.runScripts(m, c, q, f.dir, p, names)
	}
}

// needsCmd reports whether a script has syntax that cmd, which runs scripts on Windows, reads otherwise than sh.
func (p *manifest) needsCmd(name string) bool {
	script := p.scripts[name].String()
	first, _, _ := strings.Cut(script, " ")
	return strings.ContainsAny(script, "$%^\\;'`#(") || strings.Contains(first, "=") || first == "set"
}

// adaptToYarn applies what Yarn 1 and its successors do differently.
func (q *request) adaptToYarn(m *world.Machine, c *world.Command, dir string, p *manifest) {
	_, configured := nearest(m, &c.Site, dir, ".yarnrc.yml")
	q.withoutPrePost = configured || strings.HasPrefix(p.manager, "yarn@") && !strings.HasPrefix(p.manager, "yarn@1.")
	if !q.withoutPrePost && len(q.args) > 0 && q.args[0].String() == "--" {
		q.args = q.args[1:]
	}
}

func (r *Runners) runScripts(m *world.Machine, c *world.Command, q request, dir string, p *manifest, names []string) world.Status {
	status := world.Presumed
	for _, name := range names {
		script, defined := p.scripts[name]
		if !defined {
			continue
		}
		inner, ok := enter(m, c, "package script", name, dir)
		if !ok {
			return world.Presumed
		}
		inner.Env = inner.Env.Set("npm_lifecycle_event", value.Plain(name))
		if q.withoutPrePost && c.Name() == "npm" {
			inner.Env = inner.Env.Set(ignoreScripts, value.Plain("true"))
		}
		for _, s := range q.settings {
			inner.Env = inner.Env.Set(s.variable(), s.value)
		}
		if name == q.name.String() {
			script = value.Join(append([]value.Text{script}, shell.QuotedWords(q.args)...), " ")
		}
		// The manager prints lines of its own.
		m.PrintUnknown(c)
		status = status.Then(r.run(m, inner, shell.Script{Text: script, What: "the package script " + name, Options: shell.Posix}))
		if status == world.Failed {
			break
		}
	}
	return status
}
