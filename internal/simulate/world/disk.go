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
	// waysPart means that the ways of a later join start here.
	waysPart bool
	// depth counts the changes before this one. age counts them along the longest way through each join.
	depth, age int32
	before     *change
	path       string
	// names has a bit for the last part of each of the arguments of opRun.
	names, hashed uint64
	marks         marks
	// found keeps what searches have found just after this change.
	found map[query]File
	*details
}

type details struct {
	content *content
	tree    Tree
	// from is the source of opCopy, or the code that opRun runs.
	from string
	args []value.Text

	base   *value.Guard
	guards []*value.Guard
	ways   []Disk
	// inside lists the changes in all of a join's ways, but for joins, and for those that repeat another.
	inside []marked
	// ranInside means that a program with no model is among them.
	ranInside bool
}

// marked is a change with its marks beside it, where they are quick to go through.
type marked struct {
	marks marks
	*change
}

func (c *change) length() int32 {
	if c == nil {
		return 0
	}
	return c.depth
}

func (d Disk) with(c *change) Disk {
	c.before, c.depth = d.last, d.last.length()+1
	c.marks = marksOfChange(c)
	if d.last != nil {
		c.age = max(c.age, d.last.age+1)
	}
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
	plain := true
	for _, way := range ways {
		plain = plain && (way.last == shared || way.last.before == shared && way.last.op == opRun && way.last.details == nil)
	}
	if plain {
		return Disk{shared}.ran()
	}
	joined := &change{op: opJoin, details: &details{base: base, guards: guards, ways: ways}}
	for _, way := range ways {
		joined.age = max(joined.age, way.last.age+1)
	}
	// Ways that leave a script one after another share most of their changes.
	seen := map[*change]bool{}
	for i, way := range ways {
		guards[i].Note(base, joined.age)
		for c := way.last; c != shared && !seen[c]; c = c.before {
			if len(ways) > 2 {
				seen[c] = true
			}
			if c.op == opJoin {
				joined.inside = append(joined.inside, c.inside...)
			} else {
				joined.inside = append(joined.inside, marked{c.marks, c})
			}
			joined.ranInside = joined.ranInside || c.op == opRun || c.op == opJoin && c.ranInside
		}
	}
	slices.SortFunc(joined.inside, func(a, b marked) int { return cmp.Compare(a.identity(), b.identity()) })
	joined.inside = slices.CompactFunc(joined.inside, func(a, b marked) bool { return a == b || a.repeats(b.change) })
	shared.waysPart = true
	return Disk{shared}.with(joined)
}

// isGiven reports whether an argument of opRun names a path.
func (c *change) isGiven(name string) bool {
	base := baseName(name)
	for i := range c.args {
		if flat := c.args[i].String(); strings.HasSuffix(flat, base) && Resolve(c.path, flat[strings.LastIndexByte(flat, '=')+1:]) == name {
			return true
		}
	}
	return false
}

// identity is equal for two changes of which one repeats the other.
func (c *change) identity() uint64 {
	if c.hashed == 0 {
		c.hashed = hash(c.path) + c.names*31 + uint64(c.op)
	}
	return c.hashed
}

// repeats reports whether two changes bear on the same paths in the same way.
func (c *change) repeats(other *change) bool {
	if c.op != other.op || c.path != other.path || c.doubt != other.doubt || c.names != other.names || (c.details == nil) != (other.details == nil) {
		return false
	}
	return c.details == nil || c.tree == other.tree && c.from == other.from &&
		slices.EqualFunc(c.args, other.args, func(a, b value.Text) bool { return a.String() == b.String() })
}

// ran returns the disk after a program that may have created anything.
func (d Disk) ran() Disk {
	if d.last.op == opRun {
		return d
	}
	return d.with(&change{op: opRun})
}
