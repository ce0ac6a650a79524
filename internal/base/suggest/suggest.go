// Package suggest finds what a misspelt name was meant to be.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Longer text is no name, and comparing it is quadratic.
const maxLength = 100

// Distance counts the edits between two names, ignoring case. Two names that differ
// only by a pair of swapped letters are one edit apart.
func Distance(a, b string) int {
	if len(a) > maxLength || len(b) > maxLength {
		return maxLength
	}
	a, b = strings.ToLower(a), strings.ToLower(b)
	if swapped(a, b) {
		return 1
	}
	return levenshtein.ComputeDistance(a, b)
}

func swapped(a, b string) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range len(a) - 1 {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}

// Nearest returns the candidate that name narrowly misses, or "". A miss is a few
// edits, or a name with words left off or added, as ruby is to ruby-version.
func Nearest(name string, candidates []string) string {
	best, least := "", maxLength
	for _, candidate := range candidates[:min(len(candidates), 300)] {
		distance := Distance(name, candidate)
		allowed := (max(len(name), len(candidate)) + 1) / 3
		if len(name) > 5 && strings.HasPrefix(candidate, name[:4]) {
			allowed++ // spelt by ear
		}
		near := distance <= min(3, allowed) && distance < min(len(name), len(candidate))
		if distance > 0 && distance < least && (near || extends(name, candidate) || extends(candidate, name)) {
			best, least = candidate, distance
		}
	}
	return best
}

func extends(long, short string) bool {
	rest, ok := strings.CutPrefix(strings.ToLower(long), strings.ToLower(short))
	return ok && len(rest) > 1 && strings.IndexByte("-_", rest[0]) >= 0
}

// DidYouMean returns a question to end a message with, or "".
func DidYouMean(name string, candidates []string) string {
	if nearest := Nearest(name, candidates); nearest != "" {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return ""
}
