package images

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/source"
	"github.com/matrixvet/matrixvet/internal/simulate/shell"
)

// Most steps do the same in most legs of a matrix. A recording notes what a step's
// script read and what it did, so that a leg in which it would read the same can
// replay it.
type recording struct {
	script        value.Text
	dir           string
	mode          shell.Mode
	before, after flags
	kindBefore    value.Text
	kindAfter     value.Text
	// variables and files are those that it read; written, the files that it left.
	variables, files, written map[string]lookup
	names                     int
	env                       shell.Env
	found                     findings
}

type lookup struct {
	text value.Text
	ok   bool
}

func (l lookup) same(text value.Text, ok bool) bool { return l.ok == ok && l.text.Same(text) }

// Lookup implements shell.Env.
func (rec *recording) Lookup(name string) (value.Text, bool) {
	text, ok := rec.env.Lookup(name)
	rec.variables[name] = lookup{text, ok}
	return text, ok
}

// Names implements shell.Env.
func (rec *recording) Names() []string {
	names := rec.env.Names()
	rec.names = len(names)
	return names
}

// findings are the lists that a script can add to.
type findings struct {
	pulls, fallbacks []Pull
	built, logins    []string
	clusters         []Cluster
	loads            []load
	feeds            []Feed
	limits           []Exceeded
}

func (r *run) findings() findings {
	return findings{r.Pulls, r.fallbacks, r.Built, r.Logins, r.Clusters, r.loads, r.Feeds, r.Limits}
}

func added[T any](now, before []T) []T { return slices.Clone(now[len(before):]) }

const mostRecordings = 16

// stepScript follows a step's script, or replays it.
func (r *run) stepScript(step *source.Node, script value.Text, c *shell.Command) {
	if !r.keyed || r.wanted == 0 {
		r.runScript(script, c)
		return
	}
	for _, rec := range r.recordings[step] {
		if r.fits(rec, script, c) {
			r.replay(rec)
			return
		}
	}
	rec := &recording{
		script: script, dir: c.Dir, mode: c.Mode, before: r.flags, kindBefore: r.kindVersion, env: c.Env, names: -1,
		variables: map[string]lookup{}, files: map[string]lookup{}, written: map[string]lookup{},
	}
	before := r.findings()
	c.Env, r.disk.recording = rec, rec
	r.runScript(script, c)
	rec.env, r.disk.recording = nil, nil
	if r.Budget.Left() < 0 {
		// It was cut short, and another job may have the budget to finish it.
		return
	}
	rec.after, rec.kindAfter = r.flags, r.kindVersion
	rec.found = findings{
		added(r.Pulls, before.pulls), added(r.fallbacks, before.fallbacks), added(r.Built, before.built), added(r.Logins, before.logins),
		added(r.Clusters, before.clusters), added(r.loads, before.loads), added(r.Feeds, before.feeds), added(r.Limits, before.limits),
	}
	// The newest are kept, since neighbouring legs are the most alike.
	kept := r.recordings[step]
	r.recordings[step] = append([]*recording{rec}, kept[:min(len(kept), mostRecordings-1)]...)
}

func (r *run) fits(rec *recording, script value.Text, c *shell.Command) bool {
	mode := c.Mode
	if mode.Stack.Same(rec.mode.Stack) {
		mode.Stack = rec.mode.Stack
	}
	if rec.before != r.flags || rec.dir != c.Dir || rec.mode != mode || !rec.script.Same(script) || !rec.kindBefore.Same(r.kindVersion) ||
		!r.machine.Spend(1+len(rec.variables)/8+len(rec.files)/8, c.At) || rec.names >= 0 && rec.names != len(c.Env.Names()) {
		return false
	}
	for name, then := range rec.variables {
		if !then.same(c.Env.Lookup(name)) {
			return false
		}
	}
	for name, then := range rec.files {
		if text, ok := r.disk.written[name]; !then.same(text, ok) {
			return false
		}
	}
	return true
}

func (r *run) replay(rec *recording) {
	r.flags, r.kindVersion = rec.after, rec.kindAfter
	f := rec.found
	r.Budget.Spend(4 * (len(f.pulls) + len(f.fallbacks) + len(f.built) + len(f.clusters) + len(f.feeds) + len(rec.written)))
	r.Pulls, r.fallbacks, r.Built, r.Logins = append(r.Pulls, f.pulls...), append(r.fallbacks, f.fallbacks...), append(r.Built, f.built...), append(r.Logins, f.logins...)
	r.Clusters, r.loads, r.Feeds, r.Limits = append(r.Clusters, f.clusters...), append(r.loads, f.loads...), append(r.Feeds, f.feeds...), append(r.Limits, f.limits...)
	for name, content := range rec.written {
		r.disk.put(name, content.text)
	}
}
