package source

import (
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/number"
)

// Runs passes a scalar's Text to emit piece by piece, each with the place where
// it is written. Scalars are decoded here and not by goccy, which cannot say
// where a character of a value came from.
func (n *Node) Runs(emit func(text string, at Span)) {
	switch {
	case n.Style == Block:
		blockRuns(n.Span, int(n.indent), emit)
	case n.Inner().Text() == n.Text:
		emit(n.Text, n.Inner())
	default:
		flowRuns(n, emit)
	}
}

// decode sets Text, and returns the span of a bad escape if there is one.
func (n *Node) decode() (bad Span) {
	inner := n.Inner().Text()
	if n.Style != Block && strings.IndexByte(inner, '\n') < 0 && (n.Style == Plain || !strings.ContainsAny(inner, `\'`)) {
		n.Text = inner
		return Span{}
	}
	var text strings.Builder
	text.Grow(len(inner))
	write := func(s string, _ Span) { text.WriteString(s) }
	if n.Style == Block {
		blockRuns(n.Span, int(n.indent), write)
	} else {
		bad = flowRuns(n, write)
	}
	n.Text = text.String()
	return bad
}

func plainKind(text string) Kind {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return Null
	case "true", "True", "TRUE", "false", "False", "FALSE":
		return Bool
	}
	if _, ok := number.FromYAML(text); ok {
		return Number
	}
	return String
}

// flowRuns decodes a plain or quoted scalar.
func flowRuns(n *Node, emit func(string, Span)) (bad Span) {
	inner := n.Inner()
	s, start := inner.Text(), 0
	var quote byte
	if n.Style == Quoted {
		quote = n.Span.Text()[0]
	}
	replace := func(from, to int, with string) int {
		emit(s[start:from], inner.Sub(start, from))
		emit(with, inner.Sub(from, to))
		start = to
		return to
	}
	for i := 0; i < len(s); {
		switch {
		case s[i] == '\n':
			end := len(s) - len(strings.TrimLeft(s[i:], " \t\n"))
			folded := " "
			if breaks := strings.Count(s[i:end], "\n"); breaks > 1 {
				folded = strings.Repeat("\n", breaks-1)
			}
			i = replace(start+len(strings.TrimRight(s[start:i], " \t")), end, folded)
		case s[i] == '\'' && quote == '\'':
			i = replace(i, min(i+2, len(s)), "'")
		case s[i] == '\\' && quote == '"':
			decoded, width := unescape(s[i:])
			if width == 0 {
				return inner.Sub(i, i+1)
			}
			i = replace(i, i+width, decoded)
		default:
			i++
		}
	}
	emit(s[start:], inner.Sub(start, len(s)))
	return Span{}
}

var escapes = map[byte]string{
	'0': "\x00", 'a': "\a", 'b': "\b", 't': "\t", '\t': "\t", 'n': "\n", 'v': "\v", 'f': "\f", 'r': "\r", 'e': "\x1b",
	' ': " ", '"': `"`, '\'': "'", '/': "/", '\\': `\`, 'N': "\u0085", '_': "\u00a0", 'L': "\u2028", 'P': "\u2029",
}

var escapeDigits = map[byte]int{'x': 2, 'u': 4, 'U': 8}

// unescape decodes the escape that starts s. A width of 0 means there is none.
func unescape(s string) (decoded string, width int) {
	if len(s) < 2 {
		return "", 0
	}
	if s[1] == '\n' {
		width = len(s) - len(strings.TrimLeft(s[2:], " \t\n"))
		return strings.Repeat("\n", strings.Count(s[2:width], "\n")), width
	}
	if decoded, ok := escapes[s[1]]; ok {
		return decoded, 2
	}
	width = 2 + escapeDigits[s[1]]
	if width > len(s) {
		return "", 0
	}
	code, err := strconv.ParseUint(s[2:width], 16, 31)
	if err != nil {
		return "", 0
	}
	return string(rune(code)), width
}

// blockRuns decodes a | or > scalar whose span starts at its header.
func blockRuns(span Span, indent int, emit func(string, Span)) {
	header, body, _ := strings.Cut(span.Text(), "\n")
	at := len(header) + 1
	header, _, _ = strings.Cut(header, "#")
	var last Span // the end of the last line with content
	breaks, foldable := 0, false
	for line := range strings.Lines(body) {
		start := min(indent, indentOf(line))
		if content := strings.TrimSuffix(line[start:], "\n"); content != "" {
			wasFoldable := foldable
			foldable = header[0] == '>' && content[0] != ' ' && content[0] != '\t'
			switch {
			case foldable && wasFoldable && breaks == 1:
				emit(" ", last)
			case foldable && wasFoldable:
				emit(strings.Repeat("\n", breaks-1), last)
			default:
				emit(strings.Repeat("\n", breaks), last)
			}
			written := span.Sub(at+start, at+start+len(content))
			emit(content, written)
			last, breaks = written.Sub(len(content), len(content)), 0
		}
		breaks += strings.Count(line[start:], "\n")
		at += len(line)
	}
	switch {
	case strings.Contains(header, "+"):
		emit(strings.Repeat("\n", breaks), last)
	case !strings.Contains(header, "-") && last.File != nil && breaks > 0:
		emit("\n", last)
	}
}

func indentOf(line string) int {
	n := 0
	for n < len(line) && line[n] == ' ' {
		n++
	}
	return n
}

// quotedEnd returns the offset after the quoted scalar at text[start], or -1.
func quotedEnd(text string, start int) int {
	quote := text[start]
	for i := start + 1; i < len(text); i++ {
		switch {
		case quote == '"' && text[i] == '\\', quote == '\'' && strings.HasPrefix(text[i:], "''"):
			i++
		case text[i] == quote:
			return i + 1
		}
	}
	return -1
}
