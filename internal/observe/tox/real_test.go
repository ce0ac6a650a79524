package tox

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/libraries"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

const settings = `[tox]
envlist =
    py{311-313}-dj{51, 52}  # the matrix
    ; a comment
    3.14, lint

[testenv]
deps =
    pytest
    dj51: Django~=5.1.0
    py{312,313}-!dj51,lint: extra
    mysql: mysqlclient
passenv = CI, DB_*

[testenv:{docs,types}-strict]
basepython: python3.12
deps = sphinx
`

const nativeSettingsText = `env_list = ["py312", "lint"]
[env_run_base]
deps = ["pytest"]
[env.lint]
base_python = ["python3.11"]
deps = ["ruff"]
`

var configFiles = map[string]string{
	"tox.ini":        settings,
	"setup.cfg":      strings.Replace(settings, "[tox]", "[tox:tox]", 1),
	"pyproject.toml": "[tool.tox]\nlegacy_tox_ini = '''\n" + settings + "'''\n",
	"tox.toml":       nativeSettingsText,
}

// both runs `tox config`, which selects environments as a run does, and makes the same call for the model.
func both(t *testing.T, name, arguments string, env ...string) (output string, failed bool, c *call) {
	if _, err := exec.LookPath("tox"); err != nil {
		t.Skip("tox is not installed")
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(configFiles[name]), 0o600); err != nil {
		t.Fatal(err)
	}
	command := exec.Command("tox", strings.Fields("config "+arguments+" -k base_python deps pass_env")...)
	command.Dir, command.Env = dir, append(os.Environ(), env...)
	printed, err := command.CombinedOutput()

	fromMatrix := func(text string) value.Text { return value.Plain(text).Marked(func(o *value.Origin) { o.Key = "v" }) }
	c = &call{Command: &world.Command{}, config: parse(source.NewFile(name, name, configFiles[name]))}
	c.options, _ = parseArguments(fromMatrix(arguments).Fields())
	c.add(libraries.ParseRequirements([]string{"tox"}))
	for _, assignment := range env {
		variable, given, _ := strings.Cut(assignment, "=")
		c.Env = c.Env.Set(variable, fromMatrix(given))
	}
	return string(printed), err != nil, c
}

var printedSection = regexp.MustCompile(`\[testenv:(\S+)\]\nbase_python =\s+(\S+)\ndeps =([^\[]*?)\npass_env =([^\[]*)`)

func TestSelectsWhatToxDoes(t *testing.T) {
	for _, c := range []struct{ file, arguments, variable string }{
		{"tox.ini", "", ""},
		{"tox.ini", "-e docs-strict,py", "TOXENV=lint"},
		{"tox.ini", "", "TOXENV=py313-mysql"},
		{"tox.ini", "-f py312 dj52", ""},
		{"setup.cfg", "-f dj51 -f strict", ""},
		{"pyproject.toml", "-e py3{11,12}-dj52", ""},
		{"tox.toml", "", ""},
	} {
		t.Run(c.file+" "+c.arguments+" "+c.variable, func(t *testing.T) {
			output, failed, model := both(t, c.file, c.arguments, strings.Fields(c.variable)...)
			chosen, known := model.choose()
			if failed || !known {
				t.Fatalf("known: %v; tox: %s", known, output)
			}
			var selected []string
			for _, match := range printedSection.FindAllStringSubmatch(output, -1) {
				selected = append(selected, match[1])
				compareEnvironment(t, model, match[1], match[2], match[3], match[4])
			}
			if !slices.Equal(selected, chosen.environments) {
				t.Errorf("tox selects %q, and the model %q", selected, chosen.environments)
			}
		})
	}
}

func compareEnvironment(t *testing.T, model *call, name, python, deps, passed string) {
	want := strings.ReplaceAll(strings.TrimLeft(python, "python"), ".", "")
	if filepath.IsAbs(python) {
		want = ""
	}
	if got := model.pythonOf(name, value.Text{}).String(); strings.ReplaceAll(got, ".", "") != want {
		t.Errorf("%s: tox takes Python %s, and the model %q", name, python, got)
	}
	if got, _ := model.lookUp(name, "deps"); !slices.Equal(got, strings.Fields(deps)) {
		t.Errorf("%s: tox has the deps %q, and the model %q", name, deps, got)
	}
	for pattern := range strings.FieldsSeq(passed) {
		if variable := strings.ReplaceAll(pattern, "*", "X"); !model.isPassed(variable) {
			t.Errorf("%s: tox passes %s on, and the model does not", name, variable)
		}
	}
}

func TestRefusesWhatToxDoes(t *testing.T) {
	for _, name := range strings.Fields("py3.12-dj52 py3.12 py312-dj60 py315-dj52 py-mysql types-strict lnit pypy3") {
		t.Run(name, func(t *testing.T) {
			output, failed, model := both(t, "tox.ini", "-e "+name)
			chosen, _ := model.choose()
			if _, refused := model.refusal(chosen); refused != failed {
				t.Errorf("the model refuses it: %v; tox: %s", refused, output)
			}
		})
	}
}
