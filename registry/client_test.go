package registry

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/matrixvet/matrixvet/internal/ask/fakeregistry"
)

// fault answers a request in the registry's place, or returns false.
type fault func(w http.ResponseWriter, r *http.Request) bool

func dockerConfig(t *testing.T, content string) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "config.json"), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("DOCKER_CONFIG", folder)
}

func start(t *testing.T, f fault) (*Client, *fakeregistry.Registry) {
	dockerConfig(t, "{}")
	fake := fakeregistry.New("kindest/node:v1.33.1", "library/mysql:5.7=amd64")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if f == nil || !f(w, r) {
			fake.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	mirror, _ := url.Parse(server.URL)
	return New(Options{Mirrors: map[string]*url.URL{"index.docker.io": mirror, "ghcr.io": mirror}}), fake
}

func ref(text string) Reference {
	r, err := ParseReference(text)
	if err != nil {
		panic(err)
	}
	return r
}

func wantFailure(t *testing.T, err error, cause Cause, text string) {
	t.Helper()
	var e *Error
	if !errors.As(err, &e) || e.Cause != cause || !strings.Contains(e.Error(), text) {
		t.Errorf("got %#v, want cause %d with %q", err, cause, text)
	}
}

func on(path string, answer http.HandlerFunc) fault {
	return func(w http.ResponseWriter, r *http.Request) bool {
		hit := strings.Contains(r.Method+" "+r.URL.Path, path)
		if hit {
			answer(w, r)
		}
		return hit
	}
}

func status(code int, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if header != nil {
			w.Header().Set(header[0], header[1])
		}
		w.WriteHeader(code)
	}
}

func body(code int, text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(code)
		_, _ = w.Write([]byte(text))
	}
}

func TestManyImagesShareOneTokenAndCostNoPull(t *testing.T) {
	client, fake := start(t, nil)
	var group sync.WaitGroup
	for patch := 2; patch < 12; patch++ {
		group.Go(func() {
			_, err := client.Digest(t.Context(), ref(fmt.Sprint("kindest/node:v1.33.", patch)))
			wantFailure(t, err, Missing, "no such tag")
		})
	}
	group.Wait()
	digest, err := client.Digest(t.Context(), ref("kindest/node:v1.33.1"))
	if err != nil || digest != fake.Add("kindest/node:v1.33.1") {
		t.Errorf("got %s, %v", digest, err)
	}
	if tokens, pulls := len(fake.Requests("/token")), len(fake.Requests("GET .*/manifests/")); tokens != 1 || pulls != 0 {
		t.Errorf("%d tokens and %d pulls", tokens, pulls)
	}
}

func TestFaultsAreNeverMissing(t *testing.T) {
	for name, c := range map[string]struct {
		fault fault
		cause Cause
		text  string
	}{
		"token 404":      {on("/token", status(404)), BadAnswer, "HTTP 404 before"},
		"ping 404":       {on("/v2/", status(404)), BadAnswer, "HTTP 404 before"},
		"no access":      {on("/manifests/", status(401)), Denied, "no such repository, or no access"},
		"quota":          {on("/manifests/", status(429, "Retry-After", "21600")), RateLimited, "1 try; it asks to wait 6h"},
		"server error":   {on("/manifests/", status(503, "Retry-After", "0")), BadAnswer, "HTTP 503 after 3 tries"},
		"redirect loop":  {on("/manifests/", status(307, "Location", "/v2/kindest/node/manifests/x")), BadAnswer, "limit on redirects"},
		"web page":       {on("/manifests/", body(200, "<html>Sign in</html>")), BadAnswer, "web page"},
		"not JSON":       {on("/manifests/", body(200, "OK")), BadAnswer, "not an image's manifest"},
		"huge answer":    {on("/token", body(200, strings.Repeat("x", 5<<20))), BadAnswer, "limit on the size"},
		"secret in body": {on("/token", body(200, `{"echo":"hunter2"}`)), BadAnswer, "its answer is not one that a registry gives"},
		"hang":           {on("/manifests/", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }), Unreachable, "no answer after"},
		"stalled body": {on("/token", func(w http.ResponseWriter, r *http.Request) {
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		}), Unreachable, "and 1 try"},
	} {
		t.Run(name, func(t *testing.T) {
			client, _ := start(t, c.fault)
			patience := time.Minute
			if c.cause == Unreachable {
				patience = 500 * time.Millisecond
			}
			ctx, cancel := context.WithTimeout(t.Context(), patience)
			defer cancel()
			_, err := client.Digest(ctx, ref("kindest/node:v1.33.1"))
			wantFailure(t, err, c.cause, c.text)
			wantFailure(t, err, c.cause, "the mirror 127.0.0.1")
		})
	}
}

func TestQuirksStillGetAnAnswer(t *testing.T) {
	var limited atomic.Bool
	for name, c := range map[string]struct {
		fault fault
		image string
	}{
		"no HEAD":              {on("HEAD", status(405)), "kindest/node:v1.33.1"},
		"HEAD without headers": {on("HEAD", status(200)), "kindest/node:v1.33.1"},
		"false 404 off Hub":    {on("HEAD", status(404)), "ghcr.io/kindest/node:v1.33.1"},
		"one 429": {func(w http.ResponseWriter, r *http.Request) bool {
			return r.Method == http.MethodHead && !limited.Swap(true) && on("", status(429, "Retry-After", "0"))(w, r)
		}, "kindest/node:v1.33.1"},
	} {
		client, _ := start(t, c.fault)
		if _, err := client.Digest(t.Context(), ref(c.image)); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestAnInterruptIsNamed(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	client, _ := start(t, on("/manifests/", func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	}))
	_, err := client.Digest(ctx, ref("kindest/node:v1.33.1"))
	wantFailure(t, err, Unreachable, "interrupted")
}

func TestTagsArePagedAndBounded(t *testing.T) {
	client, fake := start(t, nil)
	for i := range 25 {
		fake.Add(fmt.Sprint("kindest/node:t", i))
	}
	if tags, err := client.Tags(t.Context(), ref("kindest/node")); err != nil || len(tags) != 26 {
		t.Errorf("got %d tags, %v", len(tags), err)
	}
	client, _ = start(t, on("/tags/", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Link", `<?last=a>; rel="next"`)
		body(200, `{"tags":["a","::not a tag"]}`)(w, r)
	}))
	tags, err := client.Tags(t.Context(), ref("kindest/node"))
	wantFailure(t, err, BadAnswer, "limit on pages")
	if len(tags) != 20 {
		t.Errorf("got %q", tags)
	}
}

func TestVariantsTellsARMVersionsApart(t *testing.T) {
	client, fake := start(t, nil)
	fake.Add("library/alpine:3=arm64/v8,arm/v6")
	if got, err := client.Variants(t.Context(), ref("alpine:3")); err != nil || !slices.Equal(got, []string{"linux/arm64", "linux/arm/v6"}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestVariantsOfAnImageAndOfAnIndex(t *testing.T) {
	client, _ := start(t, nil)
	for image, want := range map[string][]string{"mysql:5.7": {"linux/amd64"}, "kindest/node:v1.33.1": {"linux/amd64", "linux/arm64"}} {
		if got, err := client.Variants(t.Context(), ref(image)); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v", image, got, err)
		}
	}
}

func TestAMirrorGetsOnlyItsOwnCredentials(t *testing.T) {
	client, fake := start(t, nil)
	client.credentials[DockerHub] = Credential{"hub", "secret"}
	dockerConfig(t, `{"auths":{"https://index.docker.io/v1/":{"auth":"aHViOnNlY3JldA=="}}}`)
	_, _ = client.Digest(t.Context(), ref("kindest/node:v1.33.1"))
	dockerConfig(t, fmt.Sprintf(`{"auths":{%q:{"auth":"b3duOnNlY3JldA=="}}}`, client.mirrors[DockerHub].Host))
	_, _ = client.Digest(t.Context(), ref("mysql:5.7"))
	var users []string
	for _, r := range fake.Requests("/token") {
		user, _, _ := r.BasicAuth()
		users = append(users, user)
	}
	if !slices.Equal(users, []string{"", "own"}) {
		t.Errorf("the mirror saw the users %q", users)
	}
}

func TestAMissingCredentialHelperMeansAnonymous(t *testing.T) {
	client, _ := start(t, nil)
	dockerConfig(t, `{"credsStore":"not-installed-anywhere"}`)
	if _, err := client.Digest(t.Context(), ref("kindest/node:v1.33.1")); err != nil {
		t.Error(err)
	}
	_, err := client.Digest(t.Context(), ref("acme/private:1"))
	wantFailure(t, err, Denied, "helper named in the Docker config is not installed")
}
