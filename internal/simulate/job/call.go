package job

import (
	"path"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// call reads the reusable workflow that the job calls. Its jobs are for the caller
// of Run to expand. One that cannot be read is treated as an action without a model.
func (r *run) call(uses *source.Node, f *frame) {
	r.Step = &world.Step{Step: &workflow.Step{Node: r.def.Node, Uses: uses, With: r.def.Node.Get("with")}}
	defer func() { r.Step = nil }()
	a := r.use(uses, r.Step.With, f, r.site(f))
	file, err := r.openWorkflow(a.Uses)
	var gap *world.NotFollowed
	r.outcome.Callee, gap = r.parse("the workflow "+uses.Text, "jobs", a, file, err)
	if gap != nil {
		r.Emit(a)
		r.Skip(gap)
	}
	f.status = world.Presumed
}

func (r *run) openWorkflow(uses world.Uses) (*source.File, error) {
	if files, valid := r.remote(uses); valid {
		r.borrow(files)
		return files.Open(uses.Path)
	}
	if !strings.HasPrefix(uses.Path, "./") {
		return nil, errUnknown
	}
	// A path is in the repository of the workflow that names it.
	if files, remote := r.homes[r.def.Workflow.File]; remote {
		return files.Open(path.Clean(uses.Path))
	}
	return r.Files.Open(path.Clean(uses.Path))
}
