package rule

import (
	"fmt"

	"github.com/matrixvet/matrixvet/internal/observe/failures"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

const failureHiddenJob = `
test:
  runs-on: ${{ matrix.os }}
  strategy:
    matrix:
      os: [ubuntu-latest, windows-latest]
  steps:
    - run: |
        coverage run -m pytest
        coverage xml`

var failureHidden = &Rule{
	ID: "failure-hidden", Severity: Warning,
	Summary: "a test whose failure cannot fail its job",
	Doc: "The job stays green when these tests fail, and nothing shows that this is meant.\n\n" +
		"- PowerShell, the default shell on Windows, goes on after a program fails, and so does cmd. " +
		"The step gets the status of its last program.\n" +
		"- So does bash without `-e`, as in `shell: bash -l {0}` or a script that lacks `set -e`.\n" +
		"- Even with `-e`, bash goes on after a failure before `&&`.\n" +
		"- A pipe into `tee` has the status of `tee`. Only an explicit `shell: bash` sets `pipefail`.\n" +
		"- The matrix marks some jobs with a key such as `experimental`, but `continue-on-error` is `true` for all.\n\n" +
		"A command counts if it runs tests, or is one of several builds that differ only in their configuration. " +
		"Nothing is reported if the script reads the status, turns `-e` off, or keeps the output for a later command.",
	Wrong: failureHiddenJob,
	Right: failureHiddenJob + "\n      shell: bash",
	run: func(p *pass) {
		for _, job := range p.matrices() {
			p.ignoredFailureFlag(job)
		}
		for _, job := range p.Jobs {
			for leg := range job.AllLegs() {
				for _, hidden := range leg.HiddenFailures {
					p.report(job, hiddenFailureFinding(hidden), leg)
				}
			}
		}
	},
}

// hidingShells holds, for each cause, why the failure is lost and what to write.
var hidingShells = map[world.LossCause]struct{ why, cure string }{
	world.PowerShellGoesOn: {
		"PowerShell goes on after it, and keeps only the last program's status",
		"give the step `shell: bash`, or follow the command with `if ($LASTEXITCODE) { exit $LASTEXITCODE }`",
	},
	world.CmdGoesOn: {
		"cmd goes on after it, and keeps only the last program's status",
		"end the line with `|| exit /b 1`",
	},
	world.ShellGoesOn: {
		"this shell runs without -e, so it goes on after it",
		"start the script with `set -e`",
	},
	world.Piped: {
		"the pipe has the status of tee",
		"put `set -o pipefail` before it",
	},
	world.Chained: {
		"-e does not stop a script at a command before &&",
		"put the commands on lines of their own",
	},
}

func hiddenFailureFinding(hidden failures.Hidden) Finding {
	shell := hidingShells[hidden.Cause]
	f := Finding{
		Span:    hidden.At,
		Message: fmt.Sprintf("a failure of `%s` is lost: %s", hidden.Command, shell.why),
		Effect:  "the job passes whether or not this command does",
		Advice:  shell.cure,
	}
	for _, other := range hidden.Others {
		f.Related = append(f.Related, Related{"another failure is lost", other})
	}
	f.Related = append(f.Related, Related{"the script goes on", hidden.By})
	return f
}
