package web

import (
	"maps"
	"slices"
	"sync"
)

// Open counts the questions that each host has yet to answer. It is safe for concurrent use.
type Open struct {
	mutex  sync.Mutex
	counts map[string]int
}

// Add counts a question until the function that it returns is called.
func (o *Open) Add(host string) (answered func()) {
	o.change(host, 1)
	return func() { o.change(host, -1) }
}

func (o *Open) change(host string, by int) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.counts == nil {
		o.counts = map[string]int{}
	}
	o.counts[host] += by
	if o.counts[host] == 0 {
		delete(o.counts, host)
	}
}

// Hosts lists those with an open question, sorted.
func (o *Open) Hosts() []string {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return slices.Sorted(maps.Keys(o.counts))
}
