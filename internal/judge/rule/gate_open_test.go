package rule_test

import (
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/ask"
)

func TestGateOpen(t *testing.T) {
	const always, check = "    if: always()\n", `run: test "${{ needs.test.result }}" = success`
	const anyFailed = "contains(needs.*.result, 'failure')"
	const outerGate = "  all: {needs: ci-ok, if: always(), steps: [{run: 'test ${{ needs.ci-ok.result }} = success'}]}\n"
	required := func(names string) string {
		return "-- .asf.yaml --\ngithub: {protected_branches: {main: {required_status_checks: {contexts: [" + names + "]}}}}\n"
	}
	tryRule(t, "gate-open", `on: pull_request
jobs:
  build: {strategy: {matrix: {os: [a, b]}}}
  test: {needs: build, strategy: {matrix: {node: [22, 24]}}}
  ci-ok:
    needs: [test]
    if: always()
    steps:
      - `+check+`
END`, withEnd([]matrixEdit{
		{"unchanged", nil, ""},
		{"no if", []string{always, ""}, "needs"},
		{"an if that ignores the status", []string{"always()", "github.repository == 'acme/app'"}, "if"},
		{"not cancelled", []string{"always()", "'!cancelled()'"}, ""},
		{"never looks", []string{check, "run: echo done"}, "if"},
		{"looks for the wrong result", []string{"= success", "!= cancelled"}, "if"},
		{"swallows the failure", []string{"= success", "= success || true"}, "if"},
		{"a step fails it", []string{check, "{if: \"" + anyFailed + "\", run: exit 1}"}, ""},
		{"failure() in a step is about steps", []string{check, "{if: failure(), run: exit 1}"}, "if"},
		{"runs only to fail", []string{"always()", "failure()", check, "run: exit 1"}, ""},
		{"jq decides", []string{check, "run: echo '${{ toJSON(needs) }}' | jq -e 'all(.result == \"success\")'"}, ""},
		{"an action decides", []string{check, "{uses: re-actors/alls-green@release/v1, with: {jobs: '${{ toJSON(needs) }}'}}"}, ""},
		{"that action is skipped too", []string{always, "", check, "uses: re-actors/alls-green@release/v1"}, "needs"},
		{"a need is left unchecked", []string{"[test]", "[build, test]", "= success", "!= failure"}, "if"},
		{"a need is only printed", []string{"[test]", "[build, test]", "= success", "!= failure && echo ${{ needs.build.result }}"}, ""},
		{"a table of results", []string{check, "run: echo ${{ needs.test.result }} >> $GITHUB_STEP_SUMMARY"}, ""},
		{"a message for each result", []string{check, "run: if [ ${{ needs.test.result }} = success ]; then echo good; else echo bad; fi"}, ""},
		{"an expression picks the command, and is skipped", []string{always, "", "ci-ok", "status", check, "run: ${{ " + anyFailed + " && 'false' || 'true' }}"}, "needs"},
		{"a placeholder", []string{always, "", "ci-ok", "deploy", check, "run: echo deployed"}, ""},
		{"any name", []string{always, "", "ci-ok", "suite", check, "run: echo fine"}, "needs"},
		{"only on one branch", []string{"always()", "github.ref == 'refs/heads/main'", check, "run: echo fine"}, ""},
		{"only says that it failed", []string{"always()", "failure()", check, "run: echo broken"}, ""},
		{"shows an output", []string{always, "", check, "run: echo ${{ needs.test.outputs.url }}"}, ""},
		{"behind a job that always runs", []string{check, "run: ./report", "END", "  last: {needs: ci-ok, steps: [{run: echo}]}"}, "needs"},
		{"behind a job that is skipped", []string{always, "", check, "run: ./report", "END", "  last: {needs: ci-ok, steps: [{run: echo}]}"}, ""},
		{"asks a job that always passes", []string{check, "run: echo", "END", outerGate + required("all")}, "if"},
		{"asks a job that may fail", []string{check, "run: ./decide", "END", outerGate + required("all")}, ""},
		{"real work", []string{always, "", check, "run: npm publish"}, ""},
		{"another job waits for it", []string{always, "", "END", "  deploy: {needs: ci-ok}"}, ""},
		{"a twin reports failures", []string{always, "", "END", "  bad: {name: ci-ok, needs: test, if: failure(), steps: [{run: exit 1}]}"}, ""},
		{"not for pull requests", []string{always, "", "pull_request", "schedule"}, ""},
		{"the matrix may fail", []string{always, "", "needs: build,", "continue-on-error: true,"}, ""},
		{"required, and does real work", []string{always, "", check, "run: ./verify", "END", required("ci-ok")}, "needs"},
		{"required beside the matrix", []string{always, "", "END", required("ci-ok, test (22), build (a)")}, ""},
		{"another required job closes", []string{"END", "  e2e: {needs: test, steps: [{run: ./e2e}]}\n" + required("ci-ok, e2e")}, ""},
		{"no required job closes", []string{"END", "  e2e: {needs: test, steps: [{run: ./e2e}]}\n" + required("e2e")}, "needs"},
		{"an inner gate closes", []string{"END", outerGate + required("all")}, ""},
		{"known not to be required", []string{always, "", "END", required("test (22)")}, ""},
		{"required, and a skipped need passes", []string{"= success", "!= failure", "END", required("ci-ok")}, "if"},
		{"required, and any earlier failure runs it", []string{"always()", "failure()", check, "run: exit 1", "END", required("ci-ok")}, ""},
	}))
}

func TestTheCureForASkippedGateClosesIt(t *testing.T) {
	for condition, needsAStep := range map[string]bool{"failure()": true, "needs.test.result != 'success'": false} {
		found := judgeArchive(t, "gate-open", `on: pull_request
jobs:
  test: {strategy: {matrix: {node: [22, 24]}}}
  ci-ok:
    needs: test
    steps:
      - if: `+condition+`
        run: exit 1`, ask.Answers{})
		if len(found) != 1 {
			t.Fatalf("%s gives %q", condition, sketch(found))
		}
		if advice := found[0].Advice; strings.Contains(advice, "needs.*.result") != needsAStep {
			t.Errorf("%s gives the advice %q", condition, advice)
		}
	}
}
