package lsp

import (
	"context"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf16"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/drive/check"
	"github.com/matrixvet/matrixvet/internal/judge/result"
	"github.com/matrixvet/matrixvet/internal/read/repo"
)

// snapshot is one open workflow at one moment. It is checked once, when that is first needed.
type snapshot struct {
	options Options
	name    string
	// documents holds all that was open.
	documents map[string]document
	answered  *check.Checker

	once  sync.Once
	found *result.Result
	err   error
	watch atomic.Pointer[repo.Watch]
	// using is held while the result is read, since a plan works out some of its parts on first use.
	using sync.Mutex
}

// repository returns the workflow's repository, with the editor's text in place of the saved files.
func (s *snapshot) repository() (*repo.Repo, error) {
	set, err := repo.NewSet()
	if err != nil {
		return nil, err
	}
	set.AddContent(s.name, s.documents[s.name].text)
	texts := map[string]string{}
	for name, doc := range s.documents {
		if relative, inside := s.inRepository(name); inside {
			texts[relative] = doc.text
		}
	}
	return set.Repos[0].With(texts), nil
}

func (s *snapshot) inRepository(name string) (relative string, inside bool) {
	root := filepath.Join(filepath.Dir(s.name), "..", "..")
	relative, err := filepath.Rel(root, name)
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}

// mayRead reports whether an open document's text can matter to the workflow. Another workflow's does only if it is called.
func (s *snapshot) mayRead(name string) bool {
	_, inside := s.inRepository(name)
	text := s.documents[s.name].text
	return inside && (!isWorkflow(name) || strings.Contains(text, repo.WorkflowDir+"/"))
}

// result returns the findings, or why there are none. The caller must hold using.
func (s *snapshot) result() (*result.Result, error) {
	s.once.Do(func() {
		if err := surviving(func() { s.found, s.err = s.check() }); err != nil {
			s.err = err
		}
	})
	return s.found, s.err
}

func (s *snapshot) check() (*result.Result, error) {
	r, err := s.repository()
	if err != nil {
		return nil, err
	}
	s.watch.Store(r.Watch())
	checker, err := s.options.NewChecker()
	if err != nil {
		return nil, err
	}
	checker.OnlyRecall(s.answered)
	workflows, err := checker.Plan([]*repo.Repo{r})
	if err != nil {
		return nil, err
	}
	// Nothing here waits, so there is nothing to cancel.
	ctx := context.Background()
	found := checker.Check(ctx, checker.Follow(ctx, workflows))
	return found, found.Crashes()
}

// pathOfFile returns a file's absolute path, or "" for a file of another repository.
func pathOfFile(file *source.File) string {
	if file == nil || file.URL != "" {
		return ""
	}
	name, _ := filepath.Abs(file.Name)
	return name
}

// locate spells an open file's URI as the editor does. Its URI is "" for a place that is not on this machine.
func (s *snapshot) locate(span source.Span) location {
	name := pathOfFile(span.File)
	if name == "" {
		return location{}
	}
	doc, open := s.documents[name]
	at := func(offset int) position {
		before := source.Span{File: span.File, Start: offset, End: offset}.Before()
		p := position{span.File.LineNumber(offset) - 1, len(utf16.Encode([]rune(before)))}
		if p.Line == 0 && strings.HasPrefix(doc.text, "\ufeff") {
			p.Character++
		}
		return p
	}
	if !open {
		doc.uri = uriOf(name)
	}
	return location{doc.uri, textRange{at(span.Start), at(span.End)}}
}

// overlaps reports whether two ranges share a line.
func (r textRange) overlaps(other textRange) bool {
	return r.Start.Line <= other.End.Line && other.Start.Line <= r.End.Line
}
