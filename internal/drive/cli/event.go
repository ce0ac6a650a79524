package cli

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/read/repo"
	"github.com/matrixvet/matrixvet/internal/tell/actions"
)

// job is what the Action knows of the job that it runs in.
type job struct {
	actions.Event
	// eventErr says why the Event is not whole.
	eventErr    error
	onGitHubCom bool
	workspace   string
}

func newJob(a *actions.Action, getenv func(string) string) job {
	j := job{onGitHubCom: a.OnGitHubCom(), workspace: realPath(cmp.Or(getenv("GITHUB_WORKSPACE"), "."))}
	j.Event, j.eventErr = a.Event()
	return j
}

// realPath returns a folder's absolute path with no link in it, or "".
func realPath(folder string) string {
	if !filepath.IsAbs(folder) {
		cwd, err := os.Getwd()
		if err != nil {
			return ""
		}
		// Joining would take "link/.." for nothing.
		folder = cwd + string(filepath.Separator) + folder
	}
	full, _ := filepath.EvalSymlinks(folder)
	return full
}

var errOtherCheckout = errors.New("the paths to check are not known to be in a checkout of this repository")

// checkoutOf returns the checkout of the event's repository that holds r, and r's path in it.
func (j job) checkoutOf(r *repo.Repo) (root, inside string, err error) {
	folder := realPath(r.Dir)
	if relative, err := filepath.Rel(j.workspace, folder); err != nil || !filepath.IsLocal(relative) {
		return "", "", errOtherCheckout
	}
	for root = folder; root != j.workspace && !isCheckout(root); {
		root = filepath.Dir(root)
	}
	if root != j.workspace && !j.isCheckedOutIn(root) {
		return "", "", errOtherCheckout
	}
	inside, err = filepath.Rel(root, folder)
	return root, filepath.ToSlash(inside), err
}

func isCheckout(folder string) bool {
	_, err := os.Lstat(filepath.Join(folder, ".git"))
	return err == nil
}

// isCheckedOutIn judges a checkout that has a folder of its own. Nothing in .git is read,
// so it counts only if it alone, of those beside and around it, has the running workflow.
func (j job) isCheckedOutIn(root string) bool {
	if j.Workflow == "" || isCheckout(j.workspace) {
		return false
	}
	found, _ := fs.Glob(os.DirFS(filepath.Dir(root)), path.Join("*", j.Workflow))
	return len(found) == 1 && found[0] == path.Join(filepath.Base(root), j.Workflow)
}

// fillBranch takes from the event the repository and branch that were not given. It does not
// guess: a branch's requirements would give false alarms about any workflows but its own.
func (r *run) fillBranch(j job) {
	if r.repository == "" && j.Branch != "" && r.checksOwnWorkflows(j) {
		r.repository = j.Repository
	}
	if r.repository != "" && strings.EqualFold(r.repository, j.Repository) {
		r.branch = cmp.Or(r.branch, j.Branch)
	}
}

// checksOwnWorkflows reports whether the paths name the event's repository, and nothing else.
func (r *run) checksOwnWorkflows(j job) bool {
	if slices.Contains(r.args, "-") {
		return false // it can be read only once
	}
	repos, err := r.find()
	if err != nil || len(repos) != 1 {
		return false
	}
	_, inside, err := j.checkoutOf(repos[0])
	return err == nil && inside == "."
}
