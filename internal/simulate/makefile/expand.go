package makefile

import (
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

func (m *run) expand(t value.Text, s *scope) value.Text {
	flat := t.String()
	if strings.IndexByte(flat, '$') < 0 {
		return t
	}
	defer m.Ascend()
	if !m.Descend(&m.site) || !m.spend(len(flat)/64) {
		return value.UnknownText()
	}
	var few [12]value.Text
	pieces, start := few[:0], 0
	for m.spend(1) {
		i := start + strings.IndexByte(flat[start:], '$')
		if i < start || i+1 == len(flat) {
			if start < len(flat) {
				pieces = append(pieces, t.From(start))
			}
			return m.Keep(value.Concat(pieces...), &m.site)
		}
		if i > start {
			pieces = append(pieces, t.Slice(start, i))
		}
		start = i + 2
		switch flat[i+1] {
		case '$':
			pieces = append(pieces, t.Slice(i+1, i+2))
		case '(', '{':
			end := closing(flat, i+1)
			pieces = append(pieces, m.reference(t, i+2, end, s))
			start = min(end+1, len(flat))
		default:
			pieces = append(pieces, m.lookUp(flat[i+1:i+2], s))
		}
	}
	return value.UnknownText()
}

// reference expands what stands between the brackets of a $( ).
func (m *run) reference(t value.Text, start, end int, s *scope) value.Text {
	written := t.String()[start:end]
	first := strings.IndexAny(written, " \t\n\\$:")
	if first < 0 {
		return m.lookUp(written, s)
	}
	if count, known := functions[written[:first]]; known && written[first] != '$' && written[first] != ':' {
		// In a recipe, a line that goes on is joined only inside a function.
		rest := joined(t.Slice(start+first, end))
		rest = rest.From(rest.Len() - len(strings.TrimLeft(rest.String(), " \t\n")))
		return m.function(written[:first], arguments(rest, t.String()[start-1], count), s)
	}
	whole := m.expand(t.Slice(start, end), s)
	name, substitution, substitutes := whole.Cut(":")
	from, to, complete := substitution.Cut("=")
	if !substitutes || !complete {
		return whole.Each(m.Guard, func(name value.Text, _ *value.Guard) value.Text {
			if !name.Known() {
				return value.UnknownText(name)
			}
			return m.lookUp(name.String(), s)
		})
	}
	if !strings.Contains(from.String(), "%") {
		from, to = value.Concat(value.Plain("%"), from), value.Concat(value.Plain("%"), to)
	}
	return m.text("patsubst", []value.Text{from, to, m.lookUp(name.String(), s)})
}

// arguments splits at the commas that are in no brackets of the given kind, into
// at most n parts; any number if n is 0.
func arguments(t value.Text, open byte, n int) []value.Text {
	args := make([]value.Text, 0, max(n, 1))
	flat, start := t.String(), 0
	for i := 0; i < len(flat) && len(args) != n-1; i++ {
		switch flat[i] {
		case open:
			i = closing(flat, i)
		case ',':
			args, start = append(args, t.Slice(start, i)), i+1
		}
	}
	return append(args, t.From(start))
}

// functions gives the number of arguments of each function; 0 for any.
var functions = map[string]int{
	"if": 3, "or": 0, "and": 0, "foreach": 3, "call": 0, "eval": 1, "shell": 1, "origin": 1, "flavor": 1, "value": 1, "file": 2,
	"info": 1, "warning": 1, "error": 1, "let": 3, "intcmp": 0, "guile": 1,
	"subst": 3, "patsubst": 3, "wordlist": 3, "findstring": 2, "filter": 2, "filter-out": 2, "word": 2, "addprefix": 2, "addsuffix": 2, "join": 2,
	"strip": 1, "sort": 1, "words": 1, "firstword": 1, "lastword": 1, "dir": 1, "notdir": 1, "suffix": 1, "basename": 1,
	"wildcard": 1, "realpath": 1, "abspath": 1,
}

// function handles the functions that decide what is expanded, and expands the arguments of the others.
func (m *run) function(name string, args []value.Text, s *scope) value.Text {
	switch {
	case name == "if":
		args = append(args, value.Text{}, value.Text{})
		condition := m.expand(args[0].TrimSpace(), s)
		return m.choose(condition, func() value.Text { return m.expand(args[1], s) }, func() value.Text { return m.expand(args[2], s) })
	case name == "or" || name == "and":
		first := m.expand(args[0].TrimSpace(), s)
		if len(args) == 1 {
			return first
		}
		rest := func() value.Text { return m.function(name, args[1:], s) }
		if name == "or" {
			return m.choose(first, func() value.Text { return first }, rest)
		}
		return m.choose(first, rest, func() value.Text { return value.Text{} })
	case len(args) < functions[name] && name != "file":
		return value.UnknownText()
	case name == "foreach":
		return m.foreach(args, s)
	}
	for i, arg := range args {
		args[i] = m.expand(arg, s)
	}
	return m.applyFunction(name, args, s)
}

// choose expands one thing where a condition is not empty, and another where it is.
func (m *run) choose(condition value.Text, then, otherwise func() value.Text) value.Text {
	m.noteMiss(condition)
	switch world.Empty(condition) {
	case value.No:
		return then()
	case value.Yes:
		return otherwise()
	}
	c, alternatives := &value.Condition{At: m.site.At, Keyed: value.IsKeyed(condition), Varies: condition.Varies()}, make([]value.Alternative, 2)
	m.forkVariables(c, func(arm int) {
		alternatives[arm] = value.Alternative{Guard: m.Guard, Text: [...]func() value.Text{then, otherwise}[arm]()}
	})
	return value.Either(m.Guard, alternatives)
}

func (m *run) applyFunction(name string, args []value.Text, s *scope) value.Text {
	switch name {
	case "call":
		return m.call(args, s)
	case "eval":
		if args[0].TrimSpace().Empty() == value.Maybe {
			m.skipUnknownText("what $(eval) is given", args[0])
		} else {
			m.evaluate(args[0], s)
		}
	case "shell":
		return m.shellOutput(args[0], s)
	case "value":
		return m.written(args[0].String(), s)
	case "origin", "flavor":
		return m.describe(name, args[0], s)
	case "file":
		return m.file(args)
	case "info":
		m.Println(m.command, args[0])
	case "warning":
	case "error":
		// One that rests on an unset variable, or on an undecided test, is presumed not to be reached.
		if m.misses == 0 && m.Guard == m.base {
			m.status = world.Failed
		}
	case "let", "intcmp", "guile":
		return value.UnknownText(args...)
	default:
		return m.text(name, args)
	}
	return value.Text{}
}

func (m *run) describe(what string, name value.Text, s *scope) value.Text {
	if !name.Known() {
		return value.UnknownText()
	}
	v, _ := m.find(name.String(), s)
	return m.eachArm(v, func(v *variable) value.Text {
		switch {
		case v.inherited != nil:
			return value.UnknownText()
		case v.origin == undefined:
			m.misses++
			return value.Plain("undefined")
		case what == "origin":
			return value.Plain(originNames[v.origin])
		case v.recursive || v.origin == fromDefault:
			return value.Plain("recursive")
		}
		return value.Plain("simple")
	})
}

func (m *run) file(args []value.Text) value.Text {
	flat := strings.TrimSpace(args[0].String())
	name := world.Resolve(m.dir, strings.TrimLeft(flat, "<> \t"))
	if strings.HasPrefix(flat, "<") {
		text, _ := m.Read(name, &m.site)
		return text.Slice(0, len(strings.TrimSuffix(text.String(), "\n")))
	}
	if !strings.HasPrefix(flat, ">>") {
		m.Write(name, value.Text{}, &m.site)
	}
	if len(args) > 1 {
		m.Append(name, value.Concat(args[1].Slice(0, len(strings.TrimSuffix(args[1].String(), "\n"))), value.Plain("\n")), &m.site)
	}
	return value.Text{}
}

func (m *run) foreach(args []value.Text, s *scope) value.Text {
	name := m.expand(args[0], s).TrimSpace().String()
	words := m.words(m.expand(args[1], s))
	results := make([]value.Text, len(words))
	for i, word := range words {
		results[i] = m.expand(args[2], s.with(name, word))
		if word.Empty() == value.Maybe && results[i].TrimSpace().Len() > 0 {
			// It may stand for any number of words.
			results[i] = value.UnknownText(results[i])
		}
	}
	return m.Keep(value.Join(results, " "), &m.site)
}

func (m *run) call(args []value.Text, s *scope) value.Text {
	name := args[0].TrimSpace()
	if count, builtIn := functions[name.String()]; builtIn {
		if len(args)-1 != count {
			return value.UnknownText(args...)
		}
		return m.function(name.String(), args[1:], s)
	}
	inner := s.with("0", name)
	for i := 1; ; i++ {
		// Arguments that are left out hide those of an outer call.
		if outer, _ := m.find(strconv.Itoa(i), s); i >= len(args) && outer.origin != automatic {
			break
		}
		inner = inner.with(strconv.Itoa(i), value.Concat(args[min(i, len(args)):min(i+1, len(args))]...))
	}
	if !m.spend(len(args)*len(args)/4) || m.getsNoFurther(args, s) {
		return value.UnknownText()
	}
	// A function may call itself, until the limit on nesting.
	expanding := m.expanding
	m.expanding = nil
	defer func() { m.expanding = expanding }()
	return m.lookUp(name.String(), inner)
}

// getsNoFurther reports whether a function calls itself with nothing new but unknown
// arguments, as one that walks folders does. It would never end.
func (m *run) getsNoFurther(args []value.Text, s *scope) bool {
	vague := false
	for i, arg := range args {
		outer, _ := m.find(strconv.Itoa(i), s)
		if i == 0 {
			arg = arg.TrimSpace()
		}
		if outer.origin != automatic || (arg.Known() || outer.text.Known()) && arg.String() != outer.text.String() {
			return false
		}
		vague = vague || !arg.Known()
	}
	return vague
}

func (m *run) words(t value.Text) []value.Text {
	if !m.spend(1 + t.Len()/16) {
		return []value.Text{value.UnknownText()}
	}
	return t.Fields()
}
