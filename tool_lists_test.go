package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/matrixvet/matrixvet/internal/ask/fakeregistry"
)

func TestFixMovesAToolVersionOnlyWithinItsSeries(t *testing.T) {
	hosts := website(t, map[string]string{"https://raw.githubusercontent.com/actions/python-versions/main/versions-manifest.json": `[
		{"version": "3.12.11", "files": [{"platform": "linux", "arch": "x64"}]},
		{"version": "3.12.10", "files": [{"platform": "linux", "arch": "x64"}, {"platform": "win32", "arch": "x64"}]},
		{"version": "3.11.9", "files": [{"platform": "linux", "arch": "x64"}, {"platform": "win32", "arch": "x64"}]}]`})
	workflow := func(matrix string) string {
		return "on: push\njobs:\n  test:\n    runs-on: ${{ matrix.os }}\n    strategy:\n      matrix: {" + matrix + "}\n" +
			"    steps:\n      - uses: actions/setup-python@v6\n        with:\n          python-version: ${{ matrix.python }}\n"
	}
	const linux, both = "os: [ubuntu-24.04], ", "os: [ubuntu-24.04, windows-2025], "
	for _, c := range []struct{ name, matrix, from, to string }{
		{"the newest patch", linux + "python: [3.12.99, 3.11.9]", "3.12.99", "3.12.11"},
		{"a patch that every runner has", both + "python: [3.12.99, 3.11.9]", "3.12.99", "3.12.10"},
		{"with its exclude", both + "python: [3.12.99, 3.11.9], exclude: [{os: windows-2025, python: 3.12.99}]", "3.12.99", "3.12.11"},
		{"another series", linux + "python: [3.10.4, 3.12.10]", "", ""},
		{"a whole series", linux + "python: ['3.13', '3.11']", "", ""},
		{"one that the matrix has", linux + "python: [3.12.99, 3.12.11]", "", ""},
		{"one that works on another runner", both + "python: [3.12.11, 3.11.9]", "", ""},
	} {
		if _, found := findings(t, append(hosts, repository(t, workflowPath, workflow(c.matrix)))...); len(found) != 1 || found[0].Rule != "tool-missing" {
			t.Errorf("%s: found %v", c.name, found)
		}
		for saving, save := range savings {
			if got := fixed(t, save("", workflow(c.matrix)), hosts...); got != save("", workflow(strings.ReplaceAll(c.matrix, c.from, c.to))) {
				t.Errorf("%s, %s: got\n%s", c.name, saving, got)
			}
		}
	}
}

// No server answers until all have been asked, so one request after another would never end well.
func TestListsAndImagesAreAskedSideBySide(t *testing.T) {
	const questions = 4
	var asked sync.Map
	var count atomic.Int32
	all := make(chan struct{})
	together := func(name string, r *http.Request) {
		if _, again := asked.LoadOrStore(name, true); !again && count.Add(1) == questions {
			close(all)
		}
		select {
		case <-all:
		case <-r.Context().Done():
		}
	}
	lists := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		together(r.URL.Path, r)
		fmt.Fprint(w, `[{"version": "3.12.1", "stable": true, "files": [{"platform": "linux", "arch": "x64"}]}]`)
	}))
	defer lists.Close()
	images := fakeregistry.New("library/postgres:17")
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		together("registry", r)
		images.ServeHTTP(w, r)
	}))
	defer hub.Close()
	workflow := "on: push\njobs:\n  test:\n    runs-on: ubuntu-24.04\n    services: {db: {image: 'postgres:17'}}\n    strategy: {matrix: {v: [3.12.1]}}\n    steps:\n"
	for _, tool := range []string{"go", "node", "python"} {
		workflow += fmt.Sprintf("      - uses: actions/setup-%s@v6\n        with: {%[1]s-version: '${{ matrix.v }}'}\n", tool)
	}
	flags := append(website(t, nil), "--mirror=raw.githubusercontent.com="+lists.URL, "--mirror=docker.io="+hub.URL, "--timeout=1m")
	if _, stdout, _ := matrixvet(t, append(flags, repository(t, workflowPath, workflow))...); !strings.Contains(stdout, "1 image and 3 tool versions verified") {
		t.Errorf("got\n%s", stdout)
	}
}
