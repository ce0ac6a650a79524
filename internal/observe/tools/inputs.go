package tools

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/regex"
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
		if !stray && Actions[a.Name] == nil {
			meant, stray = undeclaredInput(a, given)
		}
		if stray {
			proved := Actions[a.Name] != nil || a.Knowledge == world.Followed
			o.stray = append(o.stray, StrayInput{Action: a.Name, Name: name.Inner(), Value: text, Meant: meant, Proved: proved})
		}
	}
}

// misspeltVersionInput needs no action.yml: no setup action has a second input that is named so.
func misspeltVersionInput(a *world.ActionUsed, name string) (meant string, stray bool) {
	name = strings.ToLower(name)
	if knowledge.OfVersionInput(a.Name, name) != nil {
		return "", false
	}
	for _, l := range languages {
		setup, installs := l.SetupBy(a.Name)
		if !installs || input(a, setup.Input).Key() != "" {
			continue
		}
		switch {
		case slices.Contains(setup.Lookalikes, name):
		// The first releases of GitHub's actions had this input.
		case name == "version":
			stray = !isGitHubs(a) || majorOf(a) >= 3
		default:
			stray = toolNamed(name) == l.ID || suggest.Distance(name, setup.Input) <= 2
		}
		if stray {
			return setup.Input, true
		}
	}
	return "", false
}

var inputRead = regex.Lazy(`\binputs(?:\.([\w-]+)|\s*[)\[])`)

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
	isVersionName := func(name string) bool { return knowledge.HasWord(name, "version", "versions") }
	versions := slices.DeleteFunc(slices.Clone(free), func(name string) bool { return !isVersionName(name) })
	meant = suggest.Nearest(given.Key, free)
	if meant == "" && len(versions) == 1 && isVersionName(given.Key) {
		meant = versions[0]
	}
	// An action can read an input that it does not declare. Only of a composite one can that be seen.
	reads := slices.ContainsFunc(inputRead().FindAllStringSubmatch(a.Metadata.Span.Text(), -1), func(read []string) bool {
		return read[1] == "" || strings.EqualFold(read[1], given.Key)
	})
	return meant, !reads && (meant != "" || using == "composite")
}
