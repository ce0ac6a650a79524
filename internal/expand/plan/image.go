package plan

import (
	"net/netip"
	"slices"
	"strings"
	"sync"

	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/images"
	"github.com/matrixvet/matrixvet/internal/read/source"
	"github.com/matrixvet/matrixvet/internal/simulate/shell"
	"github.com/matrixvet/matrixvet/registry"
)

// Image is a pull that is to be checked.
type Image struct {
	images.Pull
	Leg *Leg
	// Reference is valid where Invalid is nil.
	Reference registry.Reference
	Invalid   error
	// Ignored means that it is listed but not checked: the job may have loaded it
	// from a file, or the user's config says so.
	Ignored bool
}

// IsNode reports whether the image is one of kind's own node images.
func (i *Image) IsNode() bool { return i.Reference.Name() == images.NodeRepository }

// UnsetKey returns the matrix key that the image needs and its leg lacks, or "".
func (i *Image) UnsetKey() string {
	for part := range i.Ref.Parts() {
		if part.Absent && part.Key != "" {
			return part.Key
		}
	}
	return ""
}

// NeedsARM reports whether the image must have a build for linux/arm64.
func (i *Image) NeedsARM() bool {
	return i.Leg.Machine == runner.Machine{OS: runner.Linux, Arch: runner.ARM64} &&
		!i.AnyPlatform && i.Route != images.Handed && (i.Route == images.Declared || !i.Leg.Emulates)
}

// LogsIn reports whether the job has credentials of its own for the image's registry.
func (i *Image) LogsIn() bool {
	return slices.Contains(i.Leg.Logins, i.Reference.Host) || slices.Contains(i.Leg.Logins, value.Hole)
}

// chooseImages picks, from the pulls of one job's legs, those to check.
func (p *planner) chooseImages(legs []*Leg) {
	var varies map[source.Span]bool
	for _, root := range legs {
		for leg := range root.All() {
			if len(leg.Pulls) == 0 {
				continue
			}
			if varies == nil {
				varies = varyingSites(legs)
			}
			p.chooseOwn(leg, varies)
		}
	}
}

func (p *planner) chooseOwn(leg *Leg, varies map[source.Span]bool) {
	nodeBuilds := sync.OnceValues(func() ([]string, source.Span) { return p.builtFor(leg, images.ForNodeBuilds) })
	allBuilds := sync.OnceValues(func() ([]string, source.Span) { return p.builtFor(leg, images.ForBuilds) })
	index := map[string]int{}
	for _, pull := range leg.Pulls {
		image := &Image{Pull: pull, Leg: leg, Ignored: pull.Loaded}
		text := pull.Ref.String()
		image.Reference, image.Invalid = registry.ParseReference(text)
		reached := pull.Route != images.Pulled || pull.Ref.Key() != "" || varies[pull.At] || image.IsNode()
		if !reached || isLocal(text) {
			continue
		}
		builds := allBuilds
		// Nobody pushes to these; a job can only make one for itself.
		if image.IsNode() || pull.Route == images.Declared && strings.HasPrefix(image.Reference.Repository, "library/") {
			builds = nodeBuilds
		}
		built, mayBuild := builds()
		if !p.spend(len(built), pull.At) || slices.ContainsFunc(built, image.matches) {
			continue
		}
		if !image.IsNode() && image.MayBeBuilt.File == nil {
			image.MayBeBuilt = mayBuild
		}
		if i, seen := index[text]; !seen {
			index[text] = len(leg.Images)
			leg.Images = append(leg.Images, image)
		} else if old := leg.Images[i]; old.Ref.At() != pull.Ref.At() || old.tail() != image.tail() {
			// Written twice, so each place needs its own fix.
			leg.Images = append(leg.Images, image)
		} else if old.Route == images.Inferred || old.Tolerated && !pull.Tolerated {
			leg.Images[i] = image
		}
	}
}

// tail returns where the end of the reference is written.
func (i *Image) tail() source.Span { return i.Ref.SpanAt(i.Ref.Len()-1, i.Ref.Len()) }

// varyingSites finds the commands whose images differ from leg to leg. A matrix
// value reaches those, even if only by way of a lookup table.
func varyingSites(legs []*Leg) map[source.Span]bool {
	varies, first := map[source.Span]bool{}, map[source.Span]string{}
	for _, root := range legs {
		pulled := map[source.Span][]string{}
		for leg := range root.All() {
			for _, pull := range leg.Pulls {
				pulled[pull.At] = append(pulled[pull.At], pull.Ref.String())
			}
		}
		for site, refs := range pulled {
			if seen, ok := first[site]; !ok {
				first[site] = strings.Join(refs, " ")
			} else if seen != strings.Join(refs, " ") {
				varies[site] = true
			}
		}
	}
	return varies
}

// builtFor gathers what a leg builds, and what the jobs before it do.
func (p *planner) builtFor(leg *Leg, purpose images.Purpose) (built []string, mayBuild source.Span) {
	built = slices.Clone(leg.Built)
	seen := map[*Job]bool{}
	var visit func(*Job)
	visit = func(job *Job) {
		for _, needed := range job.needs {
			if seen[needed] || !p.spend(1+len(needed.Legs), job.Key.Span) {
				continue
			}
			seen[needed] = true
			visit(needed)
			if uses := needed.Node.Get("uses"); uses != nil && needed.Calls() == "" {
				mayBuild = uses.Span
			}
			for _, root := range needed.Legs {
				for earlier := range root.All() {
					p.traceFor(earlier, purpose)
					if built = append(built, earlier.Built...); earlier.MayBuild.File != nil {
						mayBuild = earlier.MayBuild
					}
				}
			}
		}
	}
	for ; leg != nil; leg = leg.Job.Caller {
		visit(leg.Job)
	}
	return built, mayBuild
}

// matches reports whether a built name, which may be partly unknown, may be this image.
func (i *Image) matches(built string) bool {
	if !strings.Contains(built, value.Hole) {
		ref, err := registry.ParseReference(built)
		return built == i.Ref.String() || err == nil && ref == i.Reference
	}
	pattern := strings.ReplaceAll(built, value.Hole, "*")
	return (!i.IsNode() || strings.Contains(built, "node")) && len(built) < 1024 &&
		(shell.Glob(pattern, i.Ref.String()) || shell.Glob(pattern, i.Reference.String()))
}

// isLocal reports whether an image is on a registry that only the job can reach.
func isLocal(ref string) bool {
	host, _, hasHost := strings.Cut(ref, "/")
	name, _, hasPort := strings.Cut(host, ":")
	_, err := netip.ParseAddr(name)
	return hasHost && (err == nil || name == "localhost" || strings.HasPrefix(name, "[") || hasPort && !strings.Contains(name, ".") ||
		strings.HasSuffix(name, ".localhost") || strings.HasSuffix(name, ".local") || name == "host.docker.internal")
}
