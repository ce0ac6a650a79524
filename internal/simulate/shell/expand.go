package shell

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

// Home is the runner's home folder.
const Home = "/home/runner"

// splitter gathers the fields of a word.
type splitter struct {
	fields  []value.Text
	current value.Builder
	started bool
	// split is false where the word stays one field, as in an assignment.
	split bool
	// pattern makes quoted text match only itself.
	pattern func(string) string
}

func (s *splitter) add(t value.Text, quoted bool) {
	if quoted && s.pattern != nil {
		t = value.Plain(s.pattern(t.String()))
	}
	s.current.Add(t)
	s.started = s.started || quoted || t.Len() > 0
}

func (s *splitter) end() {
	if s.started {
		s.fields = append(s.fields, s.current.Text())
	}
	s.current, s.started = value.Builder{}, false
}

// addExpansion adds the result of a $: one text, or one for each item of a list.
func (s *splitter) addExpansion(items []value.Text, quoted bool) {
	for i, item := range items {
		if i > 0 && s.split {
			s.end()
		} else if i > 0 {
			s.add(value.Plain(" "), quoted)
		}
		flat := item.String()
		if quoted || !s.split || !strings.ContainsAny(flat, " \t\n") {
			s.add(item, quoted)
			continue
		}
		for j, field := range item.Fields() {
			if j > 0 || !strings.HasPrefix(flat, field.String()) {
				s.end()
			}
			s.add(field, false)
		}
		if strings.TrimRight(flat, " \t\n") != flat {
			s.end()
		}
	}
}

func (sh *shell) fields(words []*syntax.Word) []value.Text {
	s := splitter{split: true, fields: make([]value.Text, 0, len(words))}
	for _, word := range words {
		sh.parts(&s, word.Parts, false)
		s.end()
	}
	for _, field := range s.fields {
		sh.Keep(field, sh.at)
	}
	sh.Spend(len(s.fields), sh.at)
	return s.fields
}

func (sh *shell) word(word *syntax.Word) value.Text { return sh.wordAs(word, nil) }

func (sh *shell) wordAs(word *syntax.Word, pattern func(string) string) value.Text {
	if word == nil {
		return value.Text{}
	}
	s := splitter{pattern: pattern}
	sh.parts(&s, word.Parts, false)
	return sh.Keep(s.current.Text(), sh.at)
}

func (sh *shell) heredoc(r *syntax.Redirect) value.Text {
	if r.Hdoc == nil {
		return value.Text{}
	}
	var s splitter
	literal := r.Word.Lit() == "" || strings.Contains(r.Word.Lit(), `\`)
	for _, part := range r.Hdoc.Parts {
		lit, isLit := part.(*syntax.Lit)
		switch {
		case isLit && literal:
			s.add(sh.literal(lit), true)
		case isLit:
			s.add(unescape(sh.literal(lit), "$`\\"), true)
		default:
			sh.parts(&s, []syntax.WordPart{part}, true)
		}
	}
	body := s.current.Text()
	if r.Op == syntax.DashHdoc {
		lines := body.Split("\n")
		for i, line := range lines {
			lines[i] = line.From(line.Len() - len(strings.TrimLeft(line.String(), "\t")))
		}
		body = value.Join(lines, "\n")
	}
	return sh.Keep(body, sh.at)
}

// literal returns a literal's text from the script, so that it keeps its origin.
// The parser's copy lacks escaped line breaks and the like, and its range may run on.
func (sh *shell) literal(lit *syntax.Lit) value.Text {
	start := min(int(lit.Pos().Offset()), sh.script.Len())
	if strings.HasPrefix(sh.script.String()[start:], lit.Value) {
		return sh.script.Slice(start, start+len(lit.Value))
	}
	written := sh.source(lit).Replace("\\\n", value.Text{}, -1)
	if strings.HasPrefix(written.String(), lit.Value) {
		return written.Slice(0, len(lit.Value))
	}
	return value.Written(lit.Value, written.At())
}

// unescape removes the backslash before each of the given characters, or before
// any if there are none.
func unescape(t value.Text, special string) value.Text {
	flat := t.String()
	if !strings.Contains(flat, `\`) {
		return t
	}
	var b value.Builder
	start := 0
	for i := 0; i+1 < len(flat); i++ {
		if flat[i] == '\\' && (special == "" || strings.IndexByte(special, flat[i+1]) >= 0) {
			b.Add(t.Slice(start, i))
			i++
			start = i
		}
	}
	b.Add(t.From(start))
	return b.Text()
}

func (sh *shell) parts(s *splitter, parts []syntax.WordPart, quoted bool) {
	defer sh.Ascend()
	if !sh.Descend(sh.at) {
		s.add(value.UnknownText(), quoted)
		return
	}
	for i, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			s.add(sh.unquoted(part, quoted, i == 0, s.pattern != nil), quoted)
		case *syntax.SglQuoted:
			s.add(sh.singleQuoted(part), true)
		case *syntax.DblQuoted:
			if len(part.Parts) == 0 {
				s.add(sh.source(part).Trim(`$"`), true)
			}
			sh.parts(s, part.Parts, true)
		case *syntax.ParamExp:
			sh.parameter(s, part, quoted)
		case *syntax.CmdSubst:
			output := sh.substitute(part.Stmts)
			s.addExpansion([]value.Text{output.Slice(0, len(strings.TrimRight(output.String(), "\n")))}, quoted)
		case *syntax.ProcSubst:
			name := "/proc/self/fd/" + strconv.Itoa(int(part.Pos().Offset()))
			sh.Host.Write(name, sh.substitute(part.Stmts), false, Mode{})
			s.add(value.Plain(name), true)
		case *syntax.ArithmExp:
			s.add(sh.arithmetic(part.X).text(), quoted)
		default:
			s.add(value.UnknownText(), quoted)
		}
	}
}

func (sh *shell) unquoted(lit *syntax.Lit, inQuotes, first, pattern bool) value.Text {
	text := sh.literal(lit)
	switch {
	case inQuotes:
		return unescape(text, "$`\\\"")
	case pattern:
		return text
	case first && (lit.Value == "~" || strings.HasPrefix(lit.Value, "~/")):
		return value.Concat(value.Plain(Home), text.From(1))
	}
	return unescape(text, "")
}

func (sh *shell) singleQuoted(q *syntax.SglQuoted) value.Text {
	written := sh.source(q)
	start := strings.IndexByte(written.String(), '\'') + 1
	if !strings.HasPrefix(written.String()[start:], q.Value) {
		return value.Plain(q.Value)
	}
	if q.Dollar {
		return Escapes(written.Slice(start, start+len(q.Value)))
	}
	return written.Slice(start, start+len(q.Value))
}

// Escapes decodes the \n and \t of echo -e, printf and $'...'.
func Escapes(t value.Text) value.Text {
	return t.Replace(`\n`, value.Plain("\n"), -1).Replace(`\t`, value.Plain("\t"), -1).Replace(`\"`, value.Plain(`"`), -1)
}

func (sh *shell) substitute(list []*syntax.Stmt) value.Text {
	return sh.capture(func() { sh.substituted = sh.subshell(func() Status { return sh.statements(list) }) })
}
