// Package github asks GitHub's API about a repository.
package github

import (
	"context"

	"github.com/matrixvet/matrixvet/internal/ask/web"
)

// Branch names a branch. An empty Name is the repository's default branch.
type Branch struct{ Repository, Name string }

// Required holds the status checks that a branch requires. The zero value has asked nothing.
type Required struct{}

// AskRequired reads a branch's rulesets and protection.
func AskRequired(_ context.Context, _ *web.Client, _ Branch) Required { return Required{} }
