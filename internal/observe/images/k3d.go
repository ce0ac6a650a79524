package images

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

func (o *Observer) k3d(c *world.Command) {
	if c.Arg(1) != "cluster" || c.Arg(2) != "create" {
		return
	}
	image, given := world.FindOption(c.Args, "--image -i")
	images := []value.Text{image}
	if !given {
		images = o.configImages(config(c, "--config -c"), &c.Site)
		images = images[:min(1, len(images))] // a later one is the registry's
	}
	for _, image := range images {
		o.feed("k3d", image)
		// k3d reads these as release channels.
		if flat := image.String(); flat != "latest" && flat != "stable" && !strings.HasPrefix(flat, "+") {
			o.pull(Pull{Ref: image, Route: Pulled, At: c.At}, &c.Site)
		}
	}
}
