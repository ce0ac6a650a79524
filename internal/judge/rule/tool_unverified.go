package rule

import (
	"errors"
	"fmt"

	"github.com/matrixvet/matrixvet/internal/ask/releases"
	"github.com/matrixvet/matrixvet/internal/ask/verify"
)

var toolUnverified = &Rule{
	ID: "tool-unverified", Severity: Warning, Online: true,
	Summary: "a tool version that could not be checked, and why",
	Doc: "matrixvet could not get the list of versions that a setup step reads. " +
		"The host may have been down or have limited the rate. " +
		"Its answer may also have been cut short, empty, or not a list at all.\n\n" +
		"The version may well exist, so it is never reported as missing. " +
		"There is one warning for each list, at the first version that needed it. " +
		"It is a notice where the host answers that it has no such list, since asking again would not help. " +
		"Otherwise run the check again, or name a copy of the list's host with `--mirror`.\n\n" +
		"In the wrong example, GitHub's list lacks Node.js 21, and nodejs.org gives no list.",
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
			if i.Status != verify.Unverified {
				continue
			}
			f := Finding{
				Span: i.place(), Value: i.List, once: i.List,
				Message: fmt.Sprintf("could not read %s (%v)", i.List, i.Err),
				Effect: fmt.Sprintf("matrixvet cannot say whether %s exists, or any other version that it would look up in that list",
					i.wanted()),
			}
			if errors.Is(i.Err, releases.ErrNoList) {
				f.Severity = Notice
			}
			p.report(i.leg.Job, f, i.leg)
		}
	},
}

const nodeListExample = `
-- https://raw.githubusercontent.com/actions/node-versions/main/versions-manifest.json --
[{"version": "22.9.0", "stable": true, "files": [{"platform": "linux", "arch": "x64"}]}]`
