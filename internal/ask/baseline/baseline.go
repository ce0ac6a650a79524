// Package baseline reads the files of a pull request's base through GitHub's API. A
// file that the workspace holds unchanged is read from there, and costs no request.
package baseline

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"sync"
	"sync/atomic"

	"github.com/matrixvet/matrixvet/internal/ask/web"
	"github.com/matrixvet/matrixvet/internal/base/memo"
	"github.com/matrixvet/matrixvet/internal/read/repo"
)

// PullRequest names the commits of a pull request, as its event gives them.
type PullRequest struct {
	// Repository is OWNER/NAME of the one that is merged into, and never that of a fork.
	Repository string
	Base       string
	// Merge is GitHub's trial merge of Head. Both may be empty.
	Merge, Head string
}

// Commit is a commit's files, fetched as they are opened. It is safe for concurrent use.
type Commit struct {
	// ID is the commit's hash.
	ID string

	// ctx is kept because an fs.FS is given none.
	ctx       context.Context
	api       *api
	workspace *repo.Repo
	root      *node
	blobs     memo.Table[string, []byte]
	failure   atomic.Pointer[error]
}

// Read lists a pull request's base. The workspace is a checkout of the same repository.
func Read(ctx context.Context, client *web.Client, clock *web.Clock, p PullRequest, workspace fs.FS) (*Commit, error) {
	if !repositoryName().MatchString(p.Repository) || !objectID().MatchString(p.Base) {
		return nil, errors.New("the event does not name its repository and commit")
	}
	c := &Commit{
		ctx:       ctx,
		api:       &api{client: client, clock: clock, repository: p.Repository},
		workspace: repo.New(workspace, "."),
	}
	var err error
	c.ID, err = c.api.baseOf(ctx, p)
	if err != nil {
		return nil, err
	}
	c.root = &node{name: ".", mode: fs.ModeDir, id: c.ID}
	if _, err := c.children(c.root); err != nil {
		return nil, err
	}
	return c, nil
}

// Prefetch reads files side by side, so that opening them in turn waits for none.
func (c *Commit) Prefetch(names []string) {
	var group sync.WaitGroup
	queue := make(chan string)
	const readers = 8
	for range readers {
		group.Go(func() {
			for name := range queue {
				if n, err := c.find(name); err == nil && !n.IsDir() {
					_, _ = c.content(name, n) // Err has it
				}
			}
		})
	}
	for _, name := range names {
		queue <- path.Clean(name)
	}
	close(queue)
	group.Wait()
}

// Err returns the first reason why a folder or file could not be fetched. A reader takes
// such a file for one that is absent, so nothing that it found can then be trusted.
func (c *Commit) Err() error {
	if failure := c.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}

// fetch runs a request and notes its failure. After one, no more are made.
func fetch[T any](c *Commit, kind, id, query string) (object T, err error) {
	if err := c.Err(); err != nil {
		return object, err
	}
	object, err = get[T](c.ctx, c.api, kind, id, query)
	return object, c.fail(err)
}

func (c *Commit) fail(err error) error {
	if err != nil {
		c.failure.CompareAndSwap(nil, &err)
	}
	return err
}
