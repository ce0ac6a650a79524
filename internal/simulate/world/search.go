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
	// joins counts those whose ways are being searched.
	joins, work int
}

// query is a path, with all else that decides what is found there.
type query struct {
	name    string
	guard   *value.Guard
	mounted bool
}

// A search keeps its answer at one change in so many, at large joins, and where ways part. So a later one soon ends.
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
	return later{folder: name == "/"}.apply(s.after(d.last, name, marksOf(name), false))
}

// after returns what is at a path just after a change. mounted means that a checkout follows.
func (s *search) after(top *change, name string, own marks, mounted bool) File {
	since := later{mounted: mounted}
	for c := top; c != nil; c = c.before {
		s.work++
		if s.work > maxSearch {
			return File{}
		}
		if c.depth%stride == 0 || c.waysPart && s.joins > 0 || c.op == opJoin && len(c.inside) > stride {
			return since.apply(s.kept(c, name, own, since.mounted))
		}
		if f, decided := s.look(c, name, own, &since); decided {
			return f
		}
	}
	return since.apply(File{})
}

// look is step with a join's ways followed. The file that it returns shows the later changes.
func (s *search) look(c *change, name string, own marks, since *later) (File, bool) {
	if c.op != opJoin {
		f, decided := s.step(c, name, own, since)
		if !decided {
			return File{}, false
		}
		return since.apply(f), true
	}
	before := *since
	how := s.compareWays(c, name, own, since)
	if how == alike {
		return File{}, false
	}
	// Where there is no content to keep as an alternative, the ways need not be followed one by one.
	if how != unlike && s.guard == nil {
		f := s.after(c.before, name, own, before.mounted)
		switch {
		case f.Kind == Folder && how == mayBeReplaced:
			return before.apply(f), true
		case f.Kind != Regular && f.written == nil && (f.Tree == nil || f.Kind != Unknown):
			return before.apply(File{}), true
		}
	}
	return before.apply(s.either(c, name, own, before.mounted)), true
}

// kept is after, with the answer kept for later searches.
func (s *search) kept(c *change, name string, own marks, mounted bool) File {
	q := query{name, s.guard.NotedBy(c.age), mounted}
	if f, found := c.found[q]; found {
		return f
	}
	since := later{mounted: mounted}
	f, decided := s.look(c, name, own, &since)
	if !decided {
		f = since.apply(s.after(c.before, name, own, since.mounted))
	}
	s.keep(c, q, f)
	return f
}

func (s *search) keep(c *change, q query, f File) {
	s.work += 8
	if s.work > maxSearch {
		return
	}
	if c.found == nil {
		c.found = map[query]File{}
	}
	c.found[q] = f
}

// step looks at a change that is no join. It returns the file if the change decides it, and else adds to since.
func (s *search) step(c *change, name string, own marks, since *later) (File, bool) {
	since.created = since.created || c.op == opRun
	switch {
	case !c.marks.meet(own):
		return File{}, false
	case c.op == opRun:
		since.doubt = max(since.doubt, s.touches(c, name, own.last))
		return File{}, false
	}
	return s.decides(c, name, since)
}

// difference is how the ways of a join leave a path.
type difference uint8

const (
	alike difference = iota
	// mayBeReplaced and mayBeLost mean that they differ only by changes to paths that are not known exactly.
	mayBeReplaced
	mayBeLost
	unlike
)

// compareWays says how the ways of a join may leave a path. If they are alike, it adds to since.
func (s *search) compareWays(join *change, name string, own marks, since *later) (how difference) {
	s.work += len(join.inside) / 8
	since.created = since.created || join.ranInside
	for _, inner := range join.inside {
		if !inner.marks.meet(own) {
			continue
		}
		s.work++
		if inner.op == opCopy && isAtOrBelow(inner.path, name) {
			return unlike
		}
		before := *since
		_, decided := s.step(inner.change, name, own, since)
		switch {
		case !decided && since.doubt == before.doubt && since.folder == before.folder:
		case inner.op == opReplace:
			how = max(how, mayBeReplaced)
		case inner.op == opLose:
			how = mayBeLost
		default:
			return unlike
		}
	}
	return how
}

// either joins what is at a path after the ways of a branch that the guard leaves open.
func (s *search) either(join *change, name string, own marks, mounted bool) File {
	guards, files := make([]*value.Guard, 0, len(join.ways)), make([]File, 0, len(join.ways))
	s.joins++
	for i, way := range join.ways {
		if s.guard == nil || !s.guard.Excludes(join.guards[i]) {
			guards, files = append(guards, join.guards[i]), append(files, s.after(way.last, name, own, mounted))
		}
	}
	s.joins--
	s.work += 16
	if len(files) == 0 {
		return File{}
	}
	return eitherFile(join.base, guards, files)
}

// touches says whether a program with no model is given a file, or its code names it.
func (s *search) touches(c *change, name string, bit uint64) doubt {
	if c.names&bit != 0 {
		s.work += len(c.args) / 8
		if c.isGiven(name) {
			return altered
		}
	}
	s.work += len(c.from) / 512
	if c.from != "" && mentions(c.from, baseName(name)) {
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
	f.Kind = c.tree.Kind(f.Name)
	if f.Kind == Absent && c.op == opPresume {
		f.Kind = Unseen
	}
	return f, true
}
