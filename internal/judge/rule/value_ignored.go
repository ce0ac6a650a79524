package rule

import (
	"fmt"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

var valueIgnored = &Rule{
	ID: "value-ignored", Severity: Warning, Cause: true,
	Summary: "a matrix value that is handed on, and then lost or overruled",
	Doc: "The job reads the value, but the value stops before it changes what the job does. " +
		"The finding shows where it stops. It is an error where that is proved, and a warning where it is very likely.\n\n" +
		"- A `cd`, an `export` or an assignment ends with its step, so the later steps do not see it.\n" +
		"- The value names a processor that the runner lacks, and reaches only names, while the job builds for its runner.\n" +
		"- Several test steps share out the versions by their conditions, and one version meets none of them. " +
		"That may be meant, so it is a notice.\n" +
		"- In PowerShell, `$X` is not the environment variable, `>> $GITHUB_ENV` writes nothing, " +
		"and `-DX=$env:X` is not expanded without quotes.\n" +
		"- PowerShell knows neither `export X=1` nor `X=1` before a command, so the step fails.\n" +
		"- npm keeps an option that stands before `--`, such as `--shard`. " +
		"A script that is itself `npm run` loses the option again.\n" +
		"- tox does not pass the variable on, or its option `-e` outranks `TOXENV`.\n" +
		"- A library's range, such as `Django~=5.0`, also admits a later value of the matrix. " +
		"Or a later `pip install`, `npm install`, `npm ci`, `uv run` or `uv sync` replaces the version before the tests.\n" +
		"- A makefile or `CMakeLists.txt` sets the compiler, the standard or the build type itself. " +
		"Or CMake does not read the variable, or builds Debug for want of `--config`.\n" +
		"- A Rust target is installed, and no cargo command builds for it.",
	Wrong: `
test:
  strategy:
    matrix:
      module: [api, tools]
  steps:
    - run: cd ${{ matrix.module }}
    - run: go test ./...`,
	Right: `
test:
  strategy:
    matrix:
      module: [api, tools]
  steps:
    - run: go test ./...
      working-directory: ${{ matrix.module }}`,
	run: func(p *pass) {
		for _, job := range p.Jobs {
			p.lostValues(job)
			p.wideRanges(job)
		}
		for _, job := range p.matrices() {
			p.untestedValues(job)
		}
	},
}

// lostValues reports each place at which the values of a key are lost.
func (p *pass) lostValues(job *plan.Job) {
	for leg := range job.AllLegs() {
		for _, loss := range leg.Work.Losses {
			p.report(job, lostValueFinding(leg, loss), leg)
		}
	}
}

func lostValueFinding(leg *plan.Leg, loss world.Loss) Finding {
	key := loss.Value.Key()
	f := Finding{
		Span: loss.At, Value: leg.Root().Job.ID + " " + key, variant: key, standsAlone: true,
		Message: fmt.Sprintf("matrix.%s is lost: %s", key, loss.Why), Effect: loss.Effect, Advice: loss.Cure,
	}
	f.explains = keyIneffective.of(leg.Root().Job, key)
	if loss.Proved {
		f.Severity = Error
	}
	if loss.By.File != nil && loss.By != loss.At {
		f.Related = append(f.Related, Related{loss.ByLabel, loss.By})
	}
	if written := writtenAt(loss.Value, key); written.File != nil && !written.Overlaps(loss.At) {
		f.Related = append(f.Related, Related{"the value is written", written.FirstLine()})
	}
	return f
}

// writtenAt returns where the value of a key in a text is written.
func writtenAt(text value.Text, key string) source.Span {
	for part := range text.Parts() {
		if part.Key == key && part.At.File != nil {
			return part.At
		}
	}
	return source.Span{}
}
