package world

import "github.com/matrixvet/matrixvet/internal/base/value"

// Status is what is known of how a command, a step or a job ends.
type Status uint8

// The statuses. Presumed is that of an ordinary program, which is there to
// succeed; Undecided is that of a question that we cannot answer.
const (
	Presumed Status = iota
	Undecided
	Succeeded
	Failed
)

// StatusOf returns the status of a test.
func StatusOf(t value.Truth) Status { return [...]Status{Undecided, Failed, Succeeded}[t] }

// Truth says whether the status is success.
func (s Status) Truth() value.Truth {
	return [...]value.Truth{value.Maybe, value.Maybe, value.Yes, value.No}[s]
}

// Either returns the status of a branch whose two ways end in s and other.
func (s Status) Either(other Status) Status {
	switch {
	case s == other:
		return s
	case s == Failed || other == Failed || s == Undecided || other == Undecided:
		return Undecided
	}
	return Presumed
}

// Then returns the status of two things that must both succeed.
func (s Status) Then(next Status) Status {
	if s == Failed || next == Failed {
		return Failed
	}
	return s.Either(next)
}
