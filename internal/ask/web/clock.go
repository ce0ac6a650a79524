package web

import (
	"context"
	"sync"
	"time"
)

// Clock is the one deadline for all questions to the outside. It runs only while
// a question is open, so time spent on the repository's files does not count.
type Clock struct {
	Timeout time.Duration

	mutex sync.Mutex
	open  int
	since time.Time
	spent time.Duration
}

// Within calls f with what is left of the time. Calls may overlap.
func (c *Clock) Within(ctx context.Context, f func(context.Context)) {
	c.mutex.Lock()
	c.open++
	if c.open == 1 {
		c.since = time.Now()
	}
	ctx, cancel := context.WithDeadline(ctx, c.since.Add(c.Timeout-c.spent))
	c.mutex.Unlock()
	defer cancel()

	f(ctx)

	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.open--
	if c.open == 0 {
		c.spent += time.Since(c.since)
	}
}
