package images

import (
	"maps"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// unreadCommand is a run of a program that we cannot follow.
type unreadCommand struct {
	*world.Command
	name string
	// loaded means that images were loaded from a file before it.
	loaded bool
}

// searchEnvironments looks for versions and node images in the environments of the
// programs that could not be followed.
func (o *Observer) searchEnvironments() {
	env, candidates, wanted := world.RunnerEnv, map[string]value.Text{}, o.needsFallbacks()
	if !wanted && !o.watching {
		return
	}
	for _, c := range o.unread {
		work := 1
		c.Env.Changes(env, func(name string) {
			text, _ := c.Getenv(name)
			work++
			mayChoose := o.watching && text.Key() != "" || isVersion(name, text) ||
				strings.Contains(text.String(), NodeRepository)
			if mayChoose && !world.IsHidden(name) {
				candidates[name] = text
			} else {
				delete(candidates, name)
			}
		})
		env = c.Env
		if !o.spend(work+len(candidates), &c.Site) {
			return
		}
		o.loaded = c.loaded
		if len(candidates) > 0 {
			o.search(c, candidates, wanted)
		}
	}
}

func isVersion(name string, text value.Text) bool {
	return IsKubernetesVersion(name, text.String()) || IsKubernetesVersion(text.Key(), text.String())
}

func (o *Observer) search(c unreadCommand, candidates map[string]value.Text, forImages bool) {
	versions, language, chosen := map[string]value.Text{}, languageOf(c.Command), o.watching
	for _, name := range slices.Sorted(maps.Keys(candidates)) {
		text := candidates[name]
		o.feedUnreadable(c.name, text)
		if !forImages {
			continue
		}
		// A default that a makefile exports to everything is no sign of use.
		at := text.At()
		if text.Key() != "" || o.job.Node.Span.Contains(at) || language != nil && at.File == o.job.Node.Span.File {
			o.fallBackOn(Pull{Ref: text, Route: Handed, At: c.At}, &c.Site)
			chosen = true
		}
		if isVersion(name, text) {
			versions[name] = text
		}
	}
	if language != nil && chosen && len(versions) > 0 {
		o.infer(language, versions, c.Command)
	}
}
