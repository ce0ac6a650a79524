package tox

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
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
	// size counts the lines and their conditions.
	size int
}

// section holds settings by their names in lower case and without underscores, which joins the
// spellings of tox 3 and tox 4. Only the names of variables keep theirs.
type section map[string]*setting

type setting struct {
	at    source.Span
	lines []line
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
	names, ok, past := expand(list)
	c.unreadable = c.unreadable || !ok
	if past != nil {
		c.past = past
	}
	return names
}

// index works out the environments, once the sections are read.
func (c *config) index() {
	c.own = map[string]section{}
	c.listed, c.knowsList, c.past = expand(strings.Join(c.sections[coreSection]["envlist"].texts(), "\n"))
	c.known = slices.Clone(c.listed)
	for _, name := range slices.Sorted(maps.Keys(c.sections)) {
		list, isOwn := strings.CutPrefix(name, baseSection+":")
		if isOwn {
			for _, environment := range c.expand(list) {
				c.own[environment] = c.sections[name]
				c.known = append(c.known, environment)
			}
		}
		if isOwn || name == baseSection {
			c.readConditions(c.sections[name])
		}
		if len(c.known) > limit.ToxEnvironments.Max {
			c.unreadable, c.past = true, limit.ToxEnvironments
			return
		}
	}
}

var conditionEnd = regexp.MustCompile(`:(\s|$)`)

func (c *config) readConditions(s section) {
	for _, name := range slices.Sorted(maps.Keys(s)) {
		for i, l := range s[name].lines {
			c.size++
			end := conditionEnd.FindStringIndex(l.text)
			if end == nil || c.size > limit.FileSize.Max {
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

// mapping reads a setting of lines such as "3.12: py312, lint". It is nil where the setting is.
func (c *config) mapping(s *setting) (table map[string][]string, ok bool) {
	if s == nil {
		return nil, true
	}
	table = map[string][]string{}
	for _, text := range s.texts() {
		end := strings.IndexAny(text, ":=")
		names, ok, _ := expand(text[end+1:])
		if end < 0 || !ok {
			return nil, false
		}
		table[strings.TrimSpace(text[:end])] = names
	}
	return table, true
}
