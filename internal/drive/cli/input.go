package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/suggest"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/read/repo"
)

// plans holds the workflows now, and at the revision that --against names.
type plans struct{ now, earlier []*plan.Workflow }

// find returns the repositories that the paths name.
func (r *run) find() ([]*repo.Repo, error) {
	set, err := repo.NewSet()
	if err != nil {
		return nil, err
	}
	paths := r.args
	if len(paths) == 0 {
		paths = []string{"."}
	}
	for _, path := range paths {
		if err := r.addPath(set, path); err != nil {
			return nil, err
		}
	}
	return set.Repos, nil
}

// load plans the workflows that the paths name.
func (r *run) load(ctx context.Context) (p plans, err error) {
	repos, err := r.find()
	if err != nil {
		return p, err
	}
	if p.now, err = r.checker.Plan(repos); err != nil || r.against == "" {
		return p, err
	}
	earlier := make([]*repo.Repo, len(repos))
	for i, own := range repos {
		if earlier[i], err = own.Earlier(ctx, r.against); err != nil {
			return p, err
		}
	}
	p.earlier, err = r.checker.Plan(earlier)
	return p, err
}

func (r *run) addPath(set *repo.Set, path string) error {
	if path == "-" {
		content, err := r.readStdin()
		set.AddContent(cmp.Or(r.stdinName, "<stdin>"), content)
		return err
	}
	err := set.Add(path)
	if err != nil && path == "check" {
		return fmt.Errorf("%w; checking is the default, and needs no command", err)
	}
	if err != nil && r.command.name == "" {
		return fmt.Errorf("%w%s", err, suggest.DidYouMean(path, commandNames()))
	}
	return err
}

func (r *run) readStdin() (string, error) {
	content, err := io.ReadAll(io.LimitReader(r.Stdin, int64(limit.FileSize.Max)+1))
	return string(content), err
}
