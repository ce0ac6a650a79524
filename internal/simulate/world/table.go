package world

import "iter"

// Table is an immutable map from names. A changed copy shares nearly all of its
// memory with the original, so a snapshot or a branch costs nothing. The zero Table
// is empty, and tables that are == have the same content.
type Table[V any] struct{ root *entry[V] }

// entry is a node of a trie on the names' hashes. Nothing is ever removed from it.
type entry[V any] struct {
	name     string
	hash     uint64
	value    *V
	children [4]*entry[V]
}

// hash is FNV-1a, with its bits spread. It has no seed, so the order of All never varies.
func hash(name string) uint64 {
	h := uint64(14695981039346656037)
	for i := range len(name) {
		h = (h ^ uint64(name[i])) * 1099511628211
	}
	return h ^ h>>29
}

// Get returns a name's value, which must not be changed, or nil.
func (t Table[V]) Get(name string) *V {
	if t.root == nil {
		return nil
	}
	whole := hash(name)
	for e, h := t.root, whole; e != nil; e, h = e.children[h&3], h>>2 {
		if e.hash == whole && e.name == name {
			return e.value
		}
	}
	return nil
}

// With returns the table with a name set. A nil value removes it.
func (t Table[V]) With(name string, v *V) Table[V] {
	link, whole := &t.root, hash(name)
	for h := whole; *link != nil; h >>= 2 {
		copied := **link
		*link = &copied
		if copied.hash == whole && copied.name == name {
			copied.value = v
			return t
		}
		link = &copied.children[h&3]
	}
	*link = &entry[V]{name: name, hash: whole, value: v}
	return t
}

// All yields the names and values, in an order that only the names decide.
func (t Table[V]) All() iter.Seq2[string, *V] {
	return func(yield func(string, *V) bool) {
		t.root.walk(func(e *entry[V]) bool { return e.value == nil || yield(e.name, e.value) })
	}
}

func (e *entry[V]) walk(visit func(*entry[V]) bool) bool {
	return e == nil || visit(e) && e.children[0].walk(visit) && e.children[1].walk(visit) && e.children[2].walk(visit) && e.children[3].walk(visit)
}

// Differences calls visit with at least each name whose value is not the very same
// in both tables. It skips what they share, and may give a name twice.
func (t Table[V]) Differences(other Table[V], visit func(name string)) {
	differences(t.root, other.root, visit)
}

func differences[V any](a, b *entry[V], visit func(string)) {
	switch {
	case a == b:
	case a == nil || b == nil || a.name != b.name:
		each := func(e *entry[V]) bool { visit(e.name); return true }
		a.walk(each)
		b.walk(each)
	default:
		if a.value != b.value {
			visit(a.name)
		}
		for i := range a.children {
			differences(a.children[i], b.children[i], visit)
		}
	}
}

// Differing returns the names whose values are not the very same in all the tables.
func Differing[V any](tables []Table[V]) (names []string) {
	var seen map[string]bool
	// Neighbouring ways of a branch share the most.
	for i, t := range tables[1:] {
		tables[i].Differences(t, func(name string) {
			if seen == nil {
				seen = map[string]bool{}
			}
			if !seen[name] {
				seen[name] = true
				names = append(names, name)
			}
		})
	}
	return names
}
