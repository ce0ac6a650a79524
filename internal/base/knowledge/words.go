package knowledge

import (
	"slices"
	"strings"
	"unicode"
)

// Words splits a name into whole words in lower case, at each character that is no letter
// or digit and where camel case starts a word. Digits stay with their word, as in k8s and e2e.
func Words(name string) []string {
	var words []string
	for part := range strings.FieldsFuncSeq(name, separates) {
		start, afterLower := 0, false
		for i, r := range part {
			if afterLower && unicode.IsUpper(r) {
				words = append(words, strings.ToLower(part[start:i]))
				start = i
			}
			afterLower = unicode.IsLower(r)
		}
		words = append(words, strings.ToLower(part[start:]))
	}
	return words
}

func separates(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// HasWord reports whether one of a name's Words is among the given ones.
func HasWord(name string, words ...string) bool {
	return slices.ContainsFunc(Words(name), func(word string) bool { return slices.Contains(words, word) })
}
