package knowledge

import (
	"iter"
	"slices"
	"strings"
	"unicode"
)

// Words splits a name into whole words in lower case, at each character that is no letter
// or digit and where camel case starts a word. Digits stay with their word, as in k8s and e2e.
func Words(name string) []string { return slices.Collect(eachWord(name)) }

func eachWord(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for name != "" {
			var word string
			word, name = cutWord(name)
			if word != "" && !yield(word) {
				return
			}
		}
	}
}

// cutWord returns a name's first word, which is empty if it has none, and what follows that.
func cutWord(name string) (word, rest string) {
	start, afterLower := -1, false
	for i, r := range name {
		inWord := unicode.IsLetter(r) || unicode.IsDigit(r)
		switch {
		case start < 0 && inWord:
			start = i
		case start >= 0 && (!inWord || afterLower && unicode.IsUpper(r)):
			return strings.ToLower(name[start:i]), name[i:]
		}
		afterLower = unicode.IsLower(r)
	}
	if start < 0 {
		return "", ""
	}
	return strings.ToLower(name[start:]), ""
}

// HasWord reports whether one of a name's Words is among the given ones.
func HasWord(name string, words ...string) bool {
	for word := range eachWord(name) {
		if slices.Contains(words, word) {
			return true
		}
	}
	return false
}

// WithoutVersion returns a program's name less the digits and dots at its end, as python is for python3.12.
func WithoutVersion(program string) string { return strings.TrimRight(program, "0123456789.") }
