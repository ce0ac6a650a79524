package world

import (
	"cmp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

// List returns the sorted names that are, or may be, in a folder. It does not know
// those that a program with no model has made.
func (d Disk) List(dir string, g *value.Guard) []string {
	return (&search{guard: g.Noted()}).list(d, dir)
}

func (s *search) list(d Disk, dir string) []string {
	names, changed := s.candidates(d, dir)
	if !changed {
		return names
	}
	return slices.DeleteFunc(names, func(name string) bool { return s.stat(d, dir+"/"+name).Lacking() })
}

// candidates returns the sorted names that a folder has had, and whether any may have changed.
func (s *search) candidates(d Disk, dir string) (names []string, changed bool) {
	changed = s.gather(d.last, dir, &names)
	slices.Sort(names)
	return slices.Compact(names), changed
}

func (s *search) gather(c *change, dir string, names *[]string) (changed bool) {
	own := marksOf(dir)
	for ; c != nil && s.work < maxSearch; c = c.before {
		s.work++
		if !c.marks.meet(own) {
			continue
		}
		if c.op != opJoin {
			bears, last := s.namesFrom(c, dir, names)
			if last {
				return changed
			}
			changed = changed || bears
			continue
		}
		s.work += len(c.inside) / 8
		for _, inner := range c.inside {
			if inner.marks.meet(own) {
				s.work++
				bears, _ := s.namesFrom(inner.change, dir, names)
				changed = changed || bears
			}
		}
	}
	return changed
}

// namesFrom adds the names that a change puts in a folder. It reports whether the change
// bears on the folder, and whether it leaves nothing of what was there.
func (s *search) namesFrom(c *change, dir string, names *[]string) (bears, last bool) {
	if c.op == opRun || c.op == opReplace || c.op == opLose {
		return false, false
	}
	if rest, above := Below(dir, c.path); above && rest != "" {
		name, _, _ := strings.Cut(rest[1:], "/")
		*names = append(*names, name)
		return true, false
	}
	rest, inside := Below(c.path, dir)
	switch {
	case !inside || c.op == opWrite || c.op == opMakeFolder:
		return false, false
	case c.op == opCopy:
		s.gather(c.before, c.from+rest, names)
		return true, false
	case c.op != opRemove && c.tree != nil:
		listed := c.tree.List(cmp.Or(strings.TrimPrefix(rest, "/"), "."))
		*names, s.work = append(*names, listed...), s.work+len(listed)
	}
	return true, true
}
