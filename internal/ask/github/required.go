// Package github asks GitHub's API about a repository.
package github

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"sync"

	"github.com/matrixvet/matrixvet/internal/ask/web"
	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/read/protection"
)

// Branch names a branch. An empty Name is the repository's default branch.
type Branch struct{ Repository, Name string }

// Required holds the status checks that a branch requires. The zero value has asked nothing.
type Required struct {
	Branch protection.Branch
	// Checks are those that were read, which with a Failure may not be all.
	Checks  []protection.Check
	Failure *Failure
}

// AskRequired reads a branch's rulesets and protection. Both need only read access.
func AskRequired(ctx context.Context, client *web.Client, branch Branch) Required {
	a := api{client, branch.Repository}
	required := Required{Branch: protection.Branch{Name: branch.Name, Default: branch.Name == ""}}
	if branch.Name == "" {
		required.Branch.Name, required.Failure = a.defaultBranch(ctx)
		if required.Failure != nil {
			return required
		}
	}
	var ruled []protection.Check
	var rulesFailure *Failure
	var group sync.WaitGroup
	group.Go(func() { ruled, rulesFailure = a.rulesets(ctx, required.Branch.Name) })
	protected, failure := a.protection(ctx, required.Branch.Name)
	group.Wait()
	required.Checks, required.Failure = append(ruled, protected...), cmp.Or(failure, rulesFailure)
	return required
}

func (a api) defaultBranch(ctx context.Context) (string, *Failure) {
	var repository struct {
		DefaultBranch string `json:"default_branch"`
	}
	if _, failure := a.get(ctx, "", &repository); failure != nil {
		return "", failure
	}
	if repository.DefaultBranch == "" {
		return "", malformed()
	}
	return repository.DefaultBranch, nil
}

type check struct {
	Context       string
	AppID         json.Number `json:"app_id"`
	IntegrationID json.Number `json:"integration_id"`
}

func (c check) required() protection.Check {
	return protection.Check{Name: c.Context, App: string(cmp.Or(c.AppID, c.IntegrationID))}
}

func (a api) protection(ctx context.Context, branch string) (checks []protection.Check, _ *Failure) {
	var answer struct {
		Name       string
		Protection struct {
			Required struct {
				Enforcement string `json:"enforcement_level"`
				Contexts    []string
				Checks      []check
			} `json:"required_status_checks"`
		}
	}
	if _, failure := a.get(ctx, "/branches/"+escaped(branch), &answer); failure != nil {
		return nil, failure
	}
	required := answer.Protection.Required
	if required.Enforcement == "off" {
		return nil, nil
	}
	// Contexts repeats the names of Checks, without their apps.
	listed := map[string]bool{}
	for _, c := range required.Checks {
		checks, listed[c.Context] = append(checks, c.required()), true
	}
	for _, name := range required.Contexts {
		if !listed[name] {
			checks = append(checks, protection.Check{Name: name})
		}
	}
	return checks, nil
}

// nextQuery finds the query of the next page in a Link header. The rest of that
// address is not used, so that an answer cannot send the token elsewhere.
var nextQuery = regex.Lazy(`<[^>?]*\?([^>#]*)>\s*;\s*rel="?next`)

// rulesets reads every page of a branch's rules ("REST API endpoints for rules" at docs.github.com).
func (a api) rulesets(ctx context.Context, branch string) (checks []protection.Check, _ *Failure) {
	query := "per_page=100"
	for range limit.RulePages.Max {
		var rules []struct {
			Type       string
			Parameters struct {
				Checks []check `json:"required_status_checks"`
			}
		}
		answer, failure := a.get(ctx, "/rules/branches/"+escaped(branch)+"?"+query, &rules)
		if failure != nil && failure.notInPlan {
			return checks, nil
		} else if failure != nil {
			return checks, failure
		}
		for _, rule := range rules {
			for _, c := range rule.Parameters.Checks {
				if rule.Type == "required_status_checks" {
					checks = append(checks, c.required())
				}
			}
		}
		next := nextQuery().FindStringSubmatch(answer.Header.Get("Link"))
		if next == nil {
			return checks, nil
		}
		query = next[1]
	}
	return checks, &Failure{Why: fmt.Sprintf("its rules go %v", limit.RulePages)}
}

// escaped keeps the slashes of a branch's name, as GitHub's own addresses do.
func escaped(branch string) string { return (&url.URL{Path: branch}).EscapedPath() }
