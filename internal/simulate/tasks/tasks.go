// Package tasks follows what a task runner starts: the scripts of package.json, and the plain
// recipes of just and Task. For any other use, the runner stays a program of which nothing is known.
package tasks

import (
	"path"
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/memo"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/shell"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Runners parses each file once. It is safe for concurrent use.
type Runners struct {
	Shell *shell.Interpreter

	packages  memo.Table[content, *manifest]
	justfiles memo.Table[content, *justfile]
	taskfiles memo.Table[content, *taskfile]
}

// content tells one file's text from any other.
type content struct {
	at   source.Span
	text string
}

// Find returns the model of a command whose scripts can all be followed, or nil.
func (r *Runners) Find(m *world.Machine, c *world.Command) world.Program {
	switch c.Name() {
	case "npm", "pnpm", "yarn":
		return r.packageScript(m, c)
	case "just":
		return r.just(m, c)
	case "task":
		return r.task(m, c)
	}
	return nil
}

// file is a file whose whole text is known.
type file struct {
	dir  string
	text value.Text
}

// nearest returns the first of some files in a folder of the workspace, or in the nearest above it that has one.
func nearest(m *world.Machine, at *world.Site, dir string, names ...string) (file, bool) {
	for {
		if _, inside := world.Below(world.Workspace, dir); !inside {
			return file{}, false
		}
		for _, name := range names {
			if !m.Stat(dir+"/"+name, at).Lacking() {
				text, _ := m.Read(dir+"/"+name, at)
				return file{dir, text}, text.Known()
			}
		}
		dir = path.Dir(dir)
	}
}

// parsed returns what a parser makes of a file. One that a matrix value has changed is parsed anew.
func parsed[T any](m *world.Machine, at *world.Site, cache *memo.Table[content, *T], f file, parse func(value.Text) *T) *T {
	switch {
	case !m.Spend(2+f.text.Len()/256, at):
		return nil
	case f.text.Key() == "":
		return cache.Get(content{f.text.At(), f.text.String()}, func() *T { return parse(f.text) })
	case !m.Spend(f.text.Len(), at):
		return nil
	}
	return parse(f.text)
}

// run follows one script in a new shell. c.Args are the script's own arguments, after its name.
func (r *Runners) run(m *world.Machine, c *world.Command, script shell.Script) world.Status {
	return r.Shell.Run(m, c.With(slices.Concat([]value.Text{value.Plain("sh")}, c.Args[1:])), script)
}

// enter returns the command with which a script or recipe runs in a folder. It fails in a cycle.
func enter(m *world.Machine, c *world.Command, kind, name, dir string) (*world.Command, bool) {
	inner, ok := c.With(c.Args[:1]), false
	inner.Dir = dir
	inner.Mode, ok = m.Enter(&c.Site, kind, name, nil)
	return inner, ok && m.Spend(4, &c.Site)
}

// notFollowed counts a command that hands a matrix value to something out of sight.
func notFollowed(m *world.Machine, c *world.Command, what string, given []value.Text) {
	if value.UnknownText(given...).Key() != "" {
		m.Skip(&world.NotFollowed{Site: c.Site, What: what, Reason: world.Unsupported, Inputs: given, Command: c})
	}
}
