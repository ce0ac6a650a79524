package upkeep

import (
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/ask/lifecycle"
	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/suggest"
	"github.com/matrixvet/matrixvet/internal/judge/coverage"
)

// ParseVersion reads TOOL@SERIES, such as python@3.14.
func ParseVersion(text string) (Version, error) {
	tool, written, found := strings.Cut(text, "@")
	if !found {
		return Version{}, fmt.Errorf("%q is not TOOL@SERIES, such as python@3.14", text)
	}
	language := knowledge.ByID(tool)
	if language == nil {
		language = knowledge.Named(tool)
	}
	if language == nil {
		var ids []string
		for _, l := range knowledge.Languages {
			ids = append(ids, l.ID)
		}
		hint := suggest.DidYouMean(tool, ids)
		if hint == "" {
			hint = "; the tools are " + strings.Join(ids, ", ")
		}
		return Version{}, fmt.Errorf("unknown tool %q%s", tool, hint)
	}
	series, ok := language.Series(written)
	if !ok {
		form := "N" + strings.Repeat(".N", language.SeriesLength-1)
		return Version{}, fmt.Errorf("%q is not a series of %s, which has the form %s", written, language.Title, form)
	}
	if bare := strings.TrimPrefix(written, "v"); bare != series && bare+".0" != series {
		return Version{}, fmt.Errorf("%q is not a series of %s; did you mean %s?", written, language.Title, series)
	}
	return Version{language, series}, nil
}

// Listed lists the languages of which some list holds a tested series.
func Listed(t *coverage.Table) []*knowledge.Language {
	return slices.DeleteFunc(t.Languages(), func(language *knowledge.Language) bool {
		isTested := func(own listed) bool { return own.run.Counts() && own.run.Series != "" }
		return !slices.ContainsFunc(listedOf(runsOf(t, language)), isTested)
	})
}

// Due returns the supported series that are newer than all tested ones, and the tested ones that have ended and are not promised.
func Due(t *coverage.Table, language *knowledge.Language, list lifecycle.List) (add, drop []Version) {
	runs := slices.DeleteFunc(t.RunsOf(language), func(r coverage.Run) bool { return !r.Counts() })
	supported, newest := list.Supported(), ""
	for _, series := range coverage.NamesOf(slices.DeleteFunc(slices.Clone(runs), func(r coverage.Run) bool { return r.Series == "" })) {
		newest = series
		// Where only the newest series is ever supported, as with Rust, an older one in a list is there on purpose.
		if list.Of(series).Life == lifecycle.Ended && len(supported) > 1 && len(t.Promising(language, series)) == 0 {
			drop = append(drop, Version{language, series})
		}
	}
	// An alias such as stable keeps its list current by itself. Where only the newest series is supported, any job's will do.
	keepsUp := func(r coverage.Run) bool { return r.FollowsNewest() && (r.Version.Key() != "" || len(supported) == 1) }
	if slices.ContainsFunc(runs, keepsUp) {
		return nil, drop
	}
	for _, release := range supported {
		if knowledge.CompareSeries(release.Series, newest) > 0 {
			add = append(add, Version{language, release.Series})
		}
	}
	return add, drop
}

// OtherChange returns a clause about a difference between two tables that is not of one version, or "".
func OtherChange(before, after *coverage.Table, meant Version) string {
	if lost := lacking(before, after, meant); lost != "" {
		return "it would also stop testing " + lost
	}
	if gained := lacking(after, before, meant); gained != "" {
		return "it would also start testing " + gained
	}
	if len(after.Doubts) > len(before.Doubts) {
		return "it would no longer be known what is tested"
	}
	return ""
}

func lacking(one, other *coverage.Table, except Version) string {
	type cell struct {
		Version
		platform coverage.Platform
	}
	held := map[cell]bool{}
	for _, run := range other.Runs {
		if run.Counts() {
			held[cell{Version{run.Language, run.Name()}, run.Platform()}] = true
		}
	}
	for _, run := range one.Runs {
		own := cell{Version{run.Language, run.Name()}, run.Platform()}
		if run.Counts() && own.Version != except && !held[own] {
			return strings.TrimSuffix(own.String()+" on "+own.platform.OS, " on ")
		}
	}
	return ""
}
