package registry

import (
	"errors"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
)

// DockerHub is the Host of a reference that names none.
const DockerHub = "docker.io"

// Reference names an image. With a Digest, Docker ignores the Tag.
type Reference struct {
	Host, Repository, Tag, Digest string
}

// The grammar is Docker's. go-containerregistry's own accepts names that Docker
// rejects, such as a/b:-x.
var (
	hostPattern   = regex.Lazy(`^([a-zA-Z0-9]([a-zA-Z0-9-]*[a-zA-Z0-9])?(\.[a-zA-Z0-9]([a-zA-Z0-9-]*[a-zA-Z0-9])?)*|\[[a-fA-F0-9:]+\])(:[0-9]+)?$`)
	pathPattern   = regex.Lazy(`^[a-z0-9]+((\.|__?|-+|/)[a-z0-9]+)*$`)
	tagPattern    = regex.Lazy(`^\w[\w.-]*$`)
	digestPattern = regex.Lazy(`^sha(256|384|512):[a-f0-9]+$`)
	digestLengths = map[string]int{"sha256": 64, "sha384": 96, "sha512": 128}
)

func isTag(text string) bool { return len(text) <= 128 && tagPattern().MatchString(text) }

// ParseReference reads a reference as Docker does, and fills in its defaults.
// The error says what Docker would object to.
func ParseReference(text string) (Reference, error) {
	name, digest, pinned := strings.Cut(text, "@")
	ref := Reference{Host: DockerHub, Repository: name, Digest: digest}
	first, rest, slash := strings.Cut(name, "/")
	if slash && (strings.ContainsAny(first, ".:") || first == "localhost" || first != strings.ToLower(first)) {
		ref.Host, ref.Repository = CanonicalHost(first), rest
	}
	var tagged bool
	ref.Repository, ref.Tag, tagged = strings.Cut(ref.Repository, ":")
	algorithm, hash, _ := strings.Cut(digest, ":")
	problem := ""
	switch {
	case strings.ContainsAny(text, " \t\r\n"):
		problem = "it holds a space"
	case ref.Repository == "":
		problem = "it names no repository"
	case !hostPattern().MatchString(ref.Host):
		problem = "the registry's name is malformed"
	case ref.Repository != strings.ToLower(ref.Repository):
		problem = "a repository's name must be in lower case"
	case len(ref.Repository) > 255 || !pathPattern().MatchString(ref.Repository):
		problem = "the repository's name is malformed"
	case len(text) == 64 && strings.Trim(text, "0123456789abcdef") == "":
		problem = "it is an image id, not a name"
	case tagged && ref.Tag == "":
		problem = "the tag is empty"
	case tagged && !isTag(ref.Tag):
		problem = "a tag is up to 128 letters, digits, dots, dashes and underscores, and starts with no dot or dash"
	case pinned && (!digestPattern().MatchString(digest) || len(hash) != digestLengths[algorithm]):
		problem = "a digest is sha256: and 64 lower-case hex digits"
	}
	if problem != "" {
		return Reference{}, errors.New(problem)
	}
	if ref.Host == DockerHub && !strings.Contains(ref.Repository, "/") {
		ref.Repository = "library/" + ref.Repository
	}
	if !tagged && !pinned {
		ref.Tag = "latest"
	}
	return ref, nil
}

// CanonicalHost returns the one spelling of a registry's host: lower case, and
// DockerHub for each of that registry's names.
func CanonicalHost(host string) string {
	host = strings.ToLower(host)
	if host == "index.docker.io" || host == "registry-1.docker.io" {
		return DockerHub
	}
	return host
}

// Name returns the repository in its short form, such as postgres or ghcr.io/a/b.
func (r Reference) Name() string {
	if r.Host != DockerHub {
		return r.Host + "/" + r.Repository
	}
	if short := strings.TrimPrefix(r.Repository, "library/"); !strings.Contains(short, "/") {
		return short
	}
	return r.Repository
}

// String returns the reference in its short form.
func (r Reference) String() string {
	text := r.Name()
	if r.Tag != "" {
		text += ":" + r.Tag
	}
	if r.Digest != "" {
		text += "@" + r.Digest
	}
	return text
}
