package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/ask/releases"
	"github.com/matrixvet/matrixvet/internal/ask/verify"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/tools"
	"github.com/matrixvet/matrixvet/internal/plan"
)

var toolMissing = &Rule{
	ID: "tool-missing", Severity: Error, Online: true,
	Summary: "a version that the setup step cannot get on the job's runner",
	Doc: "A setup action installs only what its publisher has built for the runner's system and processor. " +
		"matrixvet reads the same lists as the action, and [Tool versions](tools.md#version-lists) names them.\n\n" +
		"The finding points at the place where the version is written, and offers the nearest version that works. " +
		"It is only a notice if the step is allowed to fail.\n\n" +
		"Nothing is reported on a runner that GitHub does not host, or where an input such as `mirror` sends the " +
		"action elsewhere.\n\n" +
		"`--fix` can move a version to another patch of the same minor version. " +
		"It does so only if no other job or step relies on the old one.",
	Wrong: `
test:
  runs-on: ubuntu-24.04
  strategy:
    matrix:
      python: ['3.7', '3.12']
  steps:
    - uses: actions/setup-python@v6
      with:
        python-version: ${{ matrix.python }}` + pythonListExample,
	Right: `
test:
  runs-on: ubuntu-24.04
  strategy:
    matrix:
      python: ['3.8', '3.12']
  steps:
    - uses: actions/setup-python@v6
      with:
        python-version: ${{ matrix.python }}` + pythonListExample,
	run: func(p *pass) {
		// One written value gives one finding, for all the runners that lack it.
		var places []source.Span
		others := otherInstalls{map[source.Span]bool{}, map[stepVersion]bool{}}
		failing := map[source.Span][]install{}
		for i := range p.installs() {
			others.add(i)
			if i.Status != verify.Missing || i.hasFaultyValue() {
				continue
			}
			at := i.faultPlace()
			if failing[at] == nil {
				places = append(places, at)
			}
			failing[at] = append(failing[at], i)
		}
		for _, at := range places {
			group := failing[at]
			if strict := slices.DeleteFunc(slices.Clone(group), func(i install) bool { return i.Tolerated }); len(strict) > 0 {
				group = strict
			}
			f := missingTool(at, group)
			offerVersion(&f, group, others)
			legs := make([]*plan.Leg, len(group))
			for n, i := range group {
				legs[n] = i.leg
			}
			p.report(legs[0].Job, f, legs...)
		}
	},
}

const pythonListExample = `
-- https://raw.githubusercontent.com/actions/python-versions/main/versions-manifest.json --
[{"version": "3.12.11", "files": [{"platform": "linux", "platform_version": "22.04", "arch": "x64"},
                                  {"platform": "linux", "platform_version": "24.04", "arch": "x64"}]},
 {"version": "3.8.18", "files": [{"platform": "linux", "platform_version": "24.04", "arch": "x64"}]},
 {"version": "3.7.17", "files": [{"platform": "linux", "platform_version": "22.04", "arch": "x64"}]}]`

// hasFaultyValue reports whether a key that the job lacks has left a gap in the version.
func (i install) hasFaultyValue() bool {
	return i.Version.Has(func(o *value.Origin) bool { return o.Absent && o.Key != "" })
}

func (i install) architecture() value.Text {
	if i.tool == tools.Envtest {
		return i.With.Get("arch").Text
	}
	return i.With.Get("architecture").Text
}

// faultPlace returns the text to change.
func (i install) faultPlace() source.Span {
	if i.Obstacle == releases.NoPlatform {
		return blamed(i.architecture(), i.place())
	}
	return i.place()
}

func missingTool(at source.Span, group []install) Finding {
	first := group[0]
	f := Finding{Span: at, Value: first.tool + " " + first.version().String(), Effect: "the step fails, and so does the job"}
	var runners []string
	for _, i := range group {
		runner := i.Labels[0]
		if arch := i.architecture().String(); arch != "" {
			runner += " for " + quote(arch)
		}
		if i.wanted() == first.wanted() && !slices.Contains(runners, runner) {
			runners = append(runners, runner)
		}
	}
	f.causes = placesOf(value.OfText(first.Version), value.OfText(first.architecture()))
	f.Message = fmt.Sprintf("%s cannot get %s on %s", first.installer(), first.wanted(), List(runners))
	switch first.Obstacle {
	case releases.Unreadable:
		f.Message = fmt.Sprintf("%s does not take %s for a version", first.installer(), quote(first.version().String()))
	case releases.NoPlatform:
		f.Message = fmt.Sprintf("%s cannot get any %s on %s", first.installer(), tools.Title(first.tool), List(runners))
	case releases.Prerelease:
		f.Message += ", where it has only pre-releases"
	case releases.OldInstaller:
		f.Message = fmt.Sprintf("%s %s cannot get %s on %s", first.installer(), first.Release, first.wanted(), List(runners))
	}
	if first.Tolerated {
		f.Severity, f.Effect = Notice, "the step fails, though the run may pass"
	}
	if first.At.File != nil && !sameLine(first.At, at) {
		f.Related = []Related{{"installed", first.At}}
	}
	return f
}

// otherCure says what to change besides the version, or "".
func otherCure(group []install) string {
	first := group[0]
	switch {
	case first.Obstacle == releases.Prerelease:
		return "give the step `allow-prereleases: true`"
	case first.Obstacle == releases.OldInstaller:
		return "update " + strings.TrimPrefix(first.Installer, "actions/") + ", whose newest release can"
	case first.Obstacle == releases.NoPlatform:
		return "leave this architecture out for that runner"
	case first.Runner != "" && !slices.ContainsFunc(group, func(i install) bool { return i.Runner != first.Runner }):
		return "run it on " + first.Runner
	}
	return ""
}
