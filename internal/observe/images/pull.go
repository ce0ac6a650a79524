package images

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
	"github.com/matrixvet/matrixvet/registry"
)

// pull records the use of an image, if it is known and comes from a registry.
func (o *Observer) pull(p Pull, at *world.Site) {
	if at.Handled && p.Route == Pulled {
		o.built(p.Ref, at)
	}
	pulls, unknown := o.pulled(p, at)
	o.Pulls = append(o.Pulls, pulls...)
	for _, ref := range unknown {
		o.noteUnknown(p, ref, at)
	}
}

// pulled completes a pull for each alternative of its image that can be checked, and returns the others apart.
func (o *Observer) pulled(p Pull, at *world.Site) (pulls []Pull, unknown []value.Text) {
	p.Mode, p.Loaded = at.Mode, o.loaded && p.Route > Commented
	needsOtherInputs := o.needsOtherInputs || at.Step != nil && at.Step.Aside
	for _, way := range p.Ref.Alternatives(at.Guard) {
		ref := way.Text
		// What rests on an input's default is not pulled by a step that the default skips.
		if needsOtherInputs && ref.Assumed() || o.probed && way.Guard != nil {
			continue
		}
		if !readable(ref) || isGuess(ref, way.Guard) {
			unknown = append(unknown, ref)
			continue
		}
		if !o.spend(80, at) {
			continue
		}
		p.Ref, p.Doubt, p.guard = ref, way.Guard.Keyed() || ref.Has(isChosen), way.Guard
		p.MayBeBuilt = o.MayBuild
		if strings.Contains(ref.String(), NodeRepository) {
			p.MayBeBuilt = o.mayBuildNode
		}
		pulls = append(pulls, p)
	}
	return pulls, unknown
}

func isChosen(o *value.Origin) bool { return o.Chosen }

// isGuess reports whether an image is one of several alternatives, and may well be
// one that never happens: its condition may always have one answer, a matrix value picks
// among them, or a part of it is empty.
func isGuess(ref value.Text, g *value.Guard) bool {
	if !ref.Has(isChosen) {
		return false
	}
	for part := range ref.Parts() {
		endsEmpty := part.Chosen && part.Start == part.End && part.End == ref.Len()
		if part.Guessed || endsEmpty && strings.TrimRight(ref.String(), ":@v.-") != ref.String() {
			return true
		}
	}
	_, err := registry.ParseReference(ref.String())
	return g.Keyed() || err != nil && ref.Len() > 0
}

// dropRivals drops the images of a command that pulls one or another, by a condition
// that may have the same answer in every run.
func (o *Observer) dropRivals() {
	guarded := map[source.Span][]Pull{}
	for _, p := range o.Pulls {
		if p.guard != nil {
			guarded[p.At] = append(guarded[p.At], p)
		}
	}
	o.Pulls = slices.DeleteFunc(o.Pulls, func(p Pull) bool {
		others := guarded[p.At]
		if p.guard == nil || len(others) < 2 {
			return false
		}
		if !o.spend(len(others)*p.guard.Depth()/8, &world.Site{At: p.At}) {
			return true
		}
		rivalled := false
		for _, other := range others {
			if !p.guard.Rivals(other.guard) {
				continue
			}
			if other.Ref.String() == p.Ref.String() {
				return false
			}
			rivalled = true
		}
		if rivalled {
			o.noteUnknown(p, p.Ref, &world.Site{Env: world.RunnerEnv})
		}
		return rivalled
	})
}

// A tag in capitals is a placeholder that some step fills in.
var placeholder = regex.Lazy(`[$%{}<>*()\x60\\|]|[:@]v?_*[A-Z][A-Z0-9]*[A-Z_][A-Z0-9_]*$|^[A-Z_]+$|__[A-Za-z_]+__`)

// readable reports whether a reference is what the job will really pull.
func readable(ref value.Text) bool {
	flat := ref.String()
	if flat == "" || !ref.Known() || len(flat) > 1024 {
		return false
	}
	for part := range ref.Parts() {
		if part.Key != "" {
			continue
		}
		// Something that we cannot see may set what seems unset.
		if part.Absent || part.Assumed && part.Start == part.End {
			return false
		}
		hasSigns := strings.ContainsAny(flat[part.Start:part.End], `$%{}<>*()\|`+"`")
		if placeholder().MatchString(flat[max(0, part.Start-1):part.End]) && (ref.Key() == "" || hasSigns) {
			return false
		}
	}
	return true
}

// built records an image that needs no registry.
func (o *Observer) built(name value.Text, at *world.Site) {
	for _, way := range name.Alternatives(at.Guard) {
		flat := way.Text.String()
		if strings.Trim(flat, value.Hole+":/") == "" || way.Text.Has(isAbsent) {
			o.MayBuild = at.At
		}
		if strings.Trim(flat, value.Hole+":/") != "" && o.spend(20, at) {
			o.Built = append(o.Built, flat)
		}
	}
}

// login records a login to the registry of a host, URL or image.
func (o *Observer) login(where string) {
	where = strings.TrimPrefix(strings.TrimPrefix(where, "https://"), "http://")
	host, _, _ := strings.Cut(where, "/")
	switch name, _, _ := strings.Cut(host, ":"); {
	case strings.Contains(name, value.Hole):
		host = value.Hole
	case !strings.Contains(name, "."):
		host = registry.DockerHub
	}
	host = registry.CanonicalHost(host)
	if !slices.Contains(o.Logins, host) {
		o.Logins = append(o.Logins, host)
	}
}
