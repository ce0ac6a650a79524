package cli

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

const usesRemote = `on: push
jobs:
  test:
    runs-on: ubuntu-24.04
    strategy: {matrix: {go: ["1.23", "1.24"]}}
    steps:
      - uses: actions/checkout@v5
      - uses: acme/suite@v1
        with: {go: "${{ matrix.go }}"}
`

const suite = `inputs: {go: {description: The version}}
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v5
      with: {go-version: "${{ inputs.go }}"}
    - {run: go test ./..., shell: bash}
`

// inRepository makes a folder with some files the working directory.
func inRepository(t *testing.T, files texts) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, files.asFS()); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
}

// mirrors puts a handler in place of the hosts that these tests' workflows lead to.
func mirrors(t *testing.T, handler http.HandlerFunc) (flags []string) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	for _, host := range []string{"api.github.com", "raw.githubusercontent.com", "go.dev", "docker.io", "endoflife.date"} {
		flags = append(flags, "--mirror="+host+"="+server.URL)
	}
	return flags
}

func runWith(ctx context.Context, env texts, args ...string) (code int, stdout, stderr string) {
	var out, errs lockedText
	code = Run(ctx, args, Process{Stdout: &out, Stderr: &errs, Getenv: env.get})
	return code, out.String(), errs.String()
}

type lockedText struct {
	mutex sync.Mutex
	text  strings.Builder
}

func (l *lockedText) Write(text []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.text.Write(text)
}

func (l *lockedText) String() string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.text.String()
}

func TestGitHubComLearnsNothingOfAnotherServer(t *testing.T) {
	inRepository(t, texts{ciPath: usesRemote, "go.mod": "module m\n"})
	for variable, value := range map[string]string{
		"GH_HOST": "git.example", "GITHUB_SERVER_URL": "https://git.example", "GITHUB_API_URL": "https://git.example/api/v3", "": "",
	} {
		var asked lockedText
		flags := mirrors(t, func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprintln(&asked, r.URL.Path, r.Header.Get("Authorization"))
			http.NotFound(w, r)
		})
		env := texts{variable: value, "GH_TOKEN": actionToken, "GITHUB_TOKEN": actionToken}
		_, stdout, stderr := runWith(t.Context(), env, append(flags, "--repository=acme/app")...)
		for _, secret := range []string{actionToken, "acme/suite", "acme/app"} {
			if strings.Contains(asked.String(), secret) != (variable == "") {
				t.Errorf("with %s=%s, the requests are:\n%s", variable, value, &asked)
			}
		}
		if !strings.Contains(stdout, "1 place not followed") || strings.Contains(stderr, "not github.com") == (variable == "") {
			t.Errorf("with %s=%s, it says:\n%s%s", variable, value, stdout, stderr)
		}
	}
}

// serving answers for the action of usesRemote. Every other request fails.
func serving(t *testing.T, action string) []string {
	return mirrors(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/acme/suite/v1/action.yml" {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		fmt.Fprint(w, action)
	})
}

func TestAPageThatIsNoActionIsNotFollowed(t *testing.T) {
	inRepository(t, texts{ciPath: usesRemote})
	for _, page := range []string{"<html>Please sign in</html>", "", `{"message": "sign in"}`, "Blocked: ask your administrator"} {
		if _, stdout, _ := runWith(t.Context(), nil, serving(t, page)...); !strings.Contains(stdout, "1 place not followed") {
			t.Errorf("%q gives %s", page, stdout)
		}
	}
}

func TestSARIFHasNoLocationInAnotherRepository(t *testing.T) {
	inRepository(t, texts{ciPath: usesRemote, "go.mod": "module m\n\ngo 1.24.0\n"})
	_, stdout, _ := runWith(t.Context(), nil, append(serving(t, suite), "--format=sarif")...)
	if !strings.Contains(stdout, `"ruleId": "version-ignored"`) || strings.Contains(stdout, `"uri": "https:`) {
		t.Errorf("got %s", stdout[strings.Index(stdout, `"results"`):])
	}
}

func TestAListThatIsDownCountsAsUnverified(t *testing.T) {
	inRepository(t, texts{ciPath: usesRemote})
	outputs := filepath.Join(t.TempDir(), "outputs")
	mirror := strings.ReplaceAll(strings.Join(serving(t, suite), "\n"), "--mirror=", "")
	runWith(t.Context(), texts{"INPUT_MIRROR": mirror, "GITHUB_OUTPUT": outputs}, "action")
	if written, _ := os.ReadFile(outputs); !strings.Contains(string(written), "unverified=2\n") {
		t.Errorf("the outputs are %s", written)
	}
}

func TestAMissingVersionThatTheBaseHasTooIsNotNew(t *testing.T) {
	workflow := strings.Replace(usesRemote, "acme/suite@v1\n        with: {go:", "actions/setup-go@v5\n        with: {go-version:", 1)
	inRepository(t, texts{ciPath: workflow, "before/" + ciPath: workflow})
	flags := mirrors(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "manifest.json") {
			fmt.Fprint(w, `[{"version": "1.24.0", "stable": true, "files": [{"platform": "linux", "arch": "x64"}]}]`)
		} else {
			fmt.Fprint(w, `[{"version": "go1.24.0", "stable": true, "files": [{"os": "linux", "arch": "amd64", "kind": "archive"}]}]`)
		}
	})
	code, stdout, _ := runWith(t.Context(), nil, append(flags, "--against=before", "--fail-on=warning")...)
	if code != exitClean || !strings.Contains(stdout, "[tool-missing]") {
		t.Errorf("exit %d: %s", code, stdout)
	}
}
