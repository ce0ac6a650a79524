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
	switch {
	case text[0] == '^':
		return numbers[:1]
	case text[0] == '~':
		return numbers[:min(2, len(numbers))]
	case l.ID == "java" && len(numbers) > 1 && numbers[0] == 1:
		return numbers[1:2]
	}
	return numbers
}

// Series returns the one series that a text such as 3.13t, 1.23.x or ^22 stands for.
func (l *Language) Series(text string) (series string, ok bool) {
	numbers := l.Numbers(text)
	// .NET has had no minor release since 3.1.
	if l.ID == "dotnet" && len(numbers) == 1 && numbers[0] > 3 {
		numbers = append(numbers, 0)
	}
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
