// Package checktest sets up repositories and registries in memory, for tests. The
// shipped binary does not import it.
package checktest

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/matrixvet/matrixvet/internal/ask/verify"
	"github.com/matrixvet/matrixvet/internal/ask/web"
	"github.com/matrixvet/matrixvet/internal/drive/check"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/read/repo"
	"github.com/matrixvet/matrixvet/registry"
)

// Workflow is the path of the first file.
const Workflow = repo.WorkflowDir + "/ci.yml"

// Repo makes a repository. The text starts with Workflow, which may be left out.
// Each other file follows a line such as `-- go.mod --`.
func Repo(text string) *repo.Repo {
	archive, files := txtar.Parse([]byte(text)), fstest.MapFS{}
	if len(archive.Comment) > 0 {
		files[Workflow] = &fstest.MapFile{Data: archive.Comment}
	}
	for _, file := range archive.Files {
		files[file.Name] = &fstest.MapFile{Data: file.Data}
	}
	r := repo.New(files, ".")
	r.Workflows, r.Whole = r.WorkflowsIn(repo.WorkflowDir), true
	return r
}

// Plan plans the repository that Repo makes of a text.
func Plan(t testing.TB, c *check.Checker, text string) []*plan.Workflow {
	t.Helper()
	workflows, err := c.Plan([]*repo.Repo{Repo(text)})
	if err != nil {
		t.Fatal(err)
	}
	return workflows
}

// Online returns a checker that asks a handler on loopback in place of Docker Hub, and asks no other host.
func Online(t testing.TB, hub http.Handler) *check.Checker {
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	server := httptest.NewServer(hub)
	t.Cleanup(server.Close)
	mirror := &url.URL{Scheme: "http", Host: server.Listener.Addr().String()}
	client := registry.New(registry.Options{Mirrors: map[string]*url.URL{registry.DockerHub: mirror}})
	return &check.Checker{Verifier: &verify.Verifier{Client: client, Clock: &web.Clock{Timeout: time.Minute}}}
}

// Edited returns a text after some changes, each an old text and then a new one.
func Edited(t testing.TB, text string, changes ...string) string {
	t.Helper()
	for i := 0; i < len(changes); i += 2 {
		if !strings.Contains(text, changes[i]) {
			t.Fatalf("the text has no %q", changes[i])
		}
		text = strings.ReplaceAll(text, changes[i], changes[i+1])
	}
	return text
}
