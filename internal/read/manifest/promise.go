package manifest

import (
	"slices"
	"strings"

	"deps.dev/util/semver"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
)

// Promise is one statement of the versions that a project supports.
type Promise struct {
	Language *knowledge.Language
	At       source.Span
	// Lowest is the lowest series that it admits.
	Lowest string

	notation knowledge.Notation
	// A version is admitted if it meets any of the alternatives.
	alternatives []*semver.Constraint
	// bounds are the versions that it names.
	bounds []string
}

var (
	boundPattern  = regex.Lazy(`\d+(\.\d+)*`)
	rubyString    = regex.Lazy(`["']([^"']+)["']`)
	composerTilde = regex.Lazy(`~\s*(\d+\.\d+)([^.\d]|$)`)
	// A stability flag of Composer, or the prerelease of a bound, says nothing of series.
	stability = regex.Lazy(`(\d)[-@][a-z][\w.]*`)
)

func newPromise(language *knowledge.Language, notation knowledge.Notation, text value.Text) (Promise, bool) {
	p := Promise{Language: language, At: text.At(), notation: notation}
	if text.Len() > longestPromise {
		return p, false
	}
	system, ranges := rangesOf(notation, stability().ReplaceAllString(strings.TrimSpace(text.String()), "$1"))
	for _, written := range ranges {
		constraint, err := system.ParseConstraint(written)
		if err != nil || strings.TrimSpace(written) == "" {
			return p, false
		}
		p.alternatives = append(p.alternatives, constraint)
		p.bounds = append(p.bounds, boundPattern().FindAllString(written, -1)...)
	}
	for _, bound := range p.bounds {
		series, _ := language.Series(padded(bound, "0"))
		// A bound such as >18 admits only what follows it.
		for _, candidate := range []string{series, knowledge.Following(series)} {
			if p.Admits(candidate) && (p.Lowest == "" || knowledge.CompareSeries(candidate, p.Lowest) < 0) {
				p.Lowest = candidate
			}
		}
	}
	return p, true
}

// rangesOf rewrites a promise as alternatives in a notation that the library reads. The sources are
// getcomposer.org/doc/articles/versions.md, hexdocs.pm/elixir/Version.html and python-poetry.org/docs/dependency-specification.
func rangesOf(notation knowledge.Notation, text string) (semver.System, []string) {
	spaced := strings.ReplaceAll(text, ",", " ")
	switch notation {
	case knowledge.PEP440:
		return semver.PyPI, []string{text}
	case knowledge.PoetryRange:
		if strings.Contains(text, "!=") || strings.Contains(text, "~=") || strings.Contains(text, "==") {
			return semver.PyPI, strings.Split(text, "||")
		}
		return semver.NPM, []string{spaced}
	case knowledge.ComposerRange:
		return semver.NPM, strings.Split(strings.ReplaceAll(composerTilde().ReplaceAllString(spaced, "^$1$2"), "||", "|"), "|")
	case knowledge.GemRequirement:
		var bounds []string
		for _, match := range rubyString().FindAllStringSubmatch(text, -1) {
			bounds = append(bounds, match[1])
		}
		return semver.RubyGems, []string{strings.Join(bounds, ",")}
	case knowledge.MixRequirement:
		return semver.RubyGems, strings.Split(strings.NewReplacer(" and ", ",", "==", "=").Replace(text), " or ")
	case knowledge.Lowest:
		return semver.NPM, []string{">=" + text}
	}
	return semver.NPM, []string{text}
}

// Admits reports whether some version of a series meets the promise. If one does, then so
// does the series' first, its last, or one that the promise names.
func (p Promise) Admits(series string) bool {
	samples := []string{padded(series, "0"), padded(series, "9999")}
	for _, bound := range p.bounds {
		if strings.HasPrefix(bound+".", series+".") {
			samples = append(samples, padded(bound, "0"))
		}
	}
	return slices.ContainsFunc(p.alternatives, func(c *semver.Constraint) bool {
		return slices.ContainsFunc(samples, c.Match)
	})
}

// Names reports whether the promise admits a series and spells it out too.
func (p Promise) Names(series string) bool {
	spells := func(bound string) bool { return strings.HasPrefix(bound+".", series+".") }
	return p.Admits(series) && slices.ContainsFunc(p.bounds, spells)
}

// padded gives a version three numbers.
func padded(numbers, filler string) string {
	return numbers + strings.Repeat("."+filler, max(0, 2-strings.Count(numbers, ".")))
}
