package tox

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/source"
)

// config is a project's settings for tox, in whichever form they are written.
type config struct {
	file *source.File
	// sections go by their names in tox.ini.
	sections map[string]section
	// own holds the section of each environment that has one.
	own map[string]section
	// listed is env_list, and known adds the other environments that the file names.
	listed, known []string
	// knowsList is false where env_list holds a substitution, so that only a run with -e can be followed.
	knowsList bool
	// unreadable means that the environments cannot be worked out, and past that a limit is why.
	unreadable bool
	past       *limit.Limit
	// expanded counts the names in section titles and mappings. size adds the lines and their conditions.
	expanded, size int
	// native means that it is written in TOML, which has no conditions.
	native bool
}

// section holds settings by their names in lower case and without underscores, which joins the
// spellings of tox 3 and tox 4. Only the names of variables keep theirs.
type section map[string]*setting

type setting struct {
	at    source.Span
	lines []line
	// table is set for one that maps values to environments.
	table map[string][]string
}

// line is one line of a value. It applies to the environments that meet one of its conditions, or to all.
type line struct {
	text       string
	conditions []string
}

const (
	coreSection     = "tox"
	baseSection     = "testenv"
	actionsSection  = "gh-actions"
	variableSection = "gh-actions:env"
	ghSection       = "gh"
)

func settingName(sectionName, written string) string {
	if sectionName == variableSection {
		return strings.ToUpper(written)
	}
	return strings.ReplaceAll(strings.ToLower(written), "_", "")
}

// texts returns the lines of a setting, which may be nil.
func (s *setting) texts() (texts []string) {
	if s == nil {
		return nil
	}
	for _, l := range s.lines {
		texts = append(texts, l.text)
	}
	return texts
}

// expand is the function of that name for a list that the environments depend on.
func (c *config) expand(list string) []string {
	if c.unreadable {
		return nil
	}
	names, ok, past := expand(list)
	c.expanded += len(names)
	if c.expanded > limit.ToxEnvironments.Max {
		ok, past = false, limit.ToxEnvironments
	}
	c.unreadable, c.past = !ok, cmp.Or(past, c.past)
	return names
}

// index works out the environments, once the sections are read.
func (c *config) index() {
	if c.unreadable {
		return
	}
	c.own = map[string]section{}
	c.listed, c.knowsList, c.past = expand(strings.Join(c.sections[coreSection]["envlist"].texts(), "\n"))
	c.known = slices.Clone(c.listed)
	for _, name := range slices.Sorted(maps.Keys(c.sections)) {
		list, isOwn := strings.CutPrefix(name, baseSection+":")
		switch {
		case isOwn:
			for _, environment := range c.expand(list) {
				c.own[environment] = c.sections[name]
				c.known = append(c.known, environment)
			}
			c.readConditions(c.sections[name])
		case name == baseSection:
			c.readConditions(c.sections[name])
		case name == actionsSection || name == ghSection:
			c.readMapping(c.sections[name]["python"])
		case name == variableSection:
			for _, variable := range slices.Sorted(maps.Keys(c.sections[name])) {
				c.readMapping(c.sections[name][variable])
			}
		}
	}
	c.size += c.expanded
}

var conditionEnd = regex.Lazy(`:(\s|$)`)

func (c *config) readConditions(s section) {
	for _, name := range slices.Sorted(maps.Keys(s)) {
		for i, l := range s[name].lines {
			c.size++
			end := conditionEnd().FindStringIndex(l.text)
			if end == nil || c.native {
				continue
			}
			if conditions, ok, _ := expand(l.text[:end[0]]); ok {
				s[name].lines[i] = line{strings.TrimSpace(l.text[end[1]:]), conditions}
				c.size += len(conditions)
			}
		}
	}
}

// lookUp returns the lines of a setting that apply to an environment, and where the setting is.
func (c *config) lookUp(environment, name string) (texts []string, at source.Span) {
	for _, s := range []*setting{c.own[environment][name], c.sections[baseSection][name]} {
		if s == nil {
			continue
		}
		for _, l := range s.lines {
			if l.conditions == nil || meetsAny(environment, l.conditions) {
				texts = append(texts, l.text)
			}
		}
		if texts != nil || s.lines == nil {
			return texts, s.at
		}
	}
	return nil, source.Span{}
}

// sameSettings reports whether two environments are set up alike, and run the same commands.
func (c *config) sameSettings(a, b string) bool {
	for _, s := range []section{c.own[a], c.own[b], c.sections[baseSection]} {
		for name := range s {
			ofA, _ := c.lookUp(a, name)
			ofB, _ := c.lookUp(b, name)
			if name != "basepython" && name != "description" && !slices.Equal(ofA, ofB) {
				return false
			}
		}
	}
	return true
}

// readMapping reads a setting of lines such as "3.12: py312, lint".
func (c *config) readMapping(s *setting) {
	if s == nil {
		return
	}
	s.table = map[string][]string{}
	for _, text := range s.texts() {
		end := strings.IndexAny(text, ":=")
		if end < 0 {
			c.unreadable = true
			return
		}
		s.table[strings.TrimSpace(text[:end])] = c.expand(text[end+1:])
	}
}

// mapping returns the entries of such a setting, or nil where the file lacks it.
func (c *config) mapping(sectionName, name string) map[string][]string {
	if s := c.sections[sectionName][name]; s != nil {
		return s.table
	}
	return nil
}
