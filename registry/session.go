package registry

import (
	"context"
	"encoding/json"
	"net/http"
	"path"
	"strings"
	"sync"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"
)

// session is an authorised connection to one repository.
type session struct {
	repository name.Repository
	transport  http.RoundTripper
	// label names who is asked, in messages.
	label string
	// keychainNote says why stored credentials were not used.
	keychainNote string
}

func (c *Client) session(ctx context.Context, ref Reference) (*session, error) {
	c.mutex.Lock()
	open := c.sessions[ref.Name()]
	if open == nil {
		open = sync.OnceValues(func() (*session, error) { return c.open(ctx, ref) })
		c.sessions[ref.Name()] = open
	}
	c.mutex.Unlock()
	s, err := open()
	if err != nil && ctx.Err() != nil {
		// That was this caller's deadline; the next may have more time.
		c.mutex.Lock()
		delete(c.sessions, ref.Name())
		c.mutex.Unlock()
	}
	return s, err
}

func (c *Client) open(ctx context.Context, ref Reference) (*session, error) {
	s := &session{label: ref.Host}
	host, repository := ref.Host, ref.Repository
	var options []name.Option
	if mirror := c.mirrors[host]; mirror != nil {
		host, repository = mirror.Host, path.Join(strings.Trim(mirror.Path, "/"), repository)
		s.label = "the mirror " + mirror.Host + " of " + ref.Host
		if mirror.Scheme == "http" {
			options = append(options, name.Insecure)
		}
	}
	registry, err := name.NewRegistry(host, options...)
	if err != nil {
		return nil, failure(BadAnswer, "%s: not a host that can be asked", s.label)
	}
	s.repository = registry.Repo(repository)
	var auth authn.Authenticator
	auth, s.keychainNote = c.authenticator(ctx, s.repository)
	named := transport.NewUserAgent(c.transport, "matrixvet")
	scopes := []string{s.repository.Scope(transport.PullScope)}
	s.transport, err = transport.NewWithContext(ctx, registry, auth, named, scopes)
	if err != nil {
		return nil, s.explain(err)
	}
	return s, nil
}

func (s *session) options(ctx context.Context) []remote.Option {
	return []remote.Option{
		remote.WithContext(ctx),
		remote.WithTransport(s.transport),
		remote.WithRetryBackoff(remote.Backoff{Steps: 1}),
	}
}

func (s *session) locate(ref Reference) name.Reference {
	if ref.Digest != "" {
		return s.repository.Digest(ref.Digest)
	}
	return s.repository.Tag(ref.Tag)
}

func (s *session) manifest(ctx context.Context, ref Reference) (*remote.Descriptor, error) {
	manifest, err := remote.Get(s.locate(ref), s.options(ctx)...)
	if err != nil {
		return nil, s.explain(err)
	}
	var content struct{ SchemaVersion int }
	if json.Unmarshal(manifest.Manifest, &content) != nil || content.SchemaVersion == 0 {
		return nil, s.explain(failure(BadAnswer, "its answer is not an image's manifest"))
	}
	return manifest, nil
}

func (s *session) explain(err error) *Error {
	e := *classify(err)
	if e.Cause == Missing {
		e.message += " on " + s.label
		return &e
	}
	e.message = s.label + ": " + e.message
	if s.keychainNote != "" {
		e.message += "; " + s.keychainNote
	}
	return &e
}
