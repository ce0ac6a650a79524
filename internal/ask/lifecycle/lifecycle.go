// Package lifecycle asks endoflife.date which series of a language are released, and when each ends.
//
// The form of the answer is that of _plugins/generate-api-v1.rb in endoflife-date/endoflife.date a70eca33.
package lifecycle

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/matrixvet/matrixvet/internal/ask/web"
	"github.com/matrixvet/matrixvet/internal/base/knowledge"
)

// Host is the site that is asked.
const Host = "endoflife.date"

// Life is whether a series still gets fixes.
type Life string

// The kinds of life.
const (
	Supported Life = "supported"
	Ended     Life = "ended"
	Unknown   Life = "unknown"
)

// Release is one released series.
type Release struct {
	Series string
	Life   Life
	// Ends is a date such as 2028-10-31, or "" where none is set.
	Ends string
	// Latest is its newest version.
	Latest string
}

// List is what is known of one language. Volunteers keep it, so a series that it lacks may exist all the same.
type List struct {
	// Releases are in ascending order.
	Releases []Release
	// Err is a clause that says why there is no list.
	Err error
}

// Of returns a series, with an unknown life where the list lacks it.
func (l List) Of(series string) Release {
	if i := slices.IndexFunc(l.Releases, func(r Release) bool { return r.Series == series }); i >= 0 {
		return l.Releases[i]
	}
	return Release{Series: series, Life: Unknown}
}

// Supported lists the series that still get fixes.
func (l List) Supported() []Release {
	return slices.DeleteFunc(slices.Clone(l.Releases), func(r Release) bool { return r.Life != Supported })
}

// Lists holds a list for each language that was asked about.
type Lists map[*knowledge.Language]List

// Ask fetches the lists side by side, and reads them as of a day.
func Ask(ctx context.Context, client *web.Client, languages []*knowledge.Language, today time.Time) Lists {
	answers := make([]List, len(languages))
	var group sync.WaitGroup
	for i, language := range languages {
		group.Go(func() { answers[i] = listOf(ctx, client, language, today.UTC().Format(time.DateOnly)) })
	}
	group.Wait()
	lists := Lists{}
	for i, language := range languages {
		lists[language] = answers[i]
	}
	return lists
}

func listOf(ctx context.Context, client *web.Client, language *knowledge.Language, today string) List {
	bySeries := map[string]Release{}
	// The first product's dates win.
	for _, product := range slices.Backward(language.Products) {
		entries, err := fetch(ctx, client, product)
		if err != nil {
			return List{Err: err}
		}
		for _, e := range entries {
			if series, ok := language.Series(e.Name); ok && e.ReleaseDate <= today {
				bySeries[series] = e.release(series, today)
			}
		}
	}
	byNumber := func(a, b Release) int { return knowledge.CompareSeries(a.Series, b.Series) }
	return List{Releases: slices.SortedFunc(maps.Values(bySeries), byNumber)}
}

type entry struct {
	Name, ReleaseDate, EolFrom string
	IsEol                      bool
	Latest                     struct{ Name string }
}

// release goes by the date where there is one, since the flag is as old as the site's last build.
func (e entry) release(series, today string) Release {
	r := Release{Series: series, Life: Supported, Latest: e.Latest.Name}
	ended := e.IsEol
	if _, err := time.Parse(time.DateOnly, e.EolFrom); err == nil {
		r.Ends, ended = e.EolFrom, today > e.EolFrom
	}
	if ended {
		r.Life = Ended
	}
	return r
}

func fetch(ctx context.Context, client *web.Client, product string) ([]entry, error) {
	answer, err := client.Get(ctx, web.Request{URL: "https://" + Host + "/api/v1/products/" + product, Accept: "application/json"})
	if err != nil {
		return nil, err
	}
	if answer.Status != http.StatusOK {
		return nil, fmt.Errorf("%s answered with status %d", Host, answer.Status)
	}
	var document struct{ Result struct{ Releases []entry } }
	if json.Unmarshal(answer.Body, &document) != nil || len(document.Result.Releases) == 0 {
		return nil, errors.New("the answer of " + Host + " is no list of releases")
	}
	return document.Result.Releases, nil
}
