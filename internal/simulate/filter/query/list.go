package query

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

// These are the functions on collections that jq and yq share.

// list gives up unless a value is an array, and returns its items.
func (s *Session) list(d *Data) []*Data {
	s.spend(len(d.items))
	s.Require(d.kind == value.Array)
	return d.items
}

func (s *Session) keysOf(d *Data) *Data {
	if s.spend(len(d.items)); d.kind == value.Object {
		return Array(d.keys)
	}
	keys := Array(nil)
	for i := range s.list(d) {
		keys.items = append(keys.items, integer(i))
	}
	return keys
}

func (s *Session) entries(d *Data) *Data {
	entries := &Data{kind: value.Array, marked: d.marked}
	for i, key := range s.keysOf(d).items {
		entries.items = append(entries.items, object().put(plain("key"), key).put(plain("value"), d.items[i]))
	}
	s.spend(8 * len(entries.items))
	return entries
}

func (s *Session) fromEntries(entries *Data) *Data {
	made := object()
	for _, entry := range s.list(entries) {
		if s.Require(entry.find("key") >= 0 && entry.find("value") >= 0) {
			s.put(made, s.get(entry, plain("key")), s.get(entry, plain("value")))
		}
	}
	return made
}

func (s *Session) reversed(d *Data) *Data {
	items := slices.Clone(s.list(d))
	slices.Reverse(items)
	return Array(items)
}

func (s *Session) flattened(d *Data) []*Data {
	if s.known(d) && d.kind == value.Array {
		return s.each(d.items, s.flattened)
	}
	return one(d)
}

// grouped sorts an array by a key, and returns the runs of items whose keys are equal.
func (s *Session) grouped(d *Data, key func(*Data) *Data) (groups []*Data) {
	type keyed struct{ key, item *Data }
	var all []keyed
	for _, item := range s.list(d) {
		all = append(all, keyed{key(item), item})
		s.known(all[len(all)-1].key)
	}
	if !s.spend(len(all) * bits.Len(uint(len(all)))) {
		return nil
	}
	slices.SortStableFunc(all, func(a, b keyed) int {
		if !s.known(a.key, b.key) {
			return 0
		}
		return compare(a.key, b.key)
	})
	for i, k := range all {
		if i == 0 || s.lost || compare(all[i-1].key, k.key) != 0 {
			groups = append(groups, Array(nil))
		}
		last := groups[len(groups)-1]
		last.items = append(last.items, k.item)
	}
	return groups
}

func members(d *Data) []*Data { return d.items }

// contains is the test of that name in jq and yq, for known values of one kind.
func (s *Session) contains(a, b *Data) bool {
	switch {
	case a.kind != b.kind || !s.spend(1+a.text.Len()/16):
		return false
	case a.kind == value.String:
		return strings.Contains(a.flat(), b.flat())
	case !a.isCollection():
		return compare(a, b) == 0
	}
	for i, wanted := range b.items {
		candidates := a.items
		if a.kind == value.Object {
			at := s.member(a, b.keys[i])
			candidates = a.items[max(0, at) : at+1]
		}
		if !slices.ContainsFunc(candidates, func(d *Data) bool { return s.spend(1) && s.contains(d, wanted) }) {
			return false
		}
	}
	return true
}
