package lsp

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/matrixvet/matrixvet/internal/ask/fakeregistry"
)

const (
	sound = `on: push
jobs:
  test:
    runs-on: ubuntu-24.04
    strategy:
      matrix: {mood: ["😀", "é"], db: [17.1.0, 17.2.0, 17.3.0]}
    steps:
      - uses: actions/checkout@v5
      - run: ./test.sh ${{ matrix.db }} ${{ matrix.mood }}
`
	pulling = "#!/bin/sh\ndocker pull postgres:$1\n"
)

var merged = strings.Replace(sound, "17.2.0,", "17.2.0", 1)

func TestAFindingIsShownFixedAndSilenced(t *testing.T) {
	for name, saved := range map[string]func(string) string{
		"plain": func(text string) string { return text },
		"CRLF":  func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
	} {
		t.Run(name, func(t *testing.T) {
			e := startEditor(t, nil, ci, sound, "test.sh", pulling)
			e.tell("didOpen", ci, saved(merged))
			d := e.awaits(ci, "merged-entry")[0]
			// The face is one character, and two units.
			if want := (textRange{position{5, 47}, position{5, 60}}); d.Range != want || d.Severity != 1 {
				t.Errorf("got %+v, want an error at %v", d, want)
			}
			if !strings.HasSuffix(d.CodeDescription.Href, "/v1.2.3/docs/rules.md#merged-entry") {
				t.Errorf("the link is %s", d.CodeDescription.Href)
			}
			actions := e.actionsAt(d.Range)
			if len(actions) != 2 || !actions[0].IsPreferred || e.applied(actions[0], saved(merged)) != saved(sound) {
				t.Fatalf("got %+v", actions)
			}
			silenced := e.applied(actions[1], saved(merged))
			if silenced != saved(strings.Replace(merged, "      matrix:", "      # matrixvet: ignore merged-entry\n      matrix:", 1)) {
				t.Errorf("the comment gives:\n%s", silenced)
			}
			e.tell("didChange", ci, silenced)
			e.awaits(ci)
			e.tell("didChange", ci, saved(merged))
			e.awaits(ci, "merged-entry")
			e.tell("didClose", ci, "")
			e.awaits(ci)
		})
	}
}

func TestACommentGoesAboveAValueOfSeveralLines(t *testing.T) {
	const step = "      - run: >-\n          check\n          ${{ matrix.bd }}\n"
	const other = "        env: {A: '${{ matrix.moood }}'}\n"
	e := startEditor(t, nil, "test.sh", pulling)
	e.tell("didOpen", ci, sound+step+other)
	actions := e.actionsAt(e.awaits(ci, "undefined-key", "undefined-key")[0].Range)
	silenced := e.applied(actions[len(actions)-1], sound+step+other)
	if silenced != sound+"      # matrixvet: ignore undefined-key\n"+step+other {
		t.Fatalf("the comment gives:\n%s", silenced)
	}
	e.tell("didChange", ci, silenced)
	if left := e.awaits(ci, "undefined-key")[0]; !strings.Contains(left.Message, "moood") {
		t.Errorf("it leaves %+v", left)
	}
}

func TestNoCommentIsOfferedThatWouldChangeAValue(t *testing.T) {
	e := startEditor(t, nil, "test.sh", pulling)
	e.tell("didOpen", ci, sound+"      - {name: 'two\n          lines', run: 'check ${{ matrix.bd }}'}\n")
	for _, action := range e.actionsAt(e.awaits(ci, "undefined-key")[0].Range) {
		if strings.HasPrefix(action.Title, "Ignore") {
			t.Errorf("it offers %+v", action)
		}
	}
}

func TestHoverListsTheJobsOfTheTextJustTyped(t *testing.T) {
	e := startEditor(t, nil, "test.sh", pulling)
	e.tell("didOpen", ci, sound)
	e.tell("didChange", ci, strings.Replace(sound, "17.3.0", "18.0.0", 1))
	for _, want := range []string{"test (é, 18.0.0)", "ubuntu-24.04", "postgres:18.0.0", "3 images not verified"} {
		if got := e.hoverAt(ci, 5); !strings.Contains(got, want) {
			t.Errorf("want %q in:\n%s", want, got)
		}
	}
	if got := e.hoverAt(ci, 7) + e.hoverAt("compose.yaml", 5); got != "" {
		t.Errorf("away from a matrix, it shows %s", got)
	}
}

func TestItChecksAgainWhenAnotherFileChanges(t *testing.T) {
	e := startEditor(t, nil, "test.sh", pulling)
	e.tell("didOpen", ci, merged)
	e.awaits(ci, "merged-entry")
	e.write(".github/matrixvet.yaml", "version: 1\nrules: {merged-entry: off}\n")
	e.awaits(ci)

	e.tell("didChange", ci, sound)
	e.write("test.sh", strings.Replace(pulling, "postgres", "Postgres", 1))
	e.awaits("test.sh", "image-invalid")
	e.tell("didOpen", "test.sh", pulling)
	e.awaits("test.sh")

	e.write(".github/matrixvet.yaml", "version: 1\nrulez: {}\n")
	if d := e.awaits(ci, "")[0]; !strings.Contains(d.Message, "rulez") {
		t.Errorf("a broken config gives %+v", d)
	}
}

func TestTypingAsksNothingAndAnswersAreKept(t *testing.T) {
	hub := fakeregistry.New("library/postgres:17.1.0", "library/postgres:17.2.0")
	var mutex sync.Mutex
	asked := map[string]int{}
	count := func(tag string) int {
		mutex.Lock()
		defer mutex.Unlock()
		return asked["/v2/library/postgres/manifests/"+tag]
	}
	release := make(chan struct{})
	e := startEditor(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-release:
		case <-r.Context().Done():
		}
		mutex.Lock()
		asked[r.URL.Path]++
		mutex.Unlock()
		hub.ServeHTTP(w, r)
	}), "test.sh", pulling)

	// The registry has not answered yet.
	e.tell("didOpen", ci, sound)
	e.awaits(ci)
	e.tell("didChange", ci, merged)
	e.awaits(ci, "merged-entry")
	close(release)
	e.tell("didChange", ci, sound)
	e.awaits(ci, "image-missing")

	typed := strings.Replace(sound, "17.3.0", "17.3.0, 17.4.0", 1)
	e.tell("didChange", ci, typed)
	if got := e.hoverAt(ci, 5); !strings.Contains(got, "1 image missing; 1 image not verified") || count("17.4.0") > 0 {
		t.Errorf("after typing, it has asked %d times and shows:\n%s", count("17.4.0"), got)
	}
	e.tell("didSave", ci, typed)
	e.awaits(ci, "image-missing", "image-missing")
	if count("17.1.0") != 1 {
		t.Errorf("one image was asked for %d times", count("17.1.0"))
	}
}

func TestAListThatWasDownIsAskedAgainOnSaving(t *testing.T) {
	const workflow = `on: push
jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - {uses: actions/setup-go@v6, with: {go-version: "1.24"}}
`
	var up atomic.Bool
	e := startEditor(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if !up.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		fmt.Fprint(w, `[{"version": "1.24.0", "stable": true, "files": [{"platform": "linux", "arch": "x64"}]}]`)
	}))
	e.tell("didOpen", ci, workflow)
	e.awaits(ci, "tool-unverified")
	// The list of another tool has not been asked for, which is no fault.
	e.tell("didChange", ci, workflow+"      - {uses: actions/setup-node@v5, with: {node-version: 24}}\n")
	if got := e.actionsAt(textRange{position{6, 0}, position{6, 0}}); len(got) > 0 {
		t.Errorf("the typed line has findings: %+v", got)
	}
	e.tell("didChange", ci, workflow)
	up.Store(true)
	e.tell("didSave", ci, workflow)
	e.awaits(ci)
}

func TestNoTextEndsTheServer(t *testing.T) {
	e := startEditor(t, nil, "test.sh", pulling)
	e.tell("didOpen", ci, "")
	for end := range sound {
		e.tell("didChange", ci, sound[:end])
		e.hoverAt(ci, 5)
		e.actionsAt(textRange{End: position{Line: 100}})
	}
	e.tell("didChange", ci, merged)
	e.awaits(ci, "merged-entry")
}

func TestNoMessageEndsTheServer(t *testing.T) {
	e := startEditor(t, nil, "test.sh", pulling)
	unreadable := []string{"", "{", "[]", "7", `{"id": 1}`, `{"id": {}, "method": "shutdown"}`, `[{"method": "exit"}]`}
	useless := []string{
		`{"method": "textDocument/didOpen"}`, `{"method": "textDocument/didOpen", "params": 3}`, `{"method": "$/unknown"}`,
		`{"method": "textDocument/didOpen", "params": {"textDocument": {"uri": "untitled:1", "text": "a"}}}`,
	}
	for _, body := range slices.Concat(unreadable, useless) {
		fmt.Fprintf(e.toServer, "stray\r\n\r\nbytesContent-Length: %d\r\n\r\n%s", len(body), body)
	}
	for method, want := range map[string]int64{"unknown": jsonrpc2.CodeMethodNotFound, "textDocument/hover": jsonrpc2.CodeInvalidParams} {
		p := object{}
		if want == jsonrpc2.CodeInvalidParams {
			p["position"] = "here"
		}
		var refusal *jsonrpc2.Error
		if err := e.conn.Call(t.Context(), method, p, nil); !errors.As(err, &refusal) || refusal.Code != want {
			t.Errorf("%s gives %v", method, err)
		}
	}
	if got := int(e.refusals.Load()); got != len(unreadable) {
		t.Errorf("%d of %d bad messages were answered", got, len(unreadable))
	}
	e.tell("didOpen", ci, merged)
	e.awaits(ci, "merged-entry")
}

func TestTheWaysToEnd(t *testing.T) {
	for methods, want := range map[string]error{"shutdown exit": nil, "exit": ErrNoShutdown, "": nil} {
		e := startEditor(t, nil)
		if strings.Contains(methods, "shutdown") && e.conn.Call(t.Context(), "shutdown", nil, nil) != nil {
			t.Error("shutdown is refused")
		}
		if strings.Contains(methods, "exit") && e.conn.Notify(t.Context(), "exit", nil) != nil {
			t.Error("exit is not read")
		}
		if err := errors.Join(e.toServer.Close(), <-e.ended); !errors.Is(err, want) {
			t.Errorf("%q ends with %v", methods, err)
		}
	}
}
