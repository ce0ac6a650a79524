package compare

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/judge/coverage"
)

// GridChange is the grid of a language that the two revisions test differently.
type GridChange struct {
	Language  *knowledge.Language
	Platforms []coverage.Platform
	// Rows holds each version that either revision tests.
	Rows []RowChange
}

// RowChange has a mark for each platform, in each revision.
type RowChange struct {
	Version     string
	Before, Now []coverage.Mark
}

func gridChanges(before, now *coverage.Table, lost []Dropped) (changes []GridChange) {
	shown := slices.Concat(before.Languages(), now.Languages())
	for _, language := range knowledge.Languages {
		if !slices.Contains(shown, language) {
			continue
		}
		old, own := before.RunsOf(language), now.RunsOf(language)
		both := slices.Concat(old, own)
		change := GridChange{Language: language, Platforms: coverage.PlatformsOf(both)}
		oldMarks, marks := coverage.MarksOf(old, change.Platforms), coverage.MarksOf(own, change.Platforms)
		differs := false
		for _, name := range coverage.NamesOf(both) {
			row := RowChange{name, oldMarks.Of(name), marks.Of(name)}
			// A version that is lost for sure is among the losses. Any other may stand behind a doubt.
			isLost := func(d Dropped) bool { return d.Subject == "" || d.Subject == language.Title && d.Value == name }
			if now.Hides(language) && !slices.ContainsFunc(lost, isLost) {
				row.doubtLosses()
			}
			change.Rows = append(change.Rows, row)
			differs = differs || !slices.Equal(row.Before, row.Now)
		}
		if differs {
			changes = append(changes, change)
		}
	}
	return changes
}

func (r RowChange) doubtLosses() {
	for i, was := range r.Before {
		if was != coverage.Untested {
			r.Now[i] = max(r.Now[i], coverage.Unsure)
		}
	}
}
