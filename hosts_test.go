package main

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/matrixvet/matrixvet/internal/base/limit"
)

func TestEveryHostThatTheCodeNamesIsDocumented(t *testing.T) {
	page := readFile("docs/hosts.md")
	address := regexp.MustCompile(`"https://([a-z][a-z0-9.-]+)`)
	hosts := slices.Clone(webHosts)
	for _, name := range must(fs.Glob(os.DirFS("."), "internal/ask/*/*.go")) {
		if !strings.HasSuffix(name, "_test.go") {
			for _, match := range address.FindAllStringSubmatch(readFile(name), -1) {
				hosts = append(hosts, match[1])
			}
		}
	}
	for _, host := range hosts {
		if !strings.Contains(page, "\n| `"+host+"` |") {
			t.Errorf("docs/hosts.md has no row for %s", host)
		}
	}
}

const askingEveryone = `on: pull_request
jobs:
  test:
    runs-on: ubuntu-24.04
    services:
      db: {image: "postgres:17.6"}
    strategy:
      matrix:
        go: ["1.23", "1.24"]
    steps:
      - uses: actions/setup-go@v6
        with:
          go-version: ${{ matrix.go }}
      - uses: acme/test-action@v1
        with:
          version: ${{ matrix.go }}
`

// requestsWith checks a workflow that needs every kind of request, and returns the addresses that were asked.
func requestsWith(t *testing.T, config string, flags ...string) string {
	var mutex sync.Mutex
	var asked strings.Builder
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mutex.Lock()
		defer mutex.Unlock()
		asked.WriteString(r.URL.Path + "\n")
		http.NotFound(w, r)
	}))
	for _, host := range append([]string{"docker.io"}, webHosts...) {
		flags = append(flags, "--mirror="+host+"="+server.URL+"/"+host)
	}
	dir := repository(t, workflowPath, askingEveryone, ".github/matrixvet.yaml", config)
	if code, _, stderr := matrixvet(t, append(flags, "--repository=acme/app", "--fail-on=never", dir)...); code != 0 {
		t.Fatalf("exit %d: %s", code, stderr)
	}
	server.Close()
	return asked.String()
}

func TestTheDocumentedSettingsTurnRequestsOff(t *testing.T) {
	const plain = "version: 1\n"
	asked := requestsWith(t, plain)
	for _, want := range []string{"/v2/", "/actions/go-versions/", "/go.dev/", "/acme/test-action/", "/repos/acme/app"} {
		if !strings.Contains(asked, want) {
			t.Errorf("%s is not among the requests:\n%s", want, asked)
		}
	}
	if asked := requestsWith(t, blocks("docs/hosts.md", "yaml")[0]); asked != "" {
		t.Errorf("the config of docs/hosts.md still asks for\n%s", asked)
	}
	if asked := requestsWith(t, plain, "--offline"); asked != "" {
		t.Errorf("--offline still asks for\n%s", asked)
	}
}

func TestTheLimitsInTheManualAreTheRealOnes(t *testing.T) {
	_, table, _ := strings.Cut(readFile("docs/hosts.md"), "| what happens past it |\n|---|---|---|\n")
	if table == "" {
		t.Fatal("docs/hosts.md has no table of limits")
	}
	for row := range strings.Lines(table) {
		states := func(l *limit.Limit) bool {
			return strings.HasPrefix(row, fmt.Sprintf("| %s | %d %s |", l.Name, l.Max, l.Unit))
		}
		if !slices.ContainsFunc(limit.All, states) {
			t.Errorf("no limit is %s", row)
		}
	}
}
