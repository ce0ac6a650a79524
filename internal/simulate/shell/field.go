package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

const defaultIFS = " \t\n"

// separators returns IFS, and whether it is known.
func (sh *shell) separators() (string, bool) {
	own := sh.vars.Get("IFS")
	if own == nil {
		return defaultIFS, true
	}
	text, set := own.Under(sh.Guard)
	if set == value.No {
		return defaultIFS, true
	}
	return text.String(), set == value.Yes && text.Known()
}

// fields expands the words of a list: of a loop, an array or a declaration.
func (sh *shell) fields(words []*syntax.Word) []value.Text { return sh.expand(words, false) }

// expand splits words into fields, and expands their braces and wildcards. An unknown
// that is not quoted is marked, unless it is among a command's arguments and has no
// alternatives: there it is presumed to be one word.
func (sh *shell) expand(words []*syntax.Word, arguments bool) []value.Text {
	s := splitter{sh: sh, fields: make([]value.Text, 0, len(words)), arguments: arguments}
	for _, word := range words {
		if lit, ok := word.Parts[0].(*syntax.Lit); ok && len(word.Parts) == 1 && standsForItself(lit.Value) {
			s.fields = append(s.fields, sh.literal(lit))
			continue
		}
		p, field := borrowPieces(), borrowPieces()
		sh.parts(p, word.Parts, false)
		s.current = *field
		s.split(*p)
		*field = s.current
		p.release()
		field.release()
	}
	sh.spend(len(s.fields))
	return s.fields
}

// standsForItself reports whether no expansion changes a literal.
// It is asked of every word, and strings.ContainsAny is slow.
func standsForItself(literal string) bool {
	for i := range len(literal) {
		switch literal[i] {
		case '\\', '~', '*', '?', '[', '{':
			return false
		}
	}
	return true
}

type splitter struct {
	sh        *shell
	arguments bool
	fields    []value.Text
	current   pieces
	started   bool
}

func (s *splitter) add(t value.Text, how quoting) {
	s.current.add(t, how)
	s.started = s.started || how == quoted || t.Len() > 0
}

func (s *splitter) end() {
	if s.started {
		s.fields = s.sh.expandField(s.fields, s.current)
	}
	s.current, s.started = s.current[:0], false
}

func (s *splitter) split(word pieces) {
	for _, p := range word {
		switch p.how {
		case boundary:
			s.end()
		case expanded:
			s.splitExpansion(p.text)
		default:
			s.add(p.text, p.how)
		}
	}
	s.end()
}

func isUnquoted(o *value.Origin) bool { return o.Unquoted }

func (s *splitter) splitExpansion(t value.Text) {
	ifs, known := s.sh.separators()
	if !known && t.Len() > 0 || ifs != defaultIFS && t.HasChoice() {
		t, ifs = value.UnknownText(t), defaultIFS
	}
	if !t.Known() && (!s.arguments || t.HasChoice()) {
		t = t.Marked(func(o *value.Origin) { o.Unquoted = true })
	}
	flat, start := t.String(), 0
	// White space around another separator belongs to it.
	afterSpace := false
	for {
		i := strings.IndexAny(flat[start:], ifs)
		if i < 0 {
			break
		}
		i += start
		if i > start {
			s.add(t.Slice(start, i), expanded)
			afterSpace = false
		}
		start = i + 1
		if strings.IndexByte(defaultIFS, flat[i]) >= 0 {
			afterSpace = afterSpace || s.started
		} else {
			s.started, afterSpace = s.started || !afterSpace, false
		}
		s.end()
	}
	if start == 0 || start < len(flat) {
		s.add(t.From(start), expanded)
	}
}

// resolveChoices returns the arguments as they are under a guard, with each alternative that
// was not quoted split into its words. With final, the choices that remain are taken as one word.
func resolveChoices(args []value.Text, g *value.Guard, final bool) []value.Text {
	settled := make([]value.Text, 0, len(args))
	for _, arg := range args {
		if !arg.HasChoice() {
			settled = append(settled, arg)
			continue
		}
		arg = arg.Under(g)
		if !arg.Has(isUnquoted) {
			settled = append(settled, arg)
			continue
		}
		for _, word := range splitUnquoted(arg) {
			if final && word.HasChoice() {
				word = word.Each(g, func(t value.Text, _ *value.Guard) value.Text {
					if strings.ContainsAny(t.String(), defaultIFS) || t.Len() == 0 {
						return value.UnknownText(t)
					}
					return t
				})
			}
			if final || !word.HasChoice() {
				word = word.Marked(func(o *value.Origin) { o.Unquoted = false })
			}
			settled = append(settled, word)
		}
	}
	return settled
}

func splitUnquoted(t value.Text) (words []value.Text) {
	flat, start := t.String(), 0
	for part := range t.Parts() {
		for i := part.Start; part.Unquoted && i < part.End; i++ {
			if strings.IndexByte("*?[", flat[i]) >= 0 {
				return []value.Text{value.UnknownText(t)}
			}
			if strings.IndexByte(defaultIFS, flat[i]) >= 0 {
				words, start = append(words, t.Slice(start, i)), i+1
			}
		}
	}
	return slices.DeleteFunc(append(words, t.From(start)), func(word value.Text) bool { return word.Len() == 0 })
}
