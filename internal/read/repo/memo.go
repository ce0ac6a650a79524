package repo

import "sync"

// Memo computes each key's value once. It is safe for concurrent use, and its
// zero value is empty.
type Memo[K comparable, V any] struct {
	mutex sync.Mutex
	slots map[K]*slot[V]
}

type slot[V any] struct {
	once  sync.Once
	value V
}

// Get returns the key's value, from compute the first time.
func (m *Memo[K, V]) Get(key K, compute func() V) V {
	m.mutex.Lock()
	s := m.slots[key]
	if s == nil {
		if m.slots == nil {
			m.slots = map[K]*slot[V]{}
		}
		s = new(slot[V])
		m.slots[key] = s
	}
	m.mutex.Unlock()
	s.once.Do(func() { s.value = compute() })
	return s.value
}
