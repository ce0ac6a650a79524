package sed

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/posix"
)

// substitution is an s command.
type substitution struct {
	pattern        *posix.Matcher
	pieces         []piece
	first          int
	global, prints bool
}

// piece is part of a replacement: text, or a group where group is not negative.
type piece struct {
	text  value.Text
	group int
	// letters is the change of case that \U or \L asked for, if any.
	letters func(string) string
}

func (p *parser) substitution() *substitution {
	delimiter := p.next()
	expr, replacement := p.delimited(delimiter), p.delimited(delimiter)
	s, ignoreCase := &substitution{}, false
	for {
		if n, ok := p.number(); ok && n > 0 && s.first == 0 {
			s.first = n
		} else if ok {
			p.refuse()
		} else if !s.global && p.take("g") {
			s.global = true
		} else if !s.prints && p.take("p") {
			s.prints = true
		} else if p.take("i") || p.take("I") {
			ignoreCase = true
		} else {
			break
		}
	}
	s.first = max(1, s.first)
	s.pattern = p.pattern(expr, delimiter, ignoreCase)
	if s.pattern != nil {
		inner := parser{rest: replacement}
		s.pieces = inner.replacement(s.pattern.Groups())
		isAlphanumeric := '0' <= delimiter && delimiter <= '9' || 'a' <= delimiter|0x20 && delimiter|0x20 <= 'z'
		if inner.refused || delimiter == '&' || isAlphanumeric {
			p.refuse()
		}
	}
	return s
}

func (p *parser) replacement(groups int) (pieces []piece) {
	var letters func(string) string
	for p.rest.Len() > 0 {
		next := piece{group: -1, letters: letters}
		switch flat := p.rest.String(); {
		case p.take("&"):
			next.group = 0
		case p.take(`\U`):
			letters = strings.ToUpper
		case p.take(`\L`):
			letters = strings.ToLower
		case p.take(`\E`):
			letters = nil
		case p.take(`\u`) || p.take(`\l`):
			p.refuse()
		case !p.take(`\`):
			next.text = p.until(`&\`)
		case len(flat) > 1 && '0' <= flat[1] && flat[1] <= '9':
			next.group = int(p.next() - '0')
			if next.group > groups {
				p.refuse()
			}
		default:
			next.text = p.escaped()
		}
		pieces = append(pieces, next)
	}
	return pieces
}

// apply returns the changed text, and whether anything was replaced.
func (s *substitution) apply(text value.Text, spend posix.Meter) (value.Text, value.Truth) {
	most := s.first
	if s.global {
		most = -1
	}
	matches, ok := s.pattern.Find(text.String(), most, spend)
	if !ok || !spend(len(matches)*len(s.pieces)) {
		return value.Concat(text.Slice(0, s.pattern.Untouched(text.String())), value.UnknownText(text)), value.Maybe
	}
	if len(matches) < s.first {
		return text, value.No
	}
	var changed value.Builder
	done := 0
	for _, match := range matches[s.first-1:] {
		changed.Add(text.Slice(done, match[0]))
		for _, p := range s.pieces {
			if changed.Full() {
				return changed.Text(), value.Yes
			}
			changed.Add(p.fill(text, match))
		}
		done = match[1]
	}
	changed.Add(text.From(done))
	return changed.Text(), value.Yes
}

func (p piece) fill(line value.Text, match []int) value.Text {
	text := p.text
	if p.group >= 0 && match[2*p.group] >= 0 {
		text = line.Slice(match[2*p.group], match[2*p.group+1])
	}
	switch {
	case p.letters == nil:
		return text
	case !text.Known() || !posix.IsASCII(text.String()):
		return value.UnknownText(text)
	}
	return text.Mapped(p.letters)
}
