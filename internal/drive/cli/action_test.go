package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/matrixvet/matrixvet/internal/ask/baseline/fakegithub"
	"github.com/matrixvet/matrixvet/internal/ask/fakeregistry"
	"github.com/matrixvet/matrixvet/internal/tell/actions"
)

const (
	actionToken = "made-up-token"
	ciPath      = ".github/workflows/ci.yml"
	oldPath     = ".github/workflows/old.yml"
	oldFault    = "on: push\njobs:\n  lint:\n    strategy: {matrix: {linter: []}}\n"
	droppedLine = "no longer tested: Go 1.23 on Windows"
)

func goMatrix(more string) string {
	return `on: push
jobs:
  test:
    runs-on: ${{ matrix.os }}
    steps:
      - run: go${{ matrix.go }} test
    strategy:
      matrix:
        os: [ubuntu-latest, windows-latest]
        go: ["1.23", "1.24"]
` + more
}

var withoutWindows = goMatrix(`        exclude: [{os: windows-latest, go: "1.23"}]` + "\n")

type texts map[string]string

func (t texts) get(name string) string { return t[name] }

func (t texts) asFS() fstest.MapFS {
	files := fstest.MapFS{}
	for name, content := range t {
		files[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return files
}

// pullRequest is a run of the Action in a private repository, with every host on loopback.
type pullRequest struct {
	*testing.T
	github *fakegithub.GitHub
	env    texts
	// api answers for api.github.com, and registry for Docker Hub.
	api, registry http.Handler
	tokenSeen     atomic.Bool

	log, summary string
}

func newPullRequest(t *testing.T, base, workspace texts) *pullRequest {
	p := &pullRequest{T: t, github: &fakegithub.GitHub{Repository: "acme/app", Token: actionToken}}
	p.api = p.github
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			p.tokenSeen.Store(true)
		}
		p.api.ServeHTTP(w, r)
	}))
	p.registry = fakeregistry.New("library/postgres:17.6")
	registry := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { p.registry.ServeHTTP(w, r) }))
	t.Cleanup(server.Close)
	t.Cleanup(registry.Close)
	t.Setenv("DOCKER_CONFIG", t.TempDir())

	dir, runner := t.TempDir(), t.TempDir()
	event := fmt.Sprintf(`{"pull_request": {"base": {"ref": "release", "sha": %q}}}`, p.github.Commit(base.asFS()))
	for root, files := range map[string]texts{dir: workspace, runner: {"event": event}} {
		if err := os.CopyFS(root, files.asFS()); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(dir)
	p.env = texts{
		"GITHUB_EVENT_NAME": "pull_request", "GITHUB_EVENT_PATH": filepath.Join(runner, "event"), "GITHUB_WORKSPACE": dir,
		"GITHUB_REPOSITORY": "acme/app", "GITHUB_WORKFLOW_REF": "acme/app/" + ciPath + "@refs/pull/7/merge", "GITHUB_API_URL": "https://api.github.com",
		"INPUT_TOKEN":  actionToken,
		"INPUT_MIRROR": fmt.Sprintf("api.github.com=%s\nraw.githubusercontent.com=%[1]s\ndocker.io=%s", server.URL, registry.URL),
	}
	return p
}

// droppingAVersion has a fault that its base has too.
func droppingAVersion(t *testing.T, more texts) *pullRequest {
	workspace := texts{ciPath: withoutWindows, oldPath: oldFault}
	maps.Copy(workspace, more)
	return newPullRequest(t, texts{ciPath: goMatrix(""), oldPath: oldFault}, workspace)
}

// environment adds settings such as "INPUT_AGAINST=base".
func (p *pullRequest) environment(settings ...string) texts {
	env := maps.Clone(p.env)
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		env[name] = value
	}
	return env
}

func (p *pullRequest) exits(want int, settings ...string) *pullRequest {
	p.Helper()
	env := p.environment(settings...)
	env["GITHUB_STEP_SUMMARY"] = filepath.Join(p.TempDir(), "summary")
	var log strings.Builder
	code := Run(p.Context(), []string{"action"}, Process{Stdout: &log, Stderr: &log, Getenv: env.get})
	summary, _ := os.ReadFile(env["GITHUB_STEP_SUMMARY"])
	if p.log, p.summary = log.String(), string(summary); code != want || strings.Contains(p.log+p.summary, actionToken) {
		p.Errorf("%v: exit %d, not %d, or the token is shown:\n%s%s", settings, code, want, p.log, p.summary)
	}
	return p
}

// compared checks that the dropped version is in the summary, with no notice about the run.
func (p *pullRequest) compared() {
	p.Helper()
	if !strings.Contains(p.summary, droppedLine) || strings.Contains(p.log, "::notice title=matrixvet::") {
		p.Errorf("it did not compare:\n%s%s", p.log, p.summary)
	}
}

// notCompared checks the notice, where "" means that there is none.
func (p *pullRequest) notCompared(reason string) {
	p.Helper()
	noticed := strings.Contains(p.log, "::notice title=matrixvet::Nothing was compared")
	if strings.Contains(p.summary, "What changed") || noticed != (reason != "") || !strings.Contains(p.log, reason) || !strings.Contains(p.summary, reason) {
		p.Errorf("want no comparison, for the reason %q:\n%s%s", reason, p.log, p.summary)
	}
}

func TestTheDefaultComparisonLeavesTheReportAsItIs(t *testing.T) {
	p := droppingAVersion(t, nil)
	for _, format := range []string{"github", "json", "sarif"} {
		p.exits(1, "INPUT_FORMAT="+format, "INPUT_AGAINST=none").notCompared("")
		plain := p.log
		p.exits(1, "INPUT_FORMAT="+format).compared()
		// The notice of the loss follows the report.
		if !strings.HasPrefix(p.log, plain+"::notice") {
			t.Errorf("the %s report was\n%s\nand is\n%s", format, plain, p.log)
		}
	}
	if !strings.Contains(p.summary, "there before\n\nThese can fail the step too") {
		t.Errorf("the old finding is not told apart:\n%s", p.summary)
	}
	if fetched := p.github.Requests("/blobs/"); len(fetched) != 3 {
		t.Errorf("one file changed, and three runs fetched %v", fetched)
	}
}

func TestAgainstBaseFailsOnlyOnNewFindings(t *testing.T) {
	droppingAVersion(t, nil).exits(0, "INPUT_AGAINST=base").compared()
	p := droppingAVersion(t, texts{".github/workflows/new.yml": strings.ReplaceAll(oldFault, "linter", "tool")})
	if p.exits(1, "INPUT_AGAINST=base").compared(); strings.Count(p.log, "::error") != 1 {
		t.Errorf("one finding is new:\n%s", p.log)
	}
}

func TestDroppingARequiredJobIsANewFinding(t *testing.T) {
	onPullRequest := strings.NewReplacer("on: push", "on: pull_request").Replace
	p := newPullRequest(t, texts{ciPath: onPullRequest(goMatrix(""))}, texts{ciPath: onPullRequest(withoutWindows)})
	p.github.Required = map[string][]string{"release": {"test (windows-latest, 1.23)"}}
	p.exits(0).compared()
	if p.exits(1, "INPUT_AGAINST=base", "INPUT_FAIL-ON=warning"); !strings.Contains(p.log, "title=matrixvet required-check::") {
		t.Errorf("the required check is not reported:\n%s", p.log)
	}
}

func TestAMergeQueueHasABase(t *testing.T) {
	p := droppingAVersion(t, nil)
	event := fmt.Sprintf(`{"merge_group": {"base_ref": "refs/heads/main", "base_sha": %q}}`, p.github.Commit(texts{ciPath: goMatrix(""), oldPath: oldFault}.asFS()))
	if err := os.WriteFile(p.env["GITHUB_EVENT_PATH"], []byte(event), 0o644); err != nil {
		t.Fatal(err)
	}
	p.exits(0, "GITHUB_EVENT_NAME=merge_group", "INPUT_AGAINST=base").compared()
}

func TestABaseThatCannotBeReadGivesAFullCheck(t *testing.T) {
	p := droppingAVersion(t, nil)
	p.exits(1, "INPUT_AGAINST=base", "INPUT_TOKEN=wrong").notCompared("contents: read")
	p.exits(1, "INPUT_AGAINST=base", "GITHUB_EVENT_NAME=push", "GITHUB_EVENT_PATH=").notCompared("names no base")
	p.exits(1, "GITHUB_EVENT_PATH=absent").notCompared("the event could not be read")
	p.exits(1, "GITHUB_EVENT_NAME=push", "GITHUB_EVENT_PATH=").notCompared("")
	p.exits(1, "GITHUB_EVENT_NAME=pull_request_target").notCompared("")
}

func TestABaseThatIsReadInPartIsNotUsed(t *testing.T) {
	const calling = "on: push\njobs:\n  call:\n    uses: ./.github/called.yml\n"
	p := newPullRequest(t, texts{ciPath: calling, oldPath: oldFault, ".github/called.yml": goMatrix("")}, texts{ciPath: calling, oldPath: oldFault, ".github/called.yml": withoutWindows})
	p.api = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, "/blobs/") {
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		p.github.ServeHTTP(w, r)
	})
	p.exits(1, "INPUT_AGAINST=base").notCompared("rate limit")
}

// Each host answers only once the other has been asked, so asking them in turn would run out of time.
func TestTheBaseAndTheImagesAreAskedForSideBySide(t *testing.T) {
	p := newPullRequest(t, texts{ciPath: ""}, texts{ciPath: "on: push\njobs:\n  db:\n    container: postgres:17.99\n"})
	waiting := func(path string, own http.Handler, asked func(), other context.Context) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.Contains(r.URL.Path, path) {
				asked()
				select {
				case <-other.Done():
				case <-r.Context().Done():
				}
			}
			own.ServeHTTP(w, r)
		})
	}
	base, baseAsked := context.WithCancel(t.Context())
	image, imageAsked := context.WithCancel(t.Context())
	p.api, p.registry = waiting("/git/blobs/", p.api, baseAsked, image), waiting("/v2/", p.registry, imageAsked, base)
	if p.exits(1); !strings.Contains(p.summary, "#### New findings") {
		t.Errorf("the missing image is not new:\n%s", p.summary)
	}
}

func TestOfflineAndOtherServersAskGitHubNothing(t *testing.T) {
	p := droppingAVersion(t, nil)
	const enterprise = "GITHUB_API_URL=https://git.example/api/v3"
	p.exits(1, "INPUT_OFFLINE=true").notCompared("")
	p.exits(1, "INPUT_OFFLINE=true", "INPUT_AGAINST=base").notCompared("offline")
	p.exits(1, enterprise, "INPUT_AGAINST=base", "INPUT_REPOSITORY=acme/app", "INPUT_BRANCH=main").notCompared("not github.com")
	if asked := p.github.Requests(""); len(asked) > 0 || p.tokenSeen.Load() {
		t.Errorf("asked %v", asked)
	}

	env := p.environment(enterprise, "GH_TOKEN="+actionToken, "GITHUB_TOKEN="+actionToken)
	r := &run{Process: Process{Getenv: env.get}, out: bufio.NewWriter(io.Discard)}
	if _ = r.runAction(t.Context(), actions.New(io.Discard, env.get)); r.checker.Web.Token != "" {
		t.Error("another server's token reached the client for github.com")
	}
}

func TestAFolderNamedBaseNeedsADotBeforeIt(t *testing.T) {
	p := droppingAVersion(t, texts{"base/" + ciPath: goMatrix("")})
	p.exits(0, "INPUT_AGAINST=base").compared()
	// The folder lacks the old fault, which the pull request's base has.
	p.exits(1, "INPUT_AGAINST=./base").compared()
}

func TestTheBaseIsOnlyThatOfTheEventsRepository(t *testing.T) {
	base := texts{ciPath: goMatrix(""), "example/" + ciPath: goMatrix("")}
	newPullRequest(t, base, texts{".git/HEAD": "", "example/" + ciPath: withoutWindows}).exits(0, "INPUT_PATHS=example").compared()
	newPullRequest(t, base, texts{"src/.git/HEAD": "", "src/" + ciPath: withoutWindows}).exits(0, "INPUT_PATHS=src").compared()
	for _, workspace := range []texts{
		{".git/HEAD": "", "src/.git/HEAD": "", "src/" + ciPath: withoutWindows},
		{"own/" + ciPath: "", "src/.git/HEAD": "", "src/" + ciPath: withoutWindows},
		{"src/.git/HEAD": "", "src/.github/workflows/other.yml": withoutWindows},
	} {
		newPullRequest(t, base, workspace).exits(0, "INPUT_PATHS=src").notCompared("checkout of this repository")
	}
}

func TestTheEventFillsTheRepositoryAndBranch(t *testing.T) {
	p := droppingAVersion(t, texts{"example/" + ciPath: withoutWindows})
	const push = "GITHUB_EVENT_NAME=push GITHUB_EVENT_PATH= "
	for settings, want := range map[string]string{
		"":                                  "acme/app release",
		"INPUT_PATHS=.github/workflows":     "acme/app release",
		"INPUT_BRANCH=main":                 "acme/app main",
		"INPUT_REPOSITORY=Acme/App":         "Acme/App release",
		"INPUT_REPOSITORY=other/app":        "other/app ",
		"INPUT_PATHS=example":               " ",
		push + "GITHUB_REF=refs/heads/v1.x": "acme/app v1.x",
		push + "GITHUB_REF=refs/tags/v1":    " ",
	} {
		env := p.environment(strings.Fields(settings)...)
		r := &run{Process: Process{Getenv: env.get}, out: bufio.NewWriter(io.Discard)}
		_ = r.runAction(t.Context(), actions.New(io.Discard, env.get))
		if got := r.checker.Branch.Repository + " " + r.checker.Branch.Name; got != want {
			t.Errorf("%q gives %q, not %q", settings, got, want)
		}
	}
}

func TestTheConfigDecidesWhatFailsUnlessTheInputDoes(t *testing.T) {
	p := droppingAVersion(t, texts{".github/matrixvet.yaml": "version: 1\nfail-on: never\n"})
	p.exits(0).exits(1, "INPUT_FAIL-ON=error")
}

func TestALossIsANoticeAndAnOutput(t *testing.T) {
	p, outputs := droppingAVersion(t, nil), filepath.Join(t.TempDir(), "outputs")
	p.exits(0, "INPUT_AGAINST=base", "GITHUB_OUTPUT="+outputs)
	written, _ := os.ReadFile(outputs)
	if !strings.Contains(string(written), "no-longer-tested=1\n") || !strings.Contains(p.log, "No longer tested: Go 1.23 on Windows") {
		t.Errorf("the outputs are:\n%s\nand the log is:\n%s", written, p.log)
	}
}

func TestUpdateTakesItsInputs(t *testing.T) {
	const workflow = "on: push\njobs:\n  test:\n    runs-on: ubuntu-20.04\n    steps: [{run: ./test}]\n"
	p, outputs := newPullRequest(t, nil, texts{ciPath: workflow}), filepath.Join(t.TempDir(), "outputs")
	p.exits(0, "INPUT_COMMAND=update", "INPUT_RUNNERS=true", "INPUT_SERIES=false", "INPUT_OFFLINE=true", "GITHUB_OUTPUT="+outputs)
	written, _ := os.ReadFile(outputs)
	saved, _ := os.ReadFile(ciPath)
	if !strings.Contains(string(written), "changed=true\n") || strings.Contains(string(saved), "20.04") {
		t.Errorf("the outputs are:\n%s\nand the workflow is:\n%s", written, saved)
	}
}
