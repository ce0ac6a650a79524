package world

import (
	"cmp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

// Disk is the runner's files. It is an immutable list of changes, which is read from
// the last one back. Disks that are == have the same content.
type Disk struct{ last *change }

type operation uint8

const (
	opWrite operation = iota
	opMakeFolder
	opRemove
	// opCopy lays the folder from over path.
	opCopy
	opMount
	// opPresume is a mount that holds only if the job checks nothing out.
	opPresume
	// opReplace may put other files at or below path; opLose may also remove some.
	opReplace
	opLose
	// opRun is a program with no model, run in the folder path.
	opRun
	opJoin
)

type change struct {
	op operation
	// doubt is what opReplace leaves of a file. presumed is for opMount.
	doubt    doubt
	presumed bool
	// depth counts the changes before this one, and size also those inside joins.
	depth, size int32
	before      *change
	path        string
	// names has a bit for the last part of each of the arguments of opRun.
	names uint64
	*details
}

type details struct {
	content value.Text
	tree    Tree
	// from is the source of opCopy, or the code that opRun runs.
	from string
	args []value.Text

	base   *value.Guard
	guards []*value.Guard
	ways   []Disk
}

func (c *change) length() int32 {
	if c == nil {
		return 0
	}
	return c.depth
}

func (d Disk) size() int32 {
	if d.last == nil {
		return 0
	}
	return d.last.size
}

func (d Disk) with(c *change) Disk {
	c.before, c.depth, c.size = d.last, d.last.length()+1, c.size+d.size()+1
	return Disk{c}
}

// NewDisk returns the disk of a job that has not started. Until the job checks
// something out, the repository is presumed to be in the workspace.
func NewDisk(repository Tree) Disk {
	var d Disk
	for _, empty := range []string{"/tmp", TempDir} {
		d = d.with(&change{op: opRemove, path: empty}).with(&change{op: opMakeFolder, path: empty})
	}
	return d.with(&change{op: opPresume, path: Workspace, details: &details{tree: repository}}).ran()
}

func eitherDisk(base *value.Guard, guards []*value.Guard, ways []Disk) Disk {
	shared := ways[0].last
	for _, way := range ways {
		for other := way.last; other != shared; other = other.before {
			if other.length() < shared.length() {
				other, shared = shared, other
			}
		}
	}
	joined, plain := &change{op: opJoin, details: &details{base: base, guards: guards, ways: ways}}, true
	for _, way := range ways {
		joined.size += way.size() - Disk{shared}.size()
		plain = plain && (way.last == shared || way.last.before == shared && way.last.op == opRun && way.last.details == nil)
	}
	if plain {
		return Disk{shared}.ran()
	}
	return Disk{shared}.with(joined)
}

// ran returns the disk after a program that may have created anything.
func (d Disk) ran() Disk {
	if d.last.op == opRun {
		return d
	}
	return d.with(&change{op: opRun})
}

func nameBit(name string) uint64 { return 1 << (hash(name[strings.LastIndexAny(name, "/=")+1:]) % 64) }

// search is one look at a disk.
type search struct {
	guard *value.Guard
	work  int
}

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
func (d Disk) Stat(name string, g *value.Guard) File { return (&search{guard: g}).stat(d, name) }

func (s *search) stat(d Disk, name string) File {
	if strings.Contains(name, value.Hole) {
		return File{}
	}
	f, _, _ := s.between(d.last, nil, name, later{folder: name == "/"})
	return f
}

// between looks for what decides a path, from one change back to just after another.
func (s *search) between(c, stop *change, name string, since later) (File, later, bool) {
	bit := nameBit(name)
	for ; c != stop; c = c.before {
		if s.work++; s.work > maxSearch {
			return File{}, since, true
		}
		switch c.op {
		case opRun:
			if since.created = true; c.details != nil {
				since.doubt = max(since.doubt, s.touches(c, name, bit))
			}
		case opJoin:
			if f, found := s.inWays(c, name, &since); found {
				return f, since, true
			}
		default:
			if f, found := s.decides(c, name, &since); found {
				return since.apply(f), since, true
			}
		}
	}
	return since.apply(File{}), since, false
}

// touches says whether a program with no model is given a file, or its code names it.
func (s *search) touches(c *change, name string, bit uint64) doubt {
	if c.names&bit != 0 {
		s.work += len(c.args)
		for _, arg := range c.args {
			if flat := arg.String(); strings.HasSuffix(flat, baseName(name)) && Resolve(c.path, flat[strings.LastIndexByte(flat, '=')+1:]) == name {
				return altered
			}
		}
	}
	if s.work += len(c.from) / 512; mentions(c.from, baseName(name)) {
		return ifData
	}
	return intact
}

func (s *search) decides(c *change, name string, since *later) (File, bool) {
	if c.op == opReplace || c.op == opLose {
		if !MayBe(c.path, name) && !MayBe(c.path+"/"+value.Hole, name) {
			return File{}, false
		}
		since.replaced, since.doubt = true, max(since.doubt, c.doubt)
		return File{}, c.op == opLose
	}
	rest, inside := Below(c.path, name)
	if !inside {
		since.mounted = since.mounted || c.op == opMount && strings.HasPrefix(c.path, Workspace) && c.tree != nil
		_, above := Below(name, c.path)
		since.folder = since.folder || above && c.op != opRemove
		return File{}, false
	}
	switch c.op {
	case opWrite:
		return File{Kind: Regular, Name: name, written: &c.content}, rest == ""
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

// inWays looks into the ways of a branch that the guard leaves open.
func (s *search) inWays(c *change, name string, since *later) (File, bool) {
	type result struct {
		guard *value.Guard
		file  File
		since later
		found bool
	}
	var few [4]result
	results, found := few[:0], false
	for i, way := range c.ways {
		if s.guard != nil && s.guard.Excludes(c.guards[i]) {
			continue
		}
		r := result{guard: c.guards[i]}
		r.file, r.since, r.found = s.between(way.last, c.before, name, *since)
		results, found = append(results, r), found || r.found || r.since.doubt != since.doubt || r.since.folder != since.folder
	}
	if !found {
		for _, r := range results {
			since.created, since.replaced, since.mounted = since.created || r.since.created, since.replaced || r.since.replaced, since.mounted || r.since.mounted
		}
		return File{}, false
	}
	var earlier File
	if slices.ContainsFunc(results, func(r result) bool { return !r.found }) {
		earlier, _, _ = s.between(c.before, nil, name, later{mounted: since.mounted})
	}
	guards, files := make([]*value.Guard, len(results)), make([]File, len(results))
	for i, r := range results {
		if guards[i], files[i] = r.guard, r.file; !r.found {
			files[i] = r.since.apply(earlier)
		}
	}
	if len(files) == 1 {
		return files[0], true
	}
	s.work += 16
	return eitherFile(c.base, guards, files), true
}

// List returns the sorted names that are, or may be, in a folder. It does not know
// those that a program with no model has made.
func (d Disk) List(dir string, g *value.Guard) []string { return (&search{guard: g}).list(d, dir) }

func (s *search) list(d Disk, dir string) []string {
	var names []string
	if !s.candidates(d.last, nil, dir, &names) {
		return names
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return s.stat(d, dir+"/"+name).Lacking() })
}

// candidates gathers the names that a folder has had. It reports whether any may have changed.
func (s *search) candidates(c, stop *change, dir string, names *[]string) (changed bool) {
	for ; c != stop && s.work < maxSearch; c = c.before {
		s.work++
		if c.op == opRun || c.op == opReplace || c.op == opLose {
			continue
		}
		if c.op == opJoin {
			for _, way := range c.ways {
				changed = s.candidates(way.last, c.before, dir, names) || changed
			}
			continue
		}
		if rest, above := Below(dir, c.path); above && rest != "" {
			name, _, _ := strings.Cut(rest[1:], "/")
			*names, changed = append(*names, name), true
			continue
		}
		switch rest, inside := Below(c.path, dir); {
		case !inside:
		case c.op == opCopy:
			changed = true
			s.candidates(c.before, nil, c.from+rest, names)
		case c.op == opRemove:
			return true
		case c.op == opMount || c.op == opPresume:
			if c.tree != nil {
				listed := c.tree.List(cmp.Or(strings.TrimPrefix(rest, "/"), "."))
				*names, s.work = append(*names, listed...), s.work+len(listed)
			}
			return changed || stop != nil
		}
	}
	return changed
}
