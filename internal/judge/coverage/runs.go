package coverage

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/images"
	"github.com/matrixvet/matrixvet/internal/observe/work"
)

// runsOf lists the versions under which a job works.
func runsOf(job *Job) (runs []Run) {
	add := func(language *knowledge.Language, version value.Text, tests value.Truth) {
		version = version.TrimSpace()
		series := seriesOf(language, version)
		// Of a number such as 8.0, what is left may still name the series.
		if job.IsMistyped(version) && (series == "" || series != seriesOf(language, meant(version))) {
			return
		}
		for i, run := range runs {
			if run.Language == language && run.Version.Equal(version) {
				runs[i].Tests = run.Tests.Or(tests)
				return
			}
		}
		runs = append(runs, Run{job, language, version, series, tests})
	}
	for _, use := range job.Tools.Uses {
		if l := knowledge.ByID(use.Tool); l != nil {
			add(l, use.Asked, job.Work.TestsWith(use.Tool))
		}
	}
	// A job starts a cluster only to try something on it.
	for _, image := range job.Images {
		if image.IsNode() {
			add(knowledge.Kubernetes, image.Ref.Slice(image.TagRange()), value.Yes)
		}
	}
	// A program that cannot be read may well choose the version that a key or an input of that name hands it.
	seen := slices.Clone(runs)
	presume := func(name string, v value.Text) {
		language := namedBy(name, v)
		isSeen := func(run Run) bool { return run.Language == language && run.Name() != Preinstalled }
		if language != nil && !slices.ContainsFunc(seen, isSeen) {
			add(language, v, job.Work.Tests)
		}
	}
	for _, v := range job.Values() {
		if job.Work.FlowOf(v.Key()).Has(work.Work) {
			presume(v.Key(), v)
		}
	}
	if job.Job.Caller != nil && job.Inputs.Kind == value.Object {
		for _, input := range job.Inputs.Fields {
			if input.Value.Text.Key() == "" && strings.Contains(job.Job.Node.Span.Text(), "inputs."+input.Key) {
				presume(input.Key, input.Value.Text)
			}
		}
	}
	return runs
}

func seriesOf(language *knowledge.Language, version value.Text) string {
	if !version.Known() {
		return ""
	}
	series, _ := language.Series(language.Dotted(version.String()))
	return series
}

// namedBy returns the language of which a value is a version, to judge by its key, or nil.
func namedBy(key string, v value.Text) *knowledge.Language {
	language := knowledge.Named(key)
	if language == nil {
		language = knowledge.Named(key[strings.LastIndexByte(key, '.')+1:])
	}
	if images.IsKubernetesVersion(key, v.String()) {
		language = knowledge.Kubernetes
	}
	if !v.Known() {
		return language
	}
	if language == nil || seriesOf(language, v) == "" {
		return nil
	}
	// A key such as "toolchain" may list the releases of a C compiler.
	if language == knowledge.Rust && !strings.HasPrefix(v.String(), "1.") {
		return nil
	}
	return language
}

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
