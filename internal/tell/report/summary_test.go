package report

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/drive/check"
	"github.com/matrixvet/matrixvet/internal/judge/result"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/observe/tools"
	"github.com/matrixvet/matrixvet/internal/read/repo"
)

// checkedOffline checks a repository with one workflow.
func checkedOffline(t *testing.T, workflow, config string) (*check.Checker, *result.Result) {
	t.Helper()
	const name = ".github/workflows/ci.yml"
	r := repo.New(fstest.MapFS{name: {Data: []byte(workflow)}, ".github/matrixvet.yaml": {Data: []byte("version: 1\n" + config)}}, ".")
	r.Workflows = []string{name}
	checker := new(check.Checker)
	workflows, err := checker.Plan([]*repo.Repo{r})
	if err != nil {
		t.Fatal(err)
	}
	return checker, checker.Check(t.Context(), workflows)
}

func databaseJob(versions string) string {
	return "on: push\njobs:\n  db:\n    runs-on: ubuntu-24.04\n    container: postgres:${{ matrix.pg }}\n    strategy:\n      matrix:\n        pg: [" + versions + "]\n    steps: [{run: make test}]\n"
}

func holdsInOrder(t *testing.T, text string, pieces ...string) {
	t.Helper()
	rest := text
	for _, piece := range pieces {
		_, after, found := strings.Cut(rest, piece)
		if rest = after; !found {
			t.Fatalf("%q is missing or out of order in\n%.3000s", piece, text)
		}
	}
}

func TestTheSummaryGoesFromChangesToFindingsToTables(t *testing.T) {
	_, before := checkedOffline(t, databaseJob(`"15", "17"`), "")
	checker, r := checkedOffline(t, databaseJob(`"17", "17"`), "")
	checker.Compare(r, before.Workflows)
	r.Workflows[0].Jobs[0].Actual[0].Tools.Uses = []tools.Use{{Tool: "go", Asked: value.Plain("1.22"), Runs: "1.23.0"}}
	holdsInOrder(t, Summary(r, Options{Files: "https://github.com/o/r/blob/c"}, "A *notice*."), "## matrixvet\n\n> A &#42;notice&#42;.\n",
		"### What changed\n\n- **no longer tested: pg 15** ([.github/workflows/ci.yml:8](https://github.com/o/r/blob/c/.github/workflows/ci.yml#L8))\n", "### New findings", "[`duplicate-value`](https://", "### Matrices",
		"<details open>", "| job | runner | tools | images |\n| --- | --- | --- | --- |\n",
		"| db (17) | ubuntu-24.04 | go 1.22 (runs 1.23.0): not checked | postgres:17: not checked |\n| db (17) | ubuntu-24.04 | - |")
}

func TestAMatrixWithNoKnownJobGetsASentenceAndNoTable(t *testing.T) {
	for matrix, want := range map[string]string{"{a: []}": "could not be expanded", `"${{ fromJSON(vars.M) }}"`: "is computed at run time"} {
		_, r := checkedOffline(t, "on: push\njobs:\n  j:\n    strategy: {matrix: "+matrix+"}\n", "")
		if summary := Summary(r, Options{}); !strings.Contains(summary, "ci.yml: j "+want) || strings.Contains(summary, "<details") {
			t.Errorf("%s gives\n%s", matrix, summary)
		}
	}
}

func TestJobsWithNoMatrixShareOneTableAfterTheMatrices(t *testing.T) {
	workflow := strings.Replace(databaseJob(`"17"`), "jobs:\n", "jobs:\n  a: {container: redis:7}\n  b: {container: redis:8}\n", 1)
	_, r := checkedOffline(t, workflow, "")
	summary := Summary(r, Options{})
	holdsInOrder(t, summary, "ci.yml: db (1 job)", "ci.yml: jobs with no matrix", "| a | redis:7: not checked |\n| b | redis:8: not checked |\n")
}

func TestCodeInAMessageIsShownAsCodeAndStaysInert(t *testing.T) {
	if got, want := sentence("write `a|<b>` or `"), "write <code>a&#124;&lt;b&gt;</code> or &#96;"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAHugeSummaryKeepsEveryPartWithinTheLimit(t *testing.T) {
	var workflow strings.Builder
	workflow.WriteString("on: push\njobs:\n")
	for job := range 30 {
		fmt.Fprintf(&workflow, "  job%d:\n    name: ${{ matrix.a }}${{ matrix.b }}%s\n    strategy: {matrix: {a: [1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16], b: [a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p]}}\n", job, strings.Repeat("|", 90))
	}
	_, r := checkedOffline(t, workflow.String(), "")
	file := r.Workflows[0].File
	for i := range 1000 {
		r.Findings = append(r.Findings, &rule.Finding{Rule: rule.All[0], Severity: rule.Error, Workflow: file, Span: r.Workflows[0].Jobs[0].Matrix.Node.Span, Message: fmt.Sprint(i, strings.Repeat("<", 9000))})
	}
	summary := Summary(r, Options{})
	holdsInOrder(t, summary, "### Findings", "does not fit", "### Matrices", "</details>\n\nThe rest")
	if len(summary) >= 1<<20 || strings.Count(summary, "<details") != strings.Count(summary, "</details>") {
		t.Errorf("it has %d bytes, or a fold that is not closed", len(summary))
	}
}

func TestUsersTextIsInertInASummary(t *testing.T) {
	const hostile = "</details><img src=x> [a](https://x.example) @team `|"
	_, before := checkedOffline(t, databaseJob(fmt.Sprintf("%q, a", hostile)), "")
	checker, r := checkedOffline(t, databaseJob(fmt.Sprintf("a, %q", "```"+hostile)), "")
	checker.Compare(r, before.Workflows)
	fence := ""
	for line := range strings.Lines(Summary(r, Options{})) {
		switch {
		case fence == "" && strings.HasPrefix(line, "```"):
			fence = strings.TrimSuffix(line, "diff\n")
		case fence != "" && strings.HasPrefix(line, fence):
			fence = ""
		case fence == "" && slices.ContainsFunc([]string{"<img", "[a]", "://x", "@team", "`|"}, func(active string) bool { return strings.Contains(line, active) }):
			t.Errorf("active text in %q", line)
		}
	}
}

func sarifOf(t *testing.T, r *result.Result, o Options) sarifRun {
	t.Helper()
	var out strings.Builder
	var log sarifLog
	sarif(&out, r, o)
	if err := json.Unmarshal([]byte(out.String()), &log); err != nil {
		t.Fatal(err)
	}
	return log.Runs[0]
}

func TestSARIFLinksEachRuleToThePageOfItsRelease(t *testing.T) {
	for version, ref := range map[string]string{"v1.2.3": "v1.2.3", "(devel)": "main", "v0.0.0-20260101000000-abcdef123456": "main"} {
		rules := sarifOf(t, &result.Result{}, Options{Version: version}).Tool.Driver.Rules
		if len(rules) != len(rule.All) {
			t.Errorf("it lists %d rules", len(rules))
		}
		for _, r := range rules {
			if r.HelpURI != homePage+"/blob/"+ref+"/docs/rules.md#"+r.ID || len(r.FullDescription.Text) > 1024 || pageLink().MatchString(r.Help.Markdown) || ruleLink().MatchString(r.Help.Markdown) {
				t.Errorf("%s has the link %s, a long description or a relative link", r.ID, r.HelpURI)
			}
		}
	}
}

func TestSARIFNamesJobsAndOffersOnlySafeFixes(t *testing.T) {
	_, r := checkedOffline(t, databaseJob("v1.2.0 v1.3.0"), "")
	result := sarifOf(t, r, Options{}).Results[0]
	const job = "db (v1.2.0 v1.3.0)"
	if len(result.Fixes) != 1 || !slices.Equal(result.Properties.Jobs, []string{job}) || !strings.HasSuffix(result.Message.Text, "Jobs: "+job) {
		t.Errorf("got %+v", result)
	}
	r.Findings[0].Fix, r.Findings[0].Suggestion = nil, "a guess"
	if fixes := sarifOf(t, r, Options{}).Results[0].Fixes; fixes != nil {
		t.Errorf("a suggestion is offered as %+v", fixes)
	}
}

func TestErrorsComeFirstAndALossHasANoticeAndAGrid(t *testing.T) {
	job := func(versions string) string {
		return "on: push\njobs:\n  test:\n    runs-on: ubuntu-24.04\n    strategy:\n      matrix:\n        node: [" + versions + "]\n" +
			"    steps: [{uses: actions/setup-node@v5, with: {node-version: '${{ matrix.node }}'}}, {run: npm test}]\n"
	}
	_, before := checkedOffline(t, job("20, 22"), "")
	checker, r := checkedOffline(t, job("22, 24")+"  broken: {runs-on: ubuntu-24.04, strategy: {matrix: {a: []}}}\n", "")
	checker.Compare(r, before.Workflows)
	holdsInOrder(t, Summary(r, Options{}), "### Findings", "| error |", "### What changed", "no longer tested: Node.js 20",
		"| Node.js | Linux |\n| --- | --- |\n| 20 | **lost** |\n| 22 | yes |\n| 24 | **new: yes** |\n")
	var log strings.Builder
	Losses(&log, r.Comparison, Options{})
	holdsInOrder(t, log.String(), "::notice file=.github/workflows/ci.yml,line=7", "::No longer tested: Node.js 20.\n",
		"This change stops testing Node.js 20.\n")
}
