// Package lsp is the language server. It runs the check on an editor's open workflows.
//
// A check of typed text only recalls what the hosts have answered. They are asked
// apart from it, on opening and saving, and their answers lead to a new check.
package lsp

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/matrixvet/matrixvet/internal/drive/check"
)

// Options configure a server.
type Options struct {
	Version string
	// NewChecker returns a checker that has asked nothing yet, with the whole timeout ahead of it.
	NewChecker func() (*check.Checker, error)
	// Log takes what the editor has no other way to hear.
	Log io.Writer
}

// ErrNoShutdown says that the editor sent exit without shutdown.
var ErrNoShutdown = errors.New("the editor did not shut the server down")

type server struct {
	*workspace
	// Only the goroutine that reads the messages uses these two.
	initialized, shutDown bool
	exit                  chan error
}

// Serve speaks to one editor, until that says exit or closes the input.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := &server{workspace: newWorkspace(options), exit: make(chan error, 1)}
	logger := jsonrpc2.SetLogger(log.New(options.Log, "matrixvet: ", 0))
	conn := jsonrpc2.NewConn(ctx, &stream{in: bufio.NewReader(in), out: out}, s, logger)
	go s.keepPublishing(ctx, conn)
	go s.keepAsking(ctx)
	select {
	case err := <-s.exit:
		return err
	case <-conn.DisconnectNotify():
	}
	// The input may end right after exit.
	select {
	case err := <-s.exit:
		return err
	default:
		return nil
	}
}

// Handle implements jsonrpc2.Handler. It takes the messages in their order, and waits for no check.
// A reply that cannot be written has nobody left to hear of it.
func (s *server) Handle(ctx context.Context, conn *jsonrpc2.Conn, request *jsonrpc2.Request) {
	var p params
	var invalid error
	if request.Params != nil {
		invalid = json.Unmarshal(*request.Params, &p)
	}
	if request.Notif {
		if invalid == nil {
			s.notified(request.Method, p)
		}
		return
	}
	refuse := func(code int64, message string) {
		_ = conn.ReplyWithError(ctx, request.ID, &jsonrpc2.Error{Code: code, Message: message})
	}
	name := pathOf(p.TextDocument.URI)
	switch method := request.Method; {
	case invalid != nil:
		refuse(jsonrpc2.CodeInvalidParams, invalid.Error())
	case s.shutDown:
		refuse(jsonrpc2.CodeInvalidRequest, "the server is shut down")
	case method == "initialize":
		s.initialized = true
		_ = conn.Reply(ctx, request.ID, s.capabilities())
	case !s.initialized:
		refuse(codeNotInitialized, "the server is not initialized")
	case method == "shutdown":
		s.shutDown = true
		_ = conn.Reply(ctx, request.ID, nil)
	case method == "textDocument/hover":
		snapshots := s.snapshots()
		go reply(ctx, conn, request.ID, func() *hover { return snapshots[name].hover(p.Position) })
	case method == "textDocument/codeAction":
		snapshots := s.snapshots()
		go reply(ctx, conn, request.ID, func() []codeAction { return codeActions(snapshots, name, p.Range) })
	default:
		refuse(jsonrpc2.CodeMethodNotFound, "the server has no method "+method)
	}
}

func reply[T any](ctx context.Context, conn *jsonrpc2.Conn, id jsonrpc2.ID, work func() T) {
	var answer T
	if err := surviving(func() { answer = work() }); err != nil {
		_ = conn.ReplyWithError(ctx, id, &jsonrpc2.Error{Code: jsonrpc2.CodeInternalError, Message: err.Error()})
		return
	}
	_ = conn.Reply(ctx, id, answer)
}

// surviving turns a panic into an error, so that no text ends the server.
func surviving(work func()) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("a fault in matrixvet: %v", fault)
		}
	}()
	work()
	return nil
}

func (s *server) capabilities() (r initializeResult) {
	r.ServerInfo.Name, r.ServerInfo.Version = "matrixvet", s.options.Version
	texts := &r.Capabilities.TextDocumentSync
	texts.OpenClose, texts.Change, texts.Save = true, syncWholeText, true
	r.Capabilities.HoverProvider = true
	r.Capabilities.CodeActionProvider.CodeActionKinds = []string{quickFix}
	return r
}

func (s *server) notified(method string, p params) {
	name := pathOf(p.TextDocument.URI)
	doc := document{uri: p.TextDocument.URI, version: p.TextDocument.Version, text: p.TextDocument.Text}
	switch {
	case method == "exit":
		err := ErrNoShutdown
		if s.shutDown {
			err = nil
		}
		offer(s.exit, err)
	case !s.initialized || s.shutDown || name == "":
	case method == "textDocument/didOpen":
		s.set(name, doc)
		offer(s.toAsk, struct{}{})
	case method == "textDocument/didChange" && len(p.ContentChanges) > 0:
		doc.text = p.ContentChanges[len(p.ContentChanges)-1].Text
		s.set(name, doc)
	case method == "textDocument/didSave":
		offer(s.toAsk, struct{}{})
	case method == "textDocument/didClose":
		s.forget(name)
	}
}

// offer sends a value, unless one is waiting already.
func offer[T any](to chan<- T, value T) {
	select {
	case to <- value:
	default:
	}
}
