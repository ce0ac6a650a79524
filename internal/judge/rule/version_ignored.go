package rule

import (
	"fmt"
	"strings"

	"github.com/matrixvet/matrixvet/internal/plan"
)

var versionIgnored = &Rule{
	ID: "version-ignored", Severity: Error, Cause: true,
	Summary: "a job that is named for one version and runs another",
	Doc: "The matrix lists a version, but something else decides which version does the job's work. " +
		"The job usually passes, so nobody notices that the listed version is not tested. " +
		"A fixed version counts too, where the job is named for it, as `py39` or `msrv` is.\n\n" +
		"The rule knows these causes:\n\n" +
		"- A file outranks the setup step, such as `go.mod`, `rust-toolchain.toml`, `global.json` or " +
		"`.python-version` with uv.\n" +
		"- A variable such as `GOTOOLCHAIN`, or a second setup step, replaces the version.\n" +
		"- Poetry, Hatch, pnpm or a version manager runs a version of its own, or conda's environment is not " +
		"activated.\n" +
		"- The value only names the job, while the setup step has a fixed version.\n" +
		"- The value is empty, or goes to an input that the action does not have.\n" +
		"- tox selects an environment for another Python, or none at all. " +
		"With none, tox 4 falls back on its environment `py`. " +
		"That is a warning if `py` lacks settings of the listed environments, and a notice if it does the same.\n" +
		"- The value is a build argument that the Dockerfile does not declare, or declares where it has no effect.\n" +
		"- A Kubernetes version never reaches kind, so every job starts the same node image. " +
		"This is a notice where the value goes to another tool, which may be what it is for.\n\n" +
		"It is a warning where the fault is likely but not proved. " +
		"There is no finding if the listed version does some of the job's work, or if that depends on something " +
		"that matrixvet cannot see. " +
		"[Tool versions](tools.md) has the details for each tool.",
	Wrong: `
test:
  runs-on: ubuntu-latest
  strategy:
    matrix:
      go: ["1.23", "1.24"]
  steps:
    - uses: actions/checkout@v5
    - uses: actions/setup-go@v5
      with:
        go-version: ${{ matrix.go }}
    - run: go test ./...
-- go.mod --
module example.com/app

go 1.24.0`,
	Right: `
test:
  runs-on: ubuntu-latest
  strategy:
    matrix:
      go: ["1.23", "1.24"]
  steps:
    - uses: actions/checkout@v5
    - uses: actions/setup-go@v5
      with:
        go-version: ${{ matrix.go }}
    - run: go test ./...
-- go.mod --
module example.com/app

go 1.23.0`,
	run: func(p *pass) {
		for _, job := range p.Jobs {
			explained := p.strayInputs(job)
			p.ignoredByKind(job, explained)
			p.lostArguments(job)
			p.toxSelections(job)
			p.reportTitled(job)
			for _, lost := range lostVersionsOf(job) {
				if !explained[strings.ToLower(lost.key)] {
					p.reportLost(lost)
				}
			}
		}
	},
}

// strayInputs reports the matrix values that go to an input which the action lacks, and returns their keys.
func (p *pass) strayInputs(job *plan.Job) map[string]bool {
	keys := map[string]bool{}
	for leg := range job.AllLegs() {
		for _, stray := range leg.Tools.StrayInputs {
			// What another repository's action passes on is not the user's to mend.
			if stray.Name.File.URL != "" {
				continue
			}
			name, key := stray.Name.Text(), stray.Value.Key()
			f := Finding{
				Span: stray.Name, Value: job.ID + " " + name, Suggestion: stray.Meant, standsAlone: true,
				Message: fmt.Sprintf("%s has no input %s, so matrix.%s does not reach it", stray.Action, quote(name), key),
				Effect:  "every job gets what the action does by default, whatever its matrix value",
				Advice:  "use one of the inputs in the action's action.yml",
			}
			if !stray.Proved {
				f.Severity = Warning
			}
			if stray.Meant != "" {
				f.Advice = fmt.Sprintf("rename the input to %s", quote(stray.Meant))
			}
			if owner := ownerOf(leg, stray.Value); owner != nil {
				f.Related = []Related{{"the values are listed", keyPlace(owner.Job.Matrix, key, owner.Value(key))}}
				f.explains = keyIneffective.of(owner.Job, key)
			}
			keys[strings.ToLower(key)] = true
			p.report(job, f, leg)
		}
	}
	return keys
}
