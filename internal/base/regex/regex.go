// Package regex makes the program's own regular expressions cheap to have and to try.
package regex

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"
)

// Lazy returns a function that compiles an expression when it is first called. A run needs few
// of the program's expressions, and compiling them all would be much of a small check's time.
func Lazy(expression string) func() *regexp.Regexp {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
	if testing.Testing() {
		// So a bad expression fails the tests, even if none of them uses it.
		compiled()
	}
	return compiled
}

// Rare returns a test for an expression that few texts match. It first looks for the words
// that a match must hold, which takes a small part of the time that package regexp does.
func Rare(expression string) func(text string) bool {
	compiled := Lazy(expression)
	needed := sync.OnceValue(func() []string {
		tree, err := syntax.Parse(expression, syntax.Perl)
		if err != nil {
			return nil
		}
		return wordsOf(tree)
	})
	return func(text string) bool {
		return mayHoldOneOf(text, needed()) && compiled().MatchString(text)
	}
}

func mayHoldOneOf(text string, words []string) bool {
	// The long s is the one letter that matches another in any case, and is not that in lower case.
	if words == nil || strings.Contains(text, "ſ") {
		return true
	}
	lower := strings.ToLower(text)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(lower, word) })
}

// wordsOf returns words in lower case, of which each match holds one. It returns nil if it knows of none.
func wordsOf(tree *syntax.Regexp) (words []string) {
	switch tree.Op {
	case syntax.OpLiteral:
		if slices.Max(tree.Rune) < utf8.RuneSelf {
			return []string{strings.ToLower(string(tree.Rune))}
		}
	case syntax.OpCapture, syntax.OpPlus:
		return wordsOf(tree.Sub[0])
	case syntax.OpConcat:
		for _, part := range tree.Sub {
			if own := wordsOf(part); shortest(own) > shortest(words) {
				words = own
			}
		}
	case syntax.OpAlternate:
		for _, alternative := range tree.Sub {
			own := wordsOf(alternative)
			if own == nil {
				return nil
			}
			words = append(words, own...)
		}
	}
	return words
}

func shortest(words []string) int {
	if words == nil {
		return 0
	}
	return len(slices.MinFunc(words, func(a, b string) int { return len(a) - len(b) }))
}
