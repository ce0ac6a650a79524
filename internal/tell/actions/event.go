package actions

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"strings"
)

// Event is what started the workflow. Its fields follow "Variables reference" and
// "Webhook events and payloads" in GitHub's manual.
type Event struct {
	Name string
	// Repository is OWNER/NAME of the one that the workflow runs in, which for a
	// pull request from a fork is the one that it is made to.
	Repository string
	// Workflow is the path of the running workflow in that repository, or "".
	Workflow string
	// Branch is the one that is merged into, or else the one that is checked out. It is "" for a tag.
	Branch string
	// Base is the commit that a pull request or a merge queue's entry builds on.
	Base string
	// Head is a pull request's last commit, and Merge the trial merge that a plain checkout takes.
	Head, Merge string
}

// OnGitHubCom reports whether the runner belongs to github.com. On any other server, such
// as GitHub Enterprise, neither the token nor the repository's name is github.com's to see.
func (a *Action) OnGitHubCom() bool {
	is := func(variable, address string) bool {
		given := strings.TrimSuffix(a.getenv(variable), "/")
		return given == "" || strings.EqualFold(given, address)
	}
	return is("GITHUB_API_URL", "https://api.github.com") && is("GITHUB_SERVER_URL", "https://github.com")
}

type payload struct {
	PullRequest *struct {
		Base, Head struct{ Ref, SHA string }
	} `json:"pull_request"`
	MergeGroup *struct {
		BaseRef string `json:"base_ref"`
		BaseSHA string `json:"base_sha"`
	} `json:"merge_group"`
}

// Event returns the event. With an error, it still holds what the variables say.
func (a *Action) Event() (Event, error) {
	e := Event{
		Name:       a.getenv("GITHUB_EVENT_NAME"),
		Repository: a.getenv("GITHUB_REPOSITORY"),
		Branch:     a.getenv("GITHUB_BASE_REF"),
	}
	if workflow, own := strings.CutPrefix(a.getenv("GITHUB_WORKFLOW_REF"), e.Repository+"/"); own {
		e.Workflow, _, _ = strings.Cut(workflow, "@")
	}
	// A merge queue checks out a branch of its own, which requires nothing.
	if branch, found := strings.CutPrefix(a.getenv("GITHUB_REF"), "refs/heads/"); found && e.Branch == "" && e.Name != "merge_group" {
		e.Branch = branch
	}
	name := a.getenv("GITHUB_EVENT_PATH")
	if name == "" {
		return e, nil
	}
	var p payload
	content, err := os.ReadFile(name)
	if err == nil {
		err = json.Unmarshal(content, &p)
	}
	switch {
	case err != nil:
		return e, fmt.Errorf("the event could not be read: %w", err)
	case p.MergeGroup != nil:
		e.Branch, e.Base = strings.TrimPrefix(p.MergeGroup.BaseRef, "refs/heads/"), p.MergeGroup.BaseSHA
	case p.PullRequest != nil:
		e.Branch, e.Base = cmp.Or(p.PullRequest.Base.Ref, e.Branch), p.PullRequest.Base.SHA
		if e.Name != "pull_request_target" {
			e.Head, e.Merge = p.PullRequest.Head.SHA, a.getenv("GITHUB_SHA")
		}
	}
	return e, nil
}
