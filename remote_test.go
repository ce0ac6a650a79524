package main

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/drive/cli"
)

const sharedToken = "token-for-the-test"

// rawHost serves the files of other repositories, and notes each request. Those of
// the owner "private" need the token.
type rawHost struct {
	files map[string]string
	mutex sync.Mutex
	asked map[string]int
}

func (h *rawHost) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(r.URL.Path, "/")
	h.mutex.Lock()
	h.asked[name]++
	h.mutex.Unlock()
	switch content, ok := h.files[name]; {
	case content == "fails":
		w.WriteHeader(http.StatusForbidden)
	case !ok || strings.HasPrefix(name, "private/") && !strings.HasSuffix(r.Header.Get("Authorization"), sharedToken):
		http.NotFound(w, r)
	default:
		fmt.Fprint(w, content)
	}
}

// withRemote runs the command on a repository whose first file is its workflow.
func withRemote(t *testing.T, files map[string]string, own []string, args ...string) (output, dir string, asked map[string]int) {
	host := &rawHost{files: files, asked: map[string]int{}}
	server := httptest.NewServer(host)
	t.Cleanup(server.Close)
	dir = repository(t, append([]string{workflowPath}, own...)...)
	args = slices.Concat(website(t, nil), args, []string{"--mirror=raw.githubusercontent.com=" + server.URL, mirrorFlag(t, "docker.io", nodeRegistry()), dir})
	var out strings.Builder
	cli.Run(t.Context(), args, cli.Process{Stdout: &out, Stderr: &out, Getenv: func(name string) string {
		return map[string]string{"GH_TOKEN": sharedToken}[name]
	}})
	return out.String(), dir, host.asked
}

func using(steps string) string {
	return "on: push\njobs:\n  e2e:\n    runs-on: ubuntu-24.04\n    strategy: {matrix: {k8s: [v1.35.8, v1.33.13]}}\n    steps:\n" + steps
}

func composite(steps string) string {
	return "inputs: {v: {}}\nruns:\n  using: composite\n  steps:\n" + steps
}

const passing = "    - {uses: %s, with: {v: \"${{ %s }}\"}}\n"

func TestRemoteActionIsFollowedThroughItsScriptsAndOtherActions(t *testing.T) {
	files := map[string]string{
		"acme/ci/v2/outer/action.yaml": composite(fmt.Sprintf(passing, "private/tools@release/1", "inputs.v")),
		"private/tools/release/1/action.yml": composite(
			"    - {shell: bash, run: \"$GITHUB_ACTION_PATH/bin/up.sh ${{ inputs.v }}\"}\n"),
		"private/tools/release/1/bin/up.sh": "#!/bin/bash\n. \"$(dirname \"$0\")/../lib.sh\"\nstart $1\n",
		"private/tools/release/1/lib.sh":    "start() { " + up + "$1; }\n",
	}
	workflow := using(fmt.Sprintf(passing, "acme/ci/outer@v2", "matrix.k8s") + "    - {uses: acme/same@v1, with: {v: fixed}}\n")
	output, _, asked := withRemote(t, files, []string{workflow, ".github/workflows/other.yml", workflow})
	for _, want := range []string{"ci.yml:5:40: error: kindest/node:v1.33.13", "other.yml:5:40", "private/tools/lib.sh@release/1:1"} {
		if !strings.Contains(output, want) || strings.Contains(output, "not followed") || strings.Contains(output, sharedToken) {
			t.Errorf("want %q in:\n%s", want, output)
		}
	}
	// What is not found with the token is asked for once without it.
	want := map[string]int{"acme/ci/v2/outer/action.yml": 2}
	for name := range files {
		want[name] = 1
	}
	if !maps.Equal(asked, want) {
		t.Errorf("asked for %v, not %v", asked, want)
	}
}

func TestFaultInRemoteFileIsAWarningOnTheUsersLine(t *testing.T) {
	files := map[string]string{"acme/ci/v2/action.yml": composite(
		"    - {shell: bash, run: \"case ${{ inputs.v }} in v1.35.*) t=v1.35.8;; *) t=v1.33.13;; esac; " + up + "$t\"}\n")}
	workflow := using(fmt.Sprintf(passing, "acme/ci@v2", "matrix.k8s"))
	output, dir, _ := withRemote(t, files, []string{workflow}, "--fix")
	if !strings.Contains(output, "ci.yml:7:14: warning: kindest/node:v1.33.13") || !strings.Contains(output, "acme/ci/action.yml@v2:5") {
		t.Error(output)
	}
	if after := readFile(filepath.Join(dir, workflowPath)); after != workflow || strings.Contains(output, "matrixvet: fixed") {
		t.Errorf("something was fixed:\n%s", output)
	}
}

func TestRemoteWorkflowCallsItsOwnNeighbours(t *testing.T) {
	const header = "on: {workflow_call: {inputs: {v: {type: string}}}}\njobs:\n"
	files := map[string]string{
		"acme/ci/main/.github/workflows/a.yml": header + "  a: {uses: ./.github/workflows/b.yml, with: {v: \"${{ inputs.v }}\"}}\n",
		"acme/ci/main/.github/workflows/b.yml": header + "  b: {runs-on: ubuntu-24.04, steps: [{run: \"" + up + "${{ inputs.v }}\"}]}\n",
	}
	workflow := "on: push\njobs:\n  e2e:\n    strategy: {matrix: {k8s: [v1.35.8, v1.33.13]}}\n    uses: acme/ci/.github/workflows/a.yml@main\n    with: {v: \"${{ matrix.k8s }}\"}\n"
	if output, _, _ := withRemote(t, files, []string{workflow}); !strings.Contains(output, "ci.yml:4:40: error: kindest/node:v1.33.13") {
		t.Error(output)
	}
}

func TestRemoteFileThatCannotBeHadIsNotFollowed(t *testing.T) {
	endless := map[string]string{}
	for i := range limit.RemoteRounds.Max + 2 {
		endless[fmt.Sprintf("acme/ci/v%d/action.yml", i+2)] = composite(fmt.Sprintf(passing, fmt.Sprintf("acme/ci@v%d", i+3), "inputs.v"))
	}
	for name, files := range map[string]map[string]string{
		"missing":   nil,
		"refused":   {"acme/ci/v2/action.yml": "fails"},
		"not YAML":  {"acme/ci/v2/action.yml": "<html>: [\n"},
		"too large": {"acme/ci/v2/action.yml": strings.Repeat("#", limit.FileSize.Max+1)},
		"endless":   endless,
	} {
		output, _, asked := withRemote(t, files, []string{using(fmt.Sprintf(passing, "acme/ci@v2", "matrix.k8s"))})
		if !strings.Contains(output, "not followed") || strings.Contains(output, "error:") || strings.Contains(output, "warning:") || len(asked) > limit.RemoteRounds.Max {
			t.Errorf("%s: asked for %v:\n%s", name, asked, output)
		}
	}
}

func TestNothingRemoteIsFetched(t *testing.T) {
	step := fmt.Sprintf(passing, "acme/ci@v2", "matrix.k8s")
	for name, c := range map[string]struct{ files, args []string }{
		"offline":            {[]string{using(step)}, []string{"--offline"}},
		"turned off":         {[]string{using(step), ".github/matrixvet.yml", "version: 1\nremote: false\n"}, nil},
		"same in every job":  {[]string{using(fmt.Sprintf(passing, "acme/ci@v2", "github.sha"))}, nil},
		"a name that climbs": {[]string{using(fmt.Sprintf(passing, "acme/ci/../../x@v2", "matrix.k8s") + fmt.Sprintf(passing, "acme/ci@../../x", "matrix.k8s"))}, nil},
	} {
		if output, _, asked := withRemote(t, nil, c.files, c.args...); len(asked) > 0 || !strings.Contains(output, "2 jobs") {
			t.Errorf("%s: asked for %v:\n%s", name, asked, output)
		}
	}
}
