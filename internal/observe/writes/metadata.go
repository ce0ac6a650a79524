package writes

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// This file follows src/meta.ts, tag.ts, flavor.ts and image.ts of docker/metadata-action. It does
// not spell the tags out. It gives two jobs equal names where the action gives them the same tag.

var (
	tagsOfStep = regex.Lazy(`^\$\{\{\s*steps\.([\w-]+)\.outputs\.tags\s*\}\}$`)
	// isTimed matches a tag that holds the time of the step.
	isTimed = regex.Lazy(`\{\{\s*date\b`)

	defaultRules = value.Plain("type=schedule\ntype=ref,event=branch\ntype=ref,event=tag\ntype=ref,event=pr")
	priorities   = map[string]int{
		"schedule": 1000, "semver": 900, "pep440": 900, "match": 800, "edge": 700, "ref": 600, "raw": 200, "sha": 100,
	}
	refOfEvent = map[string]string{"branch": branchRef, "tag": tagRef, "pr": pullRef}
)

// metadata is what one step of the action is given.
type metadata struct {
	images []entry
	// rules are in the order of their priority.
	rules  []entry
	flavor flavor
}

// entry is one line of an input: a list of attributes, such as type=ref,event=pr.
type entry struct {
	attributes map[string]value.Text
	at         source.Span
}

// flavor is what the input of that name adds to every tag.
type flavor struct {
	prefix, suffix value.Text
	// latest is "auto", "true", "false" or unknown, and latestName is that tag.
	latest     string
	latestName value.Text
	// unread holds the parts that may be any attribute.
	unread value.Text
}

func (o *Observer) noteMetadata(a *world.ActionUsed) {
	m := &metadata{flavor: flavorOf(a.Input("flavor"))}
	images := lines(a.Input("images"))
	if len(images) == 1 && !strings.Contains(images[0].String(), "=") {
		images = items(images[0])
	}
	for _, line := range images {
		m.images = append(m.images, entryOf(line, "name", placeIn(a, "images", line)))
	}
	rules, input := lines(a.Input("tags")), "tags"
	if rules == nil {
		rules, input = lines(defaultRules), "images"
	}
	for _, line := range rules {
		m.rules = append(m.rules, entryOf(line, "value", placeIn(a, input, line)))
	}
	slices.SortStableFunc(m.rules, func(a, b entry) int { return cmp.Compare(b.priority(), a.priority()) })
	if o.metadata == nil {
		o.metadata = map[string]*metadata{}
	}
	o.metadata[a.Step.Node.Get("id").String()] = m
}

// entryOf reads a line in which a field with no name is the attribute bare.
func entryOf(line value.Text, bare string, at source.Span) entry {
	e := entry{map[string]value.Text{}, at}
	for _, field := range items(line) {
		name, text, named := field.Cut("=")
		if !named {
			e.attributes[bare] = value.Concat(e.attributes[bare], field)
			continue
		}
		e.attributes[strings.ToLower(name.TrimSpace().String())] = text.TrimSpace()
	}
	return e
}

func flavorOf(input value.Text) flavor {
	f := flavor{latest: "auto"}
	onLatest, last := map[string]bool{}, ""
	for _, field := range items(input) {
		name, text, _ := field.Cut("=")
		text = text.TrimSpace()
		switch key := strings.ToLower(name.TrimSpace().String()); key {
		case "latest":
			f.latest = text.String()
		case "prefix":
			f.prefix, last = text, key
		case "suffix":
			f.suffix, last = text, key
		case "onlatest":
			onLatest[last] = text.String() != "false"
		default:
			f.unread = value.Concat(f.unread, field)
		}
	}
	f.latestName = value.Plain("latest")
	if onLatest["prefix"] {
		f.latestName = value.Concat(f.prefix, f.latestName)
	}
	if onLatest["suffix"] {
		f.latestName = value.Concat(f.latestName, f.suffix)
	}
	return f
}

func (e entry) get(name string) string { return e.attributes[name].String() }

func (e entry) kind() string { return cmp.Or(e.get("type"), "raw") }

func (e entry) priority() int {
	if given, err := strconv.Atoi(e.get("priority")); err == nil {
		return given
	}
	return priorities[e.kind()]
}

// givesATag reports whether a rule gives a tag in a kind of run.
func (e entry) givesATag(t trigger) value.Truth {
	applies := true
	switch e.kind() {
	case "schedule":
		applies = t.event == "schedule"
	case "semver", "pep440", "match":
		applies = t.ref == tagRef || e.get("value") != ""
	case "edge":
		applies = t.ref == branchRef
	case "ref":
		applies = t.ref == refOfEvent[e.get("event")]
	}
	switch enable := e.get("enable"); {
	case !applies || enable == "false" || strings.Contains(enable, "is_default_branch") && t.ref != branchRef:
		return value.No
	case enable == "" || enable == "true":
		return value.Yes
	}
	return value.Maybe
}

// addsLatest reports whether the rule, as the first that gives a tag, brings the tag latest with it.
func (e entry) addsLatest() bool {
	return world.Names("semver pep440 match").Has(e.kind()) || e.kind() == "ref" && e.get("event") == "tag"
}

// name stands for the rule's tag. The rule's own prefix or suffix replaces the flavor's, and two kinds have one by default.
func (e entry) name(f flavor) value.Text {
	prefix, hasPrefix := e.attributes["prefix"]
	if !hasPrefix && e.kind() != "sha" && e.get("event") != "pr" {
		prefix = f.prefix
	}
	suffix, hasSuffix := e.attributes["suffix"]
	if !hasSuffix {
		suffix = f.suffix
	}
	parts := []value.Text{prefix, value.Plain(e.kind()), suffix, f.unread}
	for name := range strings.FieldsSeq("event value pattern match group branch format enable") {
		parts = append(parts, e.attributes[name])
	}
	return value.Join(parts, ",")
}

// tags returns the tags of one kind of run.
func (m *metadata) tags(t trigger) (tags []tag) {
	rules := slices.DeleteFunc(slices.Clone(m.rules), func(rule entry) bool { return rule.givesATag(t) == value.No })
	if len(rules) == 0 {
		return nil
	}
	automatic := m.flavor.latest == "auto" && rules[0].addsLatest() && rules[0].givesATag(t) == value.Yes
	hasLatest := (automatic || m.flavor.latest == "true") && m.flavor.unread.Len() == 0
	for _, image := range m.images {
		if image.get("enable") == "false" {
			continue
		}
		repository := image.attributes["name"]
		add := func(name value.Text, shown string, at source.Span) {
			if !isTimed().MatchString(name.String()) {
				name = value.Join([]value.Text{repository, name, image.attributes["enable"]}, ":")
				tags = append(tags, tag{name: name, shown: repository.Display() + ":" + shown, at: at})
			}
		}
		for _, rule := range rules {
			add(rule.name(m.flavor), "...", rule.at)
		}
		if hasLatest {
			add(m.flavor.latestName, m.flavor.latestName.Display(), image.at)
		}
	}
	return tags
}
