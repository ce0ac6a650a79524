package world

import "strings"

// Names is a list of words, written with spaces between them.
type Names string

// Has reports whether the list holds a word.
func (n Names) Has(word string) bool {
	list := string(n)
	for at := 0; word != ""; at++ {
		i := strings.Index(list[at:], word)
		if i < 0 {
			break
		}
		at += i
		end := at + len(word)
		if (at == 0 || list[at-1] <= ' ') && (end == len(list) || list[end] <= ' ') {
			return !strings.ContainsAny(word, " \t\n")
		}
	}
	return false
}
