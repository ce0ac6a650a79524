package actions

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type environment map[string]string

func (e environment) get(name string) string { return e[name] }

func TestEvents(t *testing.T) {
	const pull = `{"pull_request": {"base": {"ref": "release/1", "sha": "b"}, "head": {"ref": "topic", "sha": "h", "repo": {"full_name": "fork/app"}}}}`
	for _, c := range []struct {
		name, ref, payload string
		want               Event
	}{
		{"pull_request", "refs/pull/7/merge", pull, Event{Branch: "release/1", Base: "b", Head: "h", Merge: "m"}},
		{"pull_request_review", "refs/pull/7/merge", pull, Event{Branch: "release/1", Base: "b", Head: "h", Merge: "m"}},
		{"pull_request_target", "refs/heads/main", pull, Event{Branch: "release/1", Base: "b"}},
		{"merge_group", "refs/heads/gh-readonly-queue/main/pr-7-b", `{"merge_group": {"base_ref": "refs/heads/main", "base_sha": "b"}}`, Event{Branch: "main", Base: "b"}},
		{"merge_group", "refs/heads/gh-readonly-queue/main/pr-7-b", `{}`, Event{}},
		{"push", "refs/heads/release/1", `{"before": "b"}`, Event{Branch: "release/1"}},
		{"push", "refs/tags/v1", `{}`, Event{}},
		{"issue_comment", "refs/heads/main", `{"issue": {"pull_request": {}}}`, Event{Branch: "main"}},
	} {
		file := filepath.Join(t.TempDir(), "event.json")
		if err := os.WriteFile(file, []byte(c.payload), 0o644); err != nil {
			t.Fatal(err)
		}
		got, err := New(nil, environment{
			"GITHUB_EVENT_NAME": c.name, "GITHUB_EVENT_PATH": file, "GITHUB_REF": c.ref, "GITHUB_SHA": "m",
			"GITHUB_REPOSITORY": "acme/app", "GITHUB_WORKFLOW_REF": "acme/app/.github/workflows/ci.yml@" + c.ref,
		}.get).Event()
		c.want.Name, c.want.Repository, c.want.Workflow = c.name, "acme/app", ".github/workflows/ci.yml"
		if got != c.want || err != nil {
			t.Errorf("got %+v, %v; want %+v", got, err, c.want)
		}
	}
}

func TestAnUnreadableEventKeepsTheVariables(t *testing.T) {
	got, err := New(nil, environment{"GITHUB_EVENT_PATH": t.TempDir(), "GITHUB_BASE_REF": "main"}.get).Event()
	if err == nil || got.Branch != "main" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestOnlyGitHubComIsGitHubCom(t *testing.T) {
	for address, want := range map[string]bool{
		"": true, "https://api.github.com": true, "https://api.github.com/": true,
		"https://git.example/api/v3": false, "https://api.acme.ghe.com": false, "https://api.github.com.example": false,
	} {
		if got := New(nil, environment{"GITHUB_API_URL": address}.get).OnGitHubCom(); got != want {
			t.Errorf("%q gives %v", address, got)
		}
	}
	if New(nil, environment{"GITHUB_SERVER_URL": "https://git.example"}.get).OnGitHubCom() {
		t.Error("another server passes for github.com")
	}
}

func TestAnAnnotationIsOneCommand(t *testing.T) {
	var out strings.Builder
	New(&out, nil).WithFieldsMap(map[string]string{"file": "a,b:c%.yml", "line": "3"}).Noticef("%s", "50%\nnext")
	if want := "::notice file=a%2Cb%3Ac%25.yml,line=3::50%25%0Anext\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func TestAnOutputIsOneLine(t *testing.T) {
	file := filepath.Join(t.TempDir(), "outputs")
	err := New(nil, environment{"GITHUB_OUTPUT": file}.get).SetOutput("errors", "1\nwarnings=9")
	if content, _ := os.ReadFile(file); err != nil || !strings.HasPrefix(string(content), "errors=1") || strings.Count(string(content), "\n") != 1 {
		t.Errorf("got %q, %v", content, err)
	}
}
