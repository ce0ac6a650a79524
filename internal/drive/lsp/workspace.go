package lsp

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/drive/check"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/read/repo"
)

const (
	// A check waits this long for the next key.
	typingPause = 100 * time.Millisecond
	// Editors differ in which other files they watch, so the server looks for itself.
	diskPace = time.Second
	// After this long the hosts are asked anew, since a missing version may have been published.
	answersLast = 15 * time.Minute
)

// document is an open file, as the editor has it.
type document struct {
	uri, text string
	version   int
}

// workspace holds what is open. Its maps are keyed by absolute path.
type workspace struct {
	options Options
	// toCheck and toAsk wake the two loops.
	toCheck, toAsk chan struct{}

	mutex     sync.Mutex
	documents map[string]document
	current   map[string]*snapshot
	// answered is the checker that last asked the hosts. It is done asking.
	answered *check.Checker
}

func newWorkspace(options Options) *workspace {
	return &workspace{
		options:   options,
		toCheck:   make(chan struct{}, 1),
		toAsk:     make(chan struct{}, 1),
		documents: map[string]document{},
		current:   map[string]*snapshot{},
		answered:  new(check.Checker),
	}
}

func isWorkflow(name string) bool {
	return source.IsYAMLName(name) && strings.HasSuffix(filepath.ToSlash(filepath.Dir(name)), "/"+repo.WorkflowDir)
}

func (w *workspace) set(name string, doc document) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.documents[name] = doc
	w.renewAfter(name)
}

func (w *workspace) forget(name string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	delete(w.documents, name)
	delete(w.current, name)
	w.renewAfter(name)
}

// renewAfter renews the workflows that a document's change can matter to. The mutex must be held.
func (w *workspace) renewAfter(changed string) {
	w.renew(func(name string, s *snapshot) bool { return name == changed || s.mayRead(changed) })
}

// renew gives a new snapshot to the open workflows that have none, or a stale one. The mutex must be held.
func (w *workspace) renew(isStale func(string, *snapshot) bool) {
	documents := maps.Clone(w.documents)
	for name := range documents {
		if isWorkflow(name) && (w.current[name] == nil || isStale(name, w.current[name])) {
			w.current[name] = &snapshot{options: w.options, name: name, documents: documents, answered: w.answered}
		}
	}
	offer(w.toCheck, struct{}{})
}

func (w *workspace) snapshots() map[string]*snapshot {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return maps.Clone(w.current)
}

// keepPublishing checks what has changed, and tells the editor the findings.
func (w *workspace) keepPublishing(ctx context.Context, conn *jsonrpc2.Conn) {
	disk := time.NewTicker(diskPace)
	defer disk.Stop()
	var told map[string]published
	for {
		select {
		case <-ctx.Done():
			return
		case <-disk.C:
			w.lookAtDisk()
			continue
		case <-w.toCheck:
		}
		time.Sleep(typingPause)
		snapshots := w.snapshots()
		files := diagnosticsOf(snapshots)
		if !maps.Equal(snapshots, w.snapshots()) {
			continue // the findings are of text that is gone
		}
		for uri := range told {
			if _, stays := files[uri]; !stays {
				_ = conn.Notify(ctx, "textDocument/publishDiagnostics", published{URI: uri, Diagnostics: []diagnostic{}})
			}
		}
		for _, file := range files {
			_ = conn.Notify(ctx, "textDocument/publishDiagnostics", file)
		}
		told = files
	}
}

func (w *workspace) lookAtDisk() {
	stale := map[*snapshot]bool{}
	for _, s := range w.snapshots() {
		if watch := s.watch.Load(); watch != nil && watch.Changed() {
			stale[s] = true
		}
	}
	if len(stale) > 0 {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		w.renew(func(_ string, s *snapshot) bool { return stale[s] })
	}
}

// keepAsking puts the open workflows' questions to the hosts, each time that one is opened or saved.
func (w *workspace) keepAsking(ctx context.Context) {
	earlier, since := new(check.Checker), time.Now()
	for {
		select {
		case <-ctx.Done():
			return
		case <-w.toAsk:
		}
		checker, err := w.options.NewChecker()
		if err != nil || checker.Verifier == nil {
			continue // the check of each workflow reports the error
		}
		if time.Since(since) < answersLast {
			checker.Inherit(earlier)
		} else {
			since = time.Now()
		}
		if err := surviving(func() { w.ask(ctx, checker) }); err != nil {
			fmt.Fprintln(w.options.Log, "matrixvet:", err)
			continue
		}
		earlier = checker
		w.mutex.Lock()
		w.answered = checker
		w.renew(func(string, *snapshot) bool { return true })
		w.mutex.Unlock()
	}
}

func (w *workspace) ask(ctx context.Context, checker *check.Checker) {
	var all []*plan.Workflow
	for _, s := range w.snapshots() {
		// The workflow's own check reports what keeps it from being planned.
		if r, err := s.repository(); err == nil {
			workflows, _ := checker.Plan([]*repo.Repo{r})
			all = append(all, workflows...)
		}
	}
	checker.Survey(ctx, checker.Follow(ctx, all))
}
