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
	slots map[K]func() (V, error)
}

// Get returns the key's value, from compute the first time.
func (t *Table[K, V]) Get(key K, compute func() V) V {
	slot := t.slot(key, func() func() (V, error) {
		return sync.OnceValues(func() (V, error) { return compute(), nil })
	})
	value, _ := slot()
	return value
}

// Try is Get for work that can fail. A failure is remembered too, so every caller gets the same answer.
func (t *Table[K, V]) Try(key K, compute func() (V, error)) (V, error) {
	return t.slot(key, func() func() (V, error) { return sync.OnceValues(compute) })()
}

// Values returns what has been asked for so far, in no order. It waits for work that is under way.
func (t *Table[K, V]) Values() []V {
	t.mutex.Lock()
	slots := slices.Collect(maps.Values(t.slots))
	t.mutex.Unlock()
	values := make([]V, len(slots))
	for i, slot := range slots {
		values[i], _ = slot()
	}
	return values
}

func (t *Table[K, V]) slot(key K, create func() func() (V, error)) func() (V, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.slots == nil {
		t.slots = map[K]func() (V, error){}
	}
	if t.slots[key] == nil {
		t.slots[key] = create()
	}
	return t.slots[key]
}
