package tox

import (
	"maps"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// call is one run of tox.
type call struct {
	*world.Command
	*config
	installation
	options world.Options
	// python is the one that runs tox. It may be unknown.
	python value.Text
}

// selection is the environments that a call runs.
type selection struct {
	environments []string
	// chooser is what picked them: an option, a variable, or a setting of the file.
	chooser value.Text
	// byPlugin means that tox-gh-actions has filtered the list, and by holds the variables that took part.
	byPlugin bool
	by       []value.Text
}

// choose returns the environments that are asked for. It fails where they cannot be known.
func (c *call) choose() (selection, bool) {
	named := c.options.All("-e")
	if fromVariable := c.Given("TOXENV"); named == nil && fromVariable.Len() > 0 {
		named = []value.Text{fromVariable}
	}
	switch {
	case c.options.Has("-m --skip-env") || c.Given("TOX_SKIP_ENV").Len() > 0:
		return selection{}, false
	case value.Join(named, "").Len() > 0 && !c.options.Has("-f"):
		list := value.Join(named, ",")
		names, ok, _ := expand(list.String())
		return selection{environments: names, chooser: list}, ok && !slices.Contains(names, "ALL")
	case !c.knowsList:
		return selection{}, false
	case c.options.Has("-f"):
		return c.byFactors()
	case c.has(actionsPlugin):
		return c.byActionsPlugin()
	case c.has(ghPlugin):
		return c.byGHPlugin()
	}
	// A plugin that the file has settings for may be installed out of sight.
	return c.wholeList(), c.sections[actionsSection] == nil && c.sections[ghSection] == nil
}

func (c *call) wholeList() selection {
	return selection{environments: c.listed, chooser: c.placeOf(coreSection, "envlist")}
}

func (c *call) placeOf(sectionName, name string) value.Text {
	at := source.Span{File: c.file}
	if s := c.sections[sectionName][name]; s != nil {
		at = s.at
	}
	return value.Written(at.Text(), at)
}

// byFactors follows -f. The factors of one option must all be there, and any one option is enough.
func (c *call) byFactors() (selection, bool) {
	given := c.options.All("-f")
	if len(given) > 1 && len(c.options.Operands) > 0 {
		return selection{}, false
	}
	if len(given) == 1 {
		given[0] = value.Join(append(given, c.options.Operands...), "-")
	}
	chosen := selection{chooser: value.Join(given, " ")}
	conditions := strings.Fields(chosen.chooser.String())
	for _, name := range c.known {
		if meetsAny(name, conditions) {
			chosen.environments = append(chosen.environments, name)
		}
	}
	// A condition in the file makes an environment too.
	mayBeMade := chosen.environments == nil && slices.ContainsFunc(c.conditions(), func(name string) bool {
		return meetsAny(name, conditions)
	})
	return chosen, chosen.chooser.Known() && conditions != nil && !mayBeMade
}

// conditions lists those of the file's conditions that have a factor which no environment has.
func (c *call) conditions() (names []string) {
	known := c.knownFactors()
	for _, s := range append(slices.Collect(maps.Values(c.own)), c.sections[baseSection]) {
		for _, setting := range s {
			for _, l := range setting.lines {
				for _, condition := range l.conditions {
					name := strings.ReplaceAll(condition, "!", "")
					if slices.ContainsFunc(factorsOf(name), func(factor string) bool { return !known[factor] }) {
						names = append(names, name)
					}
				}
			}
		}
	}
	return names
}

func (c *call) knownFactors() map[string]bool {
	known := map[string]bool{}
	for _, name := range c.known {
		for _, factor := range factorsOf(name) {
			known[factor] = true
		}
	}
	return known
}

// pythonKeys returns what the plugins look up for a version of CPython, in order.
func pythonKeys(python value.Text) ([]string, bool) {
	series, ok := knowledge.Python.Series(python.String())
	major, _, _ := strings.Cut(series, ".")
	return []string{series, major}, ok && python.Known()
}

func firstEntry(table map[string][]string, keys []string) ([]string, bool) {
	for _, key := range keys {
		if entry, found := table[key]; found {
			return entry, true
		}
	}
	return nil, false
}

// byActionsPlugin follows tox-gh-actions (src/tox_gh_actions/plugin.py). The entries for the Python and
// for each variable only filter env_list, and with no entry at all nothing is left.
func (c *call) byActionsPlugin() (selection, bool) {
	keys, knowsPython := pythonKeys(c.python)
	pythons := c.mapping(actionsSection, "python")
	// The plugin's older releases leave the list alone if the file has no settings for it.
	if !knowsPython || pythons == nil {
		return selection{}, false
	}
	chosen := selection{chooser: c.placeOf(actionsSection, "python"), byPlugin: true}
	var filters [][]string
	if entry, found := firstEntry(pythons, keys); found {
		filters = append(filters, entry)
	}
	for _, name := range slices.Sorted(maps.Keys(c.sections[variableSection])) {
		given := c.Given(name)
		if !given.Known() {
			return selection{}, false
		}
		if entry, found := c.mapping(variableSection, name)[given.String()]; found {
			filters = append(filters, entry)
			chosen.by = append(chosen.by, given)
		}
	}
	for _, name := range c.listed {
		fails := func(filter []string) bool { return !meetsAny(name, filter) }
		if filters != nil && !slices.ContainsFunc(filters, fails) {
			chosen.environments = append(chosen.environments, name)
		}
	}
	return chosen, true
}

// byGHPlugin follows tox-gh (src/tox_gh/plugin.py). An entry replaces env_list, which stays if there is none.
func (c *call) byGHPlugin() (selection, bool) {
	keys, knowsPython := pythonKeys(c.python)
	if given := c.Given("TOX_GH_MAJOR_MINOR"); given.Len() > 0 {
		major, _, _ := strings.Cut(given.String(), ".")
		keys, knowsPython = []string{given.String(), major}, given.Known()
	} else if strings.HasSuffix(c.python.String(), "t") {
		keys = slices.Insert(keys, 0, keys[0]+"t")
	}
	if entry, found := firstEntry(c.mapping(ghSection, "python"), keys); found {
		return selection{environments: entry, chooser: c.placeOf(ghSection, "python")}, knowsPython
	}
	return c.wholeList(), knowsPython
}
