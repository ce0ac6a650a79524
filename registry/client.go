// Package registry asks container registries whether an image exists, for which
// platforms, and what exists near it. It never confuses "missing" with "could not
// find out", and it does not pull.
package registry

import (
	"context"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"github.com/matrixvet/matrixvet/internal/base/limit"
)

// Options configure a Client. The zero value asks public registries, with the
// credentials in the Docker config.
type Options struct {
	// Mirrors maps a registry's host to the URL that is asked in its place. A path
	// in the URL goes before each repository's name.
	Mirrors map[string]*url.URL
	// AllowHosts lists hosts, with or without a port, that may have a private address.
	AllowHosts []string
	// Credentials are by host, and go to that host alone: not to its mirror.
	Credentials map[string]Credential
}

// Credential is a user's name with a password or token.
type Credential struct{ Username, Password string }

// Client asks registries. It is safe for concurrent use, and gets one token for
// each repository. Give each call a context with a deadline.
type Client struct {
	mirrors     map[string]*url.URL
	credentials map[string]Credential
	keychain    authn.Keychain
	guard       *guard
	transport   *patient

	mutex    sync.Mutex
	sessions map[string]func() (*session, error)
}

// New returns a Client.
func New(options Options) *Client {
	c := &Client{
		mirrors:     map[string]*url.URL{},
		credentials: map[string]Credential{},
		keychain:    authn.DefaultKeychain,
		guard:       newGuard(),
	}
	c.sessions = map[string]func() (*session, error){}
	c.transport = &patient{c.guard, make(chan struct{}, maxInFlight), map[string]string{}}
	for host, mirror := range options.Mirrors {
		c.mirrors[CanonicalHost(host)] = mirror
		c.transport.schemes[mirror.Host] = mirror.Scheme
		c.guard.allowed[net.JoinHostPort(strings.ToLower(mirror.Hostname()), portOf(mirror))] = true
	}
	for _, host := range options.AllowHosts {
		c.guard.allowed[strings.ToLower(host)] = true
	}
	for host, credential := range options.Credentials {
		c.credentials[CanonicalHost(host)] = credential
	}
	return c
}

// Digest returns the digest of an image that exists. It uses HEAD, which Docker
// Hub does not count as a pull, and GET only where HEAD cannot be trusted.
func (c *Client) Digest(ctx context.Context, ref Reference) (string, error) {
	s, err := c.session(ctx, ref)
	if err != nil {
		return "", err
	}
	head, err := remote.Head(s.locate(ref), s.options(ctx)...)
	if err == nil && !strings.HasPrefix(string(head.MediaType), "text/html") {
		return head.Digest.String(), nil
	}
	if err != nil && !worthGet(classify(err), ref.Host == DockerHub, err) {
		return "", s.explain(err)
	}
	manifest, err := s.manifest(ctx, ref)
	if err != nil {
		return "", err
	}
	return manifest.Digest.String(), nil
}

// worthGet reports whether a failed HEAD may be the registry's quirk. Some lack
// HEAD, leave out its headers, or answer it with a false 403 or 404.
func worthGet(e *Error, hub bool, err error) bool {
	switch e.status {
	case http.StatusMethodNotAllowed, http.StatusNotImplemented:
		return true
	case http.StatusForbidden, http.StatusNotFound:
		return !hub
	}
	return strings.Contains(err.Error(), "response did not include")
}

// Variants returns what an image is built for, such as "linux/arm64" or "linux/arm/v7".
// It is empty where the image does not say. Docker Hub counts this as a pull.
func (c *Client) Variants(ctx context.Context, ref Reference) ([]string, error) {
	s, err := c.session(ctx, ref)
	if err != nil {
		return nil, err
	}
	manifest, err := s.manifest(ctx, ref)
	if err != nil {
		return nil, err
	}
	platforms, err := platformsOf(manifest)
	if err != nil {
		return nil, s.explain(err)
	}
	return platforms, nil
}

func platformsOf(manifest *remote.Descriptor) ([]string, error) {
	if !manifest.MediaType.IsIndex() {
		image, err := manifest.Image()
		if err != nil {
			return nil, err
		}
		config, err := image.ConfigFile()
		if err != nil || config.OS == "" || config.Architecture == "" {
			return nil, err
		}
		return []string{platformName(config.OS, config.Architecture, config.Variant)}, nil
	}
	index, err := manifest.ImageIndex()
	if err != nil {
		return nil, err
	}
	entries, err := index.IndexManifest()
	if err != nil {
		return nil, err
	}
	var platforms []string
	for _, entry := range entries.Manifests {
		switch {
		case entry.Platform == nil:
			return nil, nil
		case entry.Platform.OS != "unknown": // an attestation
			platforms = append(platforms, platformName(entry.Platform.OS, entry.Platform.Architecture, entry.Platform.Variant))
		}
	}
	return platforms, nil
}

func platformName(system, architecture, variant string) string {
	name := system + "/" + architecture
	if name == "linux/arm" && variant != "" {
		return name + "/" + variant
	}
	return name
}

// Tags lists the tags of a reference's repository. With an error, it still
// returns those that were read.
func (c *Client) Tags(ctx context.Context, ref Reference) ([]string, error) {
	s, err := c.session(ctx, ref)
	if err != nil {
		return nil, err
	}
	puller, err := remote.NewPuller(s.options(ctx)...)
	if err != nil {
		return nil, s.explain(err)
	}
	lister, err := puller.Lister(ctx, s.repository)
	if err != nil {
		return nil, s.explain(err)
	}
	var tags []string
	for pages, size := 0, 0; lister.HasNext(); pages++ {
		if pages == limit.TagPages.Max {
			return tags, failure(BadAnswer, "%s: its tags go %v", s.label, limit.TagPages)
		}
		page, err := lister.Next(ctx)
		if err != nil {
			return tags, s.explain(err)
		}
		for _, tag := range page.Tags {
			size += len(tag) + 16
			if size > limit.RegistryAnswer.Max {
				return tags, failure(BadAnswer, "%s: its tags go %v", s.label, limit.RegistryAnswer)
			}
			if isTag(tag) {
				tags = append(tags, tag)
			}
		}
	}
	return tags, nil
}
