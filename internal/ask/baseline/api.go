package baseline

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"

	"github.com/matrixvet/matrixvet/internal/ask/web"
	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/regex"
)

// api reads one repository's Git objects, as "REST API endpoints for Git database"
// in GitHub's manual describes them.
type api struct {
	client     *web.Client
	clock      *web.Clock
	repository string

	requests, bytes atomic.Int64
}

var (
	repositoryName = regex.Lazy(`^[\w-]+/[\w.-]*[\w-][\w.-]*$`)
	objectID       = regex.Lazy(`^[0-9a-f]{40}$`)

	errMalformed = errors.New("the answer of " + web.API + " is not what its manual describes")
)

// get fetches an object of a kind such as "trees".
func get[T any](ctx context.Context, a *api, kind, id, query string) (object T, err error) {
	if !objectID().MatchString(id) {
		return object, errMalformed
	}
	if a.requests.Add(1) > int64(limit.BaseRequests.Max) {
		return object, fmt.Errorf("it is %w", limit.BaseRequests)
	}
	var answer *web.Answer
	a.clock.Within(ctx, func(ctx context.Context) {
		address := fmt.Sprintf("https://%s/repos/%s/git/%s/%s%s", web.API, a.repository, kind, id, query)
		answer, err = a.client.Get(ctx, web.Request{URL: address, Accept: "application/vnd.github+json", WithToken: true})
	})
	switch {
	case err != nil:
		return object, err
	case answer.Status != http.StatusOK:
		return object, refusal{answer}
	case a.bytes.Add(int64(len(answer.Body))) > int64(limit.BaseSize.Max):
		return object, fmt.Errorf("it is %w", limit.BaseSize)
	case json.Unmarshal(answer.Body, &object) != nil:
		return object, errMalformed
	}
	return object, nil
}

// refusal is an answer that holds no object. Nothing of it is printed but its status.
type refusal struct{ *web.Answer }

func (r refusal) Error() string {
	spent := r.Header.Get("X-RateLimit-Remaining") == "0" || r.Header.Get("Retry-After") != ""
	cause := web.API + " failed"
	switch {
	case r.Status == http.StatusTooManyRequests, r.Status == http.StatusForbidden && spent:
		cause = "the rate limit of " + web.API + " is used up"
	case r.Status == http.StatusUnauthorized:
		cause = web.API + " did not accept the token"
	case r.Status == http.StatusForbidden, r.Status == http.StatusNotFound:
		cause = web.API + " did not show it; the token needs the permission contents: read"
	}
	return fmt.Sprintf("%s (HTTP %d)", cause, r.Status)
}

// baseOf returns the commit that the workspace differs from by the pull request alone.
// The event's base can be older than the one that GitHub merged into, and the
// pull request would then be blamed for what others have changed since.
func (a *api) baseOf(ctx context.Context, p PullRequest) (string, error) {
	if !objectID().MatchString(p.Merge) || p.Head == "" || p.Merge == p.Head {
		return p.Base, nil
	}
	merge, err := get[struct{ Parents []struct{ SHA string } }](ctx, a, "commits", p.Merge, "")
	var refused refusal
	switch {
	case errors.As(err, &refused) && refused.Status == http.StatusNotFound:
		// GitHub drops a trial merge some time after it has made the next.
		return p.Base, nil
	case err != nil:
		return "", err
	case len(merge.Parents) == 2 && merge.Parents[1].SHA == p.Head:
		return merge.Parents[0].SHA, nil
	}
	return p.Base, nil
}
