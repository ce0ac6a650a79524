package world

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

// State is all that a program can change for those that run after it. It is
// immutable, so a branch forks it by copying.
type State struct {
	Disk Disk
	// Env is what later steps start with, and Outputs are the running step's.
	Env, Outputs Env
	unread       *unread
	printed      *printed
}

// unread holds what the runner's files have beyond their last whole entry. Nearly always that is nothing, or nil.
type unread [len(runnerFiles)]value.Text

func (u *unread) of(file int) value.Text {
	if u == nil {
		return value.Text{}
	}
	return u[file]
}

func (u *unread) with(file int, text value.Text) *unread {
	var changed unread
	if u != nil {
		changed = *u
	} else if text.Len() == 0 && text.Key() == "" {
		return nil
	}
	changed[file] = text
	return new(changed)
}

// printed is the output that is being captured, from its last piece back.
type printed struct {
	text   value.Text
	before *printed
	count  int
}

func (p *printed) depth() int {
	if p == nil {
		return 0
	}
	return p.count
}

func (p *printed) with(text value.Text) *printed { return &printed{text, p, p.depth() + 1} }

// since returns what was printed after an earlier state of the output.
func (p *printed) since(earlier *printed) value.Text {
	if p != earlier && p.before == earlier {
		return p.text
	}
	pieces := make([]value.Text, p.depth()-earlier.depth())
	for i := range slices.Backward(pieces) {
		pieces[i], p = p.text, p.before
	}
	return value.Concat(pieces...)
}

// Stream is where output goes. The zero Stream is one that nobody reads.
type Stream struct {
	// Path is a file, or "".
	Path string
	// Captured means that the nearest Capture gets it.
	Captured bool
}

// Read reports whether anybody reads the stream.
func (s Stream) Read() bool { return s != Stream{} }

// Capture returns what run prints to a Captured stream.
func (m *Machine) Capture(at *Site, run func()) value.Text {
	outer := m.printed
	m.printed = nil
	run()
	captured := m.printed.since(nil)
	m.printed = outer
	return m.Keep(captured, at)
}

// Send writes to a stream.
func (m *Machine) Send(to Stream, text value.Text, at *Site) {
	switch {
	case text.Len() == 0 && text.Key() == "":
	case to.Captured:
		m.printed = m.printed.with(text)
	case to.Path != "":
		m.Append(to.Path, text, at)
	}
}

// Print writes to a command's output.
func (m *Machine) Print(c *Command, text value.Text) { m.Send(c.Stdout, text, &c.Site) }

// Println writes one line.
func (m *Machine) Println(c *Command, text value.Text) {
	if c.Stdout.Read() {
		m.Print(c, value.Concat(text, value.Plain("\n")))
	}
}

// PrintUnknown writes output that cannot be known.
func (m *Machine) PrintUnknown(c *Command) {
	if c.Stdout.Read() {
		m.Println(c, value.UnknownText(c.Stdin, value.UnknownText(c.Args...)))
	}
	if c.Stderr != c.Stdout {
		m.Send(c.Stderr, value.UnknownText(), &c.Site)
	}
}

// Arms returns the guards of a new condition's n arms.
func (m *Machine) Arms(c *value.Condition, n int) []*value.Guard {
	guards := make([]*value.Guard, n)
	for i := range guards {
		guards[i] = m.Guard.With(c, i)
	}
	return guards
}

// Fork follows a way under each guard, from the same state, and joins what they leave.
func (m *Machine) Fork(guards []*value.Guard, at *Site, way func(i int) Status) (status Status) {
	base, start := m.Guard, m.State
	ends := make([]State, 0, 2)
	for i, g := range guards {
		m.State, m.Guard = start, g
		own := way(i)
		ends = append(ends, m.State)
		if i == 0 {
			status = own
		}
		status = status.Either(own)
	}
	m.Join(base, guards, ends, at)
	return status
}

// Join goes on under base, from the states that the ways under some guards have left.
func (m *Machine) Join(base *value.Guard, guards []*value.Guard, ends []State, at *Site) {
	m.State, m.Guard = ends[0], base
	if len(ends) == 1 {
		return
	}
	m.Spend(len(ends), at)
	differ := func(same func(other *State) bool) bool {
		for i := range ends[1:] {
			if !same(&ends[i+1]) {
				return true
			}
		}
		return false
	}
	if differ(func(s *State) bool { return s.Disk == m.Disk }) {
		m.Disk = eitherDisk(base, guards, partOf(ends, func(s *State) Disk { return s.Disk }))
		if m.Disk.last.op == opJoin {
			m.Spend(len(m.Disk.last.inside)/8, at)
		}
	}
	if differ(func(s *State) bool { return s.Env == m.Env }) {
		m.Env = EitherEnv(base, guards, partOf(ends, func(s *State) Env { return s.Env }), Unset)
	}
	// A program that cannot be read may set an output that its way does not show.
	if differ(func(s *State) bool { return s.Outputs == m.Outputs }) {
		m.Outputs = EitherEnv(base, guards, partOf(ends, func(s *State) Env { return s.Outputs }), anyVariable)
	}
	for i := range runnerFiles {
		if differ(func(s *State) bool { return s.unread == m.unread || s.unread.of(i).Equal(m.unread.of(i)) }) {
			m.unread = m.unread.with(i, eitherLines(base, guards, partOf(ends, func(s *State) value.Text { return s.unread.of(i) })))
		}
	}
	if differ(func(s *State) bool { return s.printed == m.printed }) {
		shared := m.printed
		for _, end := range ends {
			for other := end.printed; other != shared; other = other.before {
				if other.depth() < shared.depth() {
					other, shared = shared, other
				}
			}
		}
		text := eitherLines(base, guards, partOf(ends, func(s *State) value.Text { return m.Keep(s.printed.since(shared), at) }))
		m.printed = shared.with(text)
	}
}

func partOf[Part any](states []State, part func(*State) Part) []Part {
	parts := make([]Part, len(states))
	for i := range states {
		parts[i] = part(&states[i])
	}
	return parts
}

func eitherLines(base *value.Guard, guards []*value.Guard, texts []value.Text) value.Text {
	alternatives := make([]value.Alternative, len(texts))
	for i, text := range texts {
		alternatives[i] = value.Alternative{Guard: guards[i], Text: text}
	}
	return value.EitherLines(base, alternatives)
}
