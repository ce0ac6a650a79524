package lsp

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/judge/silence"
	"github.com/matrixvet/matrixvet/internal/tell/safe"
)

// codeActions lists the edits for the findings on some lines of a file.
func codeActions(snapshots map[string]*snapshot, name string, lines textRange) []codeAction {
	all := []codeAction{}
	for _, workflow := range slices.Sorted(maps.Keys(snapshots)) {
		if s := snapshots[workflow]; workflow == name || s.mayRead(name) {
			for _, action := range s.codeActions(name, lines) {
				same := func(other codeAction) bool { return reflect.DeepEqual(other.Edit, action.Edit) }
				if !slices.ContainsFunc(all, same) {
					all = append(all, action)
				}
			}
		}
	}
	return all
}

func (s *snapshot) codeActions(name string, lines textRange) (offered []codeAction) {
	s.using.Lock()
	defer s.using.Unlock()
	found, err := s.result()
	if err != nil {
		return nil
	}
	for _, f := range found.Findings {
		if pathOfFile(f.Span.File) != name || !s.locate(f.Span).Range.overlaps(lines) {
			continue
		}
		switch {
		case len(f.Fix) > 0:
			action := s.action(f, "Fix: "+cmp.Or(f.Advice, f.Rule.ID), f.Fix...)
			action.IsPreferred = true
			offered = append(offered, action)
		case f.Suggestion != "" && f.Withheld == "":
			offered = append(offered, s.action(f, "Write "+f.Suggestion, source.Edit{Span: f.Span, New: f.Suggestion}))
		}
		if comment, ok := ignoreComment(f); ok {
			offered = append(offered, s.action(f, "Ignore "+f.Rule.ID+" here", comment))
		}
	}
	return offered
}

func (s *snapshot) action(f *rule.Finding, title string, edits ...source.Edit) codeAction {
	action := codeAction{Title: safe.Text(title), Kind: quickFix, Diagnostics: []diagnostic{s.diagnostic(f)}}
	action.Edit.Changes = map[string][]textEdit{}
	for _, e := range edits {
		if strings.Contains(e.Span.File.Saved, "\r\n") {
			e.New = strings.ReplaceAll(e.New, "\n", "\r\n")
		}
		at := s.locate(e.Span)
		action.Edit.Changes[at.URI] = append(action.Edit.Changes[at.URI], textEdit{at.Range, e.New})
	}
	return action
}

// ignoreComment puts the comment on a line of its own, above the value that holds the finding.
// It fails where that would change a value, as in a flow list after a text of several lines.
func ignoreComment(f *rule.Finding) (comment source.Edit, ok bool) {
	file := f.Span.File
	if !source.IsYAMLName(file.Path) || f.Rule == rule.UnusedIgnore {
		return comment, false
	}
	before, broken := source.Parse(file)
	if broken != nil {
		return comment, false
	}
	line := file.Line(silence.ValueStart(before.Root, f.Span))
	indent := strings.TrimSuffix(line.Text(), strings.TrimLeft(line.Text(), " \t"))
	comment = source.Edit{Span: line.Sub(0, 0), New: indent + "# matrixvet: ignore " + f.Rule.ID + "\n"}
	edited := file.Text[:line.Start] + comment.New + file.Text[line.Start:]
	after, broken := source.Parse(source.NewFile(file.Path, file.Name, edited))
	return comment, broken == nil && sameValues(before.Root, after.Root)
}

func sameValues(a, b *source.Node) bool {
	if a == nil || b == nil {
		return a == b
	}
	samePair := func(a, b source.Pair) bool { return sameValues(a.Key, b.Key) && sameValues(a.Value, b.Value) }
	return a.Text == b.Text &&
		slices.EqualFunc(a.List(), b.List(), sameValues) &&
		slices.EqualFunc(a.Entries(), b.Entries(), samePair)
}
