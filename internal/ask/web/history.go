package web

import (
	"errors"
	"net/http"
	"sync"
)

// ErrNotAsked is what a client that only recalls gives for a document that was never asked for.
var ErrNotAsked = errors.New("it has not been asked for")

type outcome struct {
	answer *Answer
	err    error
}

// history holds how each finished request ended.
type history struct {
	mutex    sync.Mutex
	outcomes map[Request]outcome
}

func (h *history) of(r Request) (outcome, bool) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	known, ok := h.outcomes[r]
	return known, ok
}

func (h *history) add(r Request, o outcome) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.outcomes[r] = o
}

// Recalling returns a client that repeats how c's requests ended, and makes none.
func (c *Client) Recalling() *Client {
	return &Client{Options: c.Options, history: c.history, onlyRecalls: true}
}

// Inherit takes over the clear answers of an earlier client. What failed there is asked again.
func (c *Client) Inherit(earlier *Client) {
	earlier.history.mutex.Lock()
	defer earlier.history.mutex.Unlock()
	for r, o := range earlier.history.outcomes {
		if o.err == nil && (o.answer.Status == http.StatusOK || o.answer.Status == http.StatusNotFound) {
			c.history.add(r, o)
		}
	}
}
