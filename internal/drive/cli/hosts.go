package cli

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/ask/github"
	"github.com/matrixvet/matrixvet/internal/ask/verify"
	"github.com/matrixvet/matrixvet/internal/ask/web"
	"github.com/matrixvet/matrixvet/internal/tell/actions"
	"github.com/matrixvet/matrixvet/registry"
)

var errOtherServer = errors.New("this server is not github.com, and matrixvet asks no other")

// namesOtherServer reports whether the variables of a runner, or of the gh command, name a server such as
// GitHub Enterprise. Neither its token nor the names of its repositories are github.com's to see.
func namesOtherServer(getenv func(string) string) bool {
	host := cmp.Or(getenv("GH_HOST"), "github.com")
	return !strings.EqualFold(host, "github.com") || !actions.New(nil, getenv).OnGitHubCom()
}

// githubToken returns the token for github.com, or "".
func (r *run) githubToken() string {
	switch {
	case r.checker.OtherServer:
		return ""
	// A job on github.com may still point gh at another server.
	case namesOtherServer(r.Getenv):
		return r.token
	}
	return cmp.Or(r.token, r.Getenv("GH_TOKEN"), r.Getenv("GITHUB_TOKEN"))
}

// connect readies the checker for the outside, unless the run is offline.
func (r *run) connect() {
	if !r.checker.OtherServer {
		r.checker.Branch = github.Branch{Repository: r.repository, Name: r.branch}
	} else if r.repository != "" {
		r.note("the checks that the branch requires were not read, because " + errOtherServer.Error())
	}
	if r.offline {
		return
	}
	client, verifier := r.clients()
	r.checker.Web, r.checker.Verifier = client, verifier
	r.status.watch(func() []string { return slices.Concat(verifier.Waiting(), client.Waiting()) }, r.timeout)
}

// clients returns a way to the web hosts and one to the registries, with the whole timeout ahead of them.
func (r *run) clients() (*web.Client, *verify.Verifier) {
	client := web.New(web.Options{Mirrors: r.registry.Mirrors, Token: r.githubToken()})
	return client, &verify.Verifier{Client: registry.New(r.registry), Clock: &web.Clock{Timeout: r.timeout}}
}
