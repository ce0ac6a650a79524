package tox

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/suggest"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/base/version"
	"github.com/matrixvet/matrixvet/internal/observe/work"
)

// Miss is a run of tox that gets none of the environments which its matrix values ask for.
type Miss struct {
	Outcome Outcome
	// Values ask for an environment. The first is the likeliest to be at fault, and holds a matrix value.
	Values []value.Text
	// Asked is the name or the factors that are given, or "" where tox-gh-actions chooses.
	Asked string
	// Meant is the environment that was likely meant, or "".
	Meant string
	// Unmapped means that [gh-actions] has no entry for the Python.
	Unmapped bool
	// At is the command, and Setting the line of the file that lacks something.
	At, Setting source.Span
}

// Outcome is what tox does after a Miss.
type Outcome uint8

// The outcomes.
const (
	// Refused means that tox fails, because the file has no environment of that name.
	Refused Outcome = iota
	// RunsNothing means that no command runs.
	RunsNothing
	// RunsOther means that tox falls back on an environment which lacks some settings of the listed ones.
	RunsOther
	// RunsAlike means that it falls back on one that is as good.
	RunsAlike
)

// fallback is what tox 4 runs if nothing is selected (tox/session/env_select.py). tox 3 runs nothing.
const fallback = "py"

// refusal follows _ensure_envs_valid in tox/session/env_select.py, as of 4.50.
func (c *call) refusal(chosen selection) (Miss, bool) {
	// An older Python gets an older tox, which takes any name.
	series, _ := knowledge.Python.Series(c.python.String())
	python, known := version.Parse(series)
	older := knowledge.Python.IsOtherImplementation(c.python.String()) || known && !python.AtLeast(3, 10)
	if older || !c.isNewest() || !c.knowsList || chosen.chooser.Key() == "" || c.options.Has("-f") {
		return Miss{}, false
	}
	names, factors := slices.Concat(c.known, c.conditions()), c.knownFactors()
	for _, name := range names[len(c.known):] {
		for _, factor := range factorsOf(name) {
			factors[factor] = true
		}
	}
	isNew := func(factor string) bool {
		return !factors[factor] && !versionFactor().MatchString(factor) && !previewFactor().MatchString(factor)
	}
	miss := Miss{Values: []value.Text{chosen.chooser}, At: work.LineOf(&c.Site), Setting: c.wholeList().chooser.At()}
	for _, name := range chosen.environments {
		miss.Asked = name
		switch {
		case slices.Contains(names, name) || strings.HasPrefix(name, ".pkg"):
		case slices.Contains(names, withoutDots(name)):
			miss.Meant = withoutDots(name)
			return miss, true
		case slices.ContainsFunc(factorsOf(name), isNew):
			miss.Meant = suggest.Nearest(name, c.known)
			return miss, true
		}
	}
	return Miss{}, false
}

// emptiness tells of a selection that has no environment.
func (c *call) emptiness(chosen selection) (Miss, bool) {
	miss := Miss{Outcome: RunsNothing, At: work.LineOf(&c.Site), Setting: c.wholeList().chooser.At()}
	if !chosen.byPlugin {
		miss.Values, miss.Asked = []value.Text{chosen.chooser}, chosen.chooser.String()
		return miss, chosen.chooser.Key() != ""
	}
	keys, _ := pythonKeys(c.python)
	_, mapped := firstEntry(c.mapping(actionsSection, "python"), keys)
	miss.Values = append([]value.Text{c.python}, chosen.by...)
	miss.Meant, miss.Unmapped = "py"+strings.ReplaceAll(keys[0], ".", ""), !mapped
	if !mapped {
		miss.Setting = chosen.chooser.At()
	}
	miss.Values = slices.DeleteFunc(miss.Values, func(text value.Text) bool { return text.Key() == "" })
	if commands, _ := c.lookUp(fallback, "commands"); commands != nil && !c.isBefore4() {
		miss.Outcome = RunsOther
		if c.fallbackServes(miss.Meant) {
			miss.Outcome = RunsAlike
		}
	}
	return miss, len(miss.Values) > 0
}

// fallbackServes reports whether the fallback does what a listed environment would, if it had a Python's factor.
func (c *call) fallbackServes(pythonFactor string) bool {
	tried := map[string]bool{}
	for _, name := range c.listed {
		factors := factorsOf(name)
		i := slices.IndexFunc(factors, func(factor string) bool { return pythonOfFactor(factor) != "" })
		if i < 0 {
			continue
		}
		factors[i] = pythonFactor
		renamed := strings.Join(factors, "-")
		if !tried[renamed] && c.sameSettings(fallback, renamed) {
			return true
		}
		tried[renamed] = true
	}
	return len(tried) == 0
}
