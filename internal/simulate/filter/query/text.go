package query

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/posix"
)

// These are the functions on strings that jq and yq share.

func isASCII(d *Data) bool { return d.isKnownString() && posix.IsASCII(d.flat()) }

// strings gives up unless all the values are known strings.
func (s *Session) strings(all ...*Data) bool {
	for _, d := range all {
		s.spend(d.text.Len() / 16)
		s.Require(d.isKnownString())
	}
	return !s.lost
}

func (s *Session) split(d, separator *Data) *Data {
	pieces := Array(nil)
	if s.strings(d, separator) && s.Require(separator.flat() != "") && d.flat() != "" && s.spend(4*strings.Count(d.flat(), separator.flat())) {
		for _, piece := range d.text.Split(separator.flat()) {
			pieces.items = append(pieces.items, String(piece))
		}
	}
	return pieces
}

// join joins an array's scalars, each as cell prints it. A null is empty.
func (s *Session) join(list *Data, separator value.Text, cell func(*Data) value.Text) *Data {
	var joined value.Builder
	s.Require(list.kind == value.Array)
	for i, item := range list.items {
		if !s.spend(2+item.text.Len()/8) || !s.Require(!item.isCollection()) {
			break
		}
		if i > 0 {
			joined.Add(separator)
		}
		if item.kind != value.Null {
			joined.Add(cell(item))
		}
	}
	return String(s.keep(joined.Text()))
}

func bare(d *Data) value.Text { return d.text }

func (s *Session) mapped(d *Data, change func(string) string) *Data {
	if !s.strings(d) || !s.Require(isASCII(d)) {
		return d
	}
	return String(d.text.Mapped(change))
}

// matches finds the first n matches of a pattern, none of which may be empty.
func (s *Session) matches(d, pattern *Data, ignoreCase bool, n int) [][]int {
	// To jq, a line break may come after a "$".
	if !s.strings(d, pattern) || !s.Require(!strings.Contains(d.flat(), "\n") || !strings.ContainsAny(pattern.flat(), "^$")) || !s.spend(32) {
		return nil
	}
	m := posix.CompilePerl(pattern.flat(), ignoreCase)
	if !s.Require(m != nil && !strings.Contains(pattern.flat(), "(?=") && !strings.Contains(pattern.flat(), "(?<") && !strings.Contains(pattern.flat(), `\K`)) {
		return nil
	}
	found, ok := m.Find(d.flat(), n, s.Spend)
	s.Require(ok)
	return found
}

// substitute replaces the first n matches. Releases of jq differ on an empty one.
func (s *Session) substitute(d, pattern *Data, ignoreCase bool, n int, with func(match []int) value.Text) *Data {
	var changed value.Builder
	done := 0
	for _, match := range s.matches(d, pattern, ignoreCase, n) {
		if !s.Require(match[0] < match[1]) {
			break
		}
		changed.Add(d.text.Slice(done, match[0]), with(match))
		done = match[1]
	}
	changed.Add(d.text.From(done))
	return String(s.keep(changed.Text()))
}
