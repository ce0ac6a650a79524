package query

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

// paths returns the places that a filter of jq selects below the one at a path. Each
// is an array of keys.
func (s *Session) paths(f *Filter, root, path *Data) []*Data {
	in := s.at(root, path)
	switch {
	case !s.spend(2) || f.form == identity:
		return one(path)
	case f.form == index || f.form == iterate:
		return s.each(s.paths(f.args[0], root, path), func(start *Data) []*Data {
			var keys []*Data
			if target := s.at(root, start); f.form == index {
				keys = one(s.only(s.JQ(f.args[1], in)))
				s.get(target, keys[0])
			} else if s.step(f, target, in) != nil {
				keys = s.keysOf(target).items
			}
			return s.each(keys, func(key *Data) []*Data { return one(Array(append(slices.Clip(start.items), key))) })
		})
	case f.form == function && f.name == "select":
		return s.each(s.JQ(f, in), func(*Data) []*Data { return one(path) })
	case f.form != operation:
	case f.name == "()":
		return s.paths(f.args[0], root, path)
	case f.name == ",":
		return append(s.paths(f.args[0], root, path), s.paths(f.args[1], root, path)...)
	case f.name == "|":
		return s.each(s.paths(f.args[0], root, path), func(start *Data) []*Data { return s.paths(f.args[1], root, start) })
	}
	s.lose()
	return nil
}

func (s *Session) at(d, path *Data) *Data {
	for _, key := range path.items {
		d = s.get(d, key)
	}
	return d
}

// replaced returns a value with another at a path.
func (s *Session) replaced(d *Data, path []*Data, item *Data) *Data {
	if len(path) == 0 || !s.spend(len(d.items)) {
		return item
	}
	key := path[0]
	item = s.replaced(s.get(d, key), path[1:], item)
	changed := d.shallowCopy()
	if d.kind == value.Null {
		changed = Array(nil)
	}
	if key.kind == value.String {
		changed.kind, changed.text = value.Object, value.Text{}
		s.put(changed, key, item)
	} else if i := s.member(changed, key); i >= 0 {
		changed.items[i] = item
	} else if s.Require(key.float() == float64(len(changed.items))) {
		changed.items = append(changed.items, item)
	}
	return changed
}

func (s *Session) assign(f *Filter, in *Data) []*Data {
	var right *Data
	if f.name != "|=" {
		right = s.only(s.JQ(f.args[1], in))
	}
	for _, path := range s.paths(f.args[0], in, Array(nil)) {
		item := s.at(in, path)
		switch f.name {
		case "=":
			item = right
		case "|=":
			item = s.only(s.JQ(f.args[1], item))
		case "//=":
			if !s.decide(item) {
				item = right
			}
		default:
			item = s.calculate(item, strings.TrimSuffix(f.name, "="), right)
		}
		in = s.replaced(in, path.items, item)
	}
	return one(in)
}

// without returns a value less what is at some paths.
func (s *Session) without(d *Data, paths []*Data) *Data {
	if d.kind == value.Null {
		return d
	}
	gone, below := map[int]bool{}, map[int][]*Data{}
	for _, path := range paths {
		if !s.Require(len(path.items) > 0) {
			return d
		}
		if i := s.member(d, path.items[0]); len(path.items) == 1 {
			gone[i] = true
		} else {
			below[i] = append(below[i], Array(path.items[1:]))
		}
	}
	changed := d.shallowCopy()
	for i, item := range d.items {
		if s.spend(1) && below[i] != nil {
			changed.items[i] = s.without(item, below[i])
		}
	}
	if !d.isCollection() {
		return d
	}
	return changed.keep(func(i int) bool { return !gone[i] })
}
