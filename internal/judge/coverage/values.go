package coverage

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

// Values lists the scalars of the job's matrix, and of those of the jobs that call it.
func (j *Job) Values() (values []value.Text) {
	for leg := j.Leg; leg != nil; leg = leg.Job.Caller {
		leg.Matrix.Leaves(func(v value.Value) {
			if v.Text.Key() != "" {
				values = append(values, v.Text)
			}
		})
	}
	return values
}

// IsMistyped reports whether GitHub reads a value otherwise than it was meant. Such a value tests nothing.
func (j *Job) IsMistyped(v value.Text) bool {
	for leg := j.Leg; leg != nil; leg = leg.Job.Caller {
		if m := leg.Job.Matrix; m != nil {
			for _, merge := range m.Merges {
				if merge.Node.Span.Contains(v.At()) {
					return true
				}
			}
		}
	}
	return meant(v).String() != v.String()
}

// meant returns a number with the zeros that YAML drops, and any other value without stray punctuation.
func meant(v value.Text) value.Text {
	if v.Has(func(o *value.Origin) bool { return o.Number }) && strings.HasPrefix(v.At().Text(), v.String()) {
		return value.Plain(v.At().Text())
	}
	return v.Trim(`,]'"“‘”’`)
}

// IsSpeltBy reports whether a matrix value gives the run's version, or repeats it as py312 does.
func (r Run) IsSpeltBy(v value.Text) bool {
	if r.Version.Has(func(o *value.Origin) bool { return strings.EqualFold(o.Key, v.Key()) }) {
		return true
	}
	repeats := func(word string) bool { return r.Language.Dotted(word) != word && r.Language.Dotted(word) == r.Series }
	return slices.ContainsFunc(strings.Split(v.String(), "-"), repeats)
}
