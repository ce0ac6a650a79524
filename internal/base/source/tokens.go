package source

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/goccy/go-yaml/scanner"
	"github.com/goccy/go-yaml/token"

	"github.com/matrixvet/matrixvet/internal/base/limit"
)

// tokens holds goccy's tokens with their true places in the file.
type tokens struct {
	file     *File
	list     token.Tokens
	places   []liftedScalar
	comments []Span
}

func tokenize(o *outline) (*tokens, *Error) {
	if entries(o.text) > limit.Nodes.Max {
		return nil, limitError(o.file.Line(1), limit.Nodes)
	}
	var s scanner.Scanner
	s.Init(string(o.text))
	// One call scans everything, or ends with an invalid token.
	scanned, err := s.Scan()
	t := &tokens{file: o.file, list: make(token.Tokens, 0, len(scanned)), places: make([]liftedScalar, 0, len(scanned))}
	at, depth, lifted := 0, 0, o.scalars
	for _, tk := range scanned {
		if tk.Type == token.CommentType {
			continue
		}
		place := liftedScalar{start: t.skipComments(at)}
		if len(lifted) > 0 && lifted[0].start <= place.start {
			place, lifted = lifted[0], lifted[1:]
		} else {
			place.end = tokenEnd(o.file.Text, place.start, tk)
		}
		at = place.end
		// Offset is ours from here on: it numbers the token.
		tk.Position.Offset = len(t.places)
		t.places = append(t.places, place)
		t.list.Add(tk)
		switch tk.Type {
		case token.SequenceStartType, token.MappingStartType:
			depth++
			if depth > limit.Nesting.Max {
				return nil, limitError(t.span(tk), limit.Nesting)
			}
		case token.SequenceEndType, token.MappingEndType:
			depth--
		case token.InvalidType:
			return nil, t.explain(tk.Error, tk)
		case token.StringType, token.SingleQuoteType, token.DoubleQuoteType:
			// goccy copies every key into the path of each node below it.
			tk.Value = tk.Value[:min(len(tk.Value), 4)]
		}
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, &Error{Span: o.file.Line(1), Message: err.Error()}
	}
	t.skipComments(at)
	return t, nil
}

// entries estimates the number of nodes from the characters that separate them.
func entries(text []byte) int {
	n := 0
	for _, separator := range []string{"\n", ",", "[", "{", "- ", "&", "!", "*", "?", "'' "} {
		n += bytes.Count(text, []byte(separator))
	}
	return max(n, bytes.Count(text, []byte(":")), bytes.Count(text, []byte("'"))/4, bytes.Count(text, []byte(`"`))/4)
}

// skipComments returns the offset of the next token, noting comments on the way.
func (t *tokens) skipComments(at int) int {
	text := t.file.Text
	for at < len(text) {
		switch {
		case spaceAt(text, at):
			at++
		case text[at] == '#':
			end := lineEnd(text, at)
			t.comments = append(t.comments, Span{t.file, at, end})
			at = end
		default:
			return at
		}
	}
	return at
}

// tokenEnd finds the end of a token by counting its visible characters.
func tokenEnd(text string, start int, tk *token.Token) int {
	if start < len(text) && (tk.Type == token.SingleQuoteType || tk.Type == token.DoubleQuoteType) {
		if end := quotedEnd(text, start); end >= 0 {
			return end
		}
	}
	if tk.Type == token.InvalidType {
		return lineEnd(text, start)
	}
	end := start
	for i := range len(tk.Value) {
		if spaceAt(tk.Value, i) {
			continue
		}
		for end < len(text) && spaceAt(text, end) {
			end++
		}
		end = min(end+1, len(text))
	}
	return end
}

func (t *tokens) index(tk *token.Token) int {
	return max(0, min(tk.Position.Offset, len(t.places)-1))
}

func (t *tokens) span(tk *token.Token) Span { return t.spanAt(t.index(tk)) }

func (t *tokens) spanAt(i int) Span { return Span{t.file, t.places[i].start, t.places[i].end} }

func (t *tokens) isScalar(i int) bool {
	return i >= 0 && i < len(t.list) && (t.list[i].Indicator == token.QuotedScalarIndicator || t.list[i].Indicator == token.NotIndicator)
}

func (t *tokens) is(i int, text string) bool {
	return i >= 0 && i < len(t.list) && !t.isScalar(i) && strings.Contains(text, t.spanAt(i).Text())
}
