package coverage

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/value"
)

// Mark is how well a version is tested on a platform. A higher one says more.
type Mark uint8

// The marks.
const (
	Untested Mark = iota
	Unsure
	// MayFail means only in jobs that may fail, and Scheduled that the other jobs run only on a schedule.
	MayFail
	Scheduled
	Tested
)

// Mark returns how well the run tests its version.
func (r Run) Mark() Mark {
	switch r.Start {
	case ByHand:
		return Untested
	case OnSchedule:
		return min(r.strength(), Scheduled)
	}
	return r.strength()
}

// strength is the mark of a run whose job starts with each change.
func (r Run) strength() Mark {
	switch {
	case r.Tests == value.No:
		return Untested
	case r.Tests == value.Maybe:
		return Unsure
	case r.MayFail:
		return MayFail
	}
	return Tested
}

// Marks holds the highest mark of each version on each of some platforms.
type Marks struct {
	platforms []Platform
	byName    map[string][]Mark
}

// MarksOf marks some runs of one language. The platforms must hold all of theirs.
func MarksOf(runs []Run, platforms []Platform) Marks {
	m := Marks{platforms, map[string][]Mark{}}
	for _, run := range runs {
		m.raise(run.Name(), run.Platform(), run.Mark())
	}
	return m
}

// Of returns a version's mark on each platform.
func (m Marks) Of(name string) []Mark {
	if m.byName[name] == nil {
		m.byName[name] = make([]Mark, len(m.platforms))
	}
	return m.byName[name]
}

func (m Marks) raise(name string, platform Platform, mark Mark) {
	marks, column := m.Of(name), slices.Index(m.platforms, platform)
	marks[column] = max(marks[column], mark)
}

// doubted returns marks that claim of no platform that it is untested.
func doubted(marks []Mark) []Mark {
	raised := make([]Mark, len(marks))
	for i, mark := range marks {
		raised[i] = max(mark, Unsure)
	}
	return raised
}

// PlatformsOf lists the platforms of some runs, in the order of a grid's columns.
func PlatformsOf(runs []Run) (platforms []Platform) {
	for _, run := range runs {
		platforms = append(platforms, run.Platform())
	}
	slices.SortFunc(platforms, Platform.Compare)
	return slices.Compact(platforms)
}

// NamesOf lists the series of some runs in ascending order, and then their aliases.
func NamesOf(runs []Run) []string {
	var series, aliases []string
	for _, run := range runs {
		if run.Series != "" {
			series = append(series, run.Series)
		} else if run.Name() != "" {
			aliases = append(aliases, run.Name())
		}
	}
	slices.SortFunc(series, knowledge.CompareSeries)
	slices.Sort(aliases)
	return slices.Compact(append(series, aliases...))
}
