package tools

import (
	"fmt"
	"slices"
	"strings"

	"deps.dev/util/semver"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/value"
)

// requirement is the range of Pythons that a project admits.
type requirement struct {
	text value.Text
	file file
	// constraint is nil where there is no range, or none that can be read.
	constraint *semver.Constraint
}

// pythonRequirement reads the first of some keys that a pyproject.toml has.
func (o *Observer) pythonRequirement(project file, keys ...string) requirement {
	if project.path == "" {
		return requirement{}
	}
	text, _ := o.firstKey(project, keys)
	r := requirement{text: text, file: project}
	if text.Len() == 0 || !text.Known() {
		return r
	}
	// Poetry writes ^3.9 and ~3.9 as npm does.
	system, written := semver.PyPI, text.String()
	if poetryRange().MatchString(written) {
		system = semver.NPM
	}
	if constraint, err := system.ParseConstraint(written); err == nil && !strings.Contains(written, "|") {
		r.constraint = constraint
	}
	return r
}

var (
	poetryRange        = regex.Lazy(`^[~^][\d.]+$`)
	patchInRequirement = regex.Lazy(`\d+\.\d+\.(\d+)`)
)

// rulesOut reports whether the requirement admits no release of a version, such as 3.9 or 3.9.1.
func (r requirement) rulesOut(version string) bool {
	series := seriesOf(python, version)
	if r.constraint == nil || len(series) < 2 {
		return false
	}
	patches := []string{"0", "999"}
	for _, match := range patchInRequirement().FindAllStringSubmatch(r.text.String(), -1) {
		patches = append(patches, match[1], match[1]+".1")
	}
	if len(series) > 2 {
		patches = []string{fmt.Sprint(series[2])}
	}
	return !slices.ContainsFunc(patches, func(patch string) bool {
		return r.constraint.Match(fmt.Sprintf("%d.%d.%s", series[0], series[1], patch))
	})
}

// judge turns a Python that the requirement rules out into a refusal.
func (r requirement) judge(out outcome, cause Cause, fails value.Truth) outcome {
	if version := asWritten(out.Runs); r.rulesOut(version) {
		out.refused = version
		out.Decision = Decision{Cause: cause, Needs: r.text.String(), Fails: fails, Source: r.file.name(), At: r.text.At()}
	}
	return out
}
