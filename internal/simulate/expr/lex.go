package expr

import (
	"strings"
	"unicode"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	symbolToken
	wordToken
	stringToken
	badToken
)

type token struct {
	kind  tokenKind
	text  string
	start int
}

func (t token) end() int { return t.start + len(t.text) }

// lex returns the token that follows previous.
func lex(text string, previous token) token {
	rest := strings.TrimLeftFunc(text[previous.end():], unicode.IsSpace)
	start := len(text) - len(rest)
	if rest == "" {
		return token{endToken, "", start}
	}
	if len(rest) > 1 {
		switch rest[:2] {
		case "==", "!=", "<=", ">=", "&&", "||":
			return token{symbolToken, rest[:2], start}
		}
	}
	startsValue := previous.kind == endToken || previous.kind == symbolToken && !strings.Contains(")]*.", previous.text)
	switch c := rest[0]; {
	case c == '\'':
		return lexString(rest, start)
	case c == '.' && !startsValue, strings.IndexByte("()[],*!<>", c) >= 0:
		return token{symbolToken, rest[:1], start}
	}
	// A number may hold dots; a name ends at one.
	boundaries := "()[],!<>=&|."
	if strings.IndexByte("0123456789+-.", rest[0]) >= 0 {
		boundaries = strings.TrimSuffix(boundaries, ".")
	}
	end := strings.IndexFunc(rest[1:], func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(boundaries, r) })
	if end < 0 {
		end = len(rest) - 1
	}
	return token{wordToken, rest[:end+1], start}
}

func lexString(rest string, start int) token {
	for i := 1; i < len(rest); i++ {
		if strings.HasPrefix(rest[i:], "''") {
			i++
		} else if rest[i] == '\'' {
			return token{stringToken, rest[:i+1], start}
		}
	}
	return token{badToken, rest, start}
}

func isName(word string) bool {
	for i, r := range word {
		letter := r == '_' || r < unicode.MaxASCII && unicode.IsLetter(r)
		if !letter && (i == 0 || r != '-' && (r < '0' || r > '9')) {
			return false
		}
	}
	return word != ""
}
