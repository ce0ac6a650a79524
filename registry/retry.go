package registry

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/matrixvet/matrixvet/internal/base/limit"
)

const (
	maxTries    = 3
	maxInFlight = 24
	tryTimeout  = 10 * time.Second
	firstPause  = 250 * time.Millisecond
	// A longer Retry-After is a spent quota, which waiting will not restore.
	maxPause = 10 * time.Second
)

// patient retries what may pass, within the caller's deadline, and bounds what
// an answer can cost. go-containerregistry's own retries ignore both
// Retry-After and the deadline.
type patient struct {
	next  http.RoundTripper
	slots chan struct{}
	// schemes holds the one scheme that each mirror is asked with.
	schemes map[string]string
}

var errOtherScheme = errors.New("the mirror uses the other scheme")

func (p *patient) RoundTrip(r *http.Request) (*http.Response, error) {
	if scheme, ok := p.schemes[r.URL.Host]; ok && scheme != r.URL.Scheme {
		return nil, errOtherScheme
	}
	if redirects(r) > limit.Redirects.Max {
		return nil, failure(BadAnswer, "it redirects %v", limit.Redirects)
	}
	start := time.Now()
	for try := 1; ; try++ {
		response, err := p.once(r)
		var final *Error
		if errors.As(err, &final) {
			return nil, final
		}
		if err == nil && !passing(response.StatusCode) {
			return response, nil
		}
		pause := firstPause * time.Duration(try*try)
		if asked, ok := retryAfter(response); ok {
			pause = asked
		}
		if try == maxTries || permanent(err) || r.Body != nil && r.Body != http.NoBody || !wait(r.Context(), pause) {
			return nil, giveUp(r.Context(), response, err, try, time.Since(start))
		}
	}
}

// once sends a request and reads the whole answer, so that a stalled body is a
// timeout like any other.
func (p *patient) once(r *http.Request) (*http.Response, error) {
	select {
	case p.slots <- struct{}{}:
		defer func() { <-p.slots }()
	case <-r.Context().Done():
		return nil, r.Context().Err()
	}
	ctx, cancel := context.WithTimeout(r.Context(), tryTimeout)
	defer cancel()
	response, err := p.next.RoundTrip(r.WithContext(ctx))
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, int64(limit.RegistryAnswer.Max)+1))
	status := response.StatusCode
	switch {
	case err != nil:
		return nil, err
	case len(body) > limit.RegistryAnswer.Max:
		return nil, failure(BadAnswer, "its answer is %v", limit.RegistryAnswer)
	case status != http.StatusOK && status != http.StatusNotFound:
	case bytes.HasPrefix(bytes.TrimSpace(body), []byte("<")):
		return nil, failure(BadAnswer, "it answered HTTP %d with a web page, not as a registry does", status)
	}
	copied := *response
	copied.Body, copied.Request = io.NopCloser(bytes.NewReader(body)), r
	return &copied, nil
}

func redirects(r *http.Request) int {
	n := 0
	for ; r.Response != nil && r.Response.Request != nil; r = r.Response.Request {
		n++
	}
	return n
}

func passing(status int) bool {
	return status == http.StatusTooManyRequests || status == http.StatusRequestTimeout ||
		status >= 500 && status != http.StatusNotImplemented
}

func permanent(err error) bool {
	var dns *net.DNSError
	var certificate *tls.CertificateVerificationError
	var notTLS tls.RecordHeaderError
	return errors.As(err, &dns) && dns.IsNotFound || errors.As(err, &certificate) || errors.As(err, &notTLS)
}

func retryAfter(response *http.Response) (time.Duration, bool) {
	if response == nil {
		return 0, false
	}
	header := response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(header, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	date, err := http.ParseTime(header)
	return max(0, time.Until(date)), err == nil
}

// wait pauses, unless the deadline would pass meanwhile.
func wait(ctx context.Context, pause time.Duration) bool {
	if deadline, ok := ctx.Deadline(); pause > maxPause || ok && time.Until(deadline) < pause {
		return false
	}
	select {
	case <-time.After(pause):
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}

func giveUp(ctx context.Context, response *http.Response, err error, tries int, spent time.Duration) *Error {
	count := fmt.Sprintf("%d tries", tries)
	if tries == 1 {
		count = "1 try"
	}
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		return failure(Unreachable, "interrupted before it answered")
	case errors.Is(err, context.DeadlineExceeded):
		return failure(Unreachable, "no answer after %v and %s", spent.Round(time.Second), count)
	case err != nil:
		return failure(Unreachable, "no answer after %v and %s (%s)", spent.Round(time.Second), count, networkCause(err))
	case response.StatusCode != http.StatusTooManyRequests:
		return failure(BadAnswer, "it answered HTTP %d after %s", response.StatusCode, count)
	}
	if pause, ok := retryAfter(response); ok {
		return failure(RateLimited, "rate-limited after %s; it asks to wait %v", count, pause.Round(time.Second))
	}
	return failure(RateLimited, "rate-limited after %s", count)
}

// networkCause leaves out port numbers, which differ from run to run, and the
// bytes of a malformed answer.
func networkCause(err error) string {
	var dns *net.DNSError
	var certificate *tls.CertificateVerificationError
	var operation *net.OpError
	switch {
	case errors.As(err, &dns):
		return "the name " + dns.Name + " does not resolve"
	case errors.As(err, &certificate):
		return "its TLS certificate is not trusted"
	case errors.As(err, &operation):
		text := operation.Err.Error()
		return strings.TrimSpace(text[strings.LastIndexByte(text, ':')+1:])
	case permanent(err):
		return "it does not speak TLS"
	}
	return "the connection broke"
}
