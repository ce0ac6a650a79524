package memo

import (
	"regexp"
	"sync"
	"testing"
)

// Regexp returns a function that compiles a pattern when it is first called. A run needs few
// of the program's patterns, and compiling them all would be much of a small check's time.
func Regexp(pattern string) func() *regexp.Regexp {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	if testing.Testing() {
		// So a bad pattern fails the tests, even if none of them uses it.
		compiled()
	}
	return compiled
}
