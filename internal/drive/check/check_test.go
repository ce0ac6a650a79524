package check_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/ask/fakeregistry"
	"github.com/matrixvet/matrixvet/internal/drive/check"
	"github.com/matrixvet/matrixvet/internal/drive/check/checktest"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
)

const configFile = "-- .github/matrixvet.yaml --\nversion: 1\n"

func TestARuleThatIsOffAsksNothing(t *testing.T) {
	const tagList, platforms, probe, anything = "postgres/tags/list", "GET .*mysql/manifests", "node/manifests/v1", ""
	for off, c := range map[string]struct{ asked, spared []string }{
		"syntax":          {asked: []string{tagList, platforms, probe}},
		"image-missing":   {[]string{platforms, probe, "postgres/manifests"}, []string{tagList}},
		"image-platform":  {[]string{tagList, probe}, []string{platforms}},
		"digest-mismatch": {[]string{tagList, platforms}, []string{probe}},

		"image-missing image-unverified image-platform":                 {[]string{probe}, []string{"postgres|mysql"}},
		"image-missing image-unverified image-platform digest-mismatch": {spared: []string{anything}},
	} {
		hub := fakeregistry.New("library/mysql:8.4", "library/postgres:17.6")
		checker := checktest.Online(t, hub)
		checker.Check(t.Context(), checktest.Plan(t, checker, fmt.Sprintf(`jobs:
  missing: {runs-on: ubuntu-24.04, container: "postgres:17.9"}
  arm: {runs-on: ubuntu-24.04-arm, container: "mysql:8.4"}
  pinned: {runs-on: ubuntu-24.04, container: "kindest/node:v1.33.12@%s"}
%soverrides: [{paths: ["**/ci.yml"], rules: {%s: off}}]`, hub.Add("kindest/node:v1.33.12"), configFile, strings.ReplaceAll(off, " ", ": off, "))))
		for _, pattern := range slices.Concat(c.asked, c.spared) {
			if n := len(hub.Requests(pattern)); (n > 0) != slices.Contains(c.asked, pattern) {
				t.Errorf("with %s off, %d requests match %q", off, n, pattern)
			}
		}
	}
}

func TestTheConfigSaysWhatFails(t *testing.T) {
	for setting, fails := range map[string]bool{
		"": false, "fail-on: warning": true, "rules: {runner-label: error}": true,
		"fail-on: never\nrules: {runner-label: error}": false, "fail-on: warning\nrules: {runner-label: off}": false,
	} {
		checker := new(check.Checker)
		result := checker.Check(t.Context(), checktest.Plan(t, checker, "on: push\njobs: {old: {runs-on: ubuntu-20.04}}\n"+configFile+setting))
		if result.Fails(checker.FailOn()) != fails || len(result.Findings)+len(result.Silenced) != 1 {
			t.Errorf("%q: got %d findings, and fail-on %d", setting, len(result.Findings), checker.FailOn())
		}
	}
}

func TestAnEntryLeftBehindGetsOneFinding(t *testing.T) {
	const base = `on: push
jobs:
  django:
    runs-on: ubuntu-24.04
    strategy:
      matrix:
        label: [main, lts4]
        impl: [c, python]
        include:
          - {label: main, pip: django}
          - {label: lts4, pip: django<5}
          - {label: main, impl: c, python: "3.13"}
          - {label: main, impl: python, python: "3.12"}
          - {label: lts4, impl: c, python: "3.11"}
          - {label: lts4, impl: python, python: "3.12"}
    steps:
      - uses: actions/setup-python@v6
        with: {python-version: "${{ matrix.python }}"}
      - run: IMPL=${{ matrix.impl }} pip install "${{ matrix.pip }}"
`
	checker := new(check.Checker)
	result := checker.Check(t.Context(), checktest.Plan(t, checker, checktest.Edited(t, base, "[main, lts4]", "[main]")))
	checker.Compare(result, checktest.Plan(t, checker, base))
	var got []string
	for _, f := range result.Findings {
		got = append(got, fmt.Sprint(f.Span.Line(), " ", f.Rule.ID))
	}
	if want := []string{"11 stray-include", "14 stray-include", "15 stray-include"}; !slices.Equal(got, want) || !result.Fails(rule.Warning) {
		t.Errorf("got %q", got)
	}
}

func TestSiftKeepsWhatIsSafeTogether(t *testing.T) {
	effects := check.Sift([]string{"a", "harmful", "b", "like a"}, func(some []string) string {
		if slices.Contains(some, "harmful") || slices.Contains(some, "a") && slices.Contains(some, "like a") {
			return "harm"
		}
		return ""
	})
	if want := []string{"", "harm", "", "harm"}; !slices.Equal(effects, want) {
		t.Errorf("got %q", effects)
	}
}
