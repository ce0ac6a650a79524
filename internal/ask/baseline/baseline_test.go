package baseline

import (
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/matrixvet/matrixvet/internal/ask/baseline/fakegithub"
	"github.com/matrixvet/matrixvet/internal/ask/web"
	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/read/repo"
)

const token = "made-up-token"

func files(namesAndContents ...string) fstest.MapFS {
	all := fstest.MapFS{}
	for pair := range slices.Chunk(namesAndContents, 2) {
		all[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return all
}

func link(target string) *fstest.MapFile {
	return &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte(target)}
}

func private() *fakegithub.GitHub { return &fakegithub.GitHub{Repository: "acme/app", Token: token} }

func read(t *testing.T, handler http.Handler, p PullRequest, workspace fs.FS) (*Commit, error) {
	return readWithin(t, time.Minute, handler, p, workspace)
}

func readWithin(t *testing.T, timeout time.Duration, handler http.Handler, p PullRequest, workspace fs.FS) (*Commit, error) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	address, _ := url.Parse(server.URL)
	if p.Repository == "" {
		p.Repository = "acme/app"
	}
	client := web.New(web.Options{Token: token, Mirrors: map[string]*url.URL{web.API: address}})
	return Read(t.Context(), client, &web.Clock{Timeout: timeout}, p, workspace)
}

func mustRead(t *testing.T, handler http.Handler, id string, workspace fs.FS) *Commit {
	t.Helper()
	c, err := read(t, handler, PullRequest{Base: id}, workspace)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestItIsAFileSystemWhetherOrNotListingsAreCutShort(t *testing.T) {
	base := files("a/b/c.txt", strings.Repeat("long ", 99), "a/b/d.txt", "\xff\x00", "a/b.c", "", "a/e/f/g", "g", "ü ?#%/x", "x")
	for _, most := range []int{0, 3} {
		github := private()
		github.MostEntries = most
		c := mustRead(t, github, github.Commit(base), files())
		if err := fstest.TestFS(c, slices.Collect(maps.Keys(base))...); err != nil || c.Err() != nil {
			t.Error(err, c.Err())
		}
		for name, want := range base {
			if got, err := fs.ReadFile(c, name); string(got) != string(want.Data) || err != nil {
				t.Errorf("%s holds %q, %v", name, got, err)
			}
		}
		if listings := github.Requests("/trees/"); most == 0 && len(listings) != 1 {
			t.Errorf("one listing would do: %v", listings)
		}
	}
}

func TestOnlyChangedFilesThatAreOpenedAreFetched(t *testing.T) {
	base := files("same", "1", "changed", "old", "copy", "old", "deleted", "2", "unopened", "3", "crlf", "a\n", "large", strings.Repeat("x", limit.FileSize.Max+9))
	workspace := files("same", "1", "changed", "new", "copy", "new", "added", "4", "crlf", "a\r\n")
	base["link"], workspace["link"] = link("changed"), link("changed")
	base["moved"], workspace["moved"] = link("same"), link("added")
	base["out"], base["module"] = link("../secret"), &fstest.MapFile{Mode: fs.ModeDir}
	github := private()
	c := mustRead(t, github, github.Commit(base), workspace)
	r := repo.New(c, ".")
	for name, want := range map[string]string{"same": "1", "changed": "old", "copy": "old", "deleted": "2", "crlf": "a\n", "link": "old", "moved": "1"} {
		if file, err := r.File(name); err != nil || file.Text != want {
			t.Errorf("%s gives %v, %v", name, file, err)
		}
	}
	if large, _ := fs.ReadFile(c, "large"); len(large) <= limit.FileSize.Max {
		t.Errorf("a file past the limit has %d bytes", len(large))
	}
	if r.Exists("added") || r.Exists("out") || r.Exists("same/x") || !r.Exists("module") || len(r.List("module")) > 0 {
		t.Error("the base has other paths than were committed")
	}
	// They are changed, deleted, crlf, moved and out.
	if fetched := github.Requests("/blobs/"); len(fetched) != 5 || c.Err() != nil {
		t.Errorf("fetched %v, %v", fetched, c.Err())
	}
}

func TestPrefetchAsksSideBySide(t *testing.T) {
	github := private()
	var arrived sync.WaitGroup
	arrived.Add(3)
	c := mustRead(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, "/blobs/") {
			arrived.Done()
			arrived.Wait()
		}
		github.ServeHTTP(w, r)
	}), github.Commit(files("a", "1", "b", "2", "c", "3")), files())
	c.Prefetch([]string{"a", "b", "c", "absent"})
	if content, _ := fs.ReadFile(c, "b"); string(content) != "2" || len(github.Requests("/blobs/")) != 3 || c.Err() != nil {
		t.Errorf("got %q after %v, %v", content, github.Requests(""), c.Err())
	}
}

func TestTheBaseIsWhatGitHubMergedInto(t *testing.T) {
	github := private()
	stale := github.Commit(files("f", "stale"))
	tip, head := github.Commit(files("f", "tip"), stale), github.Commit(files("f", "head"), stale)
	for name, c := range map[string]struct{ merge, want string }{
		"a trial merge":       {github.Commit(files("f", "merged"), tip, head), tip},
		"another merge":       {github.Commit(files("f", "other"), head, tip), stale},
		"a squash":            {github.Commit(files("f", "squashed"), tip), stale},
		"a merge now dropped": {strings.Repeat("0", 40), stale},
		"no merge":            {"", stale},
	} {
		if got, err := read(t, github, PullRequest{Base: stale, Head: head, Merge: c.merge}, files()); err != nil || got.ID != c.want {
			t.Errorf("%s gives %v, %v", name, got, err)
		}
	}
}

func TestEachFailureIsNamed(t *testing.T) {
	answer := func(status int, body string, header ...string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			for pair := range slices.Chunk(header, 2) {
				w.Header().Set(pair[0], pair[1])
			}
			w.WriteHeader(status)
			fmt.Fprint(w, body)
		}
	}
	tree := func(entries string) http.HandlerFunc { return answer(200, `{"tree": [`+entries+`]}`) }
	for i, c := range []struct {
		handler http.Handler
		want    string
	}{
		{answer(401, token), "did not accept the token (HTTP 401)"},
		{answer(403, token), "contents: read (HTTP 403)"},
		{answer(404, token), "contents: read (HTTP 404)"},
		{answer(403, "", "X-RateLimit-Remaining", "0"), "rate limit"},
		{answer(403, "", "Retry-After", "60"), "rate limit"},
		{answer(429, ""), "rate limit"},
		{answer(502, ""), "failed (HTTP 502)"},
		{answer(200, "<html>"), "manual"},
		{answer(200, "{}"), "manual"},
		{answer(200, `{"tree": [], "truncated": true}`), "too large"},
		{tree(`{"path": "../x", "mode": "100644"}`), "manual"},
		{tree(`{"path": ".", "mode": "040000"}`), "manual"},
		{tree(`{"path": "no/parent", "mode": "100644"}`), "manual"},
		{tree(`{"path": "x", "mode": "100644"}, {"path": "x", "mode": "040000"}`), "manual"},
	} {
		_, err := read(t, c.handler, PullRequest{Base: strings.Repeat("a", 40)}, files())
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), token) {
			t.Errorf("answer %d gives %v, and not %q", i, err, c.want)
		}
	}
}

func TestNothingIsAskedWithoutTimeOrValidNames(t *testing.T) {
	github := private()
	id := github.Commit(files("f", ""))
	for _, p := range []PullRequest{{Base: "main"}, {Base: id + "/.."}, {Repository: "acme/..", Base: id}, {Repository: "acme/app?", Base: id}} {
		if _, err := read(t, github, p, files()); err == nil {
			t.Errorf("%v was read", p)
		}
	}
	if _, err := readWithin(t, 0, github, PullRequest{Base: id}, files()); err == nil || !strings.Contains(err.Error(), "in time") {
		t.Errorf("past the deadline: %v", err)
	}
	if asked := github.Requests(""); len(asked) > 0 {
		t.Errorf("asked %v", asked)
	}
}

func TestAFileThatCannotBeFetchedSpoilsTheCommit(t *testing.T) {
	for body, status := range map[string]int{"": 500, `{"content": "b3RoZXI="}`: 200} {
		github, blobs := private(), 0
		c := mustRead(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if !strings.Contains(r.URL.Path, "/blobs/") {
				github.ServeHTTP(w, r)
				return
			}
			blobs++
			w.WriteHeader(status)
			fmt.Fprint(w, body)
		}), github.Commit(files("a", "1", "b", "2")), files())
		_, first := fs.ReadFile(c, "a")
		_, second := fs.ReadFile(c, "b")
		if first == nil || second == nil || c.Err() == nil || blobs != 1 {
			t.Errorf("HTTP %d gives %v, %v and %v in %d requests", status, first, second, c.Err(), blobs)
		}
	}
}

func TestRequestsAreBounded(t *testing.T) {
	base := files()
	for i := range limit.BaseRequests.Max {
		base[fmt.Sprint(i)] = &fstest.MapFile{Data: fmt.Append(nil, i)}
	}
	github := private()
	c := mustRead(t, github, github.Commit(base), files())
	c.Prefetch(slices.Collect(maps.Keys(base)))
	if err := c.Err(); err == nil || !strings.Contains(err.Error(), limit.BaseRequests.Name) || len(github.Requests("")) > limit.BaseRequests.Max {
		t.Errorf("%v after %d requests", err, len(github.Requests("")))
	}
}

func TestBlobsAreNamedAsGitNamesThem(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	for _, content := range []string{"", "on: push\r\n", "\ufeffü\x00"} {
		git := exec.Command("git", "hash-object", "--stdin", "--no-filters")
		git.Stdin, git.Dir = strings.NewReader(content), t.TempDir()
		if want, err := git.Output(); err != nil || string(want) != blobID([]byte(content))+"\n" {
			t.Errorf("git names %q %s, %v", content, want, err)
		}
	}
}
