package powershell

import (
	"regexp"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/value"
)

// scanner is a place in a script.
type scanner struct {
	script value.Text
	flat   string
	at     int
}

func (s *scanner) rest() string { return s.flat[s.at:] }

func (s *scanner) sees(prefix string) bool { return strings.HasPrefix(s.rest(), prefix) }

// seesAny reports whether one of some bytes comes next.
func (s *scanner) seesAny(set string) bool {
	return s.at < len(s.flat) && strings.IndexByte(set, s.flat[s.at]) >= 0
}

func (s *scanner) take(prefix string) bool {
	found := s.sees(prefix)
	if found {
		s.at += len(prefix)
	}
	return found
}

// match reads what an anchored pattern matches, and returns that with its groups, or nil.
func (s *scanner) match(pattern *regexp.Regexp) []string {
	groups := pattern.FindStringSubmatch(s.rest())
	if groups != nil {
		s.at += len(groups[0])
	}
	return groups
}

func (s *scanner) since(start int) value.Text { return s.script.Slice(start, s.at) }

// skipPast goes on after the next occurrence of a text, or to the end.
func (s *scanner) skipPast(end string) {
	_, after, _ := strings.Cut(s.rest(), end)
	s.at = len(s.flat) - len(after)
}

// skipSpace passes blanks, comments and continued lines, and stops at the end of a line.
func (s *scanner) skipSpace() {
	for {
		switch {
		case s.seesAny(" \t\r"):
			s.at++
		case s.take("`\n") || s.take("`\r\n"):
		case s.sees("<#"):
			s.skipPast("#>")
		case s.sees("#"):
			line, _, _ := strings.Cut(s.rest(), "\n")
			s.at += len(line)
		default:
			return
		}
	}
}

func (s *scanner) skipLines() {
	s.skipSpace()
	for s.take("\n") {
		s.skipSpace()
	}
}

func (s *scanner) atStatementEnd() bool { return s.at == len(s.flat) || s.seesAny("\n;)}") }

var (
	keywordForm = regex.Lazy(`^([A-Za-z]+)(?:[\s({;)}]|$)`)
	// laterClause starts a line that belongs to the statement before it.
	laterClause = regex.Lazy(`^(?i:[{|]|(?:catch|finally|else|elseif|until)\b)`)
	hereString  = regex.Lazy(`^@(["'])\r?\n`)
)

// keyword returns the next word in lower case, if it is made of letters alone.
func (s *scanner) keyword() string {
	if groups := keywordForm().FindStringSubmatch(s.rest()); groups != nil {
		return strings.ToLower(groups[1])
	}
	return ""
}

// skipStatement passes a statement of any form, and reports whether its brackets and quotes are closed.
func (s *scanner) skipStatement() bool {
	// open holds the brackets and double quotes that are not closed yet.
	var open []byte
	for s.at < len(s.flat) {
		inString := len(open) > 0 && open[len(open)-1] == '"'
		switch next := s.flat[s.at]; {
		case next == '`':
			s.at = min(s.at+2, len(s.flat))
		case inString && s.take("$("):
			open = append(open, '(')
		case inString && next != '"':
			s.at++
		case len(open) == 0 && s.atStatementEnd():
			if !s.goesOn() {
				return true
			}
		case inString || s.seesAny(")}]") && len(open) > 0:
			open = open[:len(open)-1]
			s.at++
		case s.seesAny(`({["`):
			open = append(open, next)
			s.at++
		default:
			s.skipToken()
		}
	}
	return len(open) == 0
}

// goesOn passes a line break that does not end the statement, and reports whether there is one.
func (s *scanner) goesOn() bool {
	end, before := s.at, strings.TrimRight(s.flat[:s.at], " \t\r")
	if !s.sees("\n") {
		return false
	}
	s.skipLines()
	if before != "" && strings.ContainsAny(before[len(before)-1:], "|&,=+") || laterClause().MatchString(s.rest()) {
		return true
	}
	s.at = end
	return false
}

// skipToken passes a comment, a string in which nothing nests, or else one byte.
func (s *scanner) skipToken() {
	startsWord := s.at == 0 || strings.IndexByte(" \t\n;({", s.flat[s.at-1]) >= 0
	switch {
	case s.sees("@") && hereString().MatchString(s.rest()):
		s.skipPast("\n" + s.match(hereString())[1] + "@")
	case s.take("'"):
		s.skipPast("'")
	case s.sees("<#") || s.sees("#") && startsWord:
		s.skipSpace()
	default:
		s.at++
	}
}
