package config_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/drive/check"
	"github.com/matrixvet/matrixvet/internal/drive/check/checktest"
	"github.com/matrixvet/matrixvet/internal/judge/config"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
)

const configFile = "-- .github/matrixvet.yaml --\n"

func load(t *testing.T, text string) *config.Config {
	c, err := config.Load(checktest.Repo(configFile+text), nil)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestSettingsHoweverTheFileIsSaved(t *testing.T) {
	const text = "version: 1\nfail-on: warning\nremote: false\n"
	for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), strings.Replace(text, "false", "False", 1)} {
		if c := load(t, saved); c.FailOn != rule.Warning || c.FetchesRemote() {
			t.Errorf("%q gives %+v", saved, c)
		}
	}
	for _, c := range []*config.Config{{}, load(t, ""), load(t, "version: 1\nremote: true")} {
		if c.FailOn != 0 || !c.FetchesRemote() {
			t.Errorf("got %+v", c)
		}
	}
}

func TestTheLastOverrideThatFitsWins(t *testing.T) {
	c := load(t, `version: 1
rules: {unused-axis: error}
overrides:
  - {paths: [.github/workflows], rules: {unused-axis: off}}
  - {paths: ["./**/release-*.yml"], rules: {unused-axis: notice}}
  - {paths: ["**"], rules: {syntax: off}}
`)
	for path, want := range map[string]rule.Severity{checktest.Workflow: config.Off, ".github/workflows/release-go.yml": rule.Notice, "other/ci.yml": rule.Error} {
		if got, set := c.Setting(rule.ByID("unused-axis"), path); !set || got.Severity != want || c.IsOff(rule.ByID("unused-axis"), path) != (want == config.Off) {
			t.Errorf("%s: got %v, want %v", path, got.Severity, want)
		}
	}
}

func TestAFaultyFileIsRefusedWithItsPlace(t *testing.T) {
	for text, want := range map[string]string{
		"rules: {}":                               "1:1: the file needs the line `version: 1`",
		"version: 2\nfuture: x":                   "upgrade matrixvet",
		"version: 1\nfail_on: error":              `2:1: unknown key "fail_on"; did you mean "fail-on"`,
		"version: 1\nfail-on: notice":             "write one of error, never, warning",
		"version: 1\nremote: no":                  "2:9: remote must be true or false",
		"version: 1\nrules: {syntax: {a: b}}":     "go under `overrides`",
		"version: 1\noverrides: [{paths: [a]}]":   "needs both `paths` and `rules`",
		"version: 1\nignore: {paths: a}":          "expected a list",
		"version: 1\nignore: {paths: ['[a']}":     `"[a" is not a valid pattern`,
		"version: 1\n-- .github/matrixvet.yml --": "keep one",
	} {
		if _, err := config.Load(checktest.Repo(configFile+text), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}

func TestPatternsThatMatchNothing(t *testing.T) {
	c := new(check.Checker)
	workflows := checktest.Plan(t, c, `jobs: {db: {runs-on: ubuntu-24.04, container: "postgres:17"}}
-- hack/deep/up.sh --
`+configFile+`version: 1
overrides: [{paths: [ci.yml, .github/*/ci.yml], rules: {syntax: off}}]
ignore:
  paths: [hack, "**/up.sh", "*/up.sh"]
  images: [postgres, "postgres:18*", "docker.io/postgres:1?"]
`)
	var unused []string
	for _, f := range c.Check(t.Context(), workflows).Findings {
		unused = append(unused, f.Severity.String()+" "+f.Span.Text())
	}
	if want := []string{"notice ci.yml", "notice */up.sh", "notice postgres:18*"}; !slices.Equal(unused, want) {
		t.Errorf("got %q", unused)
	}
}
