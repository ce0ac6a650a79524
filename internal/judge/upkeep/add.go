package upkeep

import (
	"errors"
	"fmt"
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/judge/coverage"
)

// Version is a series of a language.
type Version struct {
	Language *knowledge.Language
	Series   string
}

func (v Version) String() string { return v.Language.Title + " " + v.Series }

// Pin is one release of a series, for a list whose versions name their patch.
type Pin struct {
	Numbers string
	// Digest takes the place of OldDigest, where an image is pinned by one.
	OldDigest, Digest string
}

// Pinner returns the release that follows the example of a run.
type Pinner func(like coverage.Run) (Pin, error)

// ErrNoList means that there is no list to add a version to.
var ErrNoList = errors.New("no list of several versions holds a tested one")

// Add returns the edits that put a version into each list of several that holds the newest one
// tested. There are none where those lists all have it.
func Add(t *coverage.Table, v Version, pin Pinner) (edits []source.Edit, err error) {
	lists := listsOfSeveral(listedOf(runsOf(t, v.Language)))
	newest, has := "", false
	for _, own := range slices.Concat(lists...) {
		has = has || own.run.Series == v.Series
		if own.run.Counts() && own.run.Series != v.Series && knowledge.CompareSeries(own.run.Series, newest) > 0 {
			newest = own.run.Series
		}
	}
	if newest == "" && !has {
		return nil, ErrNoList
	}
	for _, l := range lists {
		if newest == "" || !holds(l, newest) || holds(l, v.Series) {
			continue
		}
		own, err := addTo(l, newest, v, pin)
		if err != nil {
			return nil, err
		}
		edits = append(edits, own...)
	}
	return edits, nil
}

// listsOfSeveral leaves out the entries beside an axis, which are its exceptions. Only where
// that leaves no list does an axis of one version count, if such entries give its matrix more.
func listsOfSeveral(all []listed) [][]listed {
	lists := slices.DeleteFunc(byList(all), func(l []listed) bool { return l[0].isEntry() && l[0].axis() != nil })
	withOthers := func(together func(a, b listed) bool) [][]listed {
		return slices.DeleteFunc(slices.Clone(lists), func(l []listed) bool {
			return !slices.ContainsFunc(all, func(other listed) bool {
				return other.run.Name() != l[0].run.Name() && together(l[0], other)
			})
		})
	}
	if several := withOthers(func(a, b listed) bool { return a.at == b.at }); len(several) > 0 {
		return several
	}
	return withOthers(func(a, b listed) bool { return a.leg != nil && b.leg != nil && a.leg.Job == b.leg.Job })
}

func runsOf(t *coverage.Table, language *knowledge.Language) []coverage.Run {
	return slices.DeleteFunc(slices.Clone(t.Runs), func(r coverage.Run) bool { return r.Language != language })
}

func holds(l []listed, series string) bool {
	return slices.ContainsFunc(l, func(own listed) bool { return own.run.Series == series })
}

func addTo(l []listed, newest string, v Version, pin Pinner) (edits []source.Edit, err error) {
	models := slices.DeleteFunc(slices.Clone(l), func(own listed) bool { return own.run.Series != newest })
	models = slices.CompactFunc(models, func(a, b listed) bool { return a.index == b.index })
	if !models[0].isMapping {
		// Of 3.13 and 3.13t, the plain one is the model.
		models = []listed{slices.MinFunc(models, func(a, b listed) int { return a.span().Len() - b.span().Len() })}
	}
	var texts []string
	for _, model := range models {
		written, _ := model.run.Written()
		text, err := rewritten(model.item, model.run, written.At, v, pin)
		if err != nil {
			return nil, err
		}
		texts = append(texts, text)
	}
	beside, after := placeFor(l, v.Series)
	edits = l[0].insert(texts, beside, after)
	for _, at := range ownEntries(models[0]) {
		entry, found := itemAt(models[0].run.Workflow.Repo, at)
		if !found {
			continue
		}
		text, err := rewritten(entry, models[0].run, at, v, pin)
		if err != nil {
			return nil, err
		}
		edits = append(edits, entry.insert([]string{text}, entry.index, after)...)
	}
	return edits, nil
}

// placeFor puts a series beside the nearest lower one: after it, unless the whole list descends.
func placeFor(l []listed, series string) (beside int, after bool) {
	numbered := slices.DeleteFunc(slices.Clone(l), func(own listed) bool { return own.run.Series == "" })
	order := func(a, b listed) int { return knowledge.CompareSeries(a.run.Series, b.run.Series) }
	ascending := slices.SortedStableFunc(slices.Values(numbered), order)
	descends := order(numbered[0], numbered[len(numbered)-1]) > 0 &&
		slices.IsSortedFunc(numbered, func(a, b listed) int { return order(b, a) })
	for _, own := range slices.Backward(ascending) {
		if knowledge.CompareSeries(series, own.run.Series) <= 0 {
			continue
		}
		if descends {
			first := slices.IndexFunc(numbered, func(other listed) bool { return order(other, own) == 0 })
			return numbered[first].index, false
		}
		return own.index, true
	}
	if descends {
		return numbered[len(numbered)-1].index, true
	}
	return numbered[0].index, false
}

// ownEntries returns where include entries name a version, if each of its axis's several versions has such an entry.
func ownEntries(model listed) (places []source.Span) {
	axis := model.axis()
	if axis == nil || model.isMapping || len(axis.Values) < 2 {
		return nil
	}
	for _, v := range axis.Values {
		var own []source.Span
		for _, entry := range model.leg.Job.Matrix.Include {
			if named := entry.Get(axis.Key); named.Text.String() == v.Text.String() {
				own = append(own, named.Where())
			}
		}
		if own == nil {
			return nil
		}
		if model.span().Contains(v.Where()) {
			places = own
		}
	}
	return places
}

// LeftAfterAdding says what a person must still look at, once a version is in the lists.
func LeftAfterAdding(before, after *coverage.Table, v Version) (sentences []string) {
	for _, own := range listedOf(runsOf(before, v.Language)) {
		if own.run.Series == v.Series && own.isEntry() && own.axis() != nil {
			const form = "The include entry at %s:%d names %s too. Remove it, unless you want both jobs."
			sentences = append(sentences, fmt.Sprintf(form, own.at.File.Name, own.span().Line(), v))
		}
	}
	for _, run := range runsOf(after, v.Language) {
		var installed []string
		for _, use := range run.Tools.Uses {
			if series, _ := v.Language.Series(use.Asked.String()); use.Tool == v.Language.ID {
				installed = append(installed, series)
			}
		}
		if run.Series == v.Series && installed != nil && !slices.Contains(installed, v.Series) && !slices.Contains(installed, "") {
			sentences = append(sentences, fmt.Sprintf("The job %s does not set up %s. Add it to its setup step.", run.Leg.Job.ID, v))
		}
	}
	return sentences
}
