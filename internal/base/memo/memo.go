// Package memo does each piece of work once, however many goroutines ask for it.
package memo

import (
	"maps"
	"slices"
	"sync"
)

// Table remembers a value for each key. It is safe for concurrent use, and its zero value is empty.
type Table[K comparable, V any] struct {
	mutex sync.Mutex
	slots map[K]*slot[V]
}

// slot is locked while its value is worked out. After a panic it is not done, so each caller has the panic.
type slot[V any] struct {
	sync.Mutex
	done  bool
	value V
	err   error
}

// Get returns the key's value, from compute the first time.
func (t *Table[K, V]) Get(key K, compute func() V) V {
	value, _ := t.Try(key, func() (V, error) { return compute(), nil })
	return value
}

// Try is Get for work that can fail. A failure is remembered too, so every caller gets the same answer.
func (t *Table[K, V]) Try(key K, compute func() (V, error)) (V, error) {
	s := t.slot(key)
	s.Lock()
	defer s.Unlock()
	if !s.done {
		s.value, s.err = compute()
		s.done = true
	}
	return s.value, s.err
}

// Values returns what has been worked out so far, in no order.
func (t *Table[K, V]) Values() (values []V) {
	t.mutex.Lock()
	slots := slices.Collect(maps.Values(t.slots))
	t.mutex.Unlock()
	for _, s := range slots {
		s.Lock()
		if s.done {
			values = append(values, s.value)
		}
		s.Unlock()
	}
	return values
}

func (t *Table[K, V]) slot(key K) *slot[V] {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	s := t.slots[key]
	if s != nil {
		return s
	}
	if t.slots == nil {
		t.slots = map[K]*slot[V]{}
	}
	s = new(slot[V])
	t.slots[key] = s
	return s
}
