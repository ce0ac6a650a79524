package registry

import (
	"context"
	"os/exec"
	"strings"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
)

// A credential helper may wait for a person; most images need no credentials.
const helperPatience = 5 * time.Second

// authenticator returns the credentials for the host that is really asked. Where
// the Docker config fails it is anonymous, and the note says why.
func (c *Client) authenticator(ctx context.Context, repository name.Repository) (auth authn.Authenticator, note string) {
	if given := c.credentials[CanonicalHost(repository.RegistryStr())]; given.Username != "" && given.Password != "" {
		return &authn.Basic{Username: given.Username, Password: given.Password}, ""
	}
	type resolved struct {
		auth authn.Authenticator
		err  error
	}
	// The keychain ignores its context.
	done := make(chan resolved, 1)
	go func() {
		auth, err := c.keychain.Resolve(repository)
		done <- resolved{auth, err}
	}()
	patience := helperPatience
	if deadline, ok := ctx.Deadline(); ok {
		patience = min(patience, time.Until(deadline)/2)
	}
	const anonymous = "asked without credentials, since "
	select {
	case r := <-done:
		switch {
		case r.err == nil:
			return r.auth, ""
		case strings.Contains(r.err.Error(), exec.ErrNotFound.Error()):
			return authn.Anonymous, anonymous + "the credential helper named in the Docker config is not installed"
		}
		return authn.Anonymous, anonymous + "the Docker config or its credential helper failed"
	case <-time.After(patience):
	case <-ctx.Done():
	}
	return authn.Anonymous, anonymous + "the Docker credential helper did not answer"
}
