package plan

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/work"
)

// AllWork returns what the leg does, together with the workflows that it calls.
func (l *Leg) AllWork() work.Facts {
	if l.Callee == nil {
		return l.Work
	}
	all := work.Facts{Tests: value.No}
	for leg := range l.All() {
		own := &leg.Work
		all.Digest = work.Join(all.Digest, own.Digest)
		unplanned := slices.ContainsFunc(leg.Called, func(job *Job) bool { return len(job.Legs) == 0 })
		all.Incomplete = all.Incomplete || own.Incomplete || unplanned || leg.Callee != nil && leg.Called == nil
		all.Busy = all.Busy || own.Busy
		all.Tests = all.Tests.Or(own.Tests)
		all.Tested = append(all.Tested, own.Tested...)
		all.Stops = append(all.Stops, own.Stops...)
		all.Losses = append(all.Losses, own.Losses...)
		all.Actions = append(all.Actions, own.Actions...)
		all.Folders = append(all.Folders, own.Folders...)
		all.TestRuns = append(all.TestRuns, own.TestRuns...)
	}
	return all
}
