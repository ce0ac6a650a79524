package rule

import (
	"fmt"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/judge/coverage"
)

var supportUntested = &Rule{
	ID: "support-untested", Severity: Warning,
	Summary: "the lowest version that a manifest promises is not tested",
	Doc: "Users on that version can install the project, and no job would notice if it broke for them. " +
		"This often follows a change that drops a version from the matrix and forgets the manifest.\n\n" +
		"The rule speaks only where the lowest promised series lies just below the tested ones, since a bound far below them " +
		"is usually loose on purpose. For Rust, any `rust-version` below the lowest pinned toolchain counts. " +
		"It is silent where a version or a workflow could not be worked out. " +
		"[Coverage](coverage.md) says which manifests are read, and what counts as tested.",
	Wrong: `
test:
  runs-on: ubuntu-24.04
  strategy:
    matrix:
      node: [22, 24]
  steps:
    - uses: actions/setup-node@v5
      with:
        node-version: ${{ matrix.node }}
    - run: npm test
-- package.json --
{"engines": {"node": ">=20"}}`,
	Right: `
test:
  runs-on: ubuntu-24.04
  strategy:
    matrix:
      node: [20, 22, 24]
  steps:
    - uses: actions/setup-node@v5
      with:
        node-version: ${{ matrix.node }}
    - run: npm test
-- package.json --
{"engines": {"node": ">=20"}}`,
	run: func(p *pass) {
		for _, floor := range p.floors {
			if floor.Lowest.Workflow == p.Workflow {
				p.reportFloor(floor)
			}
		}
	},
}

func (p *pass) reportFloor(floor coverage.UntestedFloor) {
	promise, run := floor.Promise, floor.Lowest
	promised := promise.Language.Title + " " + promise.Lowest
	p.report(run.Leg.Job, Finding{
		Span: placeOfList(run), Value: promised,
		Message: fmt.Sprintf("%s promises %s, but the lowest version that is tested is %s", promise.At.File.Path, promised, run.Series),
		Effect:  "no job would notice a change that breaks " + promised,
		Advice:  fmt.Sprintf("test %s too, or raise the promise to %s", promise.Lowest, run.Series),
		Related: []Related{{"promised", promise.At}},
	})
}

// placeOfList returns the key of the axis that gives a run's version, or else the version or its job.
func placeOfList(run coverage.Run) source.Span {
	written, found := run.Written()
	key, _, _ := strings.Cut(written.Key, ".")
	for leg := run.Leg; leg != nil; leg = leg.Job.Caller {
		if m := leg.Job.Matrix; m != nil && m.Axis(key) != nil && leg.Job.Workflow.File.URL == "" {
			return m.Axis(key).At
		}
	}
	if found && written.At.File.URL == "" {
		return written.At.FirstLine()
	}
	return run.Root().Job.Key.Span
}
