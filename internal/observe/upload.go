package observe

import (
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Upload is one run of actions/upload-artifact.
type Upload struct {
	Step *workflow.Step
	Uses world.Uses
	With value.Value
	// Certain means that the step runs; if not, Condition is the unknown that decides.
	Certain   bool
	Condition value.Text
	// Tolerated means that it may fail, or runs only after a failure.
	Tolerated bool
	// AfterFailure means that it runs whenever an earlier step has failed, and only then.
	AfterFailure bool
}

func (f *Facts) noteUpload(a *world.ActionUsed) {
	if a.Name != "actions/upload-artifact" {
		return
	}
	upload := Upload{Step: a.Step.Step, Uses: a.Uses, With: a.With, Tolerated: a.Tolerated, AfterFailure: a.Step.AfterFailure}
	for step := a.Step; step != nil; step = step.Caller {
		if step.Condition.Len() > 0 {
			upload.Condition = value.Concat(upload.Condition, step.Condition)
		}
	}
	if a.Guard != a.Step.Guard {
		// Its inputs are one of several alternatives.
		upload.Condition, upload.AfterFailure = value.UnknownText(), false
	}
	upload.Certain = upload.Condition.Len() == 0
	f.Uploads = append(f.Uploads, upload)
}
