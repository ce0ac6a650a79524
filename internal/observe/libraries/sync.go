package libraries

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/observe/work"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// This file follows uv's manual, "Locking and syncing".

// changesLock reports whether a command may lock other versions than the repository has.
func changesLock(c *world.Command) bool {
	if c.Name() != "uv" || c.Arg(1) == "pip" {
		return false
	}
	options := runSyntax.Parse(c.Args[min(2, len(c.Args)):])
	upgrades := options.Has("-U --upgrade -P --resolution --exclude-newer")
	return world.Names("add remove").Has(c.Arg(1)) || world.Names("lock sync run").Has(c.Arg(1)) && upgrades
}

// otherSyncs are the options and variables with which uv leaves the environment alone, or syncs another or a part.
const (
	otherSyncs world.Names = `--no-sync --no-project --isolated --script -s --active --package --project --directory
		--only-group --only-dev --no-group --no-extra --no-install-package --dry-run --check --env-file -h --help`
	otherSyncVariables world.Names = `UV_NO_SYNC UV_ISOLATED UV_PROJECT UV_PROJECT_ENVIRONMENT UV_NO_DEV UV_NO_GROUP
		UV_NO_DEFAULT_GROUPS`
)

// noteSync reads `uv run` and `uv sync`, which put the locked versions back.
func (o *Observer) noteSync(c *world.Command) {
	if len(o.wanted) == 0 || c.Name() != "uv" || !world.Names("run sync").Has(c.Arg(1)) || o.relocked {
		return
	}
	options := runSyntax.Parse(c.Args[2:])
	isSet := func(name string) bool { return !slices.Contains([]string{"", "0", "false"}, c.Given(name).String()) }
	if options.Has(otherSyncs) || slices.ContainsFunc(strings.Fields(string(otherSyncVariables)), isSet) || isBounded(c, options) {
		return
	}
	// A script may have dependencies of its own, and an unknown word may be an option.
	if len(options.Operands) > 0 && (!options.Operands[0].Known() || hasOwnDependencies(c, options.Operands[0].String())) {
		return
	}
	s, known := o.library.syncOf(c, options)
	affordable := o.budget.Spend(len(s.names))
	if !known || !affordable {
		o.giveUp(c)
		return
	}
	for _, w := range o.replaceable(c) {
		folder := c.Path(cmp.Or(w.environment.virtual, ".venv"))
		if w.environment.installer == uvPip && folder == c.Path(".venv") && slices.Contains(s.names, w.Name) {
			w.restore(s.lock, c)
		}
	}
}

func hasOwnDependencies(c *world.Command, program string) bool {
	if !strings.HasSuffix(program, ".py") {
		return false
	}
	code := c.Stat(c.Path(program)).Content()
	return !code.Known() || strings.Contains(code.String(), "# /// script")
}

func (w *wanted) restore(l *lock, c *world.Command) {
	command := "uv " + c.Arg(1)
	loss := &world.Loss{
		Value: w.Range, At: work.LineOf(&c.Site), By: work.LineOf(w.at), ByLabel: "the matrix's version is installed",
		Why:    fmt.Sprintf("`%s` locks the newest %s that the project allows, and installs that", command, w.Name),
		Effect: "the tests run with that version, whatever the matrix says",
		Cure:   "set `UV_NO_SYNC: 1` in the job's env",
	}
	if command == "uv sync" {
		loss.Cure = "sync before the matrix's version is installed, and " + loss.Cure
	}
	if l != nil {
		locked := l.versionsOf(w.Name)
		if locked == nil || slices.ContainsFunc(locked, func(version string) bool { return !w.Excludes("==" + version) }) {
			return
		}
		versions := strings.Join(locked, " or ")
		loss.Why = fmt.Sprintf("`%s` puts back the %s of uv.lock, which is %s", command, w.Name, versions)
		loss.Proved = true
	}
	w.replaced = loss
}
