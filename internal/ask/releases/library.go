package releases

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/matrixvet/matrixvet/internal/ask/web"
	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/memo"
)

// list is a published list of versions.
type list struct {
	// name is what messages call it.
	name    string
	address string
	parse   func([]byte) ([]entry, error)
	// pageSize is set for a list in pages, whose numbers start at firstPage.
	pageSize, firstPage int
}

// entry is one version on a list.
type entry struct {
	version string
	// platforms names its builds, in the list's own words.
	platforms  []string
	prerelease bool
	// lts is the name of a Node.js line, and pypy the version of PyPy itself.
	lts, pypy string
}

// library fetches and reads each list once.
type library struct {
	client  *web.Client
	ordered []string
	entries memo.Table[string, []entry]
}

// order starts to fetch the lists of some places, so that a fallback is there by the
// time that it is needed. Nothing waits for one that is not.
func (l *library) order(ctx context.Context, places []place) error {
	for _, p := range places {
		if slices.Contains(l.ordered, p.list.address) {
			continue
		}
		if len(l.ordered) == limit.VersionLists.Max {
			return limit.VersionLists
		}
		l.ordered = append(l.ordered, p.list.address)
		go l.get(ctx, p.list.page(0)) //nolint:errcheck // The client keeps the outcome for read.
	}
	return nil
}

// get fetches a document. The request outlives ctx up to its deadline, because the
// client would remember a cancelled request as a failed one.
func (l *library) get(ctx context.Context, address string) (*web.Answer, error) {
	var answer *web.Answer
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		lasting := ctx
		if deadline, ok := ctx.Deadline(); ok {
			var cancel context.CancelFunc
			lasting, cancel = context.WithDeadline(context.WithoutCancel(ctx), deadline)
			defer cancel()
		}
		answer, err = l.client.Get(lasting, web.Request{URL: address})
	}()
	select {
	case <-done:
	case <-ctx.Done():
		if errors.Is(ctx.Err(), context.Canceled) {
			return nil, fmt.Errorf("%s did not answer in time", hostOf(address))
		}
		// The request ends at the same deadline, and may have its answer already.
		<-done
	}
	return answer, err
}

// read returns a list's entries; with an error, those of the pages that were read.
func (l *library) read(ctx context.Context, from list) ([]entry, error) {
	return l.entries.Try(from.address, func() ([]entry, error) {
		// The first page comes alone, since it is often the only one.
		const pagesAtOnce = 8
		var entries []entry
		promised := true
		for start, count := 0, 1; start < limit.ListPages.Max; start, count = start+count, pagesAtOnce {
			for _, p := range l.pages(ctx, from, start, min(count, limit.ListPages.Max-start)) {
				if p.absent && !promised {
					return entries, nil
				}
				entries = append(entries, p.entries...)
				if p.err != nil || from.pageSize == 0 || len(p.entries) < from.pageSize && !p.promisesMore {
					return entries, p.err
				}
				promised = p.promisesMore
			}
		}
		return entries, limit.ListPages
	})
}

// page is one document of a list.
type page struct {
	entries []entry
	err     error
	// absent means that the error is how a page past the last one looks.
	absent       bool
	promisesMore bool
}

func (l *library) pages(ctx context.Context, from list, start, count int) []page {
	pages := make([]page, count)
	var group sync.WaitGroup
	for i := range pages {
		group.Go(func() { pages[i] = l.page(ctx, from, start+i) })
	}
	group.Wait()
	return pages
}

func (l *library) page(ctx context.Context, from list, index int) page {
	answer, err := l.get(ctx, from.page(index))
	host := hostOf(from.address)
	switch {
	case err != nil:
		return page{err: err}
	case answer.Status == http.StatusTooManyRequests:
		return page{err: fmt.Errorf("%s is limiting requests", host)}
	case answer.Status == http.StatusNotFound:
		return page{err: fmt.Errorf("%s %w", host, ErrNoList), absent: true}
	case answer.Status != http.StatusOK:
		return page{err: fmt.Errorf("%s answered with status %d", host, answer.Status)}
	}
	entries, err := from.parse(answer.Body)
	if err == nil && len(entries) == 0 {
		return page{err: fmt.Errorf("%s sent an empty list", host), absent: true}
	}
	if err != nil || !wellFormed(entries) {
		return page{err: fmt.Errorf("the answer of %s is not a whole list of versions", host)}
	}
	return page{entries: entries, promisesMore: strings.Contains(answer.Header.Get("Link"), `rel="next"`)}
}

// wellFormed tells a list of versions from other data that happens to decode.
func wellFormed(entries []entry) bool {
	return !slices.ContainsFunc(entries, func(e entry) bool { return e.version == "" }) &&
		slices.ContainsFunc(entries, func(e entry) bool { return len(e.platforms) > 0 })
}

func (l list) page(index int) string {
	if l.pageSize == 0 {
		return l.address
	}
	return l.address + "&page_size=" + strconv.Itoa(l.pageSize) + "&page=" + strconv.Itoa(l.firstPage+index)
}

func hostOf(address string) string {
	parsed, _ := url.Parse(address) // Every address is our own.
	return parsed.Host
}

// ErrNoList is the answer of a host that is up, and does not have the list.
var ErrNoList = errors.New("answered with status 404")

var errMalformed = errors.New("malformed list")

// jsonList makes a list's parser from a reader of one item of a JSON array.
func jsonList[Item any](read func(Item) entry) func([]byte) ([]entry, error) {
	return func(body []byte) ([]entry, error) {
		var items []Item
		err := json.Unmarshal(body, &items)
		entries := make([]entry, len(items))
		for i, item := range items {
			entries[i] = read(item)
		}
		return entries, err
	}
}
