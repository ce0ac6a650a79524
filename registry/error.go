package registry

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/google/go-containerregistry/pkg/v1/remote/transport"
)

// Cause says why a question got no positive answer. Only Missing means that the
// image does not exist; with any other, nothing is known about it.
type Cause uint8

// The causes.
const (
	// Unreachable is no answer: a timeout, an interrupt, or a DNS, TLS or connection failure.
	Unreachable Cause = iota
	// Missing is the registry's word that there is no such tag or digest.
	Missing
	// Denied is no such repository or no access to it; registries answer both alike.
	Denied
	// RateLimited is HTTP 429.
	RateLimited
	// BadAnswer is a server error, or an answer that no registry should give.
	BadAnswer
	// Forbidden means that the address is private, so nothing was sent.
	Forbidden
)

// Error is the type of every error that a Client returns. Its text holds nothing
// from an answer's body or a URL's query, since either may carry a credential.
type Error struct {
	Cause   Cause
	message string
	status  int
}

func (e *Error) Error() string { return e.message }

func failure(cause Cause, format string, args ...any) *Error {
	return &Error{Cause: cause, message: fmt.Sprintf(format, args...)}
}

// classify reduces an error of go-containerregistry to what it proves.
func classify(err error) *Error {
	var own *Error
	if errors.As(err, &own) {
		return own
	}
	var answered *transport.Error
	if !errors.As(err, &answered) {
		if text := err.Error(); strings.Contains(text, "private or link-local") || strings.Contains(text, "SSRF") {
			return failure(Forbidden, "it points to a private address, which is not asked")
		}
		return failure(BadAnswer, "its answer is not one that a registry gives")
	}
	e := failure(BadAnswer, "it answered HTTP %d", answered.StatusCode)
	path := firstRequest(answered.Request).URL.Path
	aboutImage := strings.HasPrefix(path, "/v2/") &&
		(strings.Contains(path, "/manifests/") || strings.HasSuffix(path, "/tags/list"))
	switch status := answered.StatusCode; {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		e = failure(Denied, "no such repository, or no access to it (HTTP %d)", status)
	case !aboutImage:
		e.message += " before the image could be asked for"
	case status == http.StatusNotFound && unknownRepository(answered):
		e = failure(Denied, "no such repository, or no access to it (HTTP 404)")
	case status == http.StatusNotFound:
		e = failure(Missing, "no such tag")
		if strings.Contains(path, "/manifests/sha") && strings.Contains(path, ":") {
			e.message = "no such digest"
		}
	}
	e.status = answered.StatusCode
	return e
}

// unknownRepository is true for a 404 about the name, which some registries also
// give for a private repository.
func unknownRepository(answered *transport.Error) bool {
	return len(answered.Errors) > 0 && answered.Errors[0].Code == transport.NameUnknownErrorCode
}

func firstRequest(r *http.Request) *http.Request {
	for r.Response != nil && r.Response.Request != nil {
		r = r.Response.Request
	}
	return r
}
