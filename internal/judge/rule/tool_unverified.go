package rule

import (
	"fmt"

	"github.com/matrixvet/matrixvet/internal/ask/verify"
)

var toolUnverified = &Rule{
	ID: "tool-unverified", Severity: Notice, Online: true,
	Summary: "no trustworthy list of a tool's versions, and why",
	Doc: "A list that a setup step reads was unreachable, rate-limited, cut short, empty, or not a list at all. " +
		"The version may well exist, so it is never reported as missing. There is one notice for each list, at the first version that needed it.\n\n" +
		"Run again, or name a copy of the list's host with `--mirror`. In the wrong example, GitHub's list lacks Node.js 21 and nodejs.org gives no list.",
	Wrong: `
test:
  runs-on: ubuntu-24.04
  strategy:
    matrix:
      node: [21, 22]
  steps:
    - uses: actions/setup-node@v5
      with:
        node-version: ${{ matrix.node }}` + nodeListExample,
	Right: `
test:
  runs-on: ubuntu-24.04
  strategy:
    matrix:
      node: [21, 22]
  steps:
    - uses: actions/setup-node@v5
      with:
        node-version: ${{ matrix.node }}` + nodeListExample + `
-- https://nodejs.org/dist/index.json --
[{"version": "v21.7.3", "files": ["linux-x64"]}]`,
	run: func(p *pass) {
		for i := range p.installs() {
			if i.Status == verify.Unverified {
				p.report(i.leg.Job, Finding{
					Span: i.place(), Value: i.List, once: i.List,
					Message: fmt.Sprintf("could not read %s (%v)", i.List, i.Err),
					Effect:  fmt.Sprintf("%s, and any other version that needs it, may or may not exist", i.wanted()),
				}, i.leg)
			}
		}
	},
}

const nodeListExample = `
-- https://raw.githubusercontent.com/actions/node-versions/main/versions-manifest.json --
[{"version": "22.9.0", "stable": true, "files": [{"platform": "linux", "arch": "x64"}]}]`
