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
