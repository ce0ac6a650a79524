package main

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/drive/check"
	"github.com/matrixvet/matrixvet/registry"
)

// lower moves a limit within reach of a small input. The test must not run in parallel.
func lower(t *testing.T, l *limit.Limit, most int) {
	before := l.Max
	l.Max = most
	t.Cleanup(func() { l.Max = before })
}

func TestEveryLimitHasATestThatReachesIt(t *testing.T) {
	declaration := regexp.MustCompile(`(\w+)\s+= declare\(`)
	// To start a budget under a limit is not to reach it.
	mention := regexp.MustCompile(`NewBudget\(limit\.\w+|limit\.(\w+)`)
	var declared, tested []string
	err := filepath.WalkDir(".", func(name string, _ fs.DirEntry, err error) error {
		switch {
		case strings.HasSuffix(name, "_test.go"):
			for _, match := range mention.FindAllStringSubmatch(readFile(name), -1) {
				tested = append(tested, match[1])
			}
		case filepath.Dir(name) == filepath.FromSlash("internal/base/limit"):
			for _, match := range declaration.FindAllStringSubmatch(readFile(name), -1) {
				declared = append(declared, match[1])
			}
		}
		return err
	})
	if err != nil || len(declared) != len(limit.All) {
		t.Fatalf("found %d of %d limits: %v", len(declared), len(limit.All), err)
	}
	for _, name := range declared {
		if !slices.Contains(tested, name) {
			t.Errorf("no test names limit.%s; add one that goes past it, and checks what the user is told", name)
		}
	}
}

func TestWhatALimitCutsShortIsTold(t *testing.T) {
	script := func(text string, files ...string) []string {
		return append([]string{workflowPath, routeWorkflow(text)}, files...)
	}
	calling := func(name string) string {
		return "on: workflow_call\njobs:\n  a: {uses: ./.github/workflows/" + name + "}\n"
	}
	const matrixJob = "  m#: {runs-on: ubuntu-24.04, strategy: {matrix: {n: [1, 2]}}, steps: [run: 'make test N=${{ matrix.n }}']}\n"
	const gate = "  done: {needs: [m0, m1, m2], if: always(), runs-on: ubuntu-24.04, steps: [run: 'true']}\n"
	const required = "github: {protected_branches: {main: {required_status_checks: {contexts: [a, b, done]}}}}\n"
	for _, c := range []struct {
		limit *limit.Limit
		most  int
		files []string
	}{
		{limit.JobWork, 50, script(repeat(100, "some-program $V #; "))},
		{limit.Observation, 100, script(repeat(10, "docker pull db:$V-#; "))},
		{limit.BuildWork, 50, script("docker compose up", "compose.yaml", "services:\n"+repeat(30, "  s#: {image: 'db:$V'}\n"))},
		{limit.FileChanges, 5, script(repeat(10, "echo $V >f#; "))},
		{limit.TextSize, 20, script("sort f | head -1 >g", "f", repeat(100, "line #\n"))},
		{limit.LoopRounds, 3, script("for x in a b c d e; do some-program $x; done")},
		{limit.Recursion, 2, script("f() { f; }; f")},
		{limit.ArrayItems, 3, script("a=(a b c d e); some-program ${a[0]}")},
		{limit.GlobMatches, 2, script("some-program *.txt", "a.txt", "", "b.txt", "", "c.txt", "")},
		{limit.ToolCommands, 3, script(repeat(10, "go test ./p#; "))},
		{limit.ToolChoices, 2, script(repeat(5, "- {if: github.ref == '#', uses: actions/setup-go@v5, with: {go-version: '1.2#'}}\n") + "- run: go test")},
		{limit.ToxEnvironments, 5, script("tox", "tox.ini", "[tox]\nenvlist = {a,b,c}-{d,e,f}\n")},
		{limit.CallDepth, 1, []string{
			workflowPath, calling("b.yml"), ".github/workflows/b.yml", calling("c.yml"),
			".github/workflows/c.yml", calling("d.yml"), ".github/workflows/d.yml", routeWorkflow("make"),
		}},
		{limit.GateTrials, 1, []string{workflowPath, "on: pull_request\njobs:\n" + repeat(3, matrixJob) + gate}},
		{limit.RequiredChecks, 2, []string{
			workflowPath, "on: pull_request\njobs:\n" + repeat(3, matrixJob) + gate, ".asf.yaml", required,
		}},
	} {
		t.Run(c.limit.Name, func(t *testing.T) {
			dir := repository(t, c.files...)
			told := func() string {
				_, stdout, stderr := matrixvet(t, "--offline", "--format=json", dir)
				return stdout + stderr + strings.Join(notFollowed(t, dir), "\n")
			}
			if before := told(); c.limit != limit.Recursion && strings.Contains(before, c.limit.Name) {
				t.Errorf("the input is past the real limit: %s", before)
			}
			lower(t, c.limit, c.most)
			if after := told(); !strings.Contains(after, c.limit.Error()) {
				t.Errorf("got %s", after)
			}
		})
	}
}

func TestAValuePastALimitIsUnknown(t *testing.T) {
	for l, script := range map[*limit.Limit]string{
		limit.Alternatives: "case $GITHUB_REF in a) x=a;; b) x=b;; *) x=c;; esac; docker pull db:$V-$x",
		limit.PatternSize:  "docker pull db:$V-${V%.[0-9]*}",
	} {
		t.Run(l.Name, func(t *testing.T) {
			dir := repository(t, workflowPath, routeWorkflow(script))
			before := notFollowed(t, dir)
			lower(t, l, 2)
			if after := notFollowed(t, dir); before != nil || len(after) == 0 {
				t.Errorf("got %q, and past the limit %q", before, after)
			}
		})
	}
}

func TestAComparisonPastItsLimitSaysSo(t *testing.T) {
	job := func(id string) string {
		return strings.Replace(routeWorkflow("make test"), "jobs:\n  ", "jobs:\n  "+id, 1)
	}
	now, earlier := repository(t, workflowPath, job("new")), repository(t, workflowPath, job("old"))
	lower(t, limit.Pairing, 0)
	if _, stdout, stderr := matrixvet(t, "--offline", "--against="+earlier, now); !strings.Contains(stdout, limit.Pairing.Name) {
		t.Errorf("got %s%s", stdout, stderr)
	}
}

func TestAPatternIsNotCalledUnusedPastTheSearchLimit(t *testing.T) {
	dir := repository(t, workflowPath, routeWorkflow("make"), "a/b/c", "",
		".github/matrixvet.yaml", "version: 1\nignore: {paths: ['**/nothing.yml']}\n")
	isUnused := func(f finding) bool { return f.Rule == "unused-ignore" }
	_, before := findings(t, "--offline", dir)
	lower(t, limit.PatternSearch, 1)
	if _, after := findings(t, "--offline", dir); !slices.ContainsFunc(before, isUnused) || slices.ContainsFunc(after, isUnused) {
		t.Errorf("got %v, and past the limit %v", before, after)
	}
}

func TestEditsPastTheLimitOnTrialsAreWithheld(t *testing.T) {
	harmful := func(edits []int) string { return strings.Repeat("harm", slices.Index(edits, 1)+1) }
	edits := append([]int{1}, make([]int, limit.Trials.Max)...)
	effects := check.Sift(edits, harmful)
	if effects[0] == "" || effects[1] != "" || !strings.Contains(effects[limit.Trials.Max], limit.Trials.Name) {
		t.Errorf("got %q", effects)
	}
}

// endless serves one page after another, each with a link to the next.
func endless(t *testing.T, page func(*http.Request) string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Link", fmt.Sprintf(`<%s?page=%s1>; rel="next"`, r.URL.Path, r.URL.Query().Get("page")))
		fmt.Fprint(w, page(r))
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestATagListPastALimitIsAnError(t *testing.T) {
	for l, tag := range map[*limit.Limit]string{limit.TagPages: "a", limit.RegistryAnswer: strings.Repeat("a", limit.RegistryAnswer.Max)} {
		address := endless(t, func(*http.Request) string { return `{"tags": ["` + tag + `"]}` })
		client := registry.New(registry.Options{Mirrors: map[string]*url.URL{registry.DockerHub: must(url.Parse(address))}})
		_, err := client.Tags(t.Context(), must(registry.ParseReference("postgres:17")))
		if err == nil || !strings.Contains(err.Error(), l.Name) {
			t.Errorf("%s: got %v", l.Name, err)
		}
	}
}
