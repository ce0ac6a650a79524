package rule_test

import (
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/judge/rule"
)

const nodeMatrix = `
test:
  runs-on: ubuntu-latest
  name: Node ${{ matrix.node }}
  strategy:
    matrix:
      node: [20, 22]
  steps:
    - uses: actions/checkout@v5
    - uses: actions/setup-node@v5
      with:
        node-version: ${{ matrix.node }}
    - run: npm test`

const nodeInput = "node-version: ${{ matrix.node }}"

func setUpAgain(version string) []string {
	return []string{"- run: npm test", "- {uses: actions/setup-node@v5, with: {node-version: '" + version + "'}}\n    - run: npm test"}
}

func TestWhereAnIgnoredVersionIsReported(t *testing.T) {
	const onAxis = "error version-ignored node"
	tryEdits(t, nodeMatrix, []matrixEdit{
		{"one entry is lost", setUpAgain("22"), "error version-ignored 20"},
		{"all are lost", setUpAgain("24"), onAxis},
		{"all get one alias", setUpAgain("lts/*"), onAxis},
		{"one value and an alias", append(setUpAgain("lts/*"), "[20, 22]", "[20]"), ""},
		{"only a name", []string{nodeInput, "node-version: 22"}, onAxis},
		{"only a name and a cache key", []string{nodeInput, "node-version: 22\n    - {uses: actions/cache@v4, with: {path: .npm, key: '${{ matrix.node }}'}}"}, onAxis},
		{"numbered machines", []string{nodeInput, "node-version: 22", "[20, 22]", "[1, 2, 3, 4]"}, ""},
		{"not even a name", []string{nodeInput, "node-version: 22", "Node ${{ matrix.node }}", "Node"}, "error unused-axis node"},
		{"used for something else", []string{nodeInput, "node-version: 22", "npm test", "npm test -- --target ${{ matrix.node }}"}, ""},
		{"a key that comes with it is used", []string{nodeInput, "node-version: 22", "npm test", "npm test -- ${{ matrix.target }}",
			"node: [20, 22]", "include: [{node: 20, target: iron}, {node: 22, target: jod}]"}, ""},
		{"misspelt input", []string{"node-version:", "node_version:"}, "error version-ignored node_version -> node-version"},
		{"empty entry", []string{"[20, 22]", "[20, '']"}, "warning version-ignored ''"},
		{"an entry without the key", []string{"[20, 22]", "[20, 22]\n      os: [a]\n      include: [{os: b}]"}, "error unset-key {os: b}"},
	})
}

func TestAnIgnoredVersionNamesBothVersionsAndTheCure(t *testing.T) {
	findings := judgeJobs(t, edited(t, nodeMatrix, setUpAgain("22")))
	if len(findings) != 1 {
		t.Fatalf("got %v", sketch(findings))
	}
	f := findings[0]
	if !strings.HasPrefix(f.Text(), "the job for Node.js 20 runs Node.js 22.") || !strings.Contains(f.Advice, "${{ matrix.node }}") || f.Severity != rule.Error {
		t.Errorf("got %s: %s", f.Severity, f.Text())
	}
	if len(f.Related) != 2 || f.Related[0].Span.Text() != "actions/setup-node@v5" || f.Related[1].Span.Text() != "npm test" {
		t.Errorf("got the related places %v", f.Related)
	}
}
