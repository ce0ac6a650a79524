package makefile

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
)

type kind uint8

const (
	expansion kind = iota // a line that is only a $(...), such as $(eval ...)
	assignment
	ruleLine
	recipe
	conditional // op is ifeq, ifneq, ifdef or ifndef
	otherwise   // else, with an op where a conditional follows
	endif
	include
	export // op is export or unexport
	undefine
	vpath
)

// statement is one logical line. What left and right hold depends on its kind.
type statement struct {
	kind                      kind
	export, override, private bool
	op                        string
	left, right               value.Text
	// inner is a rule's target-specific assignment, or its recipe after a semicolon.
	inner *statement
	// arms are what a conditional holds if it is true, and if it is not.
	arms [2][]statement
	// targets and prerequisites are a rule's words, where they need no expansion.
	targets, prerequisites []value.Text
}

func parse(text value.Text) []statement {
	p := parser{text: text}
	var all []statement
	for p.at < text.Len() {
		// An else or endif with no conditional is passed over.
		list, _ := p.block(0)
		if all == nil {
			all = list
		} else {
			all = append(all, list...)
		}
	}
	return all
}

type parsedText struct {
	text       value.Text
	statements []statement
}

// Text past this many bytes is parsed each time, which changes no result.
const maxEvaluatedSize = 4 << 20

// parseText is parse for text that each run of make computes again.
func (in *Interpreter) parseText(text value.Text) []statement {
	if text.Key() != "" || text.HasChoice() || in.evaluatedSize.Load() > maxEvaluatedSize {
		return parse(text)
	}
	first := in.evaluated.Get(text.String(), func() *parsedText {
		in.evaluatedSize.Add(int64(text.Len()))
		return &parsedText{text, parse(text)}
	})
	if !first.text.Same(text) {
		return parse(text)
	}
	return first.statements
}

type parser struct {
	text   value.Text
	at     int
	inRule bool
}

// block reads up to an else or an endif, which it returns too.
func (p *parser) block(depth int) (list []statement, end statement) {
	for p.at < p.text.Len() {
		s, ok := p.line()
		switch {
		case !ok:
		case s.kind == otherwise || s.kind == endif:
			return list, s
		case s.kind == conditional && depth <= limit.ScriptNesting.Max:
			list = append(list, p.conditional(s, depth+1))
		default:
			list = append(list, s)
		}
	}
	return list, statement{kind: endif}
}

func (p *parser) conditional(s statement, depth int) statement {
	before := p.inRule
	var end statement
	s.kind = conditional
	s.arms[0], end = p.block(depth)
	first := p.inRule
	p.inRule = before
	if end.kind == otherwise && end.op != "" && depth <= limit.ScriptNesting.Max {
		s.arms[1] = []statement{p.conditional(end, depth+1)}
	} else if end.kind == otherwise {
		s.arms[1], _ = p.block(depth)
	}
	p.inRule = p.inRule || first
	return s
}

func (p *parser) line() (s statement, ok bool) {
	flat, start := p.text.String(), p.at
	end := logicalEnd(flat, start)
	written := flat[start:end]
	trimmed := strings.TrimLeft(written, " \t")
	p.at = end + 1
	switch {
	case trimmed == "":
		return s, false
	case written[0] == '\t' && p.inRule:
		return statement{kind: recipe, right: p.text.Slice(start+1, end).Replace("\\\n\t", value.Plain("\\\n"), -1)}, true
	case trimmed[0] == '#':
		return s, false
	}
	line := p.text.Slice(end-len(trimmed), end)
	s, defines := parseLine(withoutComment(joined(line)))
	if defines {
		s.right, end = defined(p.text, min(end+1, len(flat)))
		p.at = end + 1
	}
	// A # in a recipe is the shell's.
	if s.inner != nil && s.inner.kind == recipe {
		s.inner.right = line.From(indexOutside(line.String(), ";") + 1)
	}
	if s.kind != conditional && s.kind != otherwise && s.kind != endif {
		p.inRule = s.kind == ruleLine && (s.inner == nil || s.inner.kind == recipe) || s.kind == expansion
	}
	return s, true
}

// logicalEnd returns the end of a line, with the lines that backslashes join to it.
func logicalEnd(flat string, start int) int {
	for {
		i := strings.IndexByte(flat[start:], '\n')
		if i < 0 {
			return len(flat)
		}
		if line := flat[start : start+i]; (len(line)-len(strings.TrimRight(line, `\`)))%2 == 0 {
			return start + i
		}
		start += i + 1
	}
}

// joined makes one line of a logical line.
func joined(line value.Text) value.Text {
	if !strings.Contains(line.String(), "\\\n") {
		return line
	}
	pieces := line.Split("\\\n")
	kept := pieces[:0]
	for i, piece := range pieces {
		flat := piece.String()
		if i < len(pieces)-1 {
			flat = strings.TrimRight(flat, " \t")
		}
		if start := len(flat) - len(strings.TrimLeft(flat, " \t")); start < len(flat) || i == 0 || i == len(pieces)-1 {
			kept = append(kept, piece.Slice(start, len(flat)))
		}
	}
	return value.Join(kept, " ")
}

// withoutComment drops a line's comment, but not the white space before it.
func withoutComment(line value.Text) value.Text {
	var b value.Builder
	for {
		i := indexOutside(line.String(), "#")
		switch {
		case i < 0:
			b.Add(line)
		case i == 0 || line.String()[i-1] != '\\':
			b.Add(line.Slice(0, i))
		default:
			b.Add(line.Slice(0, i-1), line.Slice(i, i+1))
			line = line.From(i + 1)
			continue
		}
		return b.Text()
	}
}

// defined returns the body of a define, and the end of its endef line.
func defined(text value.Text, start int) (value.Text, int) {
	flat, depth := text.String(), 1
	var lines []value.Text
	at := start
	for at < len(flat) {
		end := logicalEnd(flat, at)
		if first, _ := firstWord(flat[at:end]); first == "define" && flat[at] != '\t' {
			depth++
		} else if strings.HasPrefix(first+"#", "endef#") && flat[at] != '\t' {
			depth--
		}
		if depth == 0 {
			if body := text.Slice(start, max(start, at-1)); !strings.Contains(body.String(), "\\\n") {
				return body, end
			}
			return value.Join(lines, "\n"), end
		}
		lines, at = append(lines, joinedInDefine(text.Slice(at, end))), end+1
	}
	return text.From(start), len(flat)
}

func joinedInDefine(line value.Text) value.Text {
	indent := line.Len() - len(strings.TrimLeft(line.String(), " \t"))
	if !strings.Contains(line.String(), "\\\n") {
		return line
	}
	return value.Concat(line.Slice(0, indent), joined(line.From(indent)))
}

// firstWord returns a line's first word, and the offset of what follows it.
func firstWord(line string) (word string, rest int) {
	start := 0
	for start < len(line) && isBlank(line[start]) {
		start++
	}
	end := start
	for end < len(line) && !isBlank(line[end]) && line[end] != '(' {
		end++
	}
	for rest = end; rest < len(line) && isBlank(line[rest]); {
		rest++
	}
	return line[start:end], rest
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' || c == '\n' }

var conditionals = []string{"ifeq", "ifneq", "ifdef", "ifndef"}

func parseLine(line value.Text) (s statement, defines bool) {
	for {
		word, rest := firstWord(line.String())
		switch after := line.String()[rest:]; {
		case strings.HasPrefix(strings.TrimLeft(after, ":?+!"), "="), strings.HasPrefix(after, ":"):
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
		case word == "vpath":
			return statement{kind: vpath}, false
		case word == "unexport":
			if inner := parseDefinition(s, line.From(rest)); inner.kind == assignment {
				return statement{kind: export, op: word, right: inner.left, inner: &inner}, false
			}
			return statement{kind: export, op: word, right: line.From(rest)}, false
		case word == "undefine":
			s.kind, s.left = undefine, line.From(rest).TrimSpace()
			return s, false
		case word == "define":
			s = parseDefinition(s, line.From(rest))
			if s.kind != assignment {
				s.kind, s.op, s.left = assignment, "=", line.From(rest).TrimSpace()
			}
			return s, true
		case word == "export":
			s.export = true
		case word == "override":
			s.override = true
		case word == "private":
			s.private = true
		default:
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
		s.right = line
		if s.export {
			s.kind, s.op = export, "export"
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
	s.kind, s.op, s.left, s.right = ruleLine, flat[at:end], line.Slice(0, len(strings.TrimSuffix(flat[:at], "&"))), line.From(end)
	if i := indexOutside(flat[end:], "=;"); i >= 0 && flat[end+i] == ';' {
		s.right, s.inner = line.Slice(end, end+i), &statement{kind: recipe, right: line.From(end + i + 1)}
	} else if i >= 0 && strings.Count(flat[end:end+i], ":") < 3 {
		if inner, _ := parseLine(s.right.From(len(flat[end:]) - len(strings.TrimLeft(flat[end:], " \t")))); inner.kind == assignment {
			s.right, s.inner = value.Text{}, &inner
		}
	}
	if !strings.Contains(s.left.String(), "$") {
		s.targets = s.left.Fields()
	}
	if !strings.ContainsAny(s.right.String(), "$:|*?") {
		s.prerequisites = append([]value.Text{}, s.right.Fields()...)
	}
	return s
}

// indexOutside returns the offset of the first of chars that is in no $( ), or -1.
func indexOutside(s, chars string) int {
	for at := 0; at < len(s); {
		i := strings.IndexAny(s[at:], chars)
		if i < 0 {
			return -1
		}
		dollar := strings.IndexByte(s[at:at+i], '$')
		if dollar < 0 {
			return at + i
		}
		at += dollar + 1
		if s[at] == '(' || s[at] == '{' {
			at = closing(s, at)
		}
		at++
	}
	return -1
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
			depth--
			if depth == 0 {
				return i
			}
		}
	}
	return len(s)
}
