package rule

var unusedAxis = &Rule{
	ID: "unused-axis", Severity: Warning,
	Summary: "a list of values that makes no difference to what its jobs do",
	Doc: "An axis is a key of the matrix with a list of values. The rule compares the work of its jobs: the runner, " +
		"the images, the actions with their inputs, the commands with their arguments, folders and variables, " +
		"and the files written. It follows scripts, composite actions and called workflows. " +
		"Labels are no work: the names of jobs, steps and uploads, cache keys, coverage flags and printed text. " +
		"Whatever cannot be read counts as work, with all that it is given.\n\n" +
		"The rule reports two things:\n\n" +
		"- Jobs for different values do the same work.\n" +
		"- An axis of runners, images or versions reaches only labels and conditions, " +
		"while the runner, the image or the version is fixed or left out.\n\n" +
		"It is an error where the jobs are named for a runner, an image or a version that they do not get.\n\n" +
		"A counter such as `attempt: [1, 2, 3]` is left alone. " +
		"So is a job that only prints a message in order to stand in for a required check.",
	Wrong: `
test:
  runs-on: ubuntu-latest
  strategy:
    matrix:
      os: [ubuntu-latest, macos-latest]
  steps:
    - run: cargo test`,
	Right: `
test:
  runs-on: ${{ matrix.os }}
  strategy:
    matrix:
      os: [ubuntu-latest, macos-latest]
  steps:
    - run: cargo test`,
	run: func(p *pass) {
		for _, job := range p.matrices() {
			s := p.survey(job)
			for _, idle := range s.idleKeys() {
				if s.isAxis(idle.key) {
					p.report(job, s.idleFinding(idle), idle.legs...)
				}
			}
		}
	},
}
