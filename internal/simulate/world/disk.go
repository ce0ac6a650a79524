package world

import (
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
	// found keeps what searches have found just after this change.
	found map[query]File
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

func (c *change) total() int32 {
	if c == nil {
		return 0
	}
	return c.size
}

func (d Disk) size() int32 { return d.last.total() }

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
	for _, g := range guards {
		g.Note(base)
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
