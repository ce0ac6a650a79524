package images

import (
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
)

// comments records the images that `# matrixvet: image` comments name.
func (r *run) comments(f *frame) {
	for _, at := range r.def.ImageComments() {
		if !r.spend(at.Len(), at) {
			return
		}
		ev := expr.Evaluator{Scope: r.scope(f, "success")}
		ref := ev.Template(expr.ParseTemplate(value.Written(at.Text(), at))).Text
		// A job that lacks the key is not one that the comment speaks of.
		if !ref.Has(func(o *value.Origin) bool { return o.Absent }) {
			r.pull(Pull{Ref: ref, Route: Commented, At: at, Mode: f.mode})
		}
	}
}
