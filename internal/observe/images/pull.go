package images

import (
	"regexp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/source"
	"github.com/matrixvet/matrixvet/registry"
)

// pull records the use of an image, if it is known and comes from a registry.
func (r *run) pull(p Pull) {
	if p.Handled && p.Route == Pulled {
		r.built(p.Ref, p.At)
	}
	r.ranKind = r.ranKind || p.Route > Commented && strings.Contains(p.Ref.String(), NodeRepository)
	if !readable(p.Ref) || r.probed && p.Maybe || !r.spend(80, p.At) {
		return
	}
	p.Loaded = p.Loaded || r.loaded && p.Route > Commented
	if p.MayBeBuilt = r.mayBuild; strings.Contains(p.Ref.String(), NodeRepository) {
		p.MayBeBuilt = r.mayBuildNode
	}
	r.Pulls = append(r.Pulls, p)
}

// A tag in capitals is a placeholder that some step fills in.
var placeholder = regexp.MustCompile(`[$%{}<>*()\x60\\|]|[:@]v?_*[A-Z][A-Z0-9]*[A-Z_][A-Z0-9_]*$|^[A-Z_]+$|__[A-Za-z_]+__`)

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
		if piece := flat[max(0, part.Start-1):part.End]; placeholder.MatchString(piece) && (ref.Key() == "" || strings.ContainsAny(flat[part.Start:part.End], `$%{}<>*()\|`+"`")) {
			return false
		}
	}
	return true
}

// built records an image that needs no registry.
func (r *run) built(name value.Text, at source.Span) {
	flat := name.String()
	switch {
	case strings.Trim(flat, value.Hole+":/") == "":
		r.mayBuild = at
	case r.spend(20, at):
		if name.Has(func(o *value.Origin) bool { return o.Absent }) {
			r.mayBuild = at
		}
		r.Built = append(r.Built, flat)
	}
}

// login records a login to the registry of a host, URL or image.
func (r *run) login(where string) {
	where = strings.TrimPrefix(strings.TrimPrefix(where, "https://"), "http://")
	host, _, _ := strings.Cut(where, "/")
	switch name, _, _ := strings.Cut(host, ":"); {
	case strings.Contains(name, value.Hole):
		host = value.Hole
	case !strings.Contains(name, "."):
		host = registry.DockerHub
	}
	if host = registry.CanonicalHost(host); !slices.Contains(r.Logins, host) {
		r.Logins = append(r.Logins, host)
	}
}
