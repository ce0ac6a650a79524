package plan

import (
	"slices"
	"sync"

	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/images"
)

// Image is an image that is to be checked, with the leg that pulls it.
type Image struct {
	images.Image
	Leg *Leg
}

// NeedsARM reports whether the image must have a build for linux/arm64.
func (i *Image) NeedsARM() bool {
	return i.Leg.Machine == runner.Machine{OS: runner.Linux, Arch: runner.ARM64} &&
		!i.AnyPlatform && i.Route != images.Handed && (i.Route == images.Declared || !i.Leg.Emulates)
}

// NeedsPlatform reports whether the image is pulled for a platform that it may lack.
func (i *Image) NeedsPlatform() bool { return i.NeedsARM() || len(i.Platforms) > 0 }

// LogsIn reports whether the job has credentials of its own for the image's registry.
func (i *Image) LogsIn() bool {
	return slices.Contains(i.Leg.Logins, i.Reference.Host) || slices.Contains(i.Leg.Logins, value.Hole)
}

// chooseImages shows the image observer all legs of one job, with the jobs before them.
func (p *planner) chooseImages(legs []*Leg) {
	pulls := make([][]images.Pull, len(legs))
	for i, root := range legs {
		for leg := range root.All() {
			pulls[i] = append(pulls[i], leg.Pulls...)
		}
	}
	varies := images.VaryingOf(pulls)
	for _, root := range legs {
		for leg := range root.All() {
			earlier := sync.OnceValue(func() images.Made { return p.madeBefore(leg) })
			if !p.Engine.Spend(len(leg.Pulls)*len(leg.Built)/8, leg.Job.Key.Span) {
				return
			}
			for _, image := range leg.Choose(varies, earlier) {
				leg.Images = append(leg.Images, &Image{image, leg})
			}
		}
	}
}

func (p *planner) madeBefore(leg *Leg) (made images.Made) {
	for earlier := range p.before(leg.Job) {
		made.Add(&earlier.Result)
		if earlier.Job.Node.Get("uses") != nil && earlier.Called == nil && !earlier.Skipped {
			made.MayBuild = earlier.Job.Node.Get("uses").Span
		}
	}
	if !p.Engine.Spend(len(leg.Pulls)*len(made.Built)/8, leg.Job.Key.Span) {
		return images.Made{Built: []string{value.Hole, value.Hole + "node" + value.Hole}}
	}
	return made
}
