package lsp

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/matrixvet/matrixvet/internal/ask/verify"
	"github.com/matrixvet/matrixvet/internal/ask/web"
	"github.com/matrixvet/matrixvet/internal/drive/check"
	"github.com/matrixvet/matrixvet/registry"
)

const (
	ci = ".github/workflows/ci.yml"
	// patience only ends a test that would hang.
	patience = 30 * time.Second
)

// editor is the client's end of a connection to a server.
type editor struct {
	*testing.T
	root      string
	conn      *jsonrpc2.Conn
	toServer  io.WriteCloser
	published chan published
	ended     chan error
	version   int
	// refusals counts the replies to messages that the server could not read.
	refusals atomic.Int32
}

// startEditor serves a repository of files, given as name and content in turn. A nil host means offline.
func startEditor(t *testing.T, host http.Handler, files ...string) *editor {
	e := &editor{T: t, root: filepath.Join(t.TempDir(), "a répository"), published: make(chan published, 1000), ended: make(chan error, 1)}
	for i := 0; i < len(files); i += 2 {
		e.write(files[i], files[i+1])
	}
	options := Options{Version: "v1.2.3", NewChecker: checkersFor(t, host), Log: io.Discard}
	serverIn, toServer := io.Pipe()
	fromServer, serverOut := io.Pipe()
	go func() { e.ended <- Serve(t.Context(), serverIn, serverOut, options) }()
	e.toServer = toServer
	messages := &stream{in: bufio.NewReader(fromServer), out: toServer}
	e.conn = jsonrpc2.NewConn(t.Context(), messages, e, jsonrpc2.SetLogger(log.New(io.Discard, "", 0)),
		jsonrpc2.OnRecv(func(request *jsonrpc2.Request, response *jsonrpc2.Response) {
			if request == nil && response.Error != nil {
				e.refusals.Add(1)
			}
		}))
	t.Cleanup(func() { _ = errors.Join(toServer.Close(), fromServer.Close()) })
	var started initializeResult
	if err := e.conn.Call(t.Context(), "initialize", struct{}{}, &started); err != nil || !started.Capabilities.HoverProvider {
		t.Fatalf("got %+v and %v", started, err)
	}
	return e
}

func checkersFor(t *testing.T, host http.Handler) func() (*check.Checker, error) {
	if host == nil {
		return func() (*check.Checker, error) { return new(check.Checker), nil }
	}
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	server := httptest.NewServer(host)
	t.Cleanup(server.Close)
	mirrors := map[string]*url.URL{}
	for _, name := range []string{registry.DockerHub, web.Raw, "go.dev", "nodejs.org", "endoflife.date"} {
		mirrors[name] = &url.URL{Scheme: "http", Host: server.Listener.Addr().String()}
	}
	return func() (*check.Checker, error) {
		verifier := &verify.Verifier{Client: registry.New(registry.Options{Mirrors: mirrors}), Clock: &web.Clock{Timeout: patience}}
		return &check.Checker{Verifier: verifier, Web: web.New(web.Options{Mirrors: mirrors})}, nil
	}
}

func (e *editor) Handle(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) {
	var p published
	if json.Unmarshal(*request.Params, &p) == nil {
		e.published <- p
	}
}

func (e *editor) write(name, content string) {
	name = filepath.Join(e.root, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(content), 0o644)); err != nil {
		e.Fatal(err)
	}
}

func (e *editor) uri(name string) string { return uriOf(filepath.Join(e.root, name)) }

type object = map[string]any

// tell sends didOpen, didChange, didSave or didClose.
func (e *editor) tell(method, name, text string) {
	e.version++
	p := object{
		"textDocument":   object{"uri": e.uri(name), "version": e.version, "text": text},
		"contentChanges": []object{{"text": text}},
	}
	if err := e.conn.Notify(e.Context(), "textDocument/"+method, p); err != nil {
		e.Fatal(err)
	}
}

// awaits reads what is published until a file's findings are those of some rules.
func (e *editor) awaits(name string, rules ...string) []diagnostic {
	e.Helper()
	var last []diagnostic
	for deadline := time.After(patience); ; {
		select {
		case p := <-e.published:
			if p.URI != e.uri(name) {
				continue
			}
			last = p.Diagnostics
			if slices.EqualFunc(last, rules, func(d diagnostic, id string) bool { return d.Code == id }) {
				return last
			}
		case <-deadline:
			e.Fatalf("%s has %+v, and not %q", name, last, rules)
		}
	}
}

func (e *editor) actionsAt(at textRange) (actions []codeAction) {
	e.Helper()
	p := object{"textDocument": object{"uri": e.uri(ci)}, "range": at}
	if err := e.conn.Call(e.Context(), "textDocument/codeAction", p, &actions); err != nil {
		e.Fatal(err)
	}
	return actions
}

func (e *editor) hoverAt(name string, line int) string {
	e.Helper()
	var h hover
	p := object{"textDocument": object{"uri": e.uri(name)}, "position": position{line, 8}}
	if err := e.conn.Call(e.Context(), "textDocument/hover", p, &h); err != nil {
		e.Fatal(err)
	}
	return h.Contents.Value
}

// applied counts in UTF-16, as an editor does. The edit must lie within one line.
func (e *editor) applied(action codeAction, text string) string {
	lines := strings.SplitAfter(text, "\n")
	edit := action.Edit.Changes[e.uri(ci)][0]
	at := edit.Range
	units := utf16.Encode([]rune(lines[at.Start.Line]))
	lines[at.Start.Line] = string(utf16.Decode(units[:at.Start.Character])) + edit.NewText + string(utf16.Decode(units[at.End.Character:]))
	return strings.Join(lines, "")
}
