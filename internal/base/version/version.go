// Package version reads the versions in image tags and matrix values, which are
// looser than semantic versions.
package version

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Version is a tag such as v1.33.1, 17.9-alpine or 1.34.x, taken apart.
type Version struct {
	Text string
	// Prefix is "v" or "".
	Prefix  string
	Numbers []int
	// Wildcard is true where .x or .* follows the numbers.
	Wildcard bool
	// Variant is all that follows, such as "-alpine" or "-rc.1".
	Variant string
}

// Parse reads a version. It fails for text that does not start with one.
func Parse(text string) (Version, bool) {
	v := Version{Text: text}
	rest := text
	if strings.HasPrefix(rest, "v") || strings.HasPrefix(rest, "V") {
		v.Prefix, rest = rest[:1], rest[1:]
	}
	for {
		digits := len(rest) - len(strings.TrimLeft(rest, "0123456789"))
		if digits == 0 || digits > 9 {
			return Version{}, false
		}
		n, _ := strconv.Atoi(rest[:digits]) // at most nine digits
		v.Numbers, rest = append(v.Numbers, n), rest[digits:]
		if len(rest) < 2 || rest[0] != '.' || rest[1] < '0' || rest[1] > '9' {
			break
		}
		rest = rest[1:]
	}
	v.Wildcard = strings.HasPrefix(rest, ".x") || strings.HasPrefix(rest, ".*")
	if v.Wildcard {
		rest = rest[2:]
	}
	v.Variant = rest
	return v, true
}

// Compare orders versions by their numbers.
func (v Version) Compare(other Version) int { return slices.Compare(v.Numbers, other.Numbers) }

// Within reports whether the version's numbers start with the given ones.
func (v Version) Within(series []int) bool {
	return len(v.Numbers) >= len(series) && slices.Equal(v.Numbers[:len(series)], series)
}

// AtLeast reports whether the version is the given one or later.
func (v Version) AtLeast(numbers ...int) bool { return slices.Compare(v.Numbers, numbers) >= 0 }

// Minor returns the first two numbers, such as "1.33", or "" if there is one only.
func (v Version) Minor() string {
	if len(v.Numbers) < 2 {
		return ""
	}
	return fmt.Sprintf("%d.%d", v.Numbers[0], v.Numbers[1])
}

// MinorOf returns the minor of a tag, or "" where it has none.
func MinorOf(tag string) string {
	v, _ := Parse(tag)
	return v.Minor()
}

// NewestPatch returns the newest release among tags that is of the given minor.
func NewestPatch(minor string, tags []string) (newest Version, found bool) {
	for _, tag := range tags {
		if v, ok := Parse(tag); ok && len(v.Numbers) == 3 && v.Variant == "" && v.Minor() == minor && v.Compare(newest) > 0 {
			newest, found = v, true
		}
	}
	return newest, found
}

// Distance measures how far apart two minors are. It is 0 within one minor, and
// between a series such as 16 and any version in it.
func (v Version) Distance(other Version) int {
	const perMajor = 1000
	distance := 0
	for i, weight := range []int{perMajor, 1}[:min(2, len(v.Numbers), len(other.Numbers))] {
		distance += weight * max(v.Numbers[i]-other.Numbers[i], other.Numbers[i]-v.Numbers[i])
	}
	return distance
}
