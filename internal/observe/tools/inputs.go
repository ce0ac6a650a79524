package tools

import (
	"regexp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/suggest"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// checkInputs finds the matrix values that go to an input which the action lacks.
func (o *Observer) checkInputs(a *world.ActionUsed) {
	if a.With.Kind != value.Object || a.Step == nil || a.Guard.Keyed() {
		return
	}
	for _, given := range a.With.Fields {
		text, name := given.Value.Text, a.Step.With.Pair(given.Key).Key
		if text.Key() == "" || text.Len() == 0 || name == nil {
			continue
		}
		meant, stray := misspeltVersionInput(a, given.Key)
		if _, known := setupActions[a.Name]; !stray && !known {
			meant, stray = undeclaredInput(a, given)
		}
		if stray {
			o.stray = append(o.stray, StrayInput{Action: a.Name, Name: name.Inner(), Value: text, Meant: meant})
		}
	}
}

// misspeltVersionInput needs no action.yml: no setup action has a second input that is named so.
func misspeltVersionInput(a *world.ActionUsed, name string) (meant string, stray bool) {
	action := setupActions[a.Name]
	if name = strings.ToLower(name); action.input == "" || name == action.input || input(a, action.input).Key() != "" {
		return "", false
	}
	if name == "version" {
		// That is uv's own version, and the first releases of GitHub's actions had it too.
		return action.input, action.tool == rust || action.tool == ruby || strings.HasPrefix(a.Name, "actions/") && majorOf(a) >= 3
	}
	return action.input, toolNamed(name) == action.tool || suggest.Distance(name, action.input) <= 2 && !strings.HasPrefix(name, "npm")
}

var inputRead = regexp.MustCompile(`\binputs(?:\.([\w-]+)|\s*[)\[])`)

func undeclaredInput(a *world.ActionUsed, given value.Field) (meant string, stray bool) {
	declared, using := a.Metadata.Get("inputs"), a.Metadata.Get("runs").Get("using").String()
	if using == "" || declared.Pair(given.Key).Key != nil || using == "docker" && among(given.Key, "args entrypoint") {
		return "", false
	}
	var free []string
	for _, pair := range declared.Entries() {
		own, isGiven := a.With.Lookup(pair.Key.Text)
		if own.Text.Key() == given.Value.Text.Key() && own.Text.String() == given.Value.Text.String() {
			return "", false // the value arrives all the same
		}
		if !isGiven {
			free = append(free, pair.Key.Text)
		}
	}
	versions := slices.DeleteFunc(slices.Clone(free), func(name string) bool { return !strings.Contains(strings.ToLower(name), "version") })
	if meant = suggest.Nearest(given.Key, free); meant == "" && len(versions) == 1 && strings.Contains(strings.ToLower(given.Key), "version") {
		meant = versions[0]
	}
	// An action can read an input that it does not declare. Only of a composite one can that be seen.
	reads := slices.ContainsFunc(inputRead.FindAllStringSubmatch(a.Metadata.Span.Text(), -1), func(read []string) bool {
		return read[1] == "" || strings.EqualFold(read[1], given.Key)
	})
	return meant, !reads && (meant != "" || using == "composite")
}
