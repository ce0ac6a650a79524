package tools

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// enterImage reads the versions in the tag of a job's container, as in elixir:1.17-otp-26-alpine.
func (o *Observer) enterImage(container world.Container, at world.Site) {
	at.At = container.At
	ref, _, _ := container.Image.TrimSpace().Cut("@")
	repository, tag, _ := ref.Cut(":")
	name := repository.String()
	for _, prefix := range []string{"docker.io/", "public.ecr.aws/docker/", "mirror.gcr.io/", "library/"} {
		name = strings.TrimPrefix(name, prefix)
	}
	parts := tag.Split("-")
	for _, l := range languages {
		if !slices.Contains(l.Images, name) || len(parts) == 0 {
			continue
		}
		o.bringsVersion(l.ID, parts[0], &at)
		for i, word := range parts[:len(parts)-1] {
			if l.RunsOn != "" && toolNamed(word.String()) == l.RunsOn {
				o.bringsVersion(l.RunsOn, parts[i+1], &at)
			}
		}
	}
}

func (o *Observer) bringsVersion(tool string, version value.Text, at *world.Site) {
	if len(seriesOf(tool, version.String())) == 0 {
		return
	}
	c := o.activate(slot{tool: tool}, Image, version, "the job's container", at)
	// A list of images may be there for their systems.
	c.inImage, c.unjudged = true, toolOfKey(version.Key()) != tool
}
