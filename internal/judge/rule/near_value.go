package rule

import (
	"cmp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/suggest"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/base/version"
	"github.com/matrixvet/matrixvet/internal/plan"
)

// nearestValue returns the value of an axis that v narrowly misses: a slip in
// spelling, or the same system under another runner label. Another version is no miss.
func nearestValue(v value.Value, axis *plan.Axis) string {
	text := v.Text.String()
	if v.Kind != value.String {
		return ""
	}
	if system := runner.Describe([]string{text}); system.OS != "" {
		return onlyValue(axis, func(other string) bool {
			// Macs changed processor from one release to the next; elsewhere ARM is a choice.
			machine := runner.Describe([]string{other})
			return runner.IsHosted(other) && machine.OS == system.OS && (system.OS == runner.MacOS || system.Arch == "" || machine.Arch == system.Arch)
		})
	}
	nearest := suggest.Nearest(text, shown(axis.Values))
	// Short names of one family differ in their first letter, as gcc and icc do.
	const short = 4
	if digitsOf(nearest) != digitsOf(text) || nearest != "" && text != "" && len(text) <= short && text[1:] == nearest[1:] && !strings.EqualFold(text, nearest) {
		return ""
	}
	return nearest
}

// renamedValue returns the value of an axis that has likely taken the place of v, or "".
func renamedValue(v value.Value, axis *plan.Axis) string {
	return cmp.Or(respelling(v, axis), nearestValue(v, axis), sameSeries(v, axis), otherPatch(v, axis))
}

// otherPatch returns the one version of an axis that has the same minor as v, as 1.22.5 has for 1.22.3.
func otherPatch(v value.Value, axis *plan.Axis) string {
	minor := version.MinorOf(v.Text.String())
	return onlyValue(axis, func(text string) bool { return minor != "" && version.MinorOf(text) == minor })
}

// nextVersion returns the oldest version of an axis that is newer than v.
func nextVersion(v value.Value, axis *plan.Axis) string {
	own, isVersion := version.Parse(v.Text.String())
	var next version.Version
	for _, text := range shown(axis.Values) {
		other, ok := version.Parse(text)
		if isVersion && ok && other.Compare(own) > 0 && (next.Text == "" || other.Compare(next) < 0) {
			next = other
		}
	}
	return next.Text
}

// nearestFirst lists the values of an axis, starting with those that are spelt most like v.
func nearestFirst(v value.Value, axis *plan.Axis) []string {
	texts, own := shown(axis.Values), value.Show(v)
	slices.SortStableFunc(texts, func(a, b string) int { return suggest.Distance(own, a) - suggest.Distance(own, b) })
	return texts
}

// evidentlyMeant returns the value of an axis that v stands for beyond much doubt: the same in
// another spelling, a slip of one letter, or the one runner that took the place of a -latest.
func evidentlyMeant(v value.Value, axis *plan.Axis) string {
	text := v.Text.String()
	if runner.IsHosted(text) && strings.HasSuffix(text, "-latest") {
		return nearestValue(v, axis)
	}
	if v.Kind != value.String || runner.IsHosted(text) {
		return ""
	}
	return cmp.Or(respelling(v, axis), onlyValue(axis, func(other string) bool { return isOneSlipApart(text, other) }))
}

// isOneSlipApart reports whether two words differ by one slip of the hand. Short words, and those with
// one letter changed, are often two real things: ruby and jruby, mysql and mssql.
func isOneSlipApart(a, b string) bool {
	const short, long = 4, 7
	if min(len(a), len(b)) <= short || digitsOf(a) != digitsOf(b) || suggest.Distance(a, b) != 1 {
		return false
	}
	sorted := func(word string) []byte { return slices.Sorted(slices.Values([]byte(strings.ToLower(word)))) }
	return len(a) != len(b) || len(a) >= long || slices.Equal(sorted(a), sorted(b))
}

// respelling returns the value of an axis that says what v says in another way, as
// 9.x does for 9, v1.2 for 1.2 and py3_12 for py3-12.
func respelling(v value.Value, axis *plan.Axis) string {
	if !v.IsScalar() {
		return ""
	}
	// As it is written, since 3.10 prints as 3.1.
	own := plainSpelling(v.Text.String())
	if v.Kind == value.Number {
		own = plainSpelling(v.Where().Text())
	}
	return onlyValue(axis, func(other string) bool { return plainSpelling(other) == own })
}

var separators = strings.NewReplacer("-", "", "_", "", " ", "")

func plainSpelling(text string) string {
	text = strings.ToLower(text)
	if v, ok := version.Parse(text); ok {
		text = strings.TrimPrefix(text, v.Prefix)
		for strings.HasSuffix(text, ".x") || strings.HasSuffix(text, ".*") {
			text = text[:len(text)-2]
		}
		return text
	}
	return separators.Replace(text)
}

// sameSeries returns the one version of an axis that v is a part of or takes in, as
// 1.22 does 1.22.5.
func sameSeries(v value.Value, axis *plan.Axis) string {
	own, isVersion := version.Parse(v.Text.String())
	return onlyValue(axis, func(text string) bool {
		other, ok := version.Parse(text)
		return isVersion && ok && own.Variant == other.Variant && (own.Within(other.Numbers) || other.Within(own.Numbers))
	})
}

func onlyValue(axis *plan.Axis, fits func(string) bool) string {
	if found := slices.DeleteFunc(shown(axis.Values), func(text string) bool { return !fits(text) }); len(found) == 1 {
		return found[0]
	}
	return ""
}

// inPlaceOf returns text as it must be written where v stands.
func inPlaceOf(v value.Value, text string) string {
	if at := v.Where(); at.File == nil || strings.HasSuffix(at.File.Text[:at.Start], "'") || strings.HasSuffix(at.File.Text[:at.Start], `"`) {
		return text
	}
	return plan.Scalar(text)
}

func isVersionValue(v value.Value) bool {
	_, ok := version.Parse(v.Text.String())
	return ok
}

func digitsOf(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r < '0' || r > '9' }), "")
}
