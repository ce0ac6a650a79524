package query

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/value"
)

// scanner reads JSON and filters.
type scanner struct {
	rest   value.Text
	failed bool
}

func (s *scanner) fail() { s.rest, s.failed = value.Text{}, true }

func (s *scanner) advance(n int) (passed value.Text) {
	passed, s.rest = s.rest.Slice(0, n), s.rest.From(n)
	return passed
}

func (s *scanner) skipSpace() {
	if n := s.rest.Len() - len(strings.TrimLeft(s.rest.String(), " \t\r\n")); n > 0 {
		s.advance(n)
	}
}

func (s *scanner) at(prefix string) bool { return strings.HasPrefix(s.rest.String(), prefix) }

func (s *scanner) take(token string) bool {
	s.skipSpace()
	found := s.at(token)
	if found {
		s.advance(len(token))
	}
	return found
}

func (s *scanner) expect(token string) {
	if !s.take(token) {
		s.fail()
	}
}

// run reads the bytes that pass a test.
func (s *scanner) run(test func(byte) bool) value.Text {
	flat, n := s.rest.String(), 0
	for n < len(flat) && test(flat[n]) {
		n++
	}
	return s.advance(n)
}

func isLetter(c byte) bool { return c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

var jsonEscape = regex.Lazy(`^(?:(?:\\u[0-9a-fA-F]{4})+|\\[^u])`)

// characters reads a string up to its closing quote, or up to a "\(".
func (s *scanner) characters() value.Text {
	var text value.Builder
	for {
		text.Add(s.run(func(c byte) bool { return c != '"' && c != '\\' }))
		if !s.at(`\`) || s.at(`\(`) {
			return text.Text()
		}
		escape := s.advance(len(jsonEscape().FindString(s.rest.String())))
		var meant string
		err := json.Unmarshal([]byte(`"`+escape.String()+`"`), &meant)
		if err != nil || meant == "" || strings.ContainsAny(meant, "\x00\uFFFD"+value.Hole) {
			s.fail()
		}
		text.Add(value.Written(meant, escape.At()))
	}
}

// plainNumber is the form of number that every release of each program reads alike.
var plainNumber = regex.Lazy(`^(?:-?[1-9]\d{0,14}(?:\.\d{1,15})?|0(?:\.\d{1,4})?|-?0\.0{0,3}[1-9]\d{0,11})$`)

// ReadJSON reads a stream of values. An unknown is presumed to be characters where
// it stands in a string, and one value where it stands in a collection.
func (s *Session) ReadJSON(text value.Text) (values []*Data) {
	in := scanner{rest: text, failed: !utf8.ValidString(text.String())}
	s.spend(text.Len() / 8)
	for in.skipSpace(); in.rest.Len() > 0 && !s.lost; in.skipSpace() {
		s.Require(!in.at(value.Hole))
		values = append(values, s.jsonValue(&in, 0))
	}
	s.Require(!in.failed)
	return values
}

// ReadOneJSON reads a text that holds one value, which may be unknown.
func (s *Session) ReadOneJSON(text value.Text) *Data {
	if text.TrimSpace().String() == value.Hole {
		return unknown(text)
	}
	return s.only(s.ReadJSON(text))
}

func (s *Session) jsonValue(in *scanner, depth int) *Data {
	switch {
	case !s.spend(2) || !s.within(limit.Nesting, depth):
		in.fail()
		return Null()
	case in.take(`"`):
		start := in.rest
		text := in.characters()
		if strings.ContainsAny(start.String()[:start.Len()-in.rest.Len()], "\n\t\r") {
			in.fail()
		}
		in.expect(`"`)
		return String(text)
	case in.take("["):
		return s.jsonMembers(in, Array(nil), "]", depth)
	case in.take("{"):
		return s.jsonMembers(in, &Data{kind: value.Object}, "}", depth)
	}
	d := &Data{text: in.run(func(c byte) bool { return !strings.ContainsRune(" \t\r\n,:[]{}\"", rune(c)) })}
	switch flat := d.flat(); {
	case flat == "null":
	case flat == "true" || flat == "false":
		d.kind = value.Bool
	case plainNumber().MatchString(flat):
		d.kind = value.Number
	case flat == value.Hole:
		d.kind = value.Unknown
	case !d.text.Known() || json.Valid([]byte(flat)):
		return unknown(d.text)
	default:
		in.fail()
	}
	return d
}

func (s *Session) jsonMembers(in *scanner, d *Data, end string, depth int) *Data {
	for !in.failed && !in.take(end) {
		if d.items != nil {
			in.expect(",")
		}
		member := s.jsonValue(in, depth+1)
		if d.kind == value.Array {
			// An unknown may be a list that a script has put together.
			s.Require(member.kind != value.Unknown)
			d.items = append(d.items, member)
			continue
		}
		in.expect(":")
		s.put(d, member, s.jsonValue(in, depth+1))
	}
	return d
}

// JSON prints a value, on one line where indent is empty.
func (s *Session) JSON(d *Data, indent string) value.Text {
	w := jsonWriter{Session: s, indent: indent, colon: ":"}
	newline := ""
	if indent != "" {
		newline, w.colon = "\n", ": "
	}
	w.write(d, newline, 0)
	return s.keep(w.Text())
}

type jsonWriter struct {
	value.Builder
	*Session
	indent, colon string
}

func (w *jsonWriter) write(d *Data, newline string, depth int) {
	switch {
	// A value may hold another many times over, so each visit is charged.
	case !w.spend(2+d.text.Len()/32) || !w.within(limit.Nesting, depth):
	case d.kind == value.String:
		w.Add(quote(d.text))
	case d.kind == value.Unknown:
		w.Add(value.UnknownText(d.text))
	case d.kind == value.Array:
		w.members(d, "[", "]", newline, depth)
	case d.kind == value.Object:
		w.members(d, "{", "}", newline, depth)
	case w.YQ && d.canonical() != d.flat():
		w.Add(value.Written(d.canonical(), d.text.At()))
	default:
		w.Add(d.text)
	}
}

func (w *jsonWriter) members(d *Data, opening, closing, newline string, depth int) {
	w.AddString(opening)
	for i, item := range d.items {
		if i > 0 {
			w.AddString(",")
		}
		w.AddString(newline + w.indent)
		if d.kind == value.Object && w.spend(d.keys[i].text.Len()/32) {
			w.Add(quote(d.keys[i].text), value.Plain(w.colon))
		}
		w.write(item, newline+w.indent, depth+1)
	}
	if len(d.items) > 0 {
		w.AddString(newline)
	}
	w.AddString(closing)
}

func quote(t value.Text) value.Text {
	var quoted value.Builder
	quoted.AddString(`"`)
	flat, done := t.String(), 0
	for i := 0; i < len(flat) && !quoted.Full(); i++ {
		var escape string
		if short := strings.IndexByte("\"\\\b\f\n\r\t", flat[i]); short >= 0 {
			escape = `\` + `"\bfnrt`[short:short+1]
		} else if flat[i] < ' ' && flat[i] != value.Hole[0] || flat[i] == 0x7f {
			escape = fmt.Sprintf(`\u%04x`, flat[i])
		} else {
			continue
		}
		quoted.Add(t.Slice(done, i), value.Plain(escape))
		done = i + 1
	}
	quoted.Add(t.From(done), value.Plain(`"`))
	return quoted.Text()
}

// Raw prints a string bare, and any other value as JSON does.
func (s *Session) Raw(d *Data, indent string) value.Text {
	if d.kind == value.String {
		return d.text
	}
	return s.JSON(d, indent)
}
