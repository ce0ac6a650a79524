package upkeep

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/judge/coverage"
	"github.com/matrixvet/matrixvet/internal/plan"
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

// placeFor keeps a list's order, which is ascending unless its first series is above its last.
func placeFor(l []listed, series string) (beside int, after bool) {
	numbered := slices.DeleteFunc(slices.Clone(l), func(own listed) bool { return own.run.Series == "" })
	first, last := numbered[0], numbered[len(numbered)-1]
	direction := cmp.Or(knowledge.CompareSeries(last.run.Series, first.run.Series), 1)
	if direction < 0 && knowledge.CompareSeries(series, first.run.Series) > 0 {
		return first.index, false
	}
	for _, own := range slices.Backward(numbered) {
		if knowledge.CompareSeries(series, own.run.Series) == direction {
			return own.index, true
		}
	}
	return first.index, false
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

var (
	numbersInText = regexp.MustCompile(`\d+(\.\d+)*`)
	prerelease    = regexp.MustCompile(`[-.]?(dev|ea|alpha|beta|rc)[-.]?\d*$`)
)

// rewritten returns an item as it is for another version. at is where it names the run's.
func rewritten(model item, run coverage.Run, at source.Span, v Version, pin Pinner) (string, error) {
	old := run.Version.String()
	bounds := numbersInText.FindStringIndex(old)
	pinned, err := numbersLike(run, old[bounds[0]:bounds[1]], v, pin)
	if err != nil {
		return "", err
	}
	wanted := old[:bounds[0]] + pinned.Numbers + prerelease.ReplaceAllString(old[bounds[1]:], "")
	edit, _, ok := plan.Replacement(run.Version, 0, len(old), wanted)
	if !ok || at.Text() != edit.Span.Text() {
		return "", errors.New(run.Language.Title + " " + old + " is not written in one place")
	}
	whole := model.span()
	before, after := whole.Sub(0, at.Start-whole.Start).Text(), whole.Sub(at.End-whole.Start, whole.Len()).Text()
	if strings.HasSuffix(before, "'") || strings.HasSuffix(before, `"`) {
		edit.New = strings.Trim(edit.New, "'")
	}
	text := respelt(before, run.Series, v.Series) + edit.New + respelt(after, run.Series, v.Series)
	if pinned.OldDigest != "" {
		text = strings.ReplaceAll(text, pinned.OldDigest, pinned.Digest)
	}
	return text, nil
}

// numbersLike writes a series as closely as some old numbers name theirs.
func numbersLike(run coverage.Run, old string, v Version, pin Pinner) (Pin, error) {
	count := len(run.Language.Numbers(old))
	switch {
	case run.Language.Dotted(run.Version.String()) != run.Version.String():
		return Pin{Numbers: strings.ReplaceAll(v.Series, ".", "")}, nil
	case count < run.Language.SeriesLength:
		return Pin{Numbers: strings.TrimSuffix(v.Series, ".0")}, nil
	case count == run.Language.SeriesLength:
		return Pin{Numbers: v.Series}, nil
	}
	return pin(run)
}

// respelt moves the other values of an entry that repeat its series, such as a name or py313.
func respelt(text, old, series string) string {
	// A number with no dot may be anything.
	if !strings.Contains(old, ".") {
		return text
	}
	alone := regexp.MustCompile(`(^|[^\d.])` + regexp.QuoteMeta(old) + `($|[^\d.])`)
	squeezed := regexp.MustCompile(`\b(py|cp)` + strings.ReplaceAll(old, ".", "") + `\b`)
	text = alone.ReplaceAllString(text, "${1}"+series+"${2}")
	return squeezed.ReplaceAllString(text, "${1}"+strings.ReplaceAll(series, ".", ""))
}
