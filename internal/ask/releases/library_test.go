package releases

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/matrixvet/matrixvet/internal/ask/verify"
	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/observe/tools"
)

var absentVersions = []string{
	"go@v6 1.22.13 ubuntu-latest", "python@v6 3.7 ubuntu-latest", "python@v6 pypy3.12 ubuntu-latest", "node@v5 99 ubuntu-latest", "node@v5 lts/argon ubuntu-latest",
	"java@v5 12 ubuntu-latest distribution=temurin", "java@v5 12 ubuntu-latest distribution=zulu", "java@v4 12 ubuntu-latest distribution=zulu",
	"ruby@v1 3.1.9 ubuntu-latest", "ruby@v1 3.1.9 windows-2025", "envtest 1.33.4 ubuntu-latest",
}

func TestAFaultyListIsNeverMissing(t *testing.T) {
	body := func(text string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, text) }
	}
	status := func(code int) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) { w.WriteHeader(code); servePages(w, r) }
	}
	for name, handler := range map[string]http.HandlerFunc{
		"404": status(404), "429": status(429), "503": status(503), "206": status(206),
		"portal": body("<html>Please sign in</html>"), "nothing": body(""), "null": body("null"), "empty": body("[]"), "object": body("{}"),
		"message": body(`{"message":"rate limit"}`), "errors": body(`{"errors":["no"]}`), "other items": body(`[{"id":1}]`), "no builds": body(`[{"version":"1.0.0"}]`),
		"cut": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Length", "100000")
			servePages(w, r)
		},
		"cut unnoticed": func(w http.ResponseWriter, r *http.Request) {
			page := pages[r.URL.Path]
			fmt.Fprint(w, page[:max(0, len(page)-20)])
		},
	} {
		s := newSite(t, handler)
		for _, line := range absentVersions {
			if v := s.verdict(requestOf(line)); v.Status != verify.Unverified || v.List == "" || v.Err == nil {
				t.Errorf("%s: %s gives %+v", name, line, v)
			}
		}
	}
}

func TestOneListOfTwoCanProveOnlyThatAVersionExists(t *testing.T) {
	for broken, listed := range map[string]string{goManifest: "1.25.2", "/go.dev/dl/": "1.22.12"} {
		s := newSite(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == broken {
				w.WriteHeader(http.StatusServiceUnavailable)
			}
			servePages(w, r)
		})
		found, absent := s.verdict(requestOf("go@v6 "+listed+" ubuntu-latest")), s.verdict(requestOf("go@v6 1.22.13 ubuntu-latest"))
		if found.Status != verify.Found || absent.Status != verify.Unverified || !strings.Contains(broken, strings.Fields(absent.Err.Error())[0]) {
			t.Errorf("without %s: %+v and %+v", broken, found, absent)
		}
	}
}

// The site answers nothing until every list has been asked for, fallbacks too.
func TestListsAreFetchedSideBySideAndOnce(t *testing.T) {
	const lists = 12
	var open atomic.Int32
	all := make(chan struct{})
	s := newSite(t, func(w http.ResponseWriter, r *http.Request) {
		if open.Add(1) == lists {
			close(all)
		}
		select {
		case <-all:
			servePages(w, r)
		case <-r.Context().Done():
		}
	})
	var requests []*tools.Request
	for _, line := range slices.Concat(absentVersions, absentVersions) {
		requests = append(requests, requestOf(line))
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	answers := Ask(ctx, s.client, requests, time.Time{})
	for _, r := range requests {
		if answers.Status(r) != verify.Missing {
			t.Errorf("%s %s: %+v", r.Installer, r.Version, answers.Of(r))
		}
	}
	if s.ask(requests...); len(s.requests()) != lists {
		t.Errorf("%d requests for %d lists", len(s.requests()), lists)
	}
	if slices.ContainsFunc(s.requests(), func(r *http.Request) bool { return r.Header.Get("Authorization") != "" }) {
		t.Error("the token was sent for a public list")
	}
}

func TestAFallbackThatIsNotNeededHoldsNothingUp(t *testing.T) {
	release := make(chan struct{})
	s := newSite(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != goManifest {
			<-release
		}
		servePages(w, r)
	})
	listed, fallback := requestOf("go@v6 1.22 ubuntu-latest"), requestOf("go@v6 1.25.2 ubuntu-latest")
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	first := Ask(ctx, s.client, []*tools.Request{listed}, time.Time{}).Status(listed)
	cancel()
	close(release)
	if later := s.verdict(fallback); first != verify.Found || later.Status != verify.Found {
		t.Errorf("first %s, then %+v", first, later)
	}
}

func TestNothingIsFetchedWithoutNeed(t *testing.T) {
	s := newSite(t, servePages)
	s.ask(nil, requestOf("go@v6 1.22 self-hosted"), requestOf("python@v6 graalpy-24 ubuntu-latest"), requestOf("python@v6 3.12 ubuntu-latest"))
	if asked := s.requests(); len(asked) != 1 || asked[0].URL.Path != pythonManifest {
		t.Errorf("%d requests", len(asked))
	}
}

func TestAnInterruptLeavesVersionsUnverified(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	s := newSite(t, func(_ http.ResponseWriter, r *http.Request) { cancel(); <-r.Context().Done() })
	r := requestOf("python@v6 3.7 ubuntu-latest")
	if v := Ask(ctx, s.client, []*tools.Request{r}, time.Time{}).Of(r); v.Status != verify.Unverified {
		t.Errorf("%+v", v)
	}
}

func TestPages(t *testing.T) {
	for _, c := range []struct {
		name          string
		total, failAt int
		failure       int
		last, absent  verify.Status
	}{
		{"a short last page", 50, -1, 0, verify.Found, verify.Missing},
		{"a full last page", 200, -1, 0, verify.Found, verify.Missing},
		{"a page that fails", 50, 1, 503, verify.Unverified, verify.Unverified},
		{"a promised page that is gone", 50, 1, 404, verify.Unverified, verify.Unverified},
		{"too many pages", 20 * (limit.ListPages.Max + 1), -1, 0, verify.Unverified, verify.Unverified},
	} {
		s := newSite(t, func(w http.ResponseWriter, r *http.Request) {
			page, _ := strconv.Atoi(r.URL.Query().Get("page"))
			var versions []string
			for i := page * 20; i < min(c.total, page*20+20); i++ {
				versions = append(versions, fmt.Sprintf("17.0.%d+1", i))
			}
			switch {
			case page == c.failAt:
				w.WriteHeader(c.failure)
			case versions == nil:
				w.WriteHeader(http.StatusNotFound)
			case page*20+20 < c.total:
				w.Header().Set("Link", `<next>; rel="next"`)
			}
			fmt.Fprint(w, temurinOf(versions...))
		})
		for patch, want := range map[int]verify.Status{0: verify.Found, c.total - 1: c.last, c.total: c.absent} {
			if v := s.verdict(requestOf(fmt.Sprintf("java@v5 17.0.%d ubuntu-latest distribution=temurin", patch))); v.Status != want {
				t.Errorf("%s: patch %d gives %+v", c.name, patch, v)
			}
		}
	}
}

func TestLimits(t *testing.T) {
	for pattern, bound := range map[string]*limit.Limit{"python@v6 >=1.%d ubuntu-latest": limit.ToolVersions, "ruby@v1.300.%d 3.4 ubuntu-latest": limit.VersionLists} {
		var requests []*tools.Request
		for i := range bound.Max + 1 {
			requests = append(requests, requestOf(fmt.Sprintf(pattern, i)))
		}
		answers := newSite(t, servePages).ask(requests...)
		if within, past := answers.Of(requests[bound.Max-1]), answers.Of(requests[bound.Max]); errors.Is(within.Err, bound) || !errors.Is(past.Err, bound) {
			t.Errorf("%s: %+v, then %+v", bound.Name, within, past)
		}
	}
}
