package coverage

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/tools"
	"github.com/matrixvet/matrixvet/internal/observe/work"
	"github.com/matrixvet/matrixvet/internal/read/manifest"
)

// UntestedFloor is a lowest promised series that the tests seem to have left behind.
type UntestedFloor struct {
	Promise manifest.Promise
	// Lowest is a run of the lowest series that is tested.
	Lowest Run
}

// UntestedFloors lists the languages whose lowest promised series is surely not tested, and lies just below those that are.
func (t *Table) UntestedFloors() (floors []UntestedFloor) {
	for _, language := range t.Languages() {
		promise, promised := t.lowestPromise(language)
		tested := t.Tested(language)
		if !promised || len(tested) == 0 || !isJustBelow(language, promise.Lowest, tested[0]) || t.mayTest(language, promise.Lowest) {
			continue
		}
		runs := slices.DeleteFunc(slices.Clone(t.Runs), func(r Run) bool {
			return r.Language != language || r.Series != tested[0] || !r.IsTested()
		})
		// A matrix is where one more version goes.
		inMatrix := slices.IndexFunc(runs, func(r Run) bool { return r.Version.Key() != "" })
		floors = append(floors, UntestedFloor{promise, runs[max(0, inMatrix)]})
	}
	return floors
}

// lowestPromise goes by the manifests nearest to the root, which are the project's own.
func (t *Table) lowestPromise(language *knowledge.Language) (lowest manifest.Promise, found bool) {
	own := slices.DeleteFunc(slices.Clone(t.Promises), func(p manifest.Promise) bool { return p.Language != language })
	if len(own) == 0 {
		return lowest, false
	}
	depth := func(p manifest.Promise) int { return strings.Count(p.At.File.Path, "/") }
	return slices.MinFunc(own, func(a, b manifest.Promise) int {
		return cmp.Or(depth(a)-depth(b), knowledge.CompareSeries(a.Lowest, b.Lowest))
	}), true
}

// isJustBelow tells a floor that was forgotten from a loose one, which only keeps old users able to install.
func isJustBelow(language *knowledge.Language, floor, tested string) bool {
	next := knowledge.Following(floor)
	switch language {
	case knowledge.Rust:
		// Cargo's book asks for rust-version to be verified, and nobody tests each series above it.
		return knowledge.CompareSeries(floor, tested) < 0
	case knowledge.Node:
		// Odd releases last some months, and most projects pass over them.
		number, _ := strconv.Atoi(next) // a series is made of numbers
		return next == tested || number%2 == 1 && knowledge.Following(next) == tested
	}
	return next == tested
}

func (t *Table) mayTest(language *knowledge.Language, series string) bool {
	reaches := func(job *Job) bool { return job.means(language, series) || job.bringsOwnVersions(language) }
	return t.Hides(language) || slices.ContainsFunc(t.Jobs, reaches) || slices.ContainsFunc(t.Runs, func(r Run) bool {
		floats := r.Series == "" && !r.FollowsNewest() && r.alias() != knowledge.NoSeries
		return r.Language == language && r.MayTest() && (r.Series == series || floats || r.mayImplement(series))
	})
}

// mayImplement reports whether a run is of another implementation that may be of a series.
// JRuby 9.4 is Ruby 3.1 by a numbering of its own, while PyPy's number is the Python's.
func (r Run) mayImplement(series string) bool {
	version := r.Version.String()
	return r.Language.IsOtherImplementation(version) && (r.Language == knowledge.Ruby || strings.HasSuffix(version, series))
}

// bringsOwnVersions reports whether a job uses an action that may test under versions of its own choosing.
func (j *Job) bringsOwnVersions(language *knowledge.Language) bool {
	return j.Start != ByHand && slices.ContainsFunc(j.Work.Actions, func(a work.Action) bool {
		return slices.Contains(language.OwnVersionActions, a.Name)
	})
}

// means reports whether a job that tests is meant to reach down to a series, however that is then lost. Other rules say how.
func (j *Job) means(language *knowledge.Language, series string) bool {
	isOverruled := func(o tools.Override) bool {
		claimed := seriesOf(language, o.Claim)
		return o.Tool == language.ID && claimed != "" && knowledge.CompareSeries(claimed, series) <= 0
	}
	names := func(v value.Text) bool {
		return slices.ContainsFunc(meant(v).Fields(), func(word value.Text) bool { return seriesOf(language, word) == series })
	}
	return j.Start != ByHand && j.Work.Tests != value.No &&
		(slices.ContainsFunc(j.Tools.Overrides, isOverruled) || slices.ContainsFunc(j.Values(), names))
}
