package cli

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"sync"

	"github.com/matrixvet/matrixvet/internal/ask/baseline"
	"github.com/matrixvet/matrixvet/internal/judge/compare"
	"github.com/matrixvet/matrixvet/internal/judge/result"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/read/repo"
)

// isBaseWord reports whether the input `against` is one of its two words, and so names no folder.
func isBaseWord(against string) bool { return against == "base" || against == "none" }

// comparer returns the result to summarize. Only `against: base` changes the result that it is given.
type comparer func(*result.Result) (*result.Result, error)

// startComparing does what the input `against` asks of a pull request's base. The base is fetched
// while the check asks its own questions, so that a slow host cannot use up the other's time.
func (r *run) startComparing(ctx context.Context, j job, against string, now []*plan.Workflow) comparer {
	// On pull_request_target a plain checkout is the base itself, and nothing would seem to change.
	byDefault := against == "" && j.isPullRequest() && !r.offline && j.Name != "pull_request_target"
	if !byDefault && (against != "base" || r.against != "") {
		return func(found *result.Result) (*result.Result, error) { return found, nil }
	}
	fetch := sync.OnceValues(func() (*fetchedBase, error) { return r.fetchBase(ctx, j, now) })
	go func() { _, _ = fetch() }()
	return func(found *result.Result) (*result.Result, error) {
		fetched, err := fetch()
		if err != nil {
			return found, err
		}
		earlier, err := r.checker.Plan(fetched.repos)
		if err == nil {
			earlier = r.checker.Follow(ctx, earlier)
		}
		// Both steps may have asked for more of the base's files.
		if fetched.commit != nil {
			err = cmp.Or(fetched.commit.Err(), err)
		}
		switch {
		case err != nil:
			return found, err
		case byDefault:
			return r.comparedCopy(found, earlier), nil
		}
		r.checker.Compare(found, earlier)
		return found, nil
	}
}

// comparedCopy tells new findings from old ones in a copy, which the report and the exit code do not see.
func (r *run) comparedCopy(found *result.Result, earlier []*plan.Workflow) *result.Result {
	copied := *found
	copied.Findings = nil
	for _, f := range found.Findings {
		copied.Findings = append(copied.Findings, new(*f))
	}
	r.checker.MarkOld(&copied, earlier)
	copied.Comparison = compare.Workflows(found.Workflows, earlier)
	copied.Require(found.Required.Checks)
	return &copied
}

func (j job) isPullRequest() bool {
	return j.Base != "" || j.Name == "pull_request" || j.Name == "merge_group"
}

// fetchedBase holds the checked repositories as they are in the base. It is empty where no workflow is checked.
type fetchedBase struct {
	commit *baseline.Commit
	repos  []*repo.Repo
}

// fetchBase fetches the base's workflows, or says in a clause why it cannot.
func (r *run) fetchBase(ctx context.Context, j job, now []*plan.Workflow) (*fetchedBase, error) {
	switch {
	case r.offline:
		return nil, errors.New("the input offline is set")
	case !j.onGitHubCom:
		return nil, errOtherServer
	case j.Base == "":
		return nil, cmp.Or(j.eventErr, errors.New("the event that started this run names no base"))
	}
	var repos []*repo.Repo
	var checkout string
	var folders []string
	for _, w := range now {
		if slices.Contains(repos, w.Repo) {
			continue
		}
		root, inside, err := j.checkoutOf(w.Repo)
		checkout = cmp.Or(checkout, root)
		if err != nil || root != checkout {
			return nil, errOtherCheckout
		}
		repos, folders = append(repos, w.Repo), append(folders, inside)
	}
	if repos == nil {
		return &fetchedBase{}, nil
	}
	pull := baseline.PullRequest{Repository: j.Repository, Base: j.Base, Merge: j.Merge, Head: j.Head}
	commit, err := baseline.Read(ctx, r.checker.Web, r.checker.Verifier.Clock, pull, os.DirFS(checkout))
	if err != nil {
		return nil, err
	}
	var workflows []string
	for i, folder := range folders {
		files, err := fs.Sub(commit, folder)
		if err != nil {
			return nil, err
		}
		repos[i] = repos[i].In(files)
		for _, name := range repos[i].Workflows {
			workflows = append(workflows, path.Join(folder, name))
		}
	}
	commit.Prefetch(workflows)
	return &fetchedBase{commit, repos}, commit.Err()
}
