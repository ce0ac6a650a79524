package makefile

import (
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

func (m *run) expand(t value.Text, s *scope) value.Text {
	flat := t.String()
	if strings.IndexByte(flat, '$') < 0 {
		return t
	}
	defer m.Ascend()
	if !m.Descend(m.at) || !m.Spend(len(flat)/64, m.at) {
		return value.UnknownText()
	}
	var b value.Builder
	start := 0
	for m.Spend(1, m.at) {
		i := start + strings.IndexByte(flat[start:], '$')
		if i < start || i+1 == len(flat) {
			b.Add(t.From(start))
			return m.Keep(b.Text(), m.at)
		}
		if i > start {
			b.Add(t.Slice(start, i))
		}
		switch start = i + 2; flat[i+1] {
		case '$':
			b.Add(t.Slice(i+1, i+2))
		case '(', '{':
			end := closing(flat, i+1)
			b.Add(m.reference(t, i+2, end, s))
			start = min(end+1, len(flat))
		default:
			b.Add(m.lookUp(flat[i+1:i+2], s))
		}
	}
	return value.UnknownText()
}

// closing returns the offset of the bracket that closes s[open], or len(s).
func closing(s string, open int) int {
	closer, depth := byte(')'), 0
	if s[open] == '{' {
		closer = '}'
	}
	for i := open; i < len(s); i++ {
		switch s[i] {
		case s[open]:
			depth++
		case closer:
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return len(s)
}

// reference expands what stands between the brackets of a $( ).
func (m *run) reference(t value.Text, start, end int, s *scope) value.Text {
	written := t.String()[start:end]
	if !strings.ContainsAny(written, " \t$:") {
		return m.lookUp(written, s)
	}
	if name, rest := firstWord(written); rest > len(name) && !strings.ContainsAny(name, "$:") {
		return m.function(name, t.Slice(start+rest, end), s)
	}
	name, substitution, substitutes := m.expand(t.Slice(start, end), s).Cut(":")
	from, to, complete := substitution.Cut("=")
	if !substitutes || !complete {
		return m.lookUp(name.String(), s)
	}
	if !strings.Contains(from.String(), "%") {
		from, to = value.Concat(value.Plain("%"), from), value.Concat(value.Plain("%"), to)
	}
	return m.text("patsubst", []value.Text{from, to, m.lookUp(name.String(), s)})
}

// arguments splits at commas into at most n parts; any number if n is 0.
func arguments(t value.Text, n int) []value.Text {
	var args []value.Text
	for {
		i := indexOutside(t.String(), ",")
		if i < 0 || len(args) == n-1 {
			return append(args, t)
		}
		args, t = append(args, t.Slice(0, i)), t.From(i+1)
	}
}

// function handles the functions that decide what is expanded, or that have effects.
func (m *run) function(name string, rest value.Text, s *scope) value.Text {
	switch name {
	case "if":
		args := append(arguments(rest, 3), value.Text{}, value.Text{})
		condition := m.expand(args[0], s).TrimSpace()
		switch condition.Empty() {
		case value.No:
			return m.expand(args[1], s)
		case value.Yes:
			return m.expand(args[2], s)
		}
		return value.UnknownText(condition)
	case "or", "and":
		var result value.Text
		for _, arg := range arguments(rest, 0) {
			if result = m.expand(arg, s).TrimSpace(); result.Empty() != value.TruthOf(name == "or") {
				break
			}
		}
		return result
	case "foreach":
		return m.foreach(arguments(rest, 3), s)
	case "call":
		return m.call(arguments(rest, 0), s)
	case "eval":
		m.statements(parse(m.expand(rest, s)))
		return value.Text{}
	case "shell":
		return m.shellOutput(m.expand(rest, s))
	case "origin":
		if v := m.find(m.expand(rest, s).String(), s); v != nil {
			return value.Plain(v.origin)
		}
		return value.Plain("undefined")
	case "info", "warning", "error":
		return value.Text{}
	}
	count := max(1, argumentCounts[name])
	args := arguments(rest, count)
	if len(args) != count {
		return value.UnknownText()
	}
	for i, arg := range args {
		args[i] = m.expand(arg, s)
	}
	return m.text(name, args)
}

func (m *run) foreach(args []value.Text, s *scope) value.Text {
	if len(args) != 3 {
		return value.UnknownText()
	}
	var b value.Builder
	for i, word := range m.words(m.expand(args[1], s)) {
		if i > 0 {
			b.AddString(" ")
		}
		b.Add(m.expand(args[2], s.with(args[0].TrimSpace().String(), constant(word, "automatic"))))
	}
	return b.Text()
}

func (m *run) call(args []value.Text, s *scope) value.Text {
	const usualArgs = 5
	inner := s
	// Arguments that are left out hide those of an outer call.
	for i := 1; i < max(len(args), usualArgs); i++ {
		var arg value.Text
		if i < len(args) {
			arg = m.expand(args[i], s)
		}
		inner = inner.with(strconv.Itoa(i), constant(arg, "automatic"))
	}
	m.Spend(len(args)*len(args), m.at)
	return m.lookUp(m.expand(args[0], s).TrimSpace().String(), inner)
}

func (m *run) words(t value.Text) []value.Text {
	if !m.Spend(1+strings.Count(t.String(), " ")+strings.Count(t.String(), "\n")+strings.Count(t.String(), "\t"), m.at) {
		return []value.Text{value.UnknownText()}
	}
	return t.Fields()
}
