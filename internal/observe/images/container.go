package images

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

// containers records the job's container and services.
func (r *run) containers(f *frame) {
	for _, container := range r.def.Containers() {
		image := r.eval(container.Image(), f)
		credentials := container.Node.Get("credentials") != nil
		if image.Kind == value.Object {
			credentials = credentials || image.Get("credentials").Kind != value.Null
			image = image.Get("image")
		}
		ref := image.Text.TrimSpace()
		if strings.HasPrefix(ref.String(), "docker://") {
			ref = ref.From(len("docker://"))
		}
		if credentials {
			r.login(ref.String())
		}
		if image.Collection == nil && ref.Empty() == value.No && !ref.Assumed() {
			r.Containers = append(r.Containers, container.Key.Span)
		}
		if image.Collection == nil {
			options := r.eval(container.Node.Get("options"), f).Text.String()
			r.pull(Pull{Ref: ref, Route: Declared, At: container.Image().Span.FirstLine(), Mode: f.mode, AnyPlatform: containsAny(options, "--platform", value.Hole)})
		}
	}
}
