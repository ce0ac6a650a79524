package cli

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/tell/safe"
)

const (
	// A run that is over by then says nothing.
	slowAfter = time.Second
	// A log keeps every line, so it gets fewer.
	terminalPace, logPace = 250 * time.Millisecond, 5 * time.Second
	// A longer line would wrap on a narrow terminal, and could not be taken back.
	statusWidth = 79
	eraseLine   = "\r\x1b[K"
)

// status says what a slow run is waiting for. A terminal gets one line that is redrawn.
// A log is told only of the hosts.
type status struct {
	out io.Writer

	mutex sync.Mutex
	// working means that there is something to wait for, and no output yet.
	working, drawn, ended bool
	hosts                 func() []string
	timeout               time.Duration
}

func (s *status) begin(onTerminal bool) {
	pace := logPace
	if onTerminal {
		pace = terminalPace
	}
	start := time.Now()
	var tick func()
	tick = func() {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		if !s.ended {
			s.draw(onTerminal, time.Since(start).Round(time.Second))
			time.AfterFunc(pace, tick)
		}
	}
	time.AfterFunc(max(slowAfter, pace/2), tick)
}

func (s *status) draw(onTerminal bool, spent time.Duration) {
	var hosts []string
	if s.hosts != nil {
		hosts = s.hosts()
	}
	line := fmt.Sprintf("matrixvet: %v, following the steps of the jobs", spent)
	if len(hosts) > 0 {
		line = safe.Text(fmt.Sprintf("matrixvet: %v, waiting at most %v for %s", spent, s.timeout, rule.List(hosts)))
	}
	switch {
	case onTerminal && (s.working || len(hosts) > 0):
		fmt.Fprintf(s.out, "%s%.*s", eraseLine, statusWidth, line)
		s.drawn = true
	case len(hosts) > 0:
		fmt.Fprintln(s.out, line)
	}
}

// work says that the input is read, so that the run no longer waits for a person.
func (s *status) work() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.working = true
}

// watch says how to learn which hosts have yet to answer.
func (s *status) watch(hosts func() []string, timeout time.Duration) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.hosts, s.timeout = hosts, timeout
}

func (s *status) clear() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.drawn {
		fmt.Fprint(s.out, eraseLine)
	}
	s.working, s.drawn = false, false
}

func (s *status) end() {
	s.mutex.Lock()
	s.ended = true
	s.mutex.Unlock()
	s.clear()
}

// clearedBy returns a writer that takes the line away before it writes to w.
func (s *status) clearedBy(w io.Writer) io.Writer { return clearing{s, w} }

type clearing struct {
	status *status
	out    io.Writer
}

func (c clearing) Write(text []byte) (int, error) {
	c.status.clear()
	return c.out.Write(text)
}
