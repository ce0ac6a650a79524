package knowledge

import (
	"slices"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/version"
)

// Numbers returns the numbers that start every version which a text allows: 1.24 for ~1.24.1, and 8 for Java 1.8.
// There are none for an alias, an open range or another implementation.
func (l *Language) Numbers(text string) []int {
	for _, prefix := range l.Prefixes {
		if rest, found := strings.CutPrefix(text, prefix); found {
			text = strings.TrimLeft(rest, "-@")
			break
		}
	}
	bare := strings.TrimLeft(text, "~^=")
	v, ok := version.Parse(bare)
	if !ok || strings.ContainsAny(v.Variant, " ,|\n") {
		return nil
	}
	numbers := v.Numbers
	if l.Normalize != nil {
		numbers = l.Normalize(v)
	}
	switch text[0] {
	case '^':
		return numbers[:min(1, len(numbers))]
	case '~':
		return numbers[:min(2, len(numbers))]
	}
	return numbers
}

// Series returns the one series that a text such as 3.13t, 1.23.x or ^22 stands for.
func (l *Language) Series(text string) (series string, ok bool) {
	numbers := l.Numbers(text)
	if len(numbers) < l.SeriesLength {
		return "", false
	}
	parts := make([]string, l.SeriesLength)
	for i := range parts {
		parts[i] = strconv.Itoa(numbers[i])
	}
	return strings.Join(parts, "."), true
}

// IsOtherImplementation reports whether a text names one of the language's Implementations.
func (l *Language) IsOtherImplementation(text string) bool {
	return slices.ContainsFunc(l.Implementations, func(name string) bool { return strings.HasPrefix(text, name) })
}

// onlyVersionOne is for a language that has had no other major version. A key such as
// "toolchain" may list the releases of a C compiler.
func onlyVersionOne(v version.Version) []int {
	if v.Numbers[0] != 1 {
		return nil
	}
	return v.Numbers
}
