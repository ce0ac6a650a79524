package rule

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
)

// quote returns a user's text in quotes, cut to a length that a message can hold.
func quote(text string) string {
	const most = 160
	if len(text) > most {
		text = strings.ToValidUTF8(text[:most], "") + "..."
	}
	return strconv.Quote(text)
}

// Count returns "1 job" or "2 jobs".
func Count(n int, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case strings.HasSuffix(noun, "y"):
		return fmt.Sprintf("%d %sies", n, strings.TrimSuffix(noun, "y"))
	case strings.HasSuffix(noun, "ix"):
		return fmt.Sprintf("%d %sices", n, strings.TrimSuffix(noun, "ix"))
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// List joins a few items with commas and "and", and counts the rest.
func List(items []string) string {
	const most = 4
	if len(items) > most {
		items = append(slices.Clone(items[:most-1]), fmt.Sprintf("%d more", len(items)-most+1))
	}
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

// shown lists the distinct values, as messages show them.
func shown(values []value.Value) []string {
	var texts []string
	seen := map[string]bool{}
	for _, v := range values {
		if text := value.Show(v); !seen[text] {
			seen[text], texts = true, append(texts, text)
		}
	}
	return texts
}

// placesOf returns where the scalars in some values are written.
func placesOf(values ...value.Value) []source.Span {
	var spans []source.Span
	for _, v := range values {
		v.Leaves(func(leaf value.Value) {
			for part := range leaf.Text.Parts() {
				spans = append(spans, part.At)
			}
		})
	}
	return spans
}

// either joins a few items with commas and "or", and counts the rest.
func either(items []string) string {
	text := List(items)
	if at := strings.LastIndex(text, " and "); at >= 0 && len(items) > 1 {
		return text[:at] + " or " + text[at+len(" and "):]
	}
	return text
}
