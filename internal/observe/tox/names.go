package tox

import (
	"slices"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/regex"
)

// An environment's name is factors joined by hyphens. This file follows tox/config/loader/ini/factor.py.

var (
	validName   = regex.Lazy(`^!?[\w.]+(-!?[\w.]+)*$`)
	numberRange = regex.Lazy(`^(\d{1,4})-(\d{1,4})$`)
)

// expand returns the names that a list such as "py{311,312}-dj52, lint" stands for. It fails for
// anything else, such as a substitution, and returns a limit if there are too many.
func expand(list string) (names []string, ok bool, past *limit.Limit) {
	for _, item := range splitOutsideBraces(list) {
		expanded := []string{""}
		for item != "" {
			plain, rest, _ := strings.Cut(item, "{")
			inside, after, closed := strings.Cut(rest, "}")
			if len(plain) < len(item) && !closed {
				return nil, false, nil
			}
			choices := choicesIn(inside)
			if len(names)+len(expanded)*len(choices) > limit.ToxEnvironments.Max {
				return nil, false, limit.ToxEnvironments
			}
			var longer []string
			for _, start := range expanded {
				for _, choice := range choices {
					longer = append(longer, start+strings.TrimSpace(plain)+choice)
				}
			}
			expanded, item = longer, after
		}
		for _, name := range expanded {
			// An empty choice, as in {,cov}, may leave a hyphen over.
			if !validName().MatchString(strings.Trim(name, "-")) {
				return nil, false, nil
			}
		}
		names = append(names, expanded...)
	}
	return names, true, nil
}

// A longer item is no name, and costs much to expand.
const longestItem = 200

func splitOutsideBraces(list string) (items []string) {
	inside := false
	separates := func(r rune) bool {
		inside = r == '{' || inside && r != '}'
		return r == '\n' || r == ',' && !inside
	}
	for item := range strings.FieldsFuncSeq(list, separates) {
		item = strings.TrimSpace(item)
		if len(item) > longestItem {
			return []string{"?"}
		}
		if item != "" {
			items = append(items, item)
		}
	}
	return items
}

func choicesIn(braces string) (choices []string) {
	for choice := range strings.SplitSeq(braces, ",") {
		choice = strings.TrimSpace(choice)
		bounds := numberRange().FindStringSubmatch(choice)
		if bounds == nil {
			// An open range, such as {10-}, depends on the release of tox.
			if strings.Trim(choice, "-0123456789") == "" && strings.Contains(choice, "-") {
				choice = "?"
			}
			choices = append(choices, choice)
			continue
		}
		first, _ := strconv.Atoi(bounds[1]) // matched as digits
		last, _ := strconv.Atoi(bounds[2])
		for n := min(first, last); n <= max(first, last) && len(choices) <= limit.ToxEnvironments.Max; n++ {
			choices = append(choices, strconv.Itoa(n))
		}
	}
	return choices
}

func factorsOf(name string) []string { return strings.Split(name, "-") }

// meets reports whether an environment meets a condition such as "py312-!lint".
func meets(environment, condition string) bool {
	own := factorsOf(environment)
	for factor := range strings.SplitSeq(condition, "-") {
		name, negated := strings.CutPrefix(factor, "!")
		if slices.Contains(own, name) == negated {
			return false
		}
	}
	return true
}

func meetsAny(environment string, conditions []string) bool {
	return slices.ContainsFunc(conditions, func(condition string) bool { return meets(environment, condition) })
}

// These follow tox/tox_env/python/api.py.
var (
	cpythonFactor = regex.Lazy(`^(?:(?:py|cpython)([23])\.?(\d{1,2})|([23])\.(\d+))(t?)$`)
	otherPython   = regex.Lazy(`^(?:(?:pypy|jython|graalpy|rustpython|ironpython)[\d.]*|py2)$`)
)

// pythonOfFactor returns the version that a factor such as py312 asks for, or "".
func pythonOfFactor(factor string) string {
	parts := cpythonFactor().FindStringSubmatch(factor)
	if parts == nil {
		return ""
	}
	return parts[1] + parts[3] + "." + parts[2] + parts[4] + parts[5]
}

// These follow tox/session/env_select.py.
var (
	versionFactor = regex.Lazy(`^(pypy|py|cython|)((\d(\.\d+(\.\d+)?)?|\d+)t?)?$`)
	previewFactor = regex.Lazy(`^(alpha|beta|rc\.\d+)$`)
)

// withoutDots spells py3.11-dj52 as py311-dj52.
func withoutDots(name string) string {
	factors := factorsOf(name)
	for i, factor := range factors {
		if versionFactor().MatchString(factor) {
			factors[i] = strings.ReplaceAll(factor, ".", "")
		}
	}
	return strings.Join(factors, "-")
}
