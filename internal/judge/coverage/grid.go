package coverage

import (
	"slices"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/ask/lifecycle"
	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/read/manifest"
)

// Grid is one language's part of the table: versions down, and platforms across.
type Grid struct {
	Language  *knowledge.Language
	Platforms []Platform
	// Rows holds the series in ascending order, and Aliases the other versions that are tested.
	Rows, Aliases []Row
	// Undated says why there are no end dates, where they were asked for.
	Undated error
}

// Row is one version. Its Series is the alias, for one of a grid's Aliases.
type Row struct {
	lifecycle.Release
	// Marks has one for each of the grid's platforms.
	Marks []Mark
	// Doubtful means that it is not surely tested, but may be.
	Doubtful bool
	Promises []manifest.Promise
}

// Grids returns a grid for each language. lists may be nil.
func (t *Table) Grids(lists lifecycle.Lists) (grids []Grid) {
	for _, language := range t.Languages() {
		grids = append(grids, t.grid(language, lists[language]))
	}
	return grids
}

func (t *Table) grid(language *knowledge.Language, list lifecycle.List) Grid {
	runs := t.RunsOf(language)
	g := Grid{Language: language, Platforms: PlatformsOf(runs), Undated: list.Err}
	marks, series := MarksOf(runs, g.Platforms), t.seriesShown(language, runs, list)
	for _, run := range runs {
		candidates := []string{run.Series}
		if run.Series == "" {
			candidates = run.mayStandFor(series, list)
		}
		// A runner that is not known may be of any system.
		for _, platform := range g.Platforms {
			for _, candidate := range candidates {
				if platform.MayBe(run.Platform()) && run.MayTest() {
					marks.raise(candidate, platform, Unsure)
				}
			}
		}
	}
	// A version that is not known has its own platform, and is marked above.
	hidden := slices.ContainsFunc(t.Doubts, func(d Doubt) bool { return d.Language == nil && d.Hides(language) })
	for _, own := range series {
		row := Row{Release: list.Of(own), Marks: marks.Of(own), Promises: t.Promising(language, own)}
		row.Doubtful = row.Best() == Unsure || hidden && row.Best() == Untested
		if hidden {
			row.Marks = doubted(row.Marks)
		}
		g.Rows = append(g.Rows, row)
	}
	for _, name := range NamesOf(runs) {
		if !slices.Contains(series, name) {
			g.Aliases = append(g.Aliases, Row{Release: lifecycle.Release{Series: name}, Marks: marks.Of(name)})
		}
	}
	return g
}

// Best returns the row's highest mark.
func (r Row) Best() Mark { return slices.Max(append([]Mark{Untested}, r.Marks...)) }

// mayStandFor picks the series that a run with no series of its own may test.
func (r Run) mayStandFor(series []string, list lifecycle.List) []string {
	switch r.alias() {
	case knowledge.NoSeries:
		return nil
	case knowledge.SupportedSeries:
		return slices.DeleteFunc(slices.Clone(series), func(own string) bool {
			return list.Of(own).Life == lifecycle.Ended || isShortLived(r.Language, own)
		})
	case knowledge.NewestSeries:
		if released := list.Releases; released != nil {
			return []string{released[len(released)-1].Series}
		}
		return series[max(0, len(series)-1):]
	}
	return series
}

// isShortLived reports whether a series is an odd release of Node.js, which never gets long-term
// support. endoflife.date shows that up to 25.
func isShortLived(language *knowledge.Language, series string) bool {
	number, _ := strconv.Atoi(series) // one of Node.js is a number
	return language == knowledge.Node && number%2 == 1 && number <= 25
}

// FollowsNewest reports whether the version is an alias such as stable.
func (r Run) FollowsNewest() bool { return r.Series == "" && r.alias() == knowledge.NewestSeries }

// alias sorts a version that names no series.
func (r Run) alias() knowledge.Alias {
	// Source: the software lists of actions/runner-images, which give Rust's stable channel.
	if r.Name() == Unnamed && r.Language == knowledge.Rust {
		return knowledge.NewestSeries
	}
	return r.Language.AliasOf(r.Name())
}

// seriesShown lists the series from the lowest that is tested or promised to the newest that is known.
func (t *Table) seriesShown(language *knowledge.Language, runs []Run, list lifecycle.List) (shown []string) {
	for _, run := range runs {
		if run.Series != "" {
			shown = append(shown, run.Series)
		}
	}
	for _, promise := range t.Promises {
		if promise.Language == language {
			shown = append(shown, promise.Lowest)
		}
	}
	if shown == nil {
		return nil
	}
	slices.SortFunc(shown, knowledge.CompareSeries)
	lowest := shown[0]
	if list.Releases == nil {
		shown = append(shown, between(shown)...)
	}
	for _, release := range list.Releases {
		if knowledge.CompareSeries(release.Series, lowest) > 0 {
			shown = append(shown, release.Series)
		}
	}
	slices.SortFunc(shown, knowledge.CompareSeries)
	return slices.Compact(shown)
}

// between returns the series that lie between some ascending ones and differ from them in the last number alone.
func between(known []string) (series []string) {
	// A wider gap comes from a number that is no version.
	const widestGap = 100
	for i := 1; i < len(known); i++ {
		var gap []string
		next := knowledge.Following(known[i-1])
		// Where the old major ends is not known, but the new one starts at 0.
		if major, _, dotted := strings.Cut(known[i], "."); dotted && !strings.HasPrefix(known[i-1], major+".") {
			next = major + ".0"
		}
		for ; knowledge.CompareSeries(next, known[i]) < 0 && len(gap) < widestGap; next = knowledge.Following(next) {
			gap = append(gap, next)
		}
		if next == known[i] {
			series = append(series, gap...)
		}
	}
	return series
}
