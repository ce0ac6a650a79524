package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/matrixvet/matrixvet/internal/ask/fakeregistry"
	"github.com/matrixvet/matrixvet/internal/drive/cli"
)

const workflowPath = ".github/workflows/ci.yml"

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func readFile(name string) string { return string(must(os.ReadFile(name))) }

func writeFile(t testing.TB, name, content string) {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

// repository writes files, given as name and content in turn, to a new folder.
func repository(t testing.TB, files ...string) string {
	dir := filepath.Join(t.TempDir(), "a repository")
	for i := 0; i < len(files); i += 2 {
		writeFile(t, filepath.Join(dir, files[i]), files[i+1])
	}
	return dir
}

// nodeRegistry holds the node images of testdata/node-tags.txt, and some others.
func nodeRegistry(images ...string) *fakeregistry.Registry {
	for tag := range strings.FieldsSeq(readFile("testdata/node-tags.txt")) {
		images = append(images, "kindest/node:"+tag)
	}
	return fakeregistry.New(images...)
}

// mirrorFlag serves a registry on loopback, in place of a host.
func mirrorFlag(t testing.TB, host string, registry *fakeregistry.Registry) string {
	server := httptest.NewServer(registry)
	t.Cleanup(server.Close)
	return "--mirror=" + host + "=" + server.URL
}

var webHosts = []string{"raw.githubusercontent.com", "api.github.com", "nodejs.org", "go.dev", "downloads.python.org", "api.adoptium.net", "api.azul.com", "endoflife.date"}

// website serves pages, keyed by their real address, in place of every web host. A
// page with a query is served for exactly that query; any other ignores it.
func website(t testing.TB, pages map[string]string) (flags []string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for _, name := range []string{r.URL.RequestURI(), r.URL.Path} {
			if page, ok := pages["https:/"+name]; ok {
				fmt.Fprint(w, page)
				return
			}
		}
		http.NotFound(w, r)
	}))
	t.Cleanup(server.Close)
	for _, host := range webHosts {
		flags = append(flags, "--mirror="+host+"="+server.URL+"/"+host)
	}
	return flags
}

func testDay() time.Time { return time.Date(2026, time.December, 1, 12, 0, 0, 0, time.UTC) }

// matrixvet runs the command. A web host with no mirror of its own has no pages.
func matrixvet(t testing.TB, args ...string) (code int, stdout, stderr string) {
	args = append(website(t, nil), args...)
	var out, errs strings.Builder
	code = cli.Run(t.Context(), args, cli.Process{Stdin: strings.NewReader(""), Stdout: &out, Stderr: &errs, Getenv: func(string) string { return "" }, Now: testDay})
	return code, out.String(), errs.String()
}

type finding struct {
	Rule, Severity, File, Message, Suggestion string
	Line, Column, EndLine, EndColumn          int
}

func findings(t testing.TB, args ...string) (code int, found []finding) {
	code, stdout, stderr := matrixvet(t, append([]string{"--format=json"}, args...)...)
	var report struct{ Findings []finding }
	if err := json.Unmarshal([]byte(stdout), &report); err != nil {
		t.Fatalf("exit %d: %v\n%s", code, err, stderr)
	}
	return code, report.Findings
}
