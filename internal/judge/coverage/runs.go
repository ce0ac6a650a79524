package coverage

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/images"
	"github.com/matrixvet/matrixvet/internal/observe/tools"
	"github.com/matrixvet/matrixvet/internal/observe/work"
)

// versions collects the runs of one job.
type versions struct {
	job  *Job
	runs []Run
}

// runsOf lists the versions under which a job works.
func runsOf(job *Job) []Run {
	v := &versions{job: job}
	v.addTested()
	for _, use := range job.Tools.Uses {
		if language := knowledge.ByID(use.Tool); language != nil {
			v.add(language, use.Asked, value.No, false)
		} else if use.Tool == tools.Envtest {
			v.add(knowledge.Kubernetes, use.Asked, job.Work.Tests, v.allTolerated())
		}
	}
	// A job starts a cluster only to try something on it.
	for _, image := range job.Images {
		if image.IsNode() {
			v.add(knowledge.Kubernetes, image.Ref.Slice(image.TagRange()), value.Yes, v.allTolerated())
		}
	}
	v.addNamed()
	for _, id := range job.Work.Tested {
		if language := knowledge.ByID(id); language != nil && !v.has(language) {
			v.add(language, value.Text{}, value.Yes, v.allTolerated())
		}
	}
	return slices.DeleteFunc(v.runs, Run.isHelper)
}

func (v *versions) add(language *knowledge.Language, version value.Text, tests value.Truth, mayFail bool) {
	version = version.TrimSpace()
	own := Run{v.job, language, version, seriesOf(language, version), tests, mayFail}
	// Of a number such as 8.0, what is left may still name the series.
	if v.job.IsMistyped(version) && (own.Series == "" || own.Series != seriesOf(language, meant(version))) {
		return
	}
	i := slices.IndexFunc(v.runs, func(r Run) bool { return r.Language == language && r.Version.Equal(version) })
	switch {
	case i < 0:
		v.runs = append(v.runs, own)
	case own.strength() > v.runs[i].strength():
		v.runs[i] = own
	}
}

func (v *versions) has(language *knowledge.Language) bool {
	return slices.ContainsFunc(v.runs, func(r Run) bool { return r.Language == language })
}

func (v *versions) allTolerated() bool {
	tests := v.job.Work.TestRuns
	return v.job.ContinueOnError.Truth() == value.Yes ||
		len(tests) > 0 && !slices.ContainsFunc(tests, func(t work.TestRun) bool { return !t.Tolerated })
}

// addTested joins each command that tests with the versions that are in effect for it.
func (v *versions) addTested() {
	byPlace := map[source.Span][]tools.Run{}
	for _, r := range v.job.Tools.Ran {
		byPlace[r.At] = append(byPlace[r.At], r)
	}
	somewhere := v.inEffectSomewhere(byPlace)
	for _, test := range v.job.Work.TestRuns {
		own := byPlace[test.At]
		if own == nil {
			own = somewhere
		}
		for _, r := range own {
			if language := knowledge.ByID(r.Tool); language != nil {
				v.add(language, r.Version, v.testsUnder(test, r), test.Tolerated)
			}
		}
	}
}

// inEffectSomewhere stands in for the versions of a test that has none itself, such as a make target whose
// commands are followed, or a script that is not. It leaves out a tool of which some command surely tests.
func (v *versions) inEffectSomewhere(byPlace map[source.Span][]tools.Run) (all []tools.Run) {
	settled, ran := map[string]bool{}, map[string]bool{}
	for _, test := range v.job.Work.TestRuns {
		for _, r := range byPlace[test.At] {
			settled[r.Tool] = settled[r.Tool] || r.Direct && test.Tests == value.Yes
		}
	}
	for _, r := range v.job.Tools.Ran {
		ran[r.Tool] = true
		repeats := func(other tools.Run) bool {
			return other.Tool == r.Tool && other.Direct == r.Direct && other.Version.String() == r.Version.String()
		}
		if !settled[r.Tool] && !slices.ContainsFunc(all, repeats) {
			all = append(all, r)
		}
	}
	for _, use := range v.job.Tools.Uses {
		if !ran[use.Tool] {
			all = append(all, tools.Run{Tool: use.Tool, Version: use.Asked})
		}
	}
	return all
}

// testsUnder says whether a command tests a version, which may only be set up beside it.
func (v *versions) testsUnder(test work.TestRun, r tools.Run) value.Truth {
	tested := v.job.Work.Tested
	switch {
	case test.Tool == r.Tool || r.Direct && test.Tool == "" || r.Version.Key() != "":
		return test.Tests
	case test.Tool == knowledge.Elixir.ID && r.Tool == knowledge.OTP.ID:
		return test.Tests
	case test.Tool != "" || len(tested) > 0:
		return value.No
	}
	return test.Tests
}

// addNamed presumes that a program which cannot be read chooses the version that a key or an input of that name hands it.
func (v *versions) addNamed() {
	job := v.job
	seen := versions{runs: slices.DeleteFunc(slices.Clone(v.runs), Run.isUnexplained)}
	presume := func(name string, text value.Text) {
		if language := namedBy(name, text); language != nil && !seen.has(language) {
			v.runs = slices.DeleteFunc(v.runs, func(r Run) bool { return r.Language == language && r.isUnexplained() })
			v.add(language, text, job.Work.Tests, v.allTolerated())
		}
	}
	for _, text := range job.Values() {
		if job.Work.FlowOf(text.Key()).Has(work.Work) {
			presume(text.Key(), text)
		}
	}
	if job.Job.Caller == nil || job.Inputs.Kind != value.Object {
		return
	}
	for _, input := range job.Inputs.Fields {
		if input.Value.Text.Key() == "" && strings.Contains(job.Job.Node.Span.Text(), "inputs."+input.Key) {
			presume(input.Key, input.Value.Text)
		}
	}
}

// isUnexplained reports whether a version is unknown, and not because an expression computes it.
func (r Run) isUnexplained() bool {
	return !r.Version.Known() && !r.Version.Has(func(o *value.Origin) bool { return o.Label != "" })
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
	if !v.Known() || language != nil && language.AliasOf(v.String()) == knowledge.NoSeries {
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
