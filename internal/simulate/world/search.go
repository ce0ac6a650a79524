package world

import (
	"cmp"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

// search is one look at a disk.
type search struct {
	// guard holds only as much as may pick among the ways of a join.
	guard *value.Guard
	// keeps is set for the simulator's own searches. An observer's leave no trace, so
	// they cannot change what later ones cost.
	keeps bool
	// own holds the answers of a search that may not keep them.
	own  map[place]File
	work int
}

// query is a path, with all else that decides what is found there.
type query struct {
	name    string
	guard   *value.Guard
	mounted bool
}

type place struct {
	*change
	query
}

// A search keeps its answer at one change in so many, and so a later one soon ends.
const stride = 48

// Copies of copies can multiply the work of a search.
const maxSearch = 1 << 18

// later is what the changes after a point may have done to a path.
type later struct {
	// folder means that something was put inside it.
	created, replaced, mounted, folder bool
	doubt                              doubt
}

func (l later) apply(f File) File {
	f.doubt = max(f.doubt, l.doubt)
	switch {
	case l.folder:
		f.Kind = Folder
	case f.Lacking() && l.replaced:
		return File{}
	case f.Kind == Absent && l.created:
		f.Kind = Unseen
	}
	return f
}

// Stat returns what is at an absolute path in the runs in which a guard holds.
func (d Disk) Stat(name string, g *value.Guard) File {
	return (&search{guard: g.Noted()}).stat(d, name)
}

func (s *search) stat(d Disk, name string) File {
	if strings.Contains(name, value.Hole) {
		return File{}
	}
	return later{folder: name == "/"}.apply(s.after(d.last, name, false))
}

// after returns what is at a path just after a change. mounted means that a checkout follows.
func (s *search) after(top *change, name string, mounted bool) File {
	since, bit := later{mounted: mounted}, nameBit(name)
	for c := top; c != nil; c = c.before {
		if s.work++; s.work > maxSearch {
			return File{}
		}
		q := query{name, s.guard, since.mounted}
		if c.found != nil {
			if f, kept := c.found[q]; kept {
				return since.apply(f)
			}
		}
		if c.op == opJoin && s.own != nil {
			if f, kept := s.own[place{c, q}]; kept {
				return since.apply(f)
			}
		}
		if s.keeps && c != top && (c.depth%stride == 0 || c.op == opJoin && len(c.inside) > stride) {
			return since.apply(s.keep(c, q, s.after(c, name, since.mounted)))
		}
		before := since
		switch f, decided := s.step(c, name, bit, &since); {
		case decided && c.op == opJoin:
			return before.apply(s.keep(c, q, s.either(c, name, before.mounted)))
		case decided:
			return since.apply(f)
		}
	}
	return since.apply(File{})
}

func (s *search) keep(c *change, q query, f File) File {
	switch s.work += 8; {
	case s.work > maxSearch:
	case s.keeps && c.found == nil:
		c.found = map[query]File{q: f}
	case s.keeps:
		c.found[q] = f
	case s.own == nil:
		s.own = map[place]File{{c, q}: f}
	default:
		s.own[place{c, q}] = f
	}
	return f
}

// step looks at one change. It returns the file if the change decides it, and else adds
// to since. A join decides a path if its ways may leave it in different states.
func (s *search) step(c *change, name string, bit uint64, since *later) (File, bool) {
	switch c.op {
	case opRun:
		if since.created = true; c.details != nil {
			since.doubt = max(since.doubt, s.touches(c, name, bit))
		}
		return File{}, false
	case opJoin:
		return File{}, s.waysDiffer(c, name, bit, since)
	}
	return s.decides(c, name, since)
}

func (s *search) waysDiffer(join *change, name string, bit uint64, since *later) bool {
	s.work += len(join.inside) / 2
	doubt, folder := since.doubt, since.folder
	for _, c := range join.inside {
		if c.op == opCopy && isAtOrBelow(c.path, name) {
			return true
		}
		if _, decided := s.step(c, name, bit, since); decided || since.doubt != doubt || since.folder != folder {
			return true
		}
	}
	return false
}

// either joins what is at a path after the ways of a branch that the guard leaves open.
func (s *search) either(join *change, name string, mounted bool) File {
	var guards []*value.Guard
	var files []File
	for i, way := range join.ways {
		if s.guard == nil || !s.guard.Excludes(join.guards[i]) {
			guards, files = append(guards, join.guards[i]), append(files, s.after(way.last, name, mounted))
		}
	}
	if s.work += 16; len(files) == 0 {
		return File{}
	}
	return eitherFile(join.base, guards, files)
}

// touches says whether a program with no model is given a file, or its code names it.
func (s *search) touches(c *change, name string, bit uint64) doubt {
	if c.names&bit != 0 {
		if s.work += len(c.args) / 8; c.isGiven(name) {
			return altered
		}
	}
	if s.work += len(c.from) / 512; c.from != "" && mentions(c.from, baseName(name)) {
		return ifData
	}
	return intact
}

func (s *search) decides(c *change, name string, since *later) (File, bool) {
	if c.op == opReplace || c.op == opLose {
		if !mayHold(c.path, name) {
			return File{}, false
		}
		since.replaced, since.doubt = true, max(since.doubt, c.doubt)
		return File{}, c.op == opLose
	}
	rest, inside := Below(c.path, name)
	if !inside {
		since.mounted = since.mounted || c.op == opMount && strings.HasPrefix(c.path, Workspace) && c.tree != nil
		since.folder = since.folder || c.op != opRemove && isAtOrBelow(name, c.path)
		return File{}, false
	}
	switch c.op {
	case opWrite:
		return File{Kind: Regular, Name: name, written: c.content}, rest == ""
	case opMakeFolder:
		// The folder may have been there, so what is in it is as it was.
		since.folder = since.folder || rest == ""
		return File{}, false
	case opRemove:
		return File{Kind: Absent}, true
	case opCopy:
		f := s.stat(Disk{c.before}, c.from+rest)
		since.created = since.created || f.Kind == Unseen
		return f, !f.Lacking()
	}
	since.folder = since.folder || rest == ""
	switch {
	case c.tree == nil:
		return File{}, true
	case c.op == opPresume && since.mounted:
		return File{Kind: Unseen}, true
	}
	f := File{Tree: c.tree, Name: cmp.Or(strings.TrimPrefix(rest, "/"), "."), Presumed: c.presumed || c.op == opPresume}
	if f.Kind = c.tree.Kind(f.Name); f.Kind == Absent && c.op == opPresume {
		f.Kind = Unseen
	}
	return f, true
}
