package builds

import (
	"regexp"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// substitution puts variables' values into a word of a Dockerfile, or a value of a Compose file.
type substitution struct {
	*reading
	env world.Env
	// escape is the Dockerfile's escape character. It is 0 for Compose, which has no quotes and writes $ as $$.
	escape byte
	// blank means that a variable with no value was put in.
	blank bool

	text      value.Text
	at, depth int
	broken    bool
}

// apply returns the text with its variables replaced. It is unknown where the text is not valid.
func (s *substitution) apply(text value.Text) value.Text {
	if !s.spend(1 + text.Cost()) {
		return value.UnknownText(text)
	}
	s.text, s.at, s.broken, s.blank = text, 0, false, false
	if result := s.until(0, false); !s.broken {
		return result
	}
	return value.UnknownText(text)
}

// until reads up to a closing character and past it, or with 0 to the end.
func (s *substitution) until(closing byte, quoted bool) value.Text {
	flat, start := s.text.String(), s.at
	var b value.Builder
	for s.at < len(flat) && flat[s.at] != closing && !s.broken {
		c := flat[s.at]
		if c != '$' && (s.escape == 0 || c != s.escape && c != '"' && (c != '\'' || quoted)) {
			s.at++
			continue
		}
		b.Add(s.text.Slice(start, s.at))
		s.at++
		b.Add(s.special(c, quoted))
		start = s.at
	}
	b.Add(s.text.Slice(start, s.at))
	if closing != 0 && !s.take(string(closing)) {
		s.broken = true
	}
	return b.Text()
}

// special reads what a dollar sign, a quote or an escape character starts.
func (s *substitution) special(c byte, quoted bool) value.Text {
	rest := s.text.From(s.at)
	switch {
	case c == '$':
		return s.variable()
	case c == '"':
		return s.until('"', true)
	case c == '\'':
		inside, _, closed := rest.Cut("'")
		s.at, s.broken = min(s.at+inside.Len()+1, s.text.Len()), !closed
		return inside
	case rest.Len() == 0:
		return value.Text{}
	case quoted && strings.IndexByte(`"$`+string(c), rest.String()[0]) < 0:
		return s.text.Slice(s.at-1, s.at)
	}
	s.at++
	return rest.Slice(0, 1)
}

func (s *substitution) take(prefix string) bool {
	found := strings.HasPrefix(s.text.String()[s.at:], prefix)
	if found {
		s.at += len(prefix)
	}
	return found
}

var (
	variableName = regex.Lazy(`^[\pL_][\pL\d_]*`)
	operator     = regex.Lazy(`^(:?[-+?]|##?|%%?|//?)`)
)

func (s *substitution) match(pattern *regexp.Regexp) string {
	found := pattern.FindString(s.text.String()[s.at:])
	s.at += len(found)
	return found
}

// variable reads what follows a dollar sign.
func (s *substitution) variable() value.Text {
	dollar := s.text.Slice(s.at-1, s.at)
	if s.escape == 0 && s.take("$") {
		return dollar
	}
	braced := s.take("{")
	name := s.match(variableName())
	s.depth++
	defer func() { s.depth-- }()
	if s.depth > limit.ScriptNesting.Max {
		s.spend(limit.BuildWork.Max)
	}
	v := s.env.Variable(name)
	switch {
	case name == "" && !braced:
		return dollar
	case name == "" || !s.spend(1):
		s.broken = true
		return dollar
	case !braced || s.take("}"):
		return s.valueOf(v)
	}
	switch op := s.match(operator()); {
	case strings.ContainsAny(op, "-+?"):
		return s.choose(v, op, s.until('}', false))
	case op == "" || s.escape == 0:
		s.broken = true
		return dollar
	case op[0] == '/':
		pattern := s.pattern('/')
		return edited(s.valueOf(v), op, pattern, s.until('}', false))
	default:
		return edited(s.valueOf(v), op, s.pattern('}'), value.Text{})
	}
}

// pattern reads a pattern. One with an escape character is unknown.
func (s *substitution) pattern(closing byte) value.Text {
	start := s.at
	if pattern := s.until(closing, false); strings.IndexByte(s.text.String()[start:s.at], s.escape) < 0 {
		return pattern
	}
	return value.UnknownText()
}

func (s *substitution) valueOf(v *world.Variable) value.Text {
	switch {
	case v != nil:
		text := v.Text.Under(s.Guard)
		s.spend(text.Cost())
		return text
	case s.escape == 0:
		// Something that we cannot see may set it.
		return value.Absent()
	}
	s.blank = true
	return value.Text{}
}

// choose gives ${X-word}, ${X+word} and ${X?word}. After a colon, an empty X counts as unset.
func (s *substitution) choose(v *world.Variable, op string, word value.Text) value.Text {
	if v == nil {
		v = world.Unset
	}
	pick := func(set value.Truth, own value.Text) value.Text {
		switch kind := op[len(op)-1]; {
		case set == value.Maybe, set == value.No && kind == '?':
			return value.UnknownText(own, word)
		case set == value.No && kind == '+':
			return value.Text{}
		case set == value.No || kind == '+':
			return word
		}
		return own
	}
	if op[0] == ':' {
		return s.valueOf(v).Each(s.Guard, func(own value.Text, _ *value.Guard) value.Text {
			return pick(own.Empty().Not(), own)
		})
	}
	return v.Missing.Each(s.Guard, func(missing value.Text, g *value.Guard) value.Text {
		return pick(missing.Empty(), v.Text.Under(g))
	})
}

// edited gives ${X#pattern}, ${X%pattern} and ${X/pattern/with}, and their doubled forms.
func edited(text value.Text, op string, pattern, with value.Text) value.Text {
	tooLong := max(pattern.Len(), text.Len()) > limit.PatternSize.Max
	if !text.Known() || !pattern.Known() || pattern.Len() == 0 || tooLong || strings.Contains(with.String(), "$") {
		return value.UnknownText(text, pattern, with)
	}
	flat := text.String()
	glob := strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(pattern.String()))
	around := map[string]string{"#": "(?U)^(%)", "##": "^(%)", "%": "^.*(%)$", "%%": "(%)$", "/": "(%)", "//": "(%)"}[op]
	compiled, err := regexp.Compile(strings.Replace(around, "%", glob, 1))
	if err != nil {
		return value.UnknownText(text)
	}
	count := 1
	if op == "//" {
		count = -1
	}
	var b value.Builder
	at := 0
	for _, match := range compiled.FindAllStringSubmatchIndex(flat, count) {
		b.Add(text.Slice(at, match[2]), with)
		at = match[3]
	}
	b.Add(text.From(at))
	return b.Text()
}
