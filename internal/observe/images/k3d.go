package images

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/shell"
)

func (r *run) k3d(c *shell.Command) shell.Status {
	c.PrintUnknown()
	if c.Arg(1) != "cluster" || c.Arg(2) != "create" {
		return shell.Presumed
	}
	r.ranImage = true
	image, given := option(c.Args, "--image", "-i")
	images := []value.Text{image}
	if !given {
		images = r.configImages(r.config(c, "--config", "-c"))
		images = images[:min(1, len(images))] // a later one is the registry's
	}
	for _, image := range images {
		r.feed("k3d", image)
		// k3d reads these as release channels.
		if flat := image.String(); flat != "latest" && flat != "stable" && !strings.HasPrefix(flat, "+") {
			r.pull(Pull{Ref: image, Route: Pulled, At: c.At, Mode: c.Mode})
		}
	}
	return shell.Presumed
}
