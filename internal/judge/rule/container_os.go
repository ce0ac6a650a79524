package rule

import (
	"fmt"

	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/plan"
)

var containerOS = &Rule{
	ID: "container-os", Severity: Error,
	Summary: "a container or service in a job whose runner cannot start one",
	Doc: "GitHub runs job containers, services and `docker://` steps on Linux only. A job that asks for one on macOS or Windows fails.\n\n" +
		"The `ubuntu-slim` runner has no Docker daemon, so it cannot start them either. That is reported as a warning.\n\n" +
		"An image that comes out empty starts nothing. You can use that to have a container in the Linux jobs only, as the example shows.",
	Wrong: `
test:
  runs-on: ${{ matrix.os }}
  container: postgres:17.6
  strategy:
    matrix:
      os: [ubuntu-latest, windows-latest]`,
	Right: `
test:
  runs-on: ${{ matrix.os }}
  container: ${{ matrix.os == 'ubuntu-latest' && 'postgres:17.6' || '' }}
  strategy:
    matrix:
      os: [ubuntu-latest, windows-latest]`,
	run: func(p *pass) {
		for leg := range p.Legs() {
			if len(leg.Containers) == 0 || len(leg.Labels) == 0 || leg.Combination.Uncertain {
				continue
			}
			label := leg.Labels[len(leg.Labels)-1]
			slim := asksForOneLabel(leg) && runner.LacksDocker([]string{label.String()})
			if system := leg.Machine.OS; system != runner.MacOS && system != runner.Windows && !slim {
				continue
			}
			part, _ := plan.Blame(label, 0, label.Len())
			f := Finding{
				Span: part.At, Value: leg.Job.ID + " " + label.String(),
				Related: []Related{{"the container is asked for", leg.Containers[0]}},
				Message: fmt.Sprintf("the job uses a container, but runs on %s", leg.Machine.OS),
				Effect:  "GitHub runs containers on Linux only, so the job fails",
				Advice:  "make the image empty for this job, or move the job to Linux",
			}
			if slim {
				f.Severity, f.Message = Warning, "the job uses a container, but runs on "+label.String()
				f.Effect = "that runner has no Docker daemon to start a container, so the job fails"
				f.Advice = "move the job to a full runner, such as ubuntu-latest"
			}
			if tolerates := leg.Job.Node.Get("continue-on-error"); tolerates != nil && tolerates.Text != "false" {
				f.Severity = Warning
			}
			p.report(leg.Job, f, leg)
		}
	},
}
