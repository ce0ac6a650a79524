package plan

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/images"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
)

// OfReferences plans a list of images, one a line, as a job that pulls them all,
// so that the same rules and reports serve. It has no Repo.
func OfReferences(file *source.File) *Workflow {
	def := &workflow.Job{Node: &source.Node{Kind: source.Mapping}}
	job := &Job{Job: def}
	leg := &Leg{Job: job}
	job.Legs = []*Leg{leg}
	for _, line := range value.OfFile(file).Lines() {
		line = line.TrimSpace()
		if line.Len() > 0 && !strings.HasPrefix(line.String(), "#") {
			leg.Images = append(leg.Images, &Image{images.Of(images.Pull{Ref: line, At: line.At()}), leg})
		}
	}
	return &Workflow{File: file, Jobs: []*Job{job}}
}
