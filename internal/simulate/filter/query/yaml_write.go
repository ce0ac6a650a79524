package query

import (
	"regexp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/posix"
)

// Scalar returns a value's bare text, unless it is a collection.
func (d *Data) Scalar() (value.Text, bool) { return d.text, !d.isCollection() }

// Read reports whether the value comes from a file, and was not made by a filter.
func (d *Data) Read() bool { return d.document != nil }

// Marked reports whether the value is a whole document that starts with "---".
func (d *Data) Marked() bool { return d.marked }

// YAML prints a collection as yq does, but for its comments and blank lines.
func (s *Session) YAML(d *Data) value.Text {
	w := yamlWriter{Session: s}
	if s.measure(d); !s.lost {
		w.block(d, "")
	}
	return s.keep(w.Text())
}

type yamlWriter struct {
	*Session
	value.Builder
}

func (d *Data) decorated() bool { return d.document != nil && d.document.decorated }

func (d *Data) printable() bool {
	return !d.decorated() && (d.style != unprintable || !d.isCollection())
}

func (d *Data) inline() bool { return len(d.items) == 0 || d.style == flow }

// block writes a value from the middle of a line to the end of its last.
func (w *yamlWriter) block(d *Data, indent string) {
	if d.kind == value.String && strings.Contains(d.flat(), "\n") && (d.style < singleQuoted || d.style == literalBlock) || d.style == literalBlock {
		w.literal(d, indent)
		return
	}
	if d.inline() {
		w.flow(d, false)
		w.AddString("\n")
		return
	}
	for i, item := range d.items {
		if w.Require(d.printable()); i > 0 {
			w.AddString(indent)
		}
		if d.kind == value.Array {
			w.AddString("-")
		} else {
			w.flow(d.keys[i], false)
			w.AddString(":")
		}
		switch {
		case d.kind == value.Object && !item.inline():
			w.AddString("\n" + indent + "  ")
		case item.kind != value.Null || item.flat() != "":
			w.AddString(" ")
		}
		w.block(item, indent+"  ")
	}
}

var plainLines = regexp.MustCompile(`^[!-~](?:(?:[ -~]*[!-~])?\n+[ -~]*[!-~]|[ -~]*[!-~])*\n?$`)

func (w *yamlWriter) literal(d *Data, indent string) {
	if !w.spend(d.text.Len()) || !plainLines.MatchString(d.flat()) {
		w.Add(value.UnknownText(d.text), value.Plain("\n"))
		return
	}
	if w.AddString("|"); !strings.HasSuffix(d.flat(), "\n") {
		w.AddString("-")
	}
	for _, line := range d.text.Lines() {
		if w.AddString("\n"); line.Len() > 0 {
			w.Add(value.Plain(indent), line)
		}
	}
	w.AddString("\n")
}

func (w *yamlWriter) flow(d *Data, inside bool) {
	if w.Require(d.printable()); !d.isCollection() {
		w.Add(spelling(d, inside))
		return
	}
	brackets := "[]"
	if d.kind == value.Object {
		brackets = "{}"
	}
	w.AddString(brackets[:1])
	for i, item := range d.items {
		if w.AddString(", "[:2*min(1, i)]); d.kind == value.Object {
			w.flow(d.keys[i], true)
			w.AddString(": ")
		}
		w.flow(item, true)
	}
	w.AddString(brackets[1:])
}

var readsAsOther = []string{"", "~", "null", "Null", "NULL", "true", "True", "TRUE", "false", "False", "FALSE"}

// needsQuotes reports whether a text that is not empty would be read as YAML's own signs.
func needsQuotes(s string) bool {
	spaced := s + " "
	return strings.IndexByte(" #,[]{}&*!|>'\"%@`", s[0]) >= 0 || strings.IndexByte("-?", s[0]) >= 0 && spaced[1] == ' ' ||
		strings.HasPrefix(s, "---") || strings.HasPrefix(s, "...") || strings.HasSuffix(s, " ") || strings.Contains(spaced, ": ") || strings.Contains(s, " #")
}

// spelling returns a scalar as yq writes it on one line, or else an unknown.
func spelling(d *Data, inFlow bool) value.Text {
	flat, chosen := d.flat(), d.style
	shown := strings.ReplaceAll(flat, value.Hole, "x")
	switch {
	case chosen == unprintable || chosen == literalBlock || !posix.IsASCII(flat) || inFlow && flat == "" && d.kind == value.Null:
		return value.UnknownText(d.text)
	case d.kind != value.String:
		return d.text
	case chosen == doubleQuoted:
	case strings.ContainsFunc(shown, func(r rune) bool { return r < ' ' }):
		return value.UnknownText(d.text)
	case chosen == singleQuoted:
	case slices.Contains(readsAsOther, flat) || mayBeNumber(flat) && plainNumber.MatchString(flat):
		chosen = doubleQuoted
	case mayBeNumber(flat) && oddlyTyped.MatchString(flat) || flat == "<<":
		return value.UnknownText(d.text)
	case needsQuotes(shown) || inFlow && strings.ContainsAny(flat, ",?:[]{}"):
		chosen = singleQuoted
	default:
		return d.text
	}
	if chosen == doubleQuoted {
		return quote(d.text)
	}
	mark := value.Plain("'")
	return value.Concat(mark, d.text.Replace("'", value.Plain("''"), -1), mark)
}
