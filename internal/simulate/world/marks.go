package world

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

// marks let a search pass over most changes without comparing paths. They hold a bit for the
// last name of a path, and one for each of its names.
type marks struct{ last, all uint64 }

// meet reports whether either path may be the other, or a folder above it.
func (m marks) meet(other marks) bool { return m.last&other.all != 0 || m.all&other.last != 0 }

var meetsAll = marks{^uint64(0), ^uint64(0)}

func marksOf(name string) (m marks) {
	for part := range strings.SplitSeq(name, "/") {
		m.last = nameBit(part)
		m.all |= m.last
	}
	return m
}

// nameBit stands for the last name of a path, which may follow an option and an equals sign.
func nameBit(name string) uint64 {
	base := baseName(name)
	return 1 << (hash(base[strings.LastIndexByte(base, '=')+1:]) % 64)
}

// marksOfChange returns marks that meet those of each path on which a change may bear.
func marksOfChange(c *change) marks {
	known, _, partly := strings.Cut(c.path, value.Hole)
	switch {
	case c.op == opRun && (c.details == nil || c.from == ""):
		return marks{all: c.names}
	case c.op == opRun, c.op == opMount, c.op == opJoin, partly && !strings.Contains(known, "/"):
		return meetsAll
	case partly:
		return marks{last: nameBit(known[:strings.LastIndexByte(known, '/')])}
	}
	return marksOf(c.path)
}
