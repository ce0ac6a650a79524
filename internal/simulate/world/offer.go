package world

import "github.com/matrixvet/matrixvet/internal/base/source"

// Offer comes before a script file or a run of make is followed. It is the one event that an observer
// may change: it declines what can lead to no fact, and that then runs as a program that cannot be read.
type Offer struct {
	*Command
	// File is the script, or the makefile that is read first.
	File     *source.File
	Declined bool
}

// Declines offers to follow a command's code. It reports whether that was declined, and then the command has run.
func (m *Machine) Declines(c *Command, code *source.File) bool {
	offer := &Offer{Command: c.With(c.Args), File: code}
	m.Emit(offer)
	if !offer.Declined {
		return false
	}
	unread := c.With(c.Args)
	unread.Knowledge = Opaque
	m.Emit(unread)
	m.RanOpaque(c.Dir, c.Args[1:], code.Text, &c.Site)
	return true
}
