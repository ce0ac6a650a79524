package tox

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/version"
	"github.com/matrixvet/matrixvet/internal/observe/work"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// alwaysPassed are the variables that tox passes on by default (_default_pass_env in tox/tox_env),
// or that it, its installers or its own Python read.
var alwaysPassed = strings.Fields(`*_PROXY LANG LANGUAGE LC_* CURL_CA_BUNDLE SSL_CERT_FILE REQUESTS_CA_BUNDLE CC CFLAGS
	CCSHARED CXX CPPFLAGS LD_LIBRARY_PATH LDFLAGS HOME FORCE_COLOR NO_COLOR NETRC TERM TEMP TMP TMPDIR MSYSTEM PATH
	NIX_LD* SSH_AGENT_PID SSH_AUTH_SOCK
	PKG_CONFIG* PIP_* VIRTUALENV_* UV_* TOX* PYTHON_GIL PYTHONHASHSEED PYTHONUTF8 PYTHONIOENCODING PYENV_*`)

// lostVariable is a variable with a matrix value that one run of tox makes no use of.
type lostVariable struct {
	name string
	world.Loss
}

// sortVariables returns the variables whose matrix values get nowhere, and the names of those that may.
func (c *call) sortVariables(chosen selection) (lost []lostVariable, used []string) {
	for name, text := range c.Env.All() {
		if text.Key() == "" || world.IsHidden(name) {
			continue
		}
		loss, isLost := c.lossOf(name, chosen)
		if !isLost {
			used = append(used, name)
		} else if text.Known() && text.Len() > 0 && work.IsSure(&c.Site) {
			loss.Value = text
			lost = append(lost, lostVariable{name, loss})
		}
	}
	return lost, used
}

func (c *call) lossOf(name string, chosen selection) (world.Loss, bool) {
	given := c.Given(name)
	loss := world.Loss{At: work.WhereSet(name, given, &c.Site)}
	mapping := c.sections[variableSection][name]
	switch {
	case name == "TOXENV":
		loss.By, loss.ByLabel, loss.Proved = chosen.chooser.At(), "the option names the environments", true
		loss.Why, loss.Effect = "the option -e of tox outranks TOXENV", "every job runs "+chosen.chooser.String()
		loss.Cure = "leave out -e, or give the value to it"
		return loss, c.options.Last("-e").Len() > 0 && !c.mayRead(name)
	case c.isPassed(name) || c.mayRead(name) || knowledge.IsLabelVariable(name):
		return loss, false
	case mapping == nil:
		loss.By, loss.ByLabel = c.placeOf(baseSection, "passenv").At(), "the variables to pass on are listed"
		if loss.By.Len() == 0 {
			loss.By.File = nil
		}
		loss.Why = fmt.Sprintf("tox does not pass the variable %s on to its commands", name)
		loss.Effect, loss.Cure = "the tests run without it", fmt.Sprintf("add %s to pass_env in %s", name, c.file.Path)
		return loss, true
	}
	_, isMapped := mapping.table[given.String()]
	_, isVersion := version.Parse(given.String())
	digits := strings.ReplaceAll(given.String(), ".", "")
	namesIt := func(environment string) bool {
		return strings.Contains(strings.ReplaceAll(environment, ".", ""), digits)
	}
	loss.By, loss.ByLabel = mapping.at, "the values are mapped"
	loss.Why = fmt.Sprintf("[%s] in %s has no entry for %s=%s", variableSection, c.file.Path, name, given)
	loss.Effect = "tox runs the environments for the other values in its place"
	loss.Cure = "add the entry, and an environment for it to envlist"
	return loss, chosen.byPlugin && isVersion && !isMapped && chosen.environments != nil &&
		!slices.ContainsFunc(chosen.environments, namesIt)
}

// readsByName reports whether a job's text has a variable's name anywhere but where it is set.
func readsByName(job, name string) bool {
	return slices.Contains(variableName().FindAllString(job, -1), name)
}

// variableName matches a word, with the sign after it if that sets it.
var variableName = regex.Lazy(`\w+[:=]?`)

// isPassed reports whether any environment passes a variable on. Case does not count.
func (c *call) isPassed(name string) bool {
	patterns := slices.Clone(alwaysPassed)
	for _, s := range c.sections {
		for _, text := range s["passenv"].texts() {
			patterns = append(patterns, strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' })...)
		}
	}
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(strings.ToUpper(pattern), strings.ToUpper(name))
		return matches
	})
}

// mayRead reports whether the file may read a variable itself: as {env:NAME}, or by its name in TOML.
func (c *call) mayRead(name string) bool {
	forms := []string{"env:" + name, "env." + name, `"` + name + `"`, "'" + name + "'"}
	return slices.ContainsFunc(forms, func(form string) bool { return strings.Contains(c.file.Text, form) })
}
