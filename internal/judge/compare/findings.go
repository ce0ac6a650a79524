package compare

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/judge/rule"
)

// MarkOld marks the findings that the earlier revision has too. They are matched
// by rule and value, so moving a line or renaming a file makes nothing new, but
// one more of the same is.
func MarkOld(findings, earlier []*rule.Finding) {
	type key struct {
		rule             *rule.Rule
		value, file, job string
	}
	// The closest matches are paired first, so the new one is the right one.
	keys := []func(*rule.Finding) key{
		func(f *rule.Finding) key { return key{f.Rule, f.Value, f.Span.File.Name, f.Job} },
		func(f *rule.Finding) key { return key{f.Rule, f.Value, f.Span.File.Name, ""} },
		func(f *rule.Finding) key { return key{f.Rule, f.Value, "", ""} },
	}
	for _, keyOf := range keys {
		unmatched := map[key][]*rule.Finding{}
		for _, f := range findings {
			if !f.Old {
				unmatched[keyOf(f)] = append(unmatched[keyOf(f)], f)
			}
		}
		earlier = slices.DeleteFunc(slices.Clone(earlier), func(old *rule.Finding) bool {
			same := unmatched[keyOf(old)]
			// A change that makes a fault worse is to blame for it.
			matched := len(same) > 0 && same[0].Severity <= old.Severity
			if matched {
				same[0].Old, unmatched[keyOf(old)] = true, same[1:]
			}
			return matched
		})
	}
}
