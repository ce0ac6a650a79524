package images

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/builds"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
	"github.com/matrixvet/matrixvet/registry"
)

// Varying holds the commands whose images differ from leg to leg. A matrix value
// reaches those, even if only by way of a lookup table.
type Varying map[source.Span]bool

// VaryingOf compares the pulls of each leg of a matrix.
func VaryingOf(legs [][]Pull) Varying {
	varies, first := Varying{}, map[source.Span][]string{}
	for _, pulls := range legs {
		pulled := map[source.Span][]string{}
		for _, pull := range pulls {
			pulled[pull.At] = append(pulled[pull.At], pull.Ref.String())
		}
		for site, refs := range pulled {
			// How often a leg pulls an image does not make it another image.
			slices.Sort(refs)
			refs = slices.Compact(refs)
			if seen, ok := first[site]; !ok {
				first[site] = refs
			} else if !slices.Equal(seen, refs) {
				varies[site] = true
			}
		}
	}
	return varies
}

// Made is what the jobs before a job build.
type Made struct {
	Built    []string
	MayBuild source.Span
}

// Add takes in one more job.
func (m *Made) Add(r *Result) {
	m.Built = append(m.Built, r.Built...)
	if r.MayBuild.File != nil {
		m.MayBuild = r.MayBuild
	}
}

// Choose picks the pulls to check: those that a matrix value or the workflow itself
// decides, that come from a public registry, and that no job builds.
func (r *Result) Choose(varies Varying, earlier func() Made) (chosen []Image) {
	index := map[string]int{}
	for _, pull := range r.Pulls {
		image, text := Of(pull), pull.Ref.String()
		reached := pull.Route != Pulled || pull.Ref.Key() != "" || pull.Picked || varies[pull.At] || image.IsNode()
		if !reached || isLocal(text) || image.isAmong(r.Built) || image.isAmong(earlier().Built) {
			continue
		}
		// Nobody pushes to these; a job can only make one for itself.
		official := image.IsNode() || pull.Route == Declared && strings.HasPrefix(image.Reference.Repository, "library/")
		if !official && image.MayBeBuilt.File == nil {
			image.MayBeBuilt = earlier().MayBuild
		}
		if i, seen := index[text]; !seen {
			index[text] = len(chosen)
			chosen = append(chosen, image)
		} else if old := &chosen[i]; !old.sameUse(&image) {
			// Written twice, so each place needs its own fix.
			chosen = append(chosen, image)
		} else if old.Route == Inferred || (old.Tolerated || old.Doubt) && !pull.Tolerated && !pull.Doubt {
			*old = image
		}
	}
	return chosen
}

// sameUse reports whether two pulls of one image are written in one place, and ask the same of it.
func (i *Image) sameUse(other *Image) bool {
	samePlatform := func(a, b builds.Platform) bool { return a.Name == b.Name }
	return i.Ref.At() == other.Ref.At() && i.tail() == other.tail() && i.Role == other.Role &&
		slices.EqualFunc(i.Platforms, other.Platforms, samePlatform)
}

func (i *Image) isAmong(built []string) bool { return slices.ContainsFunc(built, i.matches) }

// tail returns where the end of the reference is written.
func (i *Image) tail() source.Span { return i.Ref.SpanAt(i.Ref.Len()-1, i.Ref.Len()) }

// matches reports whether a built name, which may be partly unknown, may be this image.
func (i *Image) matches(built string) bool {
	if !strings.Contains(built, value.Hole) {
		if built == i.Ref.String() {
			return true
		}
		// Parsing is slow, and most names differ plainly.
		if !strings.Contains(built, i.Reference.Repository[strings.LastIndexByte(i.Reference.Repository, '/')+1:]) {
			return false
		}
		ref, err := registry.ParseReference(built)
		return err == nil && ref == i.Reference
	}
	if i.IsNode() && !strings.Contains(built, "node") {
		return false
	}
	return world.MayBe(built, i.Ref.String()) || world.MayBe(built, i.Reference.String())
}

// isLocal reports whether an image is on a registry that only the job can reach.
func isLocal(ref string) bool {
	host, _, hasHost := strings.Cut(ref, "/")
	name, _, hasPort := strings.Cut(host, ":")
	_, err := netip.ParseAddr(name)
	isAddress := err == nil || strings.HasPrefix(name, "[")
	isLocalName := name == "localhost" || name == "host.docker.internal" || hasPort && !strings.Contains(name, ".") ||
		strings.HasSuffix(name, ".localhost") || strings.HasSuffix(name, ".local")
	return hasHost && (isAddress || isLocalName)
}
