package makefile

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

type kind uint8

const (
	expansion kind = iota // a line that is only a $(...), such as $(eval ...)
	assignment
	rule
	recipe
	conditional // op is ifeq, ifneq, ifdef or ifndef
	otherwise   // else, with an op where a conditional follows
	endif
	include
	export
)

// statement is one logical line. What left and right hold depends on its kind.
type statement struct {
	kind             kind
	op               string
	left, right      value.Text
	export, override bool
	// inner is a rule's target-specific assignment, or its recipe after a semicolon.
	inner *statement
}

func parse(text value.Text) []statement {
	statements := make([]statement, 0, min(1+strings.Count(text.String(), "\n"), 1024)*2/3+1)
	flat, inRule := text.String(), false
	for start := 0; start < len(flat); {
		end := logicalEnd(flat, start)
		written := flat[start:end]
		trimmed := strings.TrimLeft(written, " \t")
		switch {
		case trimmed == "" || trimmed[0] == '#':
		case written[0] == '\t' && inRule:
			statements = append(statements, statement{kind: recipe, right: text.Slice(start+1, end)})
		default:
			s, defines := parseLine(joined(text.Slice(end-len(trimmed), end)))
			if defines {
				s.right, end = defined(text, min(end+1, len(flat)))
			}
			if s.kind == rule || s.kind == assignment {
				inRule = s.kind == rule
			}
			statements = append(statements, s)
		}
		start = end + 1
	}
	return statements
}

// logicalEnd returns the end of a line, with the lines that backslashes join to it.
func logicalEnd(flat string, start int) int {
	for {
		i := strings.IndexByte(flat[start:], '\n')
		if i < 0 {
			return len(flat)
		}
		if i == 0 || flat[start+i-1] != '\\' {
			return start + i
		}
		start += i + 1
	}
}

// joined makes one line of a logical line, and drops its comment.
func joined(line value.Text) value.Text {
	if strings.Contains(line.String(), "\\\n") {
		pieces := line.Split("\\\n")
		for i, piece := range pieces {
			pieces[i] = piece.TrimSpace()
		}
		line = value.Join(pieces, " ")
	}
	if i := indexOutside(line.String(), "#"); i > 0 && line.String()[i-1] != '\\' {
		return line.Slice(0, i)
	}
	return line
}

// defined returns the body of a define, and the end of its endef line.
func defined(text value.Text, start int) (value.Text, int) {
	flat, depth := text.String(), 1
	for at := start; at < len(flat); {
		end := logicalEnd(flat, at)
		switch first, _ := firstWord(flat[at:end]); first {
		case "define":
			depth++
		case "endef":
			if depth--; depth == 0 {
				return text.Slice(start, max(start, at-1)), end
			}
		}
		at = end + 1
	}
	return text.From(start), len(flat)
}

// firstWord returns a line's first word, and the offset of what follows it.
func firstWord(line string) (word string, rest int) {
	start := len(line) - len(strings.TrimLeft(line, " \t"))
	end := len(line)
	if i := strings.IndexAny(line[start:], " \t("); i >= 0 {
		end = start + i
	}
	return line[start:end], len(line) - len(strings.TrimLeft(line[end:], " \t"))
}

var conditionals = []string{"ifeq", "ifneq", "ifdef", "ifndef"}

func parseLine(line value.Text) (s statement, defines bool) {
	for {
		word, rest := firstWord(line.String())
		switch after := line.String()[rest:]; {
		case strings.HasPrefix(strings.TrimLeft(after, ":?+!"), "="):
			return parseDefinition(s, line), false
		case slices.Contains(conditionals, word):
			s.kind, s.op, s.right = max(s.kind, conditional), word, line.From(rest).TrimSpace()
			return s, false
		case word == "else":
			s.kind = otherwise
		case s.kind == otherwise:
			return s, false
		case word == "endif":
			return statement{kind: endif}, false
		case word == "include" || word == "-include" || word == "sinclude":
			return statement{kind: include, op: word, right: line.From(rest)}, false
		case word == "define":
			if s = parseDefinition(s, line.From(rest)); s.kind != assignment {
				s.kind, s.op, s.left = assignment, "=", line.From(rest).TrimSpace()
			}
			return s, true
		case word == "export":
			s.export = true
		case word == "override":
			s.override = true
		case word != "private":
			return parseDefinition(s, line), false
		}
		line = line.From(rest)
	}
}

// parseDefinition reads an assignment or a rule.
func parseDefinition(s statement, line value.Text) statement {
	flat := line.String()
	at := indexOutside(flat, ":=")
	if at < 0 {
		if s.right = line; s.export {
			s.kind = export
		}
		return s
	}
	end := len(flat) - len(strings.TrimLeft(flat[at:], ":"))
	if end < len(flat) && flat[end] == '=' {
		if end == at && at > 0 && strings.IndexByte("?+!", flat[at-1]) >= 0 {
			at--
		}
		s.kind, s.op, s.left = assignment, flat[at:end+1], line.Slice(0, at).TrimSpace()
		s.right = line.From(len(flat) - len(strings.TrimLeft(flat[end+1:], " \t")))
		return s
	}
	s.kind, s.left, s.right = rule, line.Slice(0, at), line.From(end)
	if i := indexOutside(flat[end:], "=;"); i >= 0 && flat[end+i] == ';' {
		s.right, s.inner = line.Slice(end, end+i), &statement{kind: recipe, right: line.From(end + i + 1)}
	} else if i >= 0 && strings.Count(flat[end:end+i], ":") < 2 {
		inner, _ := parseLine(s.right.TrimSpace())
		s.right, s.inner = value.Text{}, &inner
	}
	return s
}

// indexOutside returns the offset of the first of chars that is in no brackets, or -1.
func indexOutside(s, chars string) int {
	if !strings.ContainsAny(s, chars) {
		return -1
	}
	depth := 0
	for i := range len(s) {
		switch c := s[i]; {
		case c == '(' || c == '{':
			depth++
		case (c == ')' || c == '}') && depth > 0:
			depth--
		case depth == 0 && strings.IndexByte(chars, c) >= 0:
			return i
		}
	}
	return -1
}
