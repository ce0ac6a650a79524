package world

import (
	"errors"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
)

// Kind is what is at a path.
type Kind uint8

// The kinds.
const (
	// Unknown may be anything, or nothing.
	Unknown Kind = iota
	// Absent is surely not there.
	Absent
	// Unseen was not there, and nothing in sight has made it. But a program with no
	// model has run since, which may create any path.
	Unseen
	Regular
	Folder
)

// Tree is a folder of files that the job did not write: the repository's, or those
// of an action. Its names are relative, and "." is its root.
type Tree interface {
	Kind(name string) Kind
	Open(name string) (*source.File, error)
	List(name string) []string
}

// NeedsError is a Tree's answer for a file of another repository that is not in hand.
type NeedsError struct {
	// URL is set where it has yet to be asked for, and Err where that was in vain.
	URL string
	Err error
}

func (e *NeedsError) Error() string { return "needs " + e.URL }

func (e *NeedsError) Unwrap() error { return e.Err }

// File is what is known of a path.
type File struct {
	Kind Kind
	// Tree and Name say where the path comes from, unless the job made it.
	Tree Tree
	Name string
	// Presumed means that no checkout in sight brought it: the job has none, or a sparse one.
	Presumed bool

	written *content
	doubt   doubt
}

// doubt is how far a file's content can still be trusted.
type doubt uint8

const (
	intact doubt = iota
	// ifData spares a script: what names or unpacks one is presumed not to change it.
	ifData
	altered
)

// Exists reports whether anything is at the path.
func (f File) Exists() value.Truth {
	return [...]value.Truth{value.Maybe, value.No, value.Maybe, value.Yes, value.Yes}[f.Kind]
}

// Lacking reports whether nothing in sight has put anything at the path.
func (f File) Lacking() bool { return f.Kind == Absent || f.Kind == Unseen }

// Content returns the file's text, which may be unknown in whole or in part. It is
// unknown for what is not a file.
func (f File) Content() value.Text {
	text, _, _ := f.open()
	return text
}

// IsTooLarge reports whether the file's text is unknown because it is past limit.FileSize.
func (f File) IsTooLarge() bool {
	_, _, err := f.open()
	return errors.Is(err, limit.FileSize)
}

func (f File) open() (text value.Text, from *source.File, err error) {
	switch {
	case f.doubt == altered:
		return value.UnknownText(), nil, nil
	case f.written != nil:
		text = f.written.get()
	case f.Tree == nil || f.Kind != Regular && f.Kind != Unknown:
		return value.UnknownText(), nil, nil
	default:
		from, err = f.Tree.Open(f.Name)
		if err != nil {
			return value.UnknownText(), nil, err
		}
		if strings.IndexByte(from.Text, 0) >= 0 {
			return value.UnknownText(), from, nil
		}
		if len(from.Saved) > limit.FileSize.Max {
			return value.UnknownText(), from, limit.FileSize
		}
		text = value.OfFile(from)
	}
	if f.doubt == ifData && !IsScript(f.Name, text.String()) {
		return value.UnknownText(text), from, nil
	}
	return text, from, nil
}

// eitherFile joins what the ways of a branch have left at a path.
func eitherFile(base *value.Guard, guards []*value.Guard, files []File) File {
	joined, same := files[0], true
	for _, f := range files[1:] {
		same = same && f.Tree == joined.Tree && f.Name == joined.Name && f.written == joined.written && f.doubt == joined.doubt && f.Kind == files[0].Kind
		switch {
		case f.Kind == joined.Kind:
		case f.Lacking() && joined.Lacking():
			joined.Kind = Unseen
		default:
			joined.Kind = Unknown
		}
		// A checkout on one way confirms the repository that the other ways only presume.
		confirmed := f.Tree == joined.Tree && f.Presumed != joined.Presumed
		joined.Presumed = (joined.Presumed || f.Presumed) && !confirmed
	}
	if same || joined.Kind != Regular && joined.Kind != Unknown {
		return joined
	}
	either := &content{join: func() value.Text {
		contents := make([]value.Text, len(files))
		for i, f := range files {
			contents[i] = f.Content()
		}
		return eitherLines(base, guards, contents)
	}}
	for _, f := range files {
		if f.written != nil {
			either.cost = max(either.cost, f.written.cost+1)
		}
	}
	return File{Kind: joined.Kind, Name: joined.Name, Presumed: joined.Presumed, written: either}
}
