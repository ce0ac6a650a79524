package github

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/matrixvet/matrixvet/internal/ask/web"
)

// Failure says why the API gave no answer, and what to do about it. It holds
// none of the answer's own text.
type Failure struct {
	Why, Cure string
	// notInPlan means that the repository's GitHub plan lacks the feature.
	notInPlan bool
}

type api struct {
	client     *web.Client
	repository string
}

// get decodes the document at a path below the repository.
func (a api) get(ctx context.Context, path string, into any) (*web.Answer, *Failure) {
	address := "https://" + web.API + "/repos/" + a.repository + path
	answer, err := a.client.Get(ctx, web.Request{URL: address, Accept: "application/vnd.github+json", WithToken: true})
	switch {
	case err != nil:
		return nil, &Failure{Why: err.Error(), Cure: "run the check again later"}
	case answer.Status != http.StatusOK:
		return nil, a.refusal(answer)
	case json.Unmarshal(answer.Body, into) != nil:
		return nil, malformed()
	}
	return answer, nil
}

func malformed() *Failure {
	return &Failure{
		Why:  "the answer of " + web.API + " is not in the form that GitHub documents",
		Cure: "if you use --mirror, check its address",
	}
}

const giveToken = "set GH_TOKEN, or the Action's token input, to a token that may read the repository's contents"

func (a api) refusal(answer *web.Answer) *Failure {
	hasToken, forbidden := a.client.Token != "", answer.Status == http.StatusForbidden
	spent := answer.Header.Get("X-Ratelimit-Remaining") == "0" || answer.Header.Get("Retry-After") != "" ||
		bytes.Contains(answer.Body, []byte("rate limit"))
	limited := answer.Status == http.StatusTooManyRequests || forbidden && spent
	switch {
	case limited && hasToken:
		return &Failure{Why: "the token has used up GitHub's rate limit", Cure: "run the check again later"}
	case limited:
		return &Failure{Why: "GitHub's rate limit for requests without a token is used up", Cure: giveToken}
	case answer.Status == http.StatusUnauthorized && hasToken:
		return &Failure{Why: "GitHub does not accept the token, which may have expired", Cure: giveToken}
	case forbidden || answer.Status == http.StatusUnauthorized:
		return &Failure{
			Why: "GitHub refused the request", Cure: giveToken + "; in a workflow, that is `permissions: {contents: read}`",
			notInPlan: bytes.Contains(answer.Body, []byte("Upgrade to GitHub")),
		}
	case answer.Status == http.StatusNotFound && hasToken:
		return &Failure{
			Why:  "GitHub shows no such repository or branch to this token",
			Cure: "check the names of both, and that the token may read the repository's contents",
		}
	case answer.Status == http.StatusNotFound:
		return &Failure{
			Why:  "GitHub shows no such repository or branch without a token",
			Cure: "check the names of both; for a private repository, " + giveToken,
		}
	}
	return &Failure{
		Why:  fmt.Sprintf("%s answered with status %d", web.API, answer.Status),
		Cure: "run the check again later",
	}
}
